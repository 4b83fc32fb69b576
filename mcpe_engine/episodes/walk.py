"""The sampler's inner loop: one episode from alias tables (Walker 1977; Vose 1991), a draw a step."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mcpe_engine.arrays import Array
from mcpe_engine.compiled import fastest, jitable
from mcpe_engine.episodes.randomness import STRIDE, mixed
from mcpe_engine.errors import InputError
from mcpe_engine.problems.model import Problem

MOST_SLOTS = 20_000_000
_WHOLE = 2**32
_ENDED = np.uint64(_WHOLE - 1)


class Dice(NamedTuple):
    """A problem under its policy, laid out for drawing.

    A state has `width` equally likely slots. A slot has two faces, 2 · slot and 2 · slot + 1; the second
    comes up when the draw reaches the slot's threshold.
    """

    width: np.uint64
    thresholds: Array  # by slot
    next_slots: Array  # by slot: the first slot of each face's next state, in the two halves of a word
    next_state: Array  # by face, as are the next three
    row: Array  # of the problem's transitions
    reward: Array
    changed_reward: Array
    change_after: int
    terminal: Array
    starts: Array
    start_thresholds: Array


class Path(NamedTuple):
    """Room for one episode. `S` holds one state more than there are steps."""

    S: Array
    R: Array
    face: Array


def new_path(steps: int) -> Path:
    return Path(np.empty(steps + 1, np.uint32), np.empty(steps), np.empty(steps, np.uint32))


@jitable
def walk(dice: Dice, stream: np.uint64, episode: int, most_steps: int, path: Path) -> int:
    """Sample into `path` until the episode ends or has `most_steps`, and return its length."""
    width, thresholds, next_slots, next_state = dice.width, dice.thresholds, dice.next_slots, dice.next_state
    reward = dice.reward if episode < dice.change_after else dice.changed_reward
    S, R, faces = path
    half, low_half = np.uint64(32), np.uint64(_WHOLE - 1)
    S[0] = dice.starts[first_above(dice.start_thresholds, mixed(stream) >> np.uint64(11))]
    first_slot = S[0] * width
    for t in range(most_steps):
        stream += STRIDE
        bits = mixed(stream)
        slot = first_slot + ((bits >> half) * width >> half)
        second = np.uint64(bits & low_half >= thresholds[slot])
        # The next step waits only for this: both loads are of one slot, and there is no branch to guess.
        first_slot = next_slots[slot] >> half * second & low_half
        face = slot + slot + second
        S[t + 1], R[t], faces[t] = next_state[face], reward[face], face
        if first_slot == _ENDED:
            return t + 1
    return most_steps


@jitable
def first_above(ascending: Array, draw: np.uint64) -> int:
    low, count = 0, len(ascending)
    while count > 1:
        half = count // 2
        low += half * int(ascending[low + half - 1] <= draw)
        count -= half
    return low


def pair_faces(shares: Array, alias: Array, stack: Array) -> None:
    """Vose's method on each row: top up each slot that is short of a whole share from one with more."""
    width = shares.shape[1]
    for s in range(len(shares)):
        share, small, large = shares[s], 0, width  # the two stacks grow toward each other
        for slot in range(width):
            if share[slot] < _WHOLE:
                stack[small], small = slot, small + 1
            else:
                stack[large - 1], large = slot, large - 1
        while small > 0 and large < width:
            short, spare = stack[small - 1], stack[large]
            alias[s, short] = spare
            share[spare] -= _WHOLE - share[short]
            if share[spare] < _WHOLE:
                stack[small - 1], large = spare, large + 1
            else:
                small -= 1


@lru_cache(maxsize=16)
def dice_for(problem: Problem, behaviour: bool) -> Dice:
    acting = problem.under_behaviour() if behaviour else problem
    size, transitions, chances = len(problem.states), problem.transitions, acting.outcome_chances()
    rows = np.flatnonzero(chances > 0)
    state = transitions.state[rows]
    outcomes = np.bincount(state, minlength=size)
    width = int(outcomes.max())
    if size * width > MOST_SLOTS:
        raise InputError(
            f"{problem.states[outcomes.argmax()]} has {width:,} outcomes, too many to sample among {size:,} "
            f"states: states × outcomes may be at most {MOST_SLOTS:,}."
        )
    slot = np.arange(len(rows)) - (np.cumsum(outcomes) - outcomes)[state]
    own = np.zeros((size, width), np.int32)
    own[state, slot] = rows
    shares = np.zeros((size, width), np.int64)
    shares[state, slot] = np.rint(chances[rows] / np.bincount(state, chances[rows])[state] * width * _WHOLE)
    # Shares that add up exactly leave no slot unpaired, so an impossible outcome can never come up.
    shares[np.arange(size), shares.argmax(axis=1)] += width * _WHOLE - shares.sum(axis=1)
    alias = np.tile(np.arange(width), (size, 1))
    fastest(pair_faces, shares.size)(shares, alias, np.empty(width, np.int64))
    row = np.stack([own, np.take_along_axis(own, alias, axis=1)], axis=2).ravel()

    starts = np.flatnonzero(problem.start * ~problem.terminal)
    if not len(starts):
        raise InputError(
            "Every episode would start in a terminal state. Choose a start that is not terminal."
        )
    cumulative = np.cumsum(problem.start[starts])
    reward, next_state = transitions.reward[row], transitions.next_state[row]
    next_slot = np.where(
        problem.terminal[next_state], _ENDED, next_state.astype(np.uint64) * np.uint64(width)
    )
    return Dice(
        width=np.uint64(width),
        thresholds=np.minimum(shares, _WHOLE - 1).astype(np.uint32).ravel(),  # a full slot's faces are alike
        next_slots=next_slot[::2] | next_slot[1::2] << np.uint64(32),
        next_state=next_state.astype(np.uint32),
        row=row,
        reward=reward,
        changed_reward=reward if problem.change is None else problem.change.reward[row],
        change_after=0 if problem.change is None else problem.change.after,
        terminal=problem.terminal.copy(),
        starts=starts.astype(np.uint32),
        start_thresholds=(cumulative / cumulative[-1] * 2.0**53).astype(np.uint64),
    )
