"""Learners that repeat a round on fixed material until it settles: DP sweeps, and passes over a batch."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from mcpe_engine.arrays import Array, Flags
from mcpe_engine.compiled import fastest
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.randomness import branch, seed_stream
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.batch import apply_increments, fitted_values, stable_step_limit
from mcpe_engine.estimators.dp import Chain
from mcpe_engine.estimators.kernel import Trace
from mcpe_engine.estimators.learners import Learner, count_moves
from mcpe_engine.estimators.methods import Method
from mcpe_engine.estimators.parameters import MOST_ROUNDS
from mcpe_engine.numerals import Number, show_number
from mcpe_engine.problems.model import Problem

MOST_WORK = 5_000_000_000  # backups of one outcome, or replayed steps
MOST_PASSES = 100_000  # when no number is asked for
RESAMPLED_PASSES = 100
_SETTLED = 1e-13  # the largest change in a round, relative to the size of the values
_FORGETTING = 10  # memories that it takes, at the very least, for the initial error to be gone
_LONG_MEMORY = 100_000
_TRIAL_WORK, _TRIAL_ROUNDS = 200_000_000, 5_000
_REMEDIES = {
    "sweep": ("sweeps", "solve for the exact values, which needs no sweeps"),
    "pass": ("passes", "leave out replay=summed to go straight to the converged answer"),
}


class IteratingLearner(Learner):
    rounds = 0  # made so far
    converged = False
    asked: int | None  # the number of rounds asked for; None means until it converges
    most_rounds = MOST_ROUNDS
    work_of_a_round: int
    size_of_rewards: float
    finite: Flags  # the states that have a value to converge to

    def iterate(self, trace: Trace = None) -> None:
        """Make one round."""
        raise NotImplementedError

    @cached_property
    def memory(self) -> float:
        """About how many rounds it takes the slowest error to shrink by a factor of e."""
        raise NotImplementedError

    def rounds_within(self, work: float) -> int:
        return min(self.most_rounds, int(work // max(self.work_of_a_round, 1)))

    def settle(self) -> None:
        """Make all the rounds. Refuse, after a short trial, if converging would take more than the limit."""
        most = self.rounds_within(MOST_WORK)
        if self.asked is not None or (needed := _FORGETTING * self.memory) <= most:
            deque(self.run(), maxlen=0)
            return
        # The slow part of the error may be absent, as when nothing is paid.
        deque(self.run(min(_TRIAL_WORK, _TRIAL_ROUNDS * self.work_of_a_round)), maxlen=0)
        if not self.converged:
            rounds, remedy = _REMEDIES[self.method.unit]
            about = f"over {int(needed):,} {rounds}" if needed < 1e12 else "far too long"
            raise InputError(
                f"Converging would take {about}; here the limit is {most:,} {rounds}. "
                f"Ask for a number of them, as in {rounds}=100, or {remedy}."
            )

    def run(self, most_work: float = MOST_WORK) -> Iterator[int]:
        """Make the rounds asked for, or all that it takes to converge, yielding the count after each."""
        unit, most = self.method.unit, self.rounds_within(most_work)
        if (self.asked or 0) * self.work_of_a_round > most_work:
            raise InputError(f"That is too much work: here the limit is {unit} {most:,}. Ask for fewer.")
        size = max(self.size_of_rewards, np.abs(self.initial).max())
        # With a long memory, a tiny change can still be far from the end.
        slowness = max(1.0, self.memory / _LONG_MEMORY) if self.asked is None else 1.0
        while self.rounds < (most if self.asked is None else self.asked):
            before = self.tables.V[self.finite]
            self.iterate()
            yield self.rounds
            if self.asked is None:
                after = self.tables.V[self.finite]
                change = float(np.abs(after - before).max(initial=0))
                if not change < 1e150:
                    raise InputError(
                        "The values grow without bound from pass to pass. Choose a smaller alpha."
                    )
                if change * slowness <= _SETTLED * max(size, np.abs(after).max(initial=0)):
                    self.converged = True
                    self.notes.append(f"Converged at {unit} {self.rounds:,}.")
                    return
        if self.asked is None:
            self.notes.append(f"Not converged: the values were still changing at the limit, {unit} {most:,}.")


class SweepLearner(IteratingLearner):
    def __init__(
        self,
        method: Method,
        problem: Problem,
        gamma: Number,
        initial: Mapping[str, Number] | None = None,
        fractions: bool = False,
    ) -> None:
        from mcpe_engine.chains import chain_values, endless_loops

        self.asked = method.values["sweeps"]
        super().__init__(method, problem, gamma, initial, fractions and self.asked is not None)
        rows, size = problem.transitions, len(problem.states)
        chances = self.numbers(problem.policy[rows.state, rows.action]) * self.numbers(rows.probability)
        # Outcomes that differ only in their action are one term of the sum.
        order = np.lexsort((rows.reward, rows.next_state, rows.state))
        order = order[problem.outcome_chances()[order] > 0]
        keys = np.column_stack([rows.state, rows.next_state, rows.reward])[order]
        heads = np.flatnonzero(np.r_[True, (keys[1:] != keys[:-1]).any(axis=1)])
        state, next_state, reward = rows.state[order[heads]], rows.next_state[order[heads]], keys[heads, 2]
        chance = np.add.reduceat(chances[order], heads)
        offsets = np.searchsorted(state, np.arange(size + 1)).astype(np.uint32)
        self.chain = Chain(offsets, chance, self.numbers(reward), next_state.astype(np.uint32))
        self.finite = np.ones(size, np.bool_)
        if gamma == 1 and self.asked is None:
            # Sweeps would never wear away the initial value of a loop with no way out, which is worth 0.
            self.tables.V[endless_loops(state, next_state, size)] = 0
            self.finite = np.isfinite(chain_values(state, next_state, chance, reward, size, 1))
        self.work_of_a_round, self.size_of_rewards = len(chance), float(np.abs(reward).max())

    @cached_property
    def memory(self) -> float:
        """The longest expected episode from any state, in discounted steps."""
        from mcpe_engine.chains import chain_values, endless_loops

        gamma, size = float(self.settings.gamma), len(self.names)
        if (1 - gamma) * self.rounds_within(MOST_WORK) >= _FORGETTING:
            return 1 / (1 - gamma)  # a bound that is good enough, and saves a solve
        offsets, chance, _, next_state = self.chain
        state = np.repeat(np.arange(size, dtype=np.int32), np.diff(offsets))
        next_state = next_state.astype(np.int32)
        counted = ~endless_loops(state, next_state, size)[state] | (gamma < 1)
        lengths = chain_values(state, next_state, chance, counted.astype(float), size, gamma)[self.finite]
        return math.inf if np.isnan(lengths).any() else float(lengths.max(initial=0))

    def iterate(self, trace: Trace = None) -> None:
        kernel = self.method.rule.kernel
        self.rounds += 1
        if trace is None and not self.fractions:
            kernel = fastest(kernel, self.work_of_a_round)
        kernel(self.chain, self.tables, self.settings, trace)


class ReplayLearner(IteratingLearner):
    """A pass is `start_pass`, then `learn` on each episode of `order()`, then `finish_pass`."""

    most_rounds = MOST_PASSES

    def __init__(
        self,
        method: Method,
        batch: Episodes,
        gamma: Number,
        initial: Mapping[str, Number] | None = None,
        fractions: bool = False,
    ) -> None:
        self.summed = method.values["replay"] == "summed"
        self.asked = method.values["passes"]
        if self.asked is None and not self.summed:
            self.asked = RESAMPLED_PASSES
        super().__init__(method, batch, gamma, initial, fractions and self.asked is not None)
        self.batch, self.kept = batch, self.usable(batch)
        self.finite = ~self.terminal
        self.work_of_a_round, self.size_of_rewards = batch.steps, float(np.abs(batch.rewards).max())
        self.instability = self._instability() if self.summed and len(self.kept) else None
        if self.instability:
            self.notes.append(self.instability)
        elif not self.summed and not self.settings.alpha_power:
            self.notes.append(
                "With a constant α, resampled replay keeps fluctuating around the batch answer."
            )

    @cached_property
    def _visits(self) -> Array:
        """The updates of each state in a summed pass."""
        trial = Learner(self.method, self.batch, self.settings.gamma)
        trial.learn(self.batch)
        return trial.tables.N

    @property
    def _bootstrap(self) -> float:
        return 0.0 if "cutoff" in self.method.values else float(self.settings.gamma)

    @cached_property
    def memory(self) -> float:
        """A summed pass multiplies the error by I − αM, as in `stable_step_limit`. This is max M⁻¹1 / α."""
        if self.settings.alpha == 0:
            return math.inf
        size = len(self.names)
        if self._bootstrap == 0:
            return float(1 / self._visits[self._visits > 0].min(initial=2**62) / self.settings.alpha)
        moves, counts = count_moves(self.batch)
        ones, zeros = np.ones((1, size)), np.zeros(size)
        slowest = fitted_values(np.divmod(moves, size), counts[None], ones, zeros, self._bootstrap)
        # A loop with no way out has no value here. Whether it settles is left to the passes.
        return float(np.nanmax(slowest) / self.settings.alpha) if np.isfinite(slowest).any() else 0.0

    def _instability(self) -> str | None:
        visits = self._visits
        limit = stable_step_limit(self.batch, visits, self._bootstrap)
        if limit is None or self.settings.alpha < limit * (1 - 1e-12):
            return None
        return (
            f"Summed increments do not converge with α = {show_number(float(self.settings.alpha))}: "
            f"{self.names[visits.argmax()]} is updated {visits.max():,} times in a pass, and the sum "
            f"overshoots. These episodes need α below {show_number(limit)}."
        )

    def order(self) -> Array:
        """The episodes of the coming pass, by number."""
        if self.summed or not len(self.kept):
            return self.kept
        with np.errstate(over="ignore"):
            stream = branch(seed_stream(self.method.values["seed"]), self.rounds)
            draws = branch(stream, np.arange(len(self.kept), dtype=np.uint64))  # type: ignore[arg-type]
        return self.kept[draws % np.uint64(len(self.kept))]

    def start_pass(self) -> None:
        if self.summed:
            self.tables.N[:] = 0

    def finish_pass(self, trace: Trace = None) -> None:
        if self.summed:
            with np.errstate(all="ignore"):
                apply_increments(self.tables, trace)
        self.rounds += 1

    def iterate(self, trace: Trace = None) -> None:
        self.start_pass()
        self.feed(self.batch, self.order(), trace)
        self.finish_pass(trace)

    def run(self, most_work: float = MOST_WORK) -> Iterator[int]:
        if self.instability and self.asked is None:
            raise InputError(self.instability)
        return super().run(most_work)
