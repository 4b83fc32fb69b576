"""Learners that repeat a round on fixed material until it settles: DP sweeps, and passes over a batch."""

from collections.abc import Iterator, Mapping

import numpy as np

from mcpe_engine.arrays import Flags
from mcpe_engine.compiled import fastest
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.randomness import branch, seed_stream
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.batch import apply_increments, stable_step_limit
from mcpe_engine.estimators.dp import Chain
from mcpe_engine.estimators.kernel import Array, Trace
from mcpe_engine.estimators.learners import Learner
from mcpe_engine.estimators.methods import Method
from mcpe_engine.estimators.parameters import MOST_ROUNDS
from mcpe_engine.numerals import Number, show_number
from mcpe_engine.problems.model import Problem

MOST_WORK = 5_000_000_000  # backups of one outcome, or replayed steps
MOST_PASSES = 100_000  # when no number is asked for
RESAMPLED_PASSES = 100
_SETTLED = 1e-13  # the largest change in a round, relative to the size of the values


class IteratingLearner(Learner):
    rounds = 0  # made so far
    asked: int | None  # the number of rounds asked for; None means until it converges
    most_rounds = MOST_ROUNDS
    work_of_a_round: int
    size_of_rewards: float
    finite: Flags  # the states that have a value to converge to

    def iterate(self, trace: Trace = None) -> None:
        """Make one round."""
        raise NotImplementedError

    def run(self, most_work: float = MOST_WORK) -> Iterator[int]:
        """Make the rounds asked for, or all that it takes to converge, yielding the count after each."""
        unit, most = self.method.unit, min(self.most_rounds, int(most_work // max(self.work_of_a_round, 1)))
        if (self.asked or 0) * self.work_of_a_round > most_work:
            raise InputError(f"That is too much work: here the limit is {unit} {most:,}. Ask for fewer.")
        size = max(self.size_of_rewards, np.abs(self.initial).max())
        while self.rounds < (most if self.asked is None else self.asked):
            before = self.tables.V[self.finite]
            self.iterate()
            yield self.rounds
            if self.asked is None:
                after = self.tables.V[self.finite]
                change = np.abs(after - before).max(initial=0)
                if not change < 1e150:
                    raise InputError(
                        "The values grow without bound from pass to pass. Choose a smaller alpha."
                    )
                if change <= _SETTLED * max(size, np.abs(after).max(initial=0)):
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

    def _instability(self) -> str | None:
        trial = Learner(self.method, self.batch, self.settings.gamma)
        trial.learn(self.batch)
        visits, is_td = trial.tables.N, "cutoff" not in self.method.values
        limit = stable_step_limit(self.batch, visits, float(self.settings.gamma) if is_td else 0.0)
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
