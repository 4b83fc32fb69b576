"""Every estimator. Pages, the command line and the tests all take their list from here."""

from dataclasses import replace

from mcpe_engine.estimators import batch, dp, importance, monte_carlo, td
from mcpe_engine.estimators import parameters as p
from mcpe_engine.estimators import wording as say
from mcpe_engine.estimators.entry import Estimator, Line, Wording

# In pseudocode, {r} is the reward of step t, in the reader's notation.
_EPISODES = Line("for each episode:")
_WALK = Line("  walk it to the end")
_STEPS = Line("for each step s → s′, paid {r}:")
_RETURNS = Line("  backwards: Gₜ ← {r} + γ Gₜ₊₁", (say.RETURN,))
_VISITS = (
    Line("  for each step t, in state s:"),
    Line("    if s came earlier: skip", (say.SKIP,), "visit=first"),
)
_MONTE_CARLO = (_EPISODES, _WALK, _RETURNS, *_VISITS)
_AVERAGE = (
    Line("    N(s) += 1;  G(s) += Gₜ", (say.AVERAGE,)),
    Line("    V(s) ← G(s) / N(s)", (say.AVERAGE,)),
)
_SUMS = {"N": "N(s)", "G": "G(s)", "V": "V(s)"}


def _lit(event: Wording, *texts: str, when: str = "") -> tuple[Line, ...]:
    return tuple(Line(text, (event,), when) for text in texts)


FIRST_VISIT = Estimator(
    "first-visit",
    "First-visit MC",
    "Averages the return from the first visit to a state in each episode.",
    monte_carlo.sample_average,
    (*_MONTE_CARLO, *_AVERAGE),
    (p.CUTOFF,),
    fixed={"visit": "first"},
    columns=_SUMS,
    averages=True,
)
EVERY_VISIT = replace(
    FIRST_VISIT,
    name="every-visit",
    title="Every-visit MC",
    summary="Averages the returns from all visits to a state.",
    fixed={"visit": "every"},
)
INCREMENTAL = Estimator(
    "incremental",
    "Incremental MC",
    "Keeps the same average without a sum, by moving 1/N of the way to each return.",
    monte_carlo.toward_return,
    (*_MONTE_CARLO, *_lit(say.INCREMENT, "    N(s) += 1", "    V(s) += (Gₜ − V(s)) / N(s)")),
    (p.EVERY_VISIT, p.CUTOFF),
    fixed={"alpha": "1/n"},
    averages=True,
)
CONSTANT_ALPHA = Estimator(
    "constant-alpha",
    "Constant-α MC",
    "Moves a fixed share of the way to each return, so old returns fade.",
    monte_carlo.toward_return,
    (*_MONTE_CARLO, *_lit(say.TOWARD_RETURN, "    V(s) += α (Gₜ − V(s))")),
    (p.ALPHA, p.EVERY_VISIT, p.CUTOFF),
)
TD0 = Estimator(
    "td0",
    "TD(0)",
    "After each step, moves toward the reward plus the estimate of the next state.",
    td.td0,
    (_STEPS, *_lit(say.TD, "  target ← {r} + γ V(s′)", "  δ ← target − V(s)", "  V(s) += α δ")),
    (p.ALPHA,),
)
N_STEP = Estimator(
    "n-step",
    "n-step TD",
    "Waits for n rewards, then bootstraps.",
    td.n_step_td,
    (
        Line("for each visit to s, at step t:"),
        Line("  wait n steps", (say.N_STEP,)),
        Line("    or until the episode stops", (say.N_STEP_LATE,)),
        Line("  target ← {r} + … + γⁿ V(sₜ₊ₙ)", (say.N_STEP, say.N_STEP_LATE)),
        Line("  V(s) += α (target − V(s))", (say.N_STEP, say.N_STEP_LATE)),
    ),
    (p.STEPS, p.ALPHA),
)
_LAMBDA_ERROR, _LAMBDA_SHARE = "  δ ← {r} + γ V(s′) − V(s)", "  for all x: V(x) += α δ z(x)"
TD_LAMBDA = Estimator(
    "td-lambda",
    "TD(λ)",
    "Shares each TD error among recently visited states, by their eligibility traces.",
    td.td_lambda,
    (
        Line("z ← 0 as each episode starts"),
        _STEPS,
        *_lit(
            say.ACCUMULATE, _LAMBDA_ERROR, "  z ← γλ z;  z(s) += 1", _LAMBDA_SHARE, when="trace=accumulating"
        ),
        *_lit(say.REPLACE, _LAMBDA_ERROR, "  z ← γλ z;  z(s) ← 1", _LAMBDA_SHARE, when="trace=replacing"),
    ),
    (p.LAMBDA, p.ALPHA, p.TRACE),
    columns={"N": "N(s)", "z": "z(s)", "V": "V(s)"},
)
_RHO = "    ρ ← Π π/b, from step t on"
ORDINARY_IS = Estimator(
    "ordinary-is",
    "Ordinary IS",
    "Averages the behaviour policy's returns, each scaled by its importance ratio.",
    importance.ordinary_is,
    (*_MONTE_CARLO, *_lit(say.ORDINARY, _RHO, "    N(s) += 1;  G(s) += ρ Gₜ", "    V(s) ← G(s) / N(s)")),
    (p.FIRST_VISIT, p.CUTOFF),
    columns=_SUMS,
    averages=True,
    off_policy=True,
)
WEIGHTED_IS = replace(
    ORDINARY_IS,
    name="weighted-is",
    title="Weighted IS",
    summary="Averages the behaviour policy's returns with their importance ratios as weights.",
    kernel=importance.weighted_is,
    pseudocode=(
        *_MONTE_CARLO,
        Line(_RHO, (say.WEIGHTED, say.WEIGHTLESS)),
        *_lit(say.WEIGHTED, "    W(s) += ρ;  G(s) += ρ Gₜ", "    if ρ > 0: V(s) ← G(s) / W(s)"),
    ),
    columns={"N": "N(s)", "W": "W(s)", "G": "G(s)", "V": "V(s)"},
)
PER_DECISION_IS = replace(
    ORDINARY_IS,
    name="per-decision-is",
    title="Per-decision IS",
    summary="Weights each reward only by the ratios of the actions that led to it.",
    kernel=importance.per_decision_is,
    pseudocode=(
        _EPISODES,
        _WALK,
        Line("  backwards: Gₜ ← (π/b) ({r} + γ Gₜ₊₁)", (say.WEIGHTED_RETURN,)),
        *_VISITS,
        *_AVERAGE,
    ),
)
OFF_POLICY_TD0 = Estimator(
    "off-policy-td0",
    "Off-policy TD(0)",
    "TD(0) on the behaviour policy's steps, each error weighted by one importance ratio.",
    td.off_policy_td0,
    (_STEPS, *_lit(say.OFF_POLICY_TD, _LAMBDA_ERROR, "  ρ ← π(a|s) / b(a|s)", "  V(s) += α ρ δ")),
    (p.ALPHA,),
    off_policy=True,
)
CERTAINTY_EQUIVALENCE = Estimator(
    "certainty-equivalence",
    "Certainty equivalence",
    "Fits the most likely model to the episodes and solves it exactly.",
    batch.count_transitions,
    (
        _STEPS,
        Line("  count the move and its reward", (say.COUNT,)),
        Line("p(s′|s) ← N(s, s′) / N(s)", (say.FIT,)),
        Line("solve V = mean reward + γ p V", (say.FIT,)),
    ),
    columns={"N": "N(s)", "G": "rewards", "V": "V(s)"},
    learner="model",
    averages=True,
)

_SUMMED = Line("for each pass, for each episode:")
_APPLY = Line("after the pass: V += Δ;  Δ ← 0", (say.APPLY,))
_RESAMPLED = Line("draw K of the K episodes, each pass")
_INCREMENTS = {"N": "N(s)", "W": "Δ(s)", "V": "V(s)"}
_REPLAY = (p.REPLAY, p.ALPHA, p.PASSES, p.SEED)
BATCH_MC = replace(
    EVERY_VISIT,
    name="batch-mc",
    title="Batch MC",
    summary="Replays the episodes until nothing changes, which gives the average return.",
    parameters=(p.EVERY_VISIT, *_REPLAY, p.CUTOFF),
    fixed={},
    replays={
        "summed": replace(
            CONSTANT_ALPHA,
            kernel=batch.summed_mc,
            pseudocode=(
                _SUMMED,
                _RETURNS,
                *_VISITS,
                *_lit(say.SUMMED_MC, "    Δ(s) += α (Gₜ − V(s))"),
                _APPLY,
            ),
            columns=_INCREMENTS,
        ),
        "resampled": replace(CONSTANT_ALPHA, pseudocode=(_RESAMPLED, *CONSTANT_ALPHA.pseudocode)),
    },
)
BATCH_TD = replace(
    CERTAINTY_EQUIVALENCE,
    name="batch-td",
    title="Batch TD(0)",
    summary="Replays the episodes until nothing changes, which gives the fitted model's values.",
    parameters=_REPLAY,
    averages=False,
    replays={
        "summed": replace(
            TD0,
            kernel=batch.summed_td,
            pseudocode=(
                _SUMMED,
                Line(f"  {_STEPS.text}"),
                *_lit(say.SUMMED_TD, f"  {_LAMBDA_ERROR}", "    Δ(s) += α δ"),
                _APPLY,
            ),
            columns=_INCREMENTS,
        ),
        "resampled": replace(TD0, pseudocode=(_RESAMPLED, *TD0.pseudocode)),
    },
)
DP = Estimator(
    "dp",
    "Dynamic programming",
    "Sweeps the states, backing up each from the model. It needs no episodes.",
    dp.sweep,
    (
        Line("for each sweep:"),
        Line("  V_old ← V", when="sweep=two-array"),
        Line("  for each state s:"),
        Line("    V(s) ← Σ π p (r + γ V_old(s′))", (say.BACKUP,), "sweep=two-array"),
        Line("    V(s) ← Σ π p (r + γ V(s′))", (say.BACKUP_IN_PLACE,), "sweep=in-place"),
    ),
    (p.SWEEP, p.SWEEPS),
    columns={"V": "V(s)"},
    learner="sweep",
)

CATALOGUE: dict[str, Estimator] = {
    estimator.name: estimator
    for estimator in (
        FIRST_VISIT,
        EVERY_VISIT,
        INCREMENTAL,
        CONSTANT_ALPHA,
        TD0,
        N_STEP,
        TD_LAMBDA,
        ORDINARY_IS,
        WEIGHTED_IS,
        PER_DECISION_IS,
        OFF_POLICY_TD0,
        BATCH_MC,
        BATCH_TD,
        CERTAINTY_EQUIVALENCE,
        DP,
    )
}
