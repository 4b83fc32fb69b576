"""Seeded episodes from a problem. Episode i of run k is the same however many others are drawn."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mcpe_engine.arguments import whole_number
from mcpe_engine.arrays import Array, Floats
from mcpe_engine.compiled import fastest
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.randomness import branch, seed_stream
from mcpe_engine.episodes.walk import Dice, Path, dice_for, new_path, walk
from mcpe_engine.errors import InputError
from mcpe_engine.exact import expected_length, reachable, trapped
from mcpe_engine.problems.model import Problem, checked_problem

DEFAULT_HORIZON = 100
MOST_MEAN_LENGTH = 2_000_000
MOST_EPISODE_STEPS = 100_000_000
MOST_KEPT_STEPS = 20_000_000
LAST_NUMBER = 10**18  # of a run or an episode: it fits 64 bits
SHORTER = "Add a nearer ending, choose a policy that heads for one, or set a horizon."


@dataclass(frozen=True, eq=False)
class Plan:
    """How a problem will be sampled, settled before any step is drawn."""

    dice: Dice
    horizon: int | None
    mean_length: float  # exact without a horizon, and an upper bound with one
    ratios: Floats  # π/b by face
    endless: bool  # some episodes would never end
    notes: tuple[str, ...]


@lru_cache(maxsize=16)
def plan_sampling(problem: Problem, horizon: int | None = None, behaviour: bool = False) -> Plan:
    """Refuses, with the reason, a problem whose episodes would not end or would be too long."""
    acting = problem.under_behaviour() if behaviour else problem
    length, notes = expected_length(acting), []
    endless = math.isinf(length)
    if horizon is not None and not 1 <= horizon <= MOST_MEAN_LENGTH:
        raise InputError(f"The horizon must be from 1 to {MOST_MEAN_LENGTH:,} steps, not {horizon:,}.")
    if endless and horizon is None:
        if problem.terminal.any() or problem.gamma == 1:
            raise InputError(_no_way_out(acting, "behaviour policy" if acting is not problem else "policy"))
        horizon = DEFAULT_HORIZON
    if endless:
        notes.append(f"Episodes here may never end, so each is cut off at the horizon of {horizon:,} steps.")
    length = min(length, horizon or math.inf)
    if length > MOST_MEAN_LENGTH:
        raise InputError(
            f"Episodes last {length:,.0f} steps on average; the limit is {MOST_MEAN_LENGTH:,}. {SHORTER}"
        )
    dice = dice_for(problem, behaviour)
    ratios = np.ones(len(dice.row))
    if acting is not problem:
        _check_coverage(problem, acting)
        taken = problem.transitions.state[dice.row], problem.transitions.action[dice.row]
        np.divide(problem.policy[taken], acting.policy[taken], out=ratios, where=acting.policy[taken] > 0)
    return Plan(dice, horizon, max(length, 1.0), ratios, endless, tuple(notes))


def _no_way_out(problem: Problem, policy: str) -> str:
    stuck = [problem.states[s] for s in np.flatnonzero(trapped(problem) & reachable(problem))]
    named = ", ".join(stuck[:4]) + (f" and {len(stuck) - 4:,} more" if len(stuck) > 4 else "")
    return (
        f"Episodes may never end: under this {policy} there is no way to a terminal state from {named}. "
        f"Add a terminal state that can be reached, change the {policy}, or set a horizon to cut them off."
    )


def _check_coverage(problem: Problem, acting: Problem) -> None:
    visited = reachable(acting) & ~problem.terminal
    for s, a in np.argwhere((problem.policy > 0) & (acting.policy == 0) & visited[:, None]):
        raise InputError(
            f"The target policy takes {problem.actions[a]} in {problem.states[s]}, but the behaviour policy "
            "never does, so no weighting can correct for it. Give the behaviour policy some chance of it."
        )


def walk_many(
    dice: Dice, stream: np.uint64, runs: Array, first: int, horizon: int, path: Path, offsets: Array
) -> bool:
    """Sample the same episode numbers of each run, end to end in `path`. False if they do not fit."""
    count = (len(offsets) - 1) // len(runs)
    for i in range(len(offsets) - 1):
        episode, used = first + i % count, offsets[i]
        rest = Path(path.S[used:], path.R[used:], path.face[used:])
        room = min(horizon, len(rest.R))
        steps = walk(dice, branch(branch(stream, runs[i // count]), episode), episode, room, rest)
        if steps == room < horizon:
            return False
        offsets[i + 1] = used + steps
    return True


def sample_runs(problem: Problem, plan: Plan, seed: int, runs: range, episodes: range) -> Episodes:
    """The given episodes of the first run, then of the next, and so on, in their true states."""
    dice, expected = plan.dice, len(runs) * len(episodes) * plan.mean_length
    if expected > MOST_KEPT_STEPS:
        raise InputError(
            f"These episodes come to about {expected:,.0f} steps; at most {MOST_KEPT_STEPS:,} can be kept "
            "at once. Ask for fewer."
        )
    offsets = np.zeros(len(runs) * len(episodes) + 1, np.int64)
    stream, numbers, horizon = seed_stream(seed), np.array(runs, np.int64), plan.horizon or MOST_EPISODE_STEPS
    path = new_path(int(2 * expected + 30 * plan.mean_length))
    with np.errstate(over="ignore"):
        while not fastest(walk_many, 4 * expected)(
            dice, stream, numbers, episodes.start, horizon, path, offsets
        ):
            path = new_path(more_room(len(path.R)))
    faces, rows = path.face[: offsets[-1]], problem.transitions
    row = dice.row[faces]
    states, actions, next_states = rows.state[row], rows.action[row], rows.next_state[row]
    return Episodes(
        names=problem.states,
        terminal=problem.terminal,
        states=states,
        rewards=path.R[: offsets[-1]].copy(),
        next_states=next_states,
        offsets=offsets,
        cut_off=~problem.terminal[next_states[offsets[1:] - 1]],
        action_names=problem.actions,
        actions=actions,
        gamma=problem.gamma,
        notes=plan.notes,
    )


def more_room(steps: int) -> int:
    """The size to try after an unusually long episode did not fit."""
    if 4 * steps >= MOST_EPISODE_STEPS:
        raise InputError(f"An episode was still going after millions of steps. {SHORTER}")
    return 4 * steps


def as_observed(episodes: Episodes, problem: Problem) -> Episodes:
    """What a learner sees where states look alike."""
    seen = problem.seen_as
    if seen is None:
        return episodes
    return replace(episodes, states=seen[episodes.states], next_states=seen[episodes.next_states])


def sample_episodes(
    problem: Problem,
    count: int,
    *,
    seed: int = 0,
    run: int = 0,
    first: int = 0,
    horizon: int | None = None,
    behaviour: bool = False,
    observed: bool = True,
) -> Episodes:
    """Episodes `first` to `first + count - 1` of run `run`, all numbered from 0, as `compare` draws them.

    With `behaviour`, the behaviour policy acts and the episodes carry both policies' probabilities.
    Without `observed`, aliased states keep their true identity.
    """
    count, seed = whole_number("count", count), whole_number("seed", seed)
    run, first = whole_number("run", run), whole_number("first", first)
    horizon = None if horizon is None else whole_number("horizon", horizon)
    if count < 1 or run < 0 or first < 0:
        raise InputError("Ask for at least one episode, and number runs and episodes from 0.")
    if max(run, first + count) > LAST_NUMBER:
        raise InputError(f"Runs and episodes are numbered up to {LAST_NUMBER:,}.")
    plan = plan_sampling(checked_problem(problem), horizon, behaviour)
    episodes = sample_runs(problem, plan, seed, range(run, run + 1), range(first, first + count))
    if behaviour:
        taken = episodes.states, episodes.actions
        episodes = replace(
            episodes,
            target_probs=problem.policy[taken],
            behaviour_probs=problem.under_behaviour().policy[taken],
        )
    return as_observed(episodes, problem) if observed else episodes
