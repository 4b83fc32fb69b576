"""The episodes of a scene, by number: typed, or sampled with any steered ones in their places."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.sampler import SHORTER, as_observed, plan_sampling, sample_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.problems.model import Problem
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.stepping.steering import steered_episode

MOST_MEAN_LENGTH = 100_000
MOST_BATCH_STEPS = 1_000_000
_STEPS_AT_ONCE = 1_000_000


class Typed:
    def __init__(self, episodes: Episodes) -> None:
        self.episodes = episodes
        self.count: int | None = len(episodes)
        self.mean_length = episodes.steps / len(episodes)
        self.long_length = float(np.diff(episodes.offsets).max())
        self.notes = list(episodes.notes)

    def one(self, number: int) -> Episodes:
        return self.episodes.part(number, number + 1)

    def observed(self, start: int, stop: int) -> Iterator[Episodes]:
        yield self.episodes.part(start, stop)

    def batch(self) -> Episodes:
        return self.episodes

    def origin(self, number: int) -> str:
        return "typed"


class Sampled:
    count: int | None = None

    def __init__(self, problem: Problem, scene: Scene, behaviour: bool) -> None:
        self.problem, self.scene, self.behaviour = problem, scene, behaviour
        self._one = lru_cache(maxsize=4)(lambda number: self._sampled(number, number + 1))
        plan = plan_sampling(problem, scene.horizon, behaviour)
        if plan.mean_length > MOST_MEAN_LENGTH:
            raise InputError(
                f"An episode here lasts {plan.mean_length:,.0f} steps on average, and Step shows up to "
                f"{MOST_MEAN_LENGTH:,}. {SHORTER}"
            )
        self.mean_length, self.endless, self.notes = plan.mean_length, plan.endless, list(plan.notes)
        self.long_length = min(3 * plan.mean_length, plan.horizon or np.inf)
        self.steered = {
            each.episode: steered_episode(problem, each, behaviour) for each in scene.step.steered
        }

    def one(self, number: int) -> Episodes:
        """In its true states, which are where the agent is drawn."""
        return self.steered.get(number) or self._one(number)

    def observed(self, start: int, stop: int) -> Iterator[Episodes]:
        """Episodes `start` to `stop - 1` as a learner sees them, in lots of bounded size."""
        cuts = {*range(start, stop, int(_STEPS_AT_ONCE // self.mean_length)), stop}
        cuts |= {cut for number in self.steered if start <= number < stop for cut in (number, number + 1)}
        for first, last in pairwise(sorted(cuts)):
            yield as_observed(
                self.one(first) if last == first + 1 else self._sampled(first, last), self.problem
            )

    def batch(self) -> Episodes:
        size, most = self.scene.step.batch, int(MOST_BATCH_STEPS // self.mean_length)
        if size > most:
            raise InputError(f"Step replays up to {most:,} episodes of this world. Choose a smaller batch.")
        return _joined(list(self.observed(0, size)))

    def origin(self, number: int) -> str:
        return "steered" if number in self.steered else "sampled"

    def _sampled(self, start: int, stop: int) -> Episodes:
        return sample_episodes(
            self.problem,
            stop - start,
            seed=self.scene.seed,
            run=self.scene.step.run,
            first=start,
            horizon=self.scene.horizon,
            behaviour=self.behaviour,
            observed=False,
        )


Material = Typed | Sampled


def _joined(lots: list[Episodes]) -> Episodes:
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(lot, name) for lot in lots])
        for name in (
            "states",
            "rewards",
            "next_states",
            "cut_off",
            "actions",
            "target_probs",
            "behaviour_probs",
        )
        if getattr(lots[0], name) is not None
    }
    offsets = np.concatenate([[0], *(np.diff(lot.offsets) for lot in lots)]).cumsum()
    return replace(lots[0], offsets=offsets, **columns)
