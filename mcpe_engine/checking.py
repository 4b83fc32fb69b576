"""Tests a student's own estimator, where they wrote it. The app never calls this."""

import copy
import inspect
import io
import math
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from mcpe_engine.episodes.model import from_pairs
from mcpe_engine.errors import InputError
from mcpe_engine.estimation import estimate
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.exercises.cases import TELLING, Case, cases, smallest
from mcpe_engine.mistakes.catalogue import MISTAKES, Mistake
from mcpe_engine.mistakes.outcomes import Outcome, mistaken_outcomes, mistaken_pairs
from mcpe_engine.numerals import show_number

Function = Callable[[list[list[tuple[str, float]]], float], Any]
Cause = TypeVar("Cause")  # a mistake's key, or a pair of them
_TOLERANCE = 1e-6
_CONVERGED_TOLERANCE = 1e-3  # a function may reach a batch method's answer by iterating
_MOST_STEPS_TO_ITERATE = 30
_MUTATION = "It changes the episodes that it is given, which would spoil their next use. Work on a copy."


@dataclass(frozen=True, repr=False)
class Check:
    passed: bool
    advice: str
    mistakes: tuple[Mistake, ...] = ()
    episodes: list[list[tuple[str, float]]] | None = None  # the smallest input found that goes wrong
    gamma: float | None = None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """Notebooks and pytest show this."""
        return self.advice


class _Reply(NamedTuple):
    values: dict[Any, float | None]
    failure: str = ""  # why there are no values


def check_estimator(function: Function, method: str) -> Check:
    """Test `function(episodes, gamma) -> {state: value}` against a method, such as `td0:alpha=0.5`.

    An episode is a list of (state, reward paid on leaving it), and ends after its last pair.
    """
    subject = _Subject(function, _checkable(method))
    _check_signature(function)
    name = getattr(function, "__name__", "The function")
    heading = f"{name} does not yet agree with {subject.method.label}."
    if memory := subject.memory():
        return Check(False, f"{heading}\n\n{memory}")
    tried = [case for case in cases() if not subject.converges or case.steps <= _MOST_STEPS_TO_ITERATE]
    failing = next(filter(subject.fails, tried), None)
    if failing is None:
        verdict = f"Passed: {name} agrees with {subject.method.label} on all {len(tried)} cases."
        return Check(True, "\n\n".join([verdict] + [_MUTATION] * subject.mutates))
    case = smallest(failing, subject.fails)
    mistakes, cause = subject.cause(case)
    paragraphs = [heading, cause, subject.evidence(case), _MUTATION * subject.mutates]
    return Check(False, "\n\n".join(filter(None, paragraphs)), mistakes, case.episodes, case.gamma)


def _checkable(text: str) -> Method:
    method = parse_method(text)
    why = None
    if method.rule.learner == "sweep":
        why = "it takes a problem, not episodes. certainty-equivalence solves the model fitted to episodes"
    elif method.rule.off_policy:
        why = "it needs each action's probabilities, which (state, reward) pairs do not carry"
    elif method.values.get("replay") == "resampled":
        why = "its answer depends on which episodes are drawn. Leave out replay=resampled"
    if why:
        raise InputError(f"{method.name} cannot be checked as function(episodes, gamma): {why}.")
    return method


def _check_signature(function: Function) -> None:
    if not callable(function):
        raise InputError(
            "Pass the function itself, without calling it: check_estimator(mine, 'first-visit')."
        )
    try:
        with suppress(ValueError):  # a compiled function may have no signature to read
            inspect.signature(function).bind([], 1.0)
    except TypeError:
        raise InputError(
            "The function must take (episodes, gamma). Give any other argument a default, "
            "as in def mine(episodes, gamma, alpha=0.1)."
        ) from None


class _Subject:
    def __init__(self, function: Function, method: Method) -> None:
        self.function, self.method = function, method
        self.converges = "replay" in method.values and method.values["passes"] is None
        self.converges |= method.rule.learner == "model"
        self.tolerance = _CONVERGED_TOLERANCE if self.converges else _TOLERANCE
        self.mutates = False

    def reply(self, case: Case) -> _Reply:
        episodes = copy.deepcopy(case.episodes)
        try:
            with redirect_stdout(io.StringIO()):  # hundreds of calls would bury the advice in its prints
                result = self.function(episodes, case.gamma)
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:]
            own = [frame for frame in frames if frame.filename == frames[0].filename]
            where = f" at line {own[-1].lineno}, in {own[-1].name}: {own[-1].line}" if own else ""
            return _Reply({}, f"It raised {type(error).__name__}({str(error)[:200]!r}){where.rstrip(': ')}")
        self.mutates |= repr(episodes) != repr(case.episodes)
        if not hasattr(result, "items"):
            returned = "None. Is a return missing?" if result is None else f"a {type(result).__name__}."
            return _Reply({}, f"It must return a dict of {{state: value}}, but returned {returned}")
        found = dict(result.items())
        if isinstance(result, defaultdict) and result.default_factory:
            found = {state: result.default_factory() for state in case.states} | found
        values: dict[Any, float | None] = {}
        for state, value in found.items():
            try:
                values[state] = None if value is None or math.isnan(value) else float(value)
            except (TypeError, ValueError, OverflowError):
                return _Reply({}, f"Each value must be one number, but {state!r} has {repr(value)[:60]}.")
        return _Reply(values)

    def expected(self, case: Case, method: Method | None = None) -> dict[str, Any]:
        return estimate(from_pairs(case.episodes), method or self.method, case.gamma).values

    def differences(
        self, values: dict[Any, Any], expected: dict[str, Any], tolerance: float = 0
    ) -> list[Any]:
        """A state with nothing to learn from may be left out, or hold None, NaN, 0 or the initial value."""
        close = tolerance or self.tolerance

        def agrees(value: Any, wanted: Any) -> bool:
            if wanted is None:
                return value in (None, 0, float(self.method.values["initial"]))
            return value is not None and math.isclose(value, wanted, rel_tol=close, abs_tol=close)

        return [s for s in expected | values if not agrees(values.get(s), expected.get(s))]

    def fails(self, case: Case) -> bool:
        try:
            expected = self.expected(case)
        except InputError:  # summed replay diverges on this batch, so there is nothing to agree with
            return False
        reply = self.reply(case)
        return bool(reply.failure or self.differences(reply.values, expected))

    def memory(self) -> str:
        """What shows that one call affects the next, if anything does."""
        probe, other = Case([[("A", 1.0)]], 1.0), Case([[("A", 5.0), ("B", 3.0)]], 1.0)
        first, _, again = self.reply(probe), self.reply(other), self.reply(probe)
        if first.failure or again.failure or not self.differences(again.values, first.values):
            return ""
        return (
            "It remembers something from one call to the next, or uses chance. Make its tables inside the "
            "function, not in a global or a default argument such as V={}.\n\n"
            f"Given {probe.episodes} it returned {first.values}, and later, given the same, {again.values}."
        )

    def cause(self, case: Case) -> tuple[tuple[Mistake, ...], str]:
        reply = self.reply(case)
        if reply.failure:
            return (), reply.failure
        telling = [(each, self.reply(each).values) for each in TELLING]
        if alpha := self._other_alpha(telling):
            right = self.method.with_values(alpha=alpha).text
            return (), f"It is right for α = {alpha}. Change its α, or check it as '{right}'."
        # The smallest input alone is no evidence: many mistakes give the same on one or two steps.
        replies = [(case, reply.values), *telling]
        if keys := self._giving(mistaken_outcomes, replies):
            fitting = tuple(MISTAKES[key] for key in keys)
            return fitting, "\n".join(f"Likely mistake: {each.name}. {each.advice}" for each in fitting)
        if pairs := self._giving(mistaken_pairs, replies):
            fitting = tuple(MISTAKES[key] for key in pairs[0])
            lines = [f"{each.name}. {each.advice}" for each in fitting]
            return fitting, "\n".join(["Likely two mistakes at once:", *lines])
        if self._ignores_gamma():
            ignored = MISTAKES["discount-ignored"]
            return (ignored,), f"Its answer is the same whatever gamma is. {ignored.advice}"
        if not any(self.differences(values, self.expected(each), 0.01) for each, values in replies):
            return (), "It is close. Round nothing, and if it iterates, go on until the values stop changing."
        return (), "No known mistake explains its answers. Follow it by hand on the input below."

    def _giving(
        self,
        outcomes_of: Callable[..., Mapping[Cause, Outcome]],
        replies: list[tuple[Case, dict[Any, float | None]]],
    ) -> list[Cause]:
        """The causes that give every one of these replies, the likeliest first."""

        def giving(case: Case, values: dict[Any, float | None]) -> list[Cause]:
            with suppress(InputError):
                outcomes = outcomes_of(from_pairs(case.episodes), self.method, case.gamma)
                visited = {state: values.get(state) for state in case.states}
                return [key for key, each in outcomes.items() if not self.differences(visited, each.values)]
            return []

        causes = giving(*replies[0])
        for reply in replies[1:]:
            also = giving(*reply) if causes else []
            causes = [cause for cause in causes if cause in also]
        return causes

    def _ignores_gamma(self) -> bool:
        one, other = (self.reply(TELLING[0]._replace(gamma=gamma)) for gamma in (1.0, 0.5))
        varies = self.reply(TELLING[1]).values != one.values
        return varies and not one.failure and not self.differences(one.values, other.values)

    def _other_alpha(self, telling: list[tuple[Case, dict[Any, float | None]]]) -> str:
        """The constant step size for which the function is right, unless it is what a mistake would give."""
        if "alpha" not in self.method.parameters or self.method.unit != "episode":
            return ""
        start = float(self.method.values["initial"])
        moved = self.reply(Case([[("A", start + 1)]], 1.0)).values.get("A")
        alpha = round((moved or 0) - start, 9)
        if not 0 < alpha < 1 or math.isclose(alpha, 1 - self.method.values["alpha"].scale):
            return ""
        other = self.method.with_values(alpha=alpha)
        agrees = not any(self.differences(values, self.expected(case, other)) for case, values in telling)
        return str(alpha) * agrees

    def evidence(self, case: Case) -> str:
        lines = [
            "The smallest input found on which it goes wrong:",
            f"  episodes = {case.episodes}",
            f"  gamma = {case.gamma}",
            *self._comparison(case),
        ]
        return "\n".join(lines)

    def _comparison(self, case: Case) -> Iterator[str]:
        reply, expected = self.reply(case), self.expected(case)
        for state in self.differences(reply.values, expected):
            got = "nothing" if reply.values.get(state) is None else show_number(reply.values[state], 8)
            if state not in expected:
                yield f"No episode leaves {state!r}, yet it has the value {got}. A terminal state is worth 0."
            else:
                wanted = f"V({state}) should be {show_number(expected[state], 8)}"
                yield f"{wanted}." if reply.failure else f"{wanted}, but it gave {got}."
