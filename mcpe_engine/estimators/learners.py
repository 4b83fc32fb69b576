"""Learners hold one method's tables and feed episodes to its kernel."""

import copy
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Self

import numpy as np

from mcpe_engine.arguments import require
from mcpe_engine.arrays import Array, Flags, Floats
from mcpe_engine.compiled import compiled, is_worth_compiling
from mcpe_engine.episodes.model import Episodes
from mcpe_engine.errors import InputError
from mcpe_engine.estimators.batch import fitted_values
from mcpe_engine.estimators.importance import unscaled
from mcpe_engine.estimators.kernel import Episode, Kernel, Settings, Tables, Trace, new_tables
from mcpe_engine.estimators.methods import Method
from mcpe_engine.estimators.parameters import INITIAL
from mcpe_engine.numerals import Number, as_fraction
from mcpe_engine.problems.model import Problem, checked_gamma

NO_COMPLETE_RETURN = (
    "{title} needs complete returns, and an episode that is cut off has none. TD methods and DP still work. "
    "Leaving such episodes out (cutoff=drop) or treating them as ended (cutoff=keep) is biased."
)
_LARGEST_RATIO = 1e100
_TRACE_LIFETIME = 37  # a trace is below rounding after fading by e this many times


def initial_values(method: Method, terminal: Flags) -> Floats:
    return np.where(terminal, 0.0, float(method.values["initial"]))


def cost_of_a_step(method: Method, states: int, episode_length: float) -> float:
    """About how many TD(0) updates one of this method's takes as long as."""
    if "z" in method.rule.columns:
        episode_length = max(episode_length, 1)
        fading = 1 - float(method.values.get("lambda", 1))
        lifetime = _TRACE_LIFETIME / fading if fading else episode_length
        return 10 + min(states, episode_length, lifetime) / 3 + states / episode_length / 32
    return 1 + min(method.values.get("n", 0), episode_length) / 3


class Learner:
    """The tables of one method over the states of `source`."""

    def __init__(
        self,
        method: Method,
        source: Episodes | Problem,
        gamma: Number,
        initial: Mapping[str, Number] | None = None,
        fractions: bool = False,
    ) -> None:
        self.method = method
        self.names = source.names if isinstance(source, Episodes) else source.states
        self.terminal = source.terminal
        checked_gamma(gamma)
        # A linear solve and a fractional power have no exact form.
        exact = method.rule.learner != "model" and method.settings(gamma).alpha_power in (0, 1)
        self.fractions = fractions and exact
        self.settings = method.settings(gamma, fractions=self.fractions)
        self.initial = initial_values(method, self.terminal)
        for name, value in (initial or {}).items():
            if name not in self.names:
                raise InputError(f"There is an initial value for '{name}', but no such state.")
            require(f"The initial value of '{name}'", value, Real, "a number")
            INITIAL.parse(str(float(value)))
            if value != 0 and self.terminal[self.names.index(name)]:
                raise InputError(f"'{name}' is a terminal state, so its value is always 0.")
            self.initial[self.names.index(name)] = value
        self.tables = new_tables(self.numbers(self.initial), 0)
        self.notes: list[str] = []

    def numbers(self, floats: Floats) -> Array:
        return np.array([as_fraction(x) for x in floats.tolist()], dtype=object) if self.fractions else floats

    def columns(self) -> dict[str, Array]:
        """Copies of the tables that this method shows."""
        tables = self.tables
        shown = {name: getattr(tables, name).copy() for name in self.method.rule.columns}
        for s in np.flatnonzero(tables.scale):
            for name in ("G", "W"):
                shown[name][s] = unscaled(float(shown[name][s]), tables.scale[s])
        return shown

    def has_data(self) -> Flags:
        """False where a sample average has no sample yet."""
        return (self.tables.N > 0) | self.terminal | (not self.method.rule.averages)

    def copy(self) -> Self:
        """An independent learner at the same point."""
        twin = copy.copy(self)
        twin.tables = new_tables(self.tables.V, 0)
        for mine, theirs in zip(self.tables, twin.tables, strict=True):
            theirs[:] = mine[: len(theirs)]
        twin.notes = list(self.notes)
        return twin

    def learn(self, episodes: Episodes, trace: Trace = None) -> None:
        """Learn from these episodes, after any that came before."""
        self.feed(episodes, self.usable(episodes), trace)

    def usable(self, episodes: Episodes) -> Array:
        """The numbers of the episodes that this method learns from."""
        if self.method.needs_endings and episodes.cut_off.any():
            raise InputError(NO_COMPLETE_RETURN.format(title=self.method.entry.title))
        dropped = episodes.cut_off & (self.method.values.get("cutoff") == "drop")
        return np.flatnonzero(~dropped)

    def feed(self, episodes: Episodes, order: Array, trace: Trace) -> None:
        """Run the kernel on the episodes numbered in `order`."""
        rewards = self.numbers(np.require(episodes.rewards, np.float64, ("C", "W")))
        steps = Episode(
            _unsigned(episodes.states),
            rewards,
            _unsigned(episodes.next_states),
            self._ratios(episodes) if self.method.rule.off_policy else rewards,
        )
        longest = int(np.diff(episodes.offsets).max(initial=0))
        if len(self.tables.returns) < longest:
            room = new_tables(self.tables.V[:0], longest)
            self.tables = self.tables._replace(returns=room.returns, weights=room.weights, scales=room.scales)
        kernel = self.method.rule.kernel
        loop: Callable[..., None] = partial(each_episode, kernel)
        work = 100 + episodes.steps * cost_of_a_step(self.method, len(self.names), longest)
        if trace is None and not self.fractions and is_worth_compiling(kernel, work):
            loop = compiled(each_episode, kernel)
        with np.errstate(all="ignore"):  # a diverging method is reported from its values
            loop(
                steps,
                np.require(episodes.offsets, np.int64, ("C", "W")),
                order,
                self.tables,
                self.settings,
                trace,
            )

    def _ratios(self, episodes: Episodes) -> Array:
        target, behaviour = episodes.target_probs, episodes.behaviour_probs
        if target is None or behaviour is None:
            raise InputError(
                f"{self.method.entry.title} needs each action's probability under both policies. "
                "Give the episodes as a table with the columns target_prob and behaviour_prob."
            )
        for step in np.flatnonzero(~(target < behaviour * _LARGEST_RATIO)):
            raise InputError(
                f"The action taken in {self.names[episodes.states[step]]} has behaviour_prob "
                f"{behaviour[step]:g}. An action that was taken must have had a chance."
            )
        return self.numbers(target) / self.numbers(behaviour)


def _unsigned(states: Array) -> Array:
    """Compiled code indexes faster with these, as it need not allow for counting from the end."""
    return np.require(states, np.int32, ("C", "W")).view(np.uint32)


def each_episode(
    kernel: Kernel,
    steps: Episode,
    offsets: Array,
    order: Array,
    tables: Tables,
    settings: Settings,
    trace: Trace,
) -> None:
    for i in order:
        a, b = offsets[i], offsets[i + 1]
        kernel(
            Episode(steps.S[a:b], steps.R[a:b], steps.S_next[a:b], steps.ratio[a:b]), tables, settings, trace
        )


def count_moves(episodes: Episodes) -> tuple[Array, Array]:
    """Each move seen, as state × number of states + next state, and how often."""
    moves = episodes.states * np.int64(len(episodes.names)) + episodes.next_states
    return np.unique(moves, return_counts=True)


class ModelLearner(Learner):
    """Counts moves, and solves the fitted model after each lot of episodes."""

    moves: Array = np.zeros(0, np.int64)  # state × number of states + next state, ascending
    counts: Array = np.zeros(0)

    def learn(self, episodes: Episodes, trace: Trace = None) -> None:
        super().learn(episodes, trace)
        size, (V, N, G, *_) = len(self.names), self.tables
        moves, counts = count_moves(episodes)
        self.moves, position = np.unique(np.concatenate([self.moves, moves]), return_inverse=True)
        self.counts = np.bincount(position, np.concatenate([self.counts, counts]))
        state, next_state = np.divmod(self.moves, size)
        solved = fitted_values(
            (state, next_state), self.counts[None], G[None], self.initial, self.settings.gamma
        )[0]
        if trace is None:
            V[:] = solved
            return
        for s in np.flatnonzero(N):
            V[s] = solved[s]
            rows = slice(*np.searchsorted(state, [s, s + 1]))
            shares = [Fraction(int(count), int(N[s])) for count in self.counts[rows]]
            successors = next_state[rows]
            trace(
                "fit",
                s,
                s,
                mean_reward=G[s] / N[s],
                chances=shares,
                successors=successors,
                values=solved[successors],
            )
