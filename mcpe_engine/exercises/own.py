"""The same kinds of question, on an instructor's own episodes or world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.errors import InputError
from mcpe_engine.exact import observed_values
from mcpe_engine.exercises.averages import VISIT_MISTAKES, Averages
from mcpe_engine.exercises.batch import BATCH_MISTAKES, Batch
from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.givens import Walk, method_of, walks_of
from mcpe_engine.exercises.importance import RATIO_MISTAKES, Reweighting, Weights
from mcpe_engine.exercises.kinds import check_kind
from mcpe_engine.exercises.model import TOLERANCE, Exercise, Solver, is_apart, posed
from mcpe_engine.exercises.returns import Returns
from mcpe_engine.exercises.statistics import STATISTICS_MISTAKES, Statistics
from mcpe_engine.exercises.sweeps import Sweeps
from mcpe_engine.exercises.updates import Updates
from mcpe_engine.explanation import Notation
from mcpe_engine.mistakes.sequences import returns_of
from mcpe_engine.numerals import Number, as_fraction
from mcpe_engine.problems.loading import build_problem
from mcpe_engine.problems.model import checked_gamma
from mcpe_engine.problems.spec import World

MOST_STEPS = 60
MOST_EPISODES = 12
MOST_UPDATED_EPISODES = 4  # each is a column of the answer
MOST_SWEEPS = 4
MOST_SWEPT_STATES = 25
MOST_SWEPT_OUTCOMES = 150
# Variants on a world depend on these.
_SAMPLED, _LONGEST, _STRETCH, _PROBES, _ATTEMPTS = 1000, 8, 4, 40, 200
_MARGIN = 0.02  # narrower than for generated questions, as a world's rewards may be small

Initial = Number | Mapping[str, Number] | None
_ABOUT = {
    "returns": ("return-over-past", "reward-only", "discount-ignored"),
    **VISIT_MISTAKES,
    "incremental": ("count-off-by-one", "first-for-every"),
    "constant-alpha": ("average-for-alpha", "first-for-every"),
    "td0": ("mc-for-td", "initial-targets"),
    "importance": RATIO_MISTAKES,
    "batch": BATCH_MISTAKES,
    "bias-variance": STATISTICS_MISTAKES,
}


@dataclass(frozen=True)
class _Settings:
    kind: str
    gamma: Fraction
    alpha: str
    usual: Fraction
    by_state: tuple[tuple[str, Fraction], ...]


def _settings(kind: str, gamma: Number, alpha: str | Number, initial: Initial) -> _Settings:
    check_kind(kind)
    if kind == "which-method":
        raise InputError("A which-method question has its own cases, and takes no world or episodes.")
    checked_gamma(float(gamma))
    by_state = initial if isinstance(initial, Mapping) else {}
    usual = Fraction(0) if initial is None or isinstance(initial, Mapping) else as_fraction(initial)
    exact = tuple((name, as_fraction(value)) for name, value in by_state.items())
    return _Settings(kind, as_fraction(gamma), str(alpha), usual, exact)


def on_episodes(
    kind: str,
    episodes: Episodes,
    *,
    gamma: Number | None = None,
    alpha: str | Number = "1/2",
    initial: Initial = None,
    tolerance: float = TOLERANCE,
    notation: Notation = "cs234",
) -> Exercise:
    """The same question for every student. γ defaults to the one that the episodes state, else 1."""
    stated = 1 if episodes.gamma is None else episodes.gamma
    settings = _settings(kind, stated if gamma is None else gamma, alpha, initial)
    if kind in ("dp", "bias-variance"):
        raise InputError(f"A {kind} question needs a world, not episodes.")
    if episodes.steps > MOST_STEPS or len(episodes) > MOST_EPISODES:
        raise InputError(
            f"A question to do by hand has at most {MOST_EPISODES} episodes and {MOST_STEPS} steps."
        )
    _check_names(settings, episodes.names)
    return posed(_solver(settings, walks_of(episodes)), tolerance, notation)


def on_world(
    kind: str,
    world: World,
    seed: int,
    *,
    episodes: int = 2,
    sweeps: int = 1,
    alpha: str | Number = "1/2",
    initial: Initial = None,
    tolerance: float = TOLERANCE,
    notation: Notation = "cs234",
) -> Exercise:
    """Sweeps of the world, the same for every seed, or a question on short episodes that the seed picks."""
    problem = build_problem(world)
    settings = _settings(kind, problem.gamma, alpha, initial)
    _check_names(settings, problem.states)
    if kind == "dp":
        return posed(_sweeps(world, settings, sweeps), tolerance, notation)
    if not 1 <= episodes <= MOST_STEPS // _LONGEST:
        raise InputError(f"A question on a world has from 1 to {MOST_STEPS // _LONGEST} episodes.")
    count = {"returns": 1, "bias-variance": max(episodes, 4)}.get(kind, episodes)
    best, draws = _most_telling(world, settings, count), Draws(seed, f"{kind} world")
    for _ in range(_ATTEMPTS):
        solver = _drawn(world, settings, count, draws)
        is_as_full = _has_substance(solver) or not _has_substance(best)
        if is_as_full and all(solver.shows_up(mistake, _MARGIN) for mistake in best.about):
            solver.about = best.about
            return posed(solver, tolerance, notation)
    return posed(best, tolerance, notation)


def _check_names(settings: _Settings, states: Sequence[str]) -> None:
    for name, _ in settings.by_state:
        if name not in states:
            raise InputError(f"There is an initial value for '{name[:40]}', but no such state.")


@lru_cache(maxsize=32)
def _sweeps(world: World, settings: _Settings, sweeps: int) -> Sweeps:
    if not 1 <= sweeps <= MOST_SWEEPS:
        raise InputError(f"A question has from 1 to {MOST_SWEEPS} sweeps, not {sweeps}.")
    solver = Sweeps(world, f"dp:sweeps={sweeps},initial={settings.usual}", dict(settings.by_state))
    if (~build_problem(world).terminal).sum() > MOST_SWEPT_STATES or len(
        solver.start.chain.R
    ) > MOST_SWEPT_OUTCOMES:
        raise InputError(
            f"This world is too large to sweep by hand: the limits are {MOST_SWEPT_STATES} states "
            f"and {MOST_SWEPT_OUTCOMES} outcomes."
        )
    return solver


def _solver(settings: _Settings, walks: Sequence[Walk]) -> Solver:
    kind, gamma, about = settings.kind, settings.gamma, _ABOUT[settings.kind]
    if kind != "td0" and any(walk.cut_off_in is not None for walk in walks):
        raise InputError(f"A {kind} question needs episodes that end. Only td0 takes one that is cut off.")
    if kind == "returns":
        if len(walks) > 1:
            raise InputError(f"A returns question takes one episode, not {len(walks)}.")
        return Returns(walks[0], gamma, about)
    if kind in VISIT_MISTAKES:
        return Averages(walks, kind, gamma, about)
    if kind == "batch":
        return Batch(walks, gamma)
    if kind == "importance":
        if not walks[0].target or not all(chance for walk in walks for chance in walk.behaviour):
            raise InputError("An importance question needs each action's chances, as in A,left,π=1,b=1/2,0.")
        return Weights(walks[0], gamma, about) if len(walks) == 1 else Reweighting(walks, gamma, about)
    if len(walks) > MOST_UPDATED_EPISODES:
        raise InputError(f"A {kind} question takes up to {MOST_UPDATED_EPISODES} episodes, not {len(walks)}.")
    if kind == "incremental":
        return Updates(walks, kind, gamma, about=about)
    method = f"{kind}:alpha={settings.alpha},initial={settings.usual}"
    if method_of(method).values["alpha"].power not in (0, 1):
        raise InputError("A question to do by hand takes a constant alpha, or a schedule such as 1/n.")
    seen = {state for walk in walks for state in (*walk.states, walk.cut_off_in)}
    return Updates(walks, method, gamma, {s: x for s, x in settings.by_state if s in seen}, about)


@lru_cache(maxsize=32)
def _short_walks(world: World, kind: str) -> list[Walk]:
    """The different short episodes among a fixed sample."""
    problem, off_policy = build_problem(world), kind == "importance"
    if off_policy and problem.behaviour is None:
        raise InputError(
            "An importance question needs a world with a behaviour policy, such as behaviour: uniform."
        )
    unchanging = problem.at_episode(0)
    sampled = walks_of(sample_episodes(unchanging, _SAMPLED, horizon=_LONGEST, behaviour=off_policy))
    walks = [walk for walk in sampled if walk.cut_off_in is None]
    if not walks and kind == "td0":
        walks = walks_of(sample_episodes(unchanging, _SAMPLED, horizon=_STRETCH))
    if not walks:
        raise InputError(
            f"Episodes in this world do not end within {_LONGEST} steps, so they are too long to do by hand. "
            "Start nearer to an ending, or type the episodes yourself."
        )
    if kind == "bias-variance":
        return [walk for walk in walks if walk.states[0] == walks[0].states[0]]
    if not off_policy:
        walks = [Walk(walk.states, walk.rewards, walk.cut_off_in) for walk in walks]
    return list({repr(walk): walk for walk in walks}.values())


@lru_cache(maxsize=32)
def _exact_value(world: World, state: str) -> Fraction:
    problem = build_problem(world)
    value = float(observed_values(problem)[problem.states.index(state)])
    if not abs(value) < float("inf"):
        raise InputError(f"{state} has no finite value in this world, so an estimate of it has no bias.")
    return round(Fraction(f"{value:.9f}"), 2)


def _drawn(world: World, settings: _Settings, count: int, draws: Draws) -> Solver:
    pool = _short_walks(world, settings.kind)
    walks = [draws.pick(pool) for _ in range(count)]
    if settings.kind != "bias-variance":
        return _solver(settings, walks)
    state = walks[0].states[0]
    estimates = [round(returns_of(walk.rewards, settings.gamma)[0], 2) for walk in walks]
    return Statistics(estimates, _exact_value(world, state), _ABOUT[settings.kind], state)


def _has_substance(solver: Solver) -> bool:
    """Where rewards are rare, a variant's values may be mostly 0, and so asked for nothing."""
    values = [value for cell, value in solver.numbers.items() if not cell.startswith("N(")]
    return 2 * sum(is_apart(value, 0, _MARGIN) for value in values) >= len(values)


@lru_cache(maxsize=64)
def _most_telling(world: World, settings: _Settings, count: int) -> Solver:
    """A variant that is about those of the kind's mistakes that this world often shows.

    With γ = 1, say, no variant can show that the discount was left out.
    """
    draws, about = Draws(0, "probes"), []
    probes = [_drawn(world, settings, count, draws) for _ in range(_PROBES)]
    probes = list(filter(_has_substance, probes)) or probes
    enough = max(len(probes) // 5, 1)
    for mistake in _ABOUT[settings.kind]:
        telling = [probe for probe in probes if probe.shows_up(mistake, _MARGIN)]
        if len(telling) >= enough:
            probes = telling
            about.append(mistake)
    probes[0].about = tuple(about)
    return probes[0]
