"""Which method suits a case, and why. Variants are drawn from these lists, so their order is fixed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mcpe_engine.exercises.draws import Draws
from mcpe_engine.exercises.model import Answers, Choice, Question, Solver
from mcpe_engine.explanation import Notation
from mcpe_engine.scenes.scene import Scene
from mcpe_engine.scenes.step import StepScene
from mcpe_engine.worked.document import Document, Paragraph, Working

DP = "Dynamic programming"
MC = "First-visit MC"
ALPHA = "Constant-α MC"
TD = "TD(0) with a constant α"
FITTED = "Certainty equivalence"
ORDINARY = "Ordinary importance sampling"
WEIGHTED = "Weighted importance sampling"
OFF_TD = "Off-policy TD(0)"
_METHODS = {
    DP: "dp",
    MC: "first-visit",
    ALPHA: "constant-alpha",
    TD: "td0",
    FITTED: "certainty-equivalence",
    ORDINARY: "ordinary-is",
    WEIGHTED: "weighted-is",
    OFF_TD: "off-policy-td0",
}


class Need(NamedTuple):
    fact: str  # what the case says
    virtue: str  # "It ...": how a method meets the need
    failing: tuple[str, ...]  # the methods that clearly do not; a doubtful one is never offered
    flaw: str  # "It ...": why those do not
    world: str  # a preset that shows it


NO_DATA = Need(
    "You have every transition's chance and reward, but no episodes and no way to collect any.",
    "works from the model alone",
    (MC, ALPHA, TD, FITTED, ORDINARY, WEIGHTED, OFF_TD),
    "learns from episodes, and there are none",
    "gridworld-4x4",
)
NO_MODEL = Need(
    "You do not know the chances of the transitions.",
    "needs no model to be given",
    (DP,),
    "needs the chances of the transitions, which are not known",
    "random-walk",
)
ENDLESS = Need(
    "The task never ends, and γ is below 1.",
    "needs no complete return",
    (MC, ALPHA, ORDINARY, WEIGHTED),
    "waits for a complete return, which never comes",
    "gridworld-5x5",
)
CUT_OFF = ENDLESS._replace(
    fact="Every recording is cut off long before its episode ends.",
    flaw="needs complete returns, and a cut-off episode has none",
)
ONLINE = Need(
    "One episode lasts for days, and the estimates must improve while it is still going on.",
    "learns before an episode ends",
    (MC, ALPHA, ORDINARY, WEIGHTED),
    "changes nothing until the episode has ended",
    "random-walk-19",
)
ALIASED = Need(
    "Situations with very different futures are recorded as one state. Episodes are short and plentiful.",
    "does not rely on the Markov property",
    (TD, FITTED, OFF_TD),
    "builds one state's value from the next one's, which goes wrong when states are not Markov",
    "aliased",
)
UNBIASED = Need(
    "The estimate for the start state must be unbiased, even after only a few episodes.",
    "is unbiased",
    (ALPHA, TD, FITTED, WEIGHTED, OFF_TD),
    "is biased after a finite number of episodes",
    "random-walk",
)
DRIFTING = Need(
    "The rewards change from month to month, and the estimates must keep up.",
    "lets old experience fade",
    (MC, FITTED, ORDINARY, WEIGHTED),
    "gives old episodes as much say as new ones, so it falls behind",
    "changing",
)
SCARCE = Need(
    "The states are few and Markov. Episodes are very costly, and computing costs nothing.",
    "fits a model to every step seen, and solves it",
    (MC, ALPHA, TD),
    "uses each step once, and so gets less from the few episodes than a fitted model does",
    "ab",
)
OFF_POLICY = Need(
    "All the data come from a different policy, whose action probabilities were logged.",
    "corrects for the policy that acted",
    (MC, ALPHA, TD),
    "would estimate the value of the policy that acted",
    "blackjack",
)
BOUNDED = Need(
    "Some importance ratios are huge. A little bias is fine, but the estimate must stay within the range of "
    "the returns seen.",
    "takes a weighted average of the returns",
    (ORDINARY, OFF_TD),
    "can be thrown far outside the range of the returns by one large ratio",
    "blackjack",
)
_NEEDS = (NO_DATA, ENDLESS, ONLINE, ALIASED, UNBIASED, DRIFTING, SCARCE, OFF_POLICY, BOUNDED)

Case = tuple[str, *tuple[Need, ...]]  # the method that suits, and the needs that say so
_EASY: Sequence[Case] = ((DP, NO_DATA), (TD, ENDLESS), (TD, ONLINE), (MC, ALIASED), (MC, UNBIASED))
_MEDIUM: Sequence[Case] = (
    (TD, CUT_OFF),
    (ALPHA, DRIFTING),
    (FITTED, SCARCE),
    (WEIGHTED, OFF_POLICY),
    (MC, UNBIASED),
)
_HARD: Sequence[Case] = (
    (ALPHA, DRIFTING, ALIASED),
    (TD, DRIFTING, ENDLESS),
    (ORDINARY, OFF_POLICY, UNBIASED),
    (WEIGHTED, OFF_POLICY, BOUNDED),
    (OFF_TD, ENDLESS, OFF_POLICY),
    (FITTED, SCARCE, CUT_OFF),
)
_POLICIES = (
    "a warehouse robot's routing policy",
    "a data centre's cooling policy",
    "a shop's restocking policy",
    "a tutoring program's policy for choosing exercises",
    "a game character's policy",
    "a greenhouse's watering policy",
    "a delivery drone's charging policy",
    "a help desk's policy for passing on calls",
)


@dataclass
class Suitability(Solver):
    policy: str
    method: str
    needs: Sequence[Need]
    methods: Sequence[str]
    reasons: Sequence[str]

    def _flaw(self, method: str) -> str:
        need = next(need for need in (*self.needs, NO_MODEL) if method in need.failing)
        return f"{method} {need.flaw}."

    def chosen(self) -> dict[str, str]:
        return {"method": self.method, "reason": _reason(self.needs)}

    def question(self, notation: Notation) -> Question:
        facts = [need.fact for need in [NO_MODEL] * (self.method != DP) + list(self.needs)]
        case = Paragraph(" ".join([f"You are to evaluate {self.policy}.", *facts]))
        choices = [
            Choice("method", "Which method suits best?", self.methods),
            Choice("reason", "Why?", self.reasons),
        ]
        return Question("Which method?", [case], choices=choices)

    def objection(self, answers: Answers) -> str:
        method = answers.get("method", "")
        if method != self.method and method in self.methods:
            return self._flaw(method)
        return "That reason does not hold for the method that suits." if answers.get("reason") else ""

    def hints(self, notation: Notation) -> list[str]:
        return [
            "Ask of each method: does it need a model? Does it wait for an ending? Does it bootstrap? "
            "Does it forget? Whose actions does it assume?",
            f"This is what decides it: {' '.join(need.fact for need in self.needs)}",
            f"One to rule out: {self._flaw(next(each for each in self.methods if each != self.method))}",
        ]

    def solution(self, notation: Notation) -> Document:
        others = [self._flaw(method) for method in self.methods if method != self.method]
        verdict = Paragraph(f"{self.method} suits best. {_reason(self.needs)}")
        return Document("Which method?", [verdict, Working(others, "Why not the others?")])

    def replay(self) -> Scene:
        return Scene(world=self.needs[0].world, step=StepScene(method=_METHODS[self.method]))


def _reason(needs: Sequence[Need]) -> str:
    return f"It {', and it '.join(need.virtue for need in needs)}."


def draw_suitability(draws: Draws, level: int) -> Suitability:
    method, *needs = draws.pick((_EASY, _MEDIUM, _HARD)[level])
    ruled_out = [each for each in _METHODS if any(each in need.failing for need in needs)]
    if OFF_POLICY not in needs and method != DP:  # with every ratio 1, these are the on-policy methods again
        ruled_out = [each for each in ruled_out if each not in (ORDINARY, WEIGHTED, OFF_TD)]
    others = draws.some(ruled_out, 3 if level else 2)
    others += [DP] * (method != DP and len(others) < 3)
    # A wrong reason claims a virtue that the right method lacks.
    lacking = draws.some(
        [need for need in _NEEDS if method in need.failing] or [DRIFTING, OFF_POLICY, SCARCE], 3
    )
    reasons = [_reason(draws.shuffled([need, *draws.some(needs, len(needs) - 1)])) for need in lacking]
    return Suitability(
        draws.pick(_POLICIES),
        method,
        needs,
        draws.shuffled([method, *others]),
        draws.shuffled([_reason(needs), *reasons]),
    )
