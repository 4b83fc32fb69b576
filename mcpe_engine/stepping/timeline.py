"""One or two methods on the same episodes, and their tables at the start of any round."""

import threading
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import start_learner
from mcpe_engine.estimators.iteration import ReplayLearner
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.exact import observed_values, value_array
from mcpe_engine.numerals import Number, as_fraction
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.model import Problem
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from mcpe_engine.solving import answer, is_hand_sized
from mcpe_engine.stepping.material import Material, Sampled, Typed
from mcpe_engine.stepping.schedule import InOrder, InPasses, Schedule

CURSOR_FIELDS = {"episode", "frame", "stride", "layer", "selected", "guess", "revealed"}
_CHECKPOINTS = 24
_LOOK_BACK = (512, 32, 0)  # checkpoints left behind a jump, so that stepping back from it is quick
_SMALL_WORK = 5_000
_MOST_REWARDS_SUMMED = 5_000_000  # in tracing one episode
_NO_MODEL = (
    "Dynamic programming needs a world's model, and typed episodes have none. "
    "Certainty equivalence solves the model that they suggest."
)
_NO_ENDING = (
    "{title} cannot run here: it needs complete returns, and an episode in this world may never end. "
    "TD methods and DP need no ending. For a biased estimate anyway, set Cut-off episodes to keep."
)


@dataclass
class Side:
    method: Method
    start: Learner | str  # or why it cannot run
    seen_as: Any = None  # by state, the one whose table entries it shares
    exact: list[Any] = field(default_factory=list)  # what it aims at, before any change of rewards and after
    checkpoints: OrderedDict[int, Learner | str] = field(default_factory=OrderedDict)

    @property
    def reads_old_values(self) -> bool:
        """Its backups read V as the round began, which must then be on show too."""
        return self.method.values.get("sweep") == "two-array"


def settings_of(scene: Scene) -> str:
    """All of a scene that its frames depend on, which leaves out the cursor."""
    kept = {name: value for name, value in scene.step if name not in CURSOR_FIELDS}
    shown = {name: getattr(scene, name) for name in ("world", "notation", "seed", "horizon")}
    return Scene(**shown, step=StepScene(**kept)).model_dump_json(by_alias=True, include={*shown, "step"})


def at_cursor(scene: Scene, cursor: dict[str, Any] | None) -> Scene:
    """The scene with the cursor that a player reports, which can change nothing else."""
    return scene.changed(
        step={name: value for name, value in (cursor or {}).items() if name in CURSOR_FIELDS}
    )


def timeline_of(scene: Scene) -> "Timeline":
    return _timeline(settings_of(scene))


@lru_cache(maxsize=32)
def _timeline(settings: str) -> "Timeline":
    return Timeline(Scene.model_validate_json(settings))


@lru_cache(maxsize=32)
def _exact(problem: Problem, of_behaviour: bool, observed: bool) -> list[Any]:
    problem = problem.under_behaviour() if of_behaviour else problem
    eras = [0] if problem.change is None else [0, problem.change.after]
    return [(observed_values if observed else value_array)(problem.at_episode(n)) for n in eras]


class Timeline:
    """Shared by everyone who has the same scene open, so it holds no cursor."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.lock = scene, threading.RLock()
        step = scene.step
        methods = [parse_method(text) for text in (step.method, step.beside) if text is not None]
        self.behaviour = any(method.rule.off_policy for method in methods)
        self.source: Episodes | Problem = (
            build_problem(scene.world) if step.episodes is None else parse_episodes(step.episodes)
        )
        self.problem = self.source if isinstance(self.source, Problem) else None
        self.material, unsampled = self._material(methods)
        self.sides = [self._side(method, unsampled) for method in methods]
        learners = [side.start for side in self.sides if isinstance(side.start, Learner)]
        self.schedule: Schedule
        if self.material and any(isinstance(learner, ReplayLearner) for learner in learners):
            self.schedule = InPasses(learners, self.material)
        else:
            self.schedule = InOrder(learners, self.material)

    def _material(self, methods: list[Method]) -> tuple[Material | None, str]:
        """The episodes, or why there are none. DP goes on without them."""
        sweeping = [method.unit == "sweep" for method in methods]
        if isinstance(self.source, Episodes):
            return Typed(self.source), ""
        if all(sweeping):
            return None, ""
        try:
            return Sampled(self.source, self.scene, self.behaviour), ""
        except InputError as error:
            if not any(sweeping):
                raise
            return None, str(error)

    def _side(self, method: Method, unsampled: str) -> Side:
        sweeps = method.unit == "sweep"
        try:
            side = Side(method, unsampled if unsampled and not sweeps else self._learner(method))
        except InputError as error:
            side = Side(method, str(error))
        side.seen_as = np.arange(len(self.source.terminal))
        if (problem := self.problem) is not None:
            if not sweeps:
                side.seen_as = problem.observations()
            learns_behaviour = self.behaviour and not sweeps and not method.rule.off_policy
            side.exact = _exact(problem, learns_behaviour, observed=not sweeps)
        return side

    def _learner(self, method: Method) -> Learner:
        step, source = self.scene.step, self.source
        if method.unit == "sweep" and self.problem is None:
            raise InputError(_NO_MODEL)
        if method.needs_endings and isinstance(self.material, Sampled) and self.material.endless:
            raise InputError(_NO_ENDING.format(title=method.entry.title))
        length = self.material.long_length if self.material else 0
        if length * min(method.values.get("n", 0), length) > _MOST_REWARDS_SUMMED:
            most = int(_MOST_REWARDS_SUMMED // length)
            raise InputError(f"Episodes this long can be stepped with n up to {most:,}. Choose a smaller n.")
        if method.unit == "pass" and self.material:
            source = self.material.batch()
        learner = start_learner(method, source, initial=step.initial, fractions=self._in_fractions(method))
        if isinstance(learner, ReplayLearner) and not len(learner.kept):
            raise InputError(
                "Every episode of the batch is cut off, so dropping them leaves nothing to replay."
            )
        return learner

    def _in_fractions(self, method: Method) -> bool:
        """By Solve's rule: only if they are asked for, and stay short enough to read."""
        step, source = self.scene.step, self.source
        if step.fractions and isinstance(source, Episodes) and is_hand_sized(source, method, None):
            with suppress(InputError):  # a method that is stopped says why when it gets there
                return method.unit == "episode" and answer(source, method, initial=step.initial).in_fractions
        return False

    def number(self, given: Number) -> Number:
        """A reward, a chance or γ, in the form that the equations give it."""
        exact = any(isinstance(side.start, Learner) and side.start.fractions for side in self.sides)
        return as_fraction(given) if exact else float(given)

    def era(self, number: int) -> int:
        """1 if this round comes after the world's rewards have changed, else 0."""
        change, episode = self.problem and self.problem.change, self.schedule.episode(number)
        return int(bool(change and episode is not None and episode >= change.after))

    def learner_at(self, side: Side, number: int) -> Learner | str:
        """A side as round `number` begins, or why it has stopped. It is shared: work on a copy."""
        with self.lock:
            reached = max((known for known in side.checkpoints if known <= number), default=0)
            learner = side.checkpoints.get(reached, side.start)
            for stop in (number - back for back in _LOOK_BACK):
                if stop > reached:
                    learner, reached = self._advanced(learner, reached, stop), stop
                    side.checkpoints[stop] = learner
            with suppress(KeyError):
                side.checkpoints.move_to_end(number)
            while len(side.checkpoints) > _CHECKPOINTS:
                side.checkpoints.popitem(last=False)
            return learner

    def _advanced(self, learner: Learner | str, start: int, stop: int) -> Learner | str:
        if isinstance(learner, str):
            return learner
        learner = learner.copy()
        # With a trace a kernel runs as plain Python, so a small job never waits for the compiler.
        small = (stop - start) * self.schedule.work_of_a_round <= _SMALL_WORK
        try:
            self.schedule.run(learner, start, stop, _ignore if small else None)
        except InputError as error:
            return str(error)
        return learner.copy()  # a copy sheds the working space of the longest episode


def _ignore(*_: object, **__: object) -> None:
    pass
