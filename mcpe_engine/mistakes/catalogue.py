"""Every mistake or other convention that changes an answer, the likelier first.

Keys are stored in assignments and marks, so add entries but never rename one.
"""

from dataclasses import dataclass

from mcpe_engine.estimators.methods import parse_method

# Beside the methods' own names, these stand for questions on returns, ratios and errors alone.
TOPICS = ("returns", "weights", "statistics")

_AVERAGES = ("first-visit", "every-visit", "incremental", "batch-mc")
_MC = (*_AVERAGES, "constant-alpha")
_IS = ("ordinary-is", "weighted-is")
_OFF_POLICY = (*_IS, "per-decision-is", "off-policy-td0", "weights")
_ONE_STEP = ("td0", "off-policy-td0")
_TD = (*_ONE_STEP, "n-step", "td-lambda")
_STEP_SIZE = (*_TD, "constant-alpha")
_MODEL = ("batch-td", "certainty-equivalence")
_RETURNS = (*_MC, *_IS, "returns")
_EPISODES = (*_MC, *_IS, "per-decision-is", *_TD, *_MODEL)


@dataclass(frozen=True)
class Mistake:
    key: str
    name: str
    advice: str
    methods: tuple[str, ...]
    convention: bool = False  # not wrong in itself: some courses do it this way


_ALL = (
    Mistake(
        "every-for-first",
        "Every-visit in place of first-visit",
        "First-visit MC counts a state once an episode. Skip its later visits.",
        (*_MC, *_IS, "per-decision-is"),
    ),
    Mistake(
        "first-for-every",
        "First-visit in place of every-visit",
        "Every visit to a state gives a return, repeats in the same episode too.",
        (*_MC, *_IS, "per-decision-is"),
    ),
    Mistake(
        "last-visit",
        "The last visit in place of the first",
        "Working backwards, you meet the last visit first. The first visit is the earliest in time.",
        (*_MC, *_IS),
    ),
    Mistake(
        "discount-ignored",
        "The discount was left out",
        "Whatever comes one step later is multiplied by γ, two steps later by γ², and so on.",
        (*_EPISODES, "dp", "returns"),
    ),
    Mistake(
        "discount-early",
        "The discount starts a step early",
        "The first reward is not discounted: it is r + γ × (what follows), not γ × (r + what follows).",
        (*_RETURNS, *_TD, *_MODEL, "dp"),
    ),
    Mistake(
        "discount-late",
        "The discount starts a step late",
        "The second reward is already multiplied by γ: the powers run 1, γ, γ², not 1, 1, γ.",
        _RETURNS,
    ),
    Mistake(
        "discount-from-start",
        "Discounting from the start of the episode",
        "The powers of γ start again from each visit: the reward just after it is not discounted.",
        _RETURNS,
    ),
    Mistake(
        "discount-once",
        "Every later reward discounted only once",
        "Each further step brings one more factor of γ.",
        _RETURNS,
    ),
    Mistake(
        "reward-on-entering",
        "Rewards taken as paid on entering a state",
        "Here the number after a state is paid on leaving it, so it counts toward that state's value.",
        (*_EPISODES, "returns"),
        convention=True,
    ),
    Mistake(
        "previous-reward",
        "The reward that led into the state was counted",
        "A state's value looks only ahead. Start from the reward after it, not the one before it.",
        (*_RETURNS, *_ONE_STEP),
    ),
    Mistake(
        "return-over-past",
        "The return was summed over the past",
        "A return adds the rewards that come after a visit. Work backwards from the end of the episode.",
        _RETURNS,
    ),
    Mistake(
        "whole-episode-return",
        "The whole episode's return for every state",
        "Each visit has its own return, which leaves out the rewards before it.",
        _RETURNS,
    ),
    Mistake(
        "reward-only",
        "Only the next reward was counted",
        "A value is the next reward plus the discounted worth of all that follows.",
        (*_EPISODES, "dp", "returns"),
    ),
    Mistake(
        "start-only",
        "Only the start state was updated",
        "Every state that an episode passes through gets a return from it.",
        (*_MC, *_IS),
    ),
    Mistake(
        "sum-not-averaged",
        "The returns were added but not averaged",
        "G(s) is the sum of the returns. Divide it by N(s) to get V(s).",
        (*_AVERAGES, *_IS, "per-decision-is"),
    ),
    Mistake(
        "divided-by-episodes",
        "Divided by the number of episodes",
        "Divide by N(s), the number of returns counted for that state.",
        (*_AVERAGES, "ordinary-is", "per-decision-is"),
    ),
    Mistake(
        "count-mismatch",
        "N(s) and G(s) count different visits",
        "N(s) goes up by one exactly when a return is added to G(s).",
        (*_AVERAGES, "ordinary-is"),
    ),
    Mistake(
        "mean-of-means",
        "Each episode was averaged first",
        "Pool all the returns of a state and average once, so that every visit weighs the same.",
        _AVERAGES,
    ),
    Mistake(
        "count-off-by-one",
        "The initial value was counted as a sample",
        "N(s) is 1 at the first return, so the first update replaces the initial value altogether.",
        _AVERAGES,
    ),
    Mistake(
        "stale-value",
        "A stale value in the TD target",
        "TD updates at once: each target uses the newest estimates, even from earlier in this episode.",
        _ONE_STEP,
    ),
    Mistake(
        "updates-at-end",
        "The updates were saved up until the episode ended",
        "Here each update is made at once, and the next one starts from its result.",
        (*_ONE_STEP, "constant-alpha"),
        convention=True,
    ),
    Mistake(
        "initial-targets",
        "Every target used the initial values",
        "Estimates carry over from step to step and from episode to episode. Use the newest.",
        _ONE_STEP,
    ),
    Mistake(
        "backwards",
        "The updates were made backwards",
        "Here updates run in time order, from the first step of the episode to the last.",
        (*_ONE_STEP, "constant-alpha"),
        convention=True,
    ),
    Mistake(
        "terminal-not-zero",
        "The terminal state was given a value",
        "Nothing follows a terminal state, so its value is 0 whatever the other states start at.",
        (*_TD, "dp"),
    ),
    Mistake(
        "ending-as-loop",
        "The last step bootstrapped from its own state",
        "The last step leads to a terminal state, so its target is the reward alone.",
        _TD,
    ),
    Mistake(
        "cut-off-as-ending",
        "A cut-off was treated as an ending",
        "A cut-off episode would have gone on. TD bootstraps from its last state, and MC has no return.",
        _EPISODES,
    ),
    Mistake(
        "cut-off-dropped",
        "Cut-off episodes were left out",
        "TD still learns from their steps. For MC, leaving them out favours short episodes.",
        _EPISODES,
    ),
    Mistake(
        "alpha-swapped",
        "α and 1 − α were swapped",
        "The target gets the weight α, and the old estimate keeps 1 − α.",
        _STEP_SIZE,
    ),
    Mistake(
        "alpha-ignored",
        "The step size was left out",
        "The estimate moves only a share α of the way to the target.",
        _STEP_SIZE,
    ),
    Mistake(
        "average-for-alpha",
        "1/N(s) in place of α",
        "Use the given α in every update, however often the state has been seen.",
        _STEP_SIZE,
    ),
    Mistake(
        "old-value-kept",
        "The old estimate was not subtracted",
        "The step is a share of the error, target − V(s), not of the target itself.",
        (*_ONE_STEP, "constant-alpha", "incremental"),
    ),
    Mistake(
        "error-reversed",
        "The error has the wrong sign",
        "The error is target − V(s), so that the estimate moves toward the target.",
        _STEP_SIZE,
    ),
    Mistake(
        "initial-ignored",
        "The estimates started from 0",
        "Start from the initial values that are given.",
        (*_STEP_SIZE, "dp"),
    ),
    Mistake(
        "last-episode-only",
        "The tables were reset for each episode",
        "Counts and estimates carry over from one episode to the next.",
        _EPISODES,
    ),
    Mistake(
        "episodes-joined",
        "One episode ran on into the next",
        "Nothing comes after an ending. Returns and targets never reach into the next episode.",
        (*_MC, *_TD),
    ),
    Mistake(
        "mc-for-td",
        "A Monte Carlo target in place of the TD target",
        "TD does not wait for the whole return: it bootstraps from the estimate of a later state.",
        ("td0", "n-step", "td-lambda"),
    ),
    Mistake(
        "td-for-mc",
        "A TD target in place of the return",
        "Monte Carlo moves toward the whole return, and never uses another state's estimate.",
        ("constant-alpha",),
    ),
    Mistake(
        "batch-mc-for-td",
        "Batch MC in place of batch TD",
        "Batch TD solves the model fitted to all the steps, so a state gains from what its successors did in "
        "other episodes.",
        _MODEL,
    ),
    Mistake(
        "batch-td-for-mc",
        "Batch TD in place of Monte Carlo",
        "Monte Carlo averages only the returns that really followed the state.",
        _AVERAGES,
    ),
    Mistake(
        "one-pass",
        "One pass in place of replaying to convergence",
        "A batch method replays the episodes until nothing changes, so α drops out of the answer.",
        ("batch-mc", "batch-td"),
    ),
    Mistake(
        "one-step-short",
        "One reward too few in the target",
        "An n-step target has n rewards, and then bootstraps from the state n steps on.",
        ("n-step",),
    ),
    Mistake(
        "one-step-long",
        "One reward too many in the target",
        "An n-step target has n rewards, the first of them included. With n = 1 it is TD(0).",
        ("n-step",),
    ),
    Mistake(
        "other-trace",
        "The other kind of trace",
        "A visit adds 1 to an accumulating trace, and sets a replacing trace to 1.",
        ("td-lambda",),
        convention=True,
    ),
    Mistake(
        "trace-without-gamma",
        "Traces faded by λ alone",
        "At each step every trace is multiplied by γλ.",
        ("td-lambda",),
    ),
    Mistake(
        "weighted-for-ordinary",
        "Weighted in place of ordinary importance sampling",
        "Ordinary importance sampling divides by the number of returns, not by the sum of their ratios.",
        ("ordinary-is",),
    ),
    Mistake(
        "ordinary-for-weighted",
        "Ordinary in place of weighted importance sampling",
        "Weighted importance sampling divides by the sum of the ratios, not by the number of returns.",
        ("weighted-is",),
    ),
    Mistake(
        "ordinary-for-per-decision",
        "One ratio for the whole return",
        "Per-decision sampling weights each reward only by the ratios of the actions up to it.",
        ("per-decision-is",),
    ),
    Mistake(
        "ratio-upside-down",
        "The ratio is upside down",
        "It is π / b: the target policy's probability over the behaviour policy's.",
        _OFF_POLICY,
    ),
    Mistake(
        "ratio-misses-first",
        "The ratio leaves out the first action",
        "For V(s) the product includes the action taken in s itself. Only Q(s, a) leaves it out.",
        (*_IS, "weights"),
    ),
    Mistake(
        "ratio-whole-episode",
        "The whole episode's ratio for every state",
        "The product starts at the visit. Earlier actions do not affect its return.",
        (*_IS, "weights"),
    ),
    Mistake(
        "ratio-one-step",
        "Only one action's ratio was used",
        "A return depends on every action to the end of the episode, so multiply all their ratios.",
        (*_IS, "weights"),
    ),
    Mistake(
        "ratios-added",
        "The ratios were added",
        "The chance of a run of actions is a product, so their ratios multiply.",
        (*_IS, "weights"),
    ),
    Mistake(
        "ratio-ignored",
        "The importance ratios were left out",
        "Without π / b the estimate is of the behaviour policy's value, not the target's.",
        _OFF_POLICY,
    ),
    Mistake(
        "zero-weight-dropped",
        "Returns with ratio 0 were not counted",
        "In ordinary importance sampling they add nothing to the sum, but still count in N(s).",
        ("ordinary-is",),
    ),
    Mistake(
        "ratio-on-target",
        "The ratio weights only the target",
        "Here the ratio weights the whole TD error: α ρ (target − V(s)).",
        ("off-policy-td0",),
        convention=True,
    ),
    Mistake(
        "in-place-for-two-array",
        "An in-place sweep in place of a two-array sweep",
        "In a two-array sweep every backup reads the last sweep's values, even where a newer one is known.",
        ("dp",),
        convention=True,
    ),
    Mistake(
        "two-array-for-in-place",
        "A two-array sweep in place of an in-place sweep",
        "In place, each backup reads the newest values, those from earlier in this sweep too.",
        ("dp",),
        convention=True,
    ),
    Mistake(
        "chances-ignored",
        "The outcomes were weighted equally",
        "Weight each outcome by its own chance, π(a|s) p(s′, r | s, a).",
        ("dp",),
    ),
    Mistake(
        "outcomes-added",
        "The outcomes were added without their chances",
        "A backup is an expectation: multiply each outcome by its chance before adding.",
        ("dp",),
    ),
    Mistake(
        "one-sweep-short",
        "One sweep too few",
        "The initial values are sweep 0. Each sweep then backs up every state once.",
        ("dp",),
    ),
    Mistake(
        "one-sweep-long",
        "One sweep too many",
        "A sweep backs up every state once. Stop after the number asked for.",
        ("dp",),
    ),
    Mistake(
        "bias-not-squared",
        "The bias was not squared",
        "MSE = variance + bias².",
        ("statistics",),
    ),
    Mistake(
        "variance-squared",
        "The variance was squared",
        "The variance is already a square: MSE = variance + bias².",
        ("statistics",),
    ),
    Mistake(
        "bias-reversed",
        "The bias has the wrong sign",
        "Bias is the mean estimate minus the exact value.",
        ("statistics",),
    ),
    Mistake(
        "sample-variance",
        "The variance divides by n − 1",
        "Divide by n here: only then is the MSE exactly variance + bias².",
        ("statistics",),
        convention=True,
    ),
    Mistake(
        "deviation-for-variance",
        "The standard deviation in place of the variance",
        "The variance is the mean squared distance from the mean. Take no square root.",
        ("statistics",),
    ),
    Mistake(
        "variance-about-truth",
        "The variance was taken about the exact value",
        "Variance is the spread about the estimates' own mean. About the exact value it is the MSE.",
        ("statistics",),
    ),
)
MISTAKES: dict[str, Mistake] = {mistake.key: mistake for mistake in _ALL}


def mistakes_for(method: str) -> list[Mistake]:
    """The mistakes that can be made with a method, such as `td0:alpha=0.5`, or in one of TOPICS."""
    name = method if method in TOPICS else parse_method(method).name
    return [mistake for mistake in _ALL if name in mistake.methods]
