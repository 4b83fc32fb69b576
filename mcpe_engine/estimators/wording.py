"""How each traced event reads, with its numbers put in.

A template may name the numbers that the kernel traced, the state's table entries after the update (V, N, G,
W, z) and before it (V_old, ...), and what `explanation.py` adds. `:p` brackets a negative or a fraction.
"""

from mcpe_engine.estimators.entry import Phase, Wording

_COUNT = "N({s}) ← {N_old} + 1 = {N}"
_MEAN = "V({s}) ← {G:p} / {N} = {V}"
_MOVE = "V({s}) ← {V_old} + {alpha:p} × ({%s} − {V_old:p}) = {V}"
_DELTA = "δ = {r} + {gamma:p} × {V_next:p} − {V_old:p} = {delta}"
_WEIGHT = "ρ = {product}"
_WEIGHTED_SUM = "G({s}) ← {G_old} + {rho:p} × {G_t:p} = {G}"

RETURN = Wording(
    "return",
    Phase.RETURNS,
    ("{G_now} = {r_now} + γ {G_later} = {r} + {gamma:p} × {later:p} = {G_t}",),
    "The return from {s} at step {t} is its reward plus the discounted return that follows.",
)
SKIP = Wording(
    "skip",
    Phase.UPDATES,
    ("no update for {s}",),
    "{s} was first visited at step {first} of this episode, so this repeat visit is skipped.",
)
AVERAGE = Wording(
    "average",
    Phase.UPDATES,
    (_COUNT, "G({s}) ← {G_old} + {G_t:p} = {G}", _MEAN),
    "{visit}, so its return counts.",
)
INCREMENT = Wording(
    "toward-return",
    Phase.UPDATES,
    (_COUNT, "V({s}) ← {V_old} + ({G_t} − {V_old:p}) / {N} = {V}"),
    "{visit}. Moving 1/N of the way to the return keeps V equal to the average.",
)
TOWARD_RETURN = Wording(
    "toward-return",
    Phase.UPDATES,
    (_MOVE % "G_t",),
    "{visit}, so V moves a share α of the way to its return.",
)
TD = Wording(
    "td",
    Phase.WALK,
    (
        "target = {r} + {gamma:p} × {V_next:p} = {target}",
        "δ = {target} − {V_old:p} = {delta}",
        "V({s}) ← {V_old} + {alpha:p} × {delta:p} = {V}",
    ),
    "{s} moves toward the reward plus {bootstrap}.",
)
_N_STEP = ("target = {discounted} = {target}", _MOVE % "target")
N_STEP = Wording(
    "n-step",
    Phase.WALK,
    _N_STEP,
    "The visit to {s} at step {t} now has its {count}; after that comes {bootstrap}.",
)
N_STEP_LATE = Wording(
    "n-step-late",
    Phase.UPDATES,
    _N_STEP,
    "The episode stopped with only {count} after the visit to {s} at step {t}; then comes {bootstrap}.",
)
_SHARE = "V({s}) ← {V_old} + {alpha:p} × {delta:p} × {z:p} = {V}"
_FADE = "Traces fade by γλ, and every state with a trace takes its share of δ. δ uses {bootstrap}."
ACCUMULATE = Wording("td-lambda", Phase.WALK, (_DELTA, "z({s}) ← {faded} + 1 = {z}", _SHARE), _FADE)
REPLACE = Wording("td-lambda", Phase.WALK, (_DELTA, "z({s}) ← 1", _SHARE), _FADE)
OFF_POLICY_TD = Wording(
    "off-policy-td",
    Phase.WALK,
    (_DELTA, "ρ = π/b = {ratio}", "V({s}) ← {V_old} + {alpha:p} × {ratio:p} × {delta:p} = {V}"),
    "The whole error is weighted by how much likelier the target policy was to take this action.",
)
ORDINARY = Wording(
    "ordinary",
    Phase.UPDATES,
    (_WEIGHT, _COUNT, _WEIGHTED_SUM, _MEAN),
    "{visit}. ρ × its return is one sample, even if ρ is 0.",
)
WEIGHTED = Wording(
    "weighted",
    Phase.UPDATES,
    (_WEIGHT, "W({s}) ← {W_old} + {rho} = {W}", _WEIGHTED_SUM, "V({s}) ← {G:p} / {W:p} = {V}"),
    "{visit}. Its return joins the average with weight ρ.",
)
WEIGHTLESS = Wording(
    "weightless",
    Phase.UPDATES,
    (_WEIGHT, "V({s}) stays {V}"),
    "The target policy would never take one of these actions, so this return has no weight.",
)
WEIGHTED_RETURN = Wording(
    "weighted-return",
    Phase.RETURNS,
    ("{G_now} = (π/b) ({r_now} + γ {G_later}) = {ratio:p} × ({r} + {gamma:p} × {later:p}) = {G_t}",),
    "The ratio of the action in {s} weights this reward and all later ones, but no earlier one.",
)
SUMMED_MC = Wording(
    "summed-mc",
    Phase.UPDATES,
    ("Δ({s}) ← {W_old} + {alpha:p} × ({G_t} − {V:p}) = {W}",),
    "The increment is put aside: V stays as it is until the pass ends.",
)
SUMMED_TD = Wording(
    "summed-td",
    Phase.WALK,
    (_DELTA, "Δ({s}) ← {W_old} + {alpha:p} × {delta:p} = {W}"),
    SUMMED_MC.sentence,
)
APPLY = Wording(
    "apply",
    Phase.BACKUPS,
    ("V({s}) ← {V_old} + {W_old:p} = {V}",),
    "The pass is over, so {s} takes the sum of its increments.",
)
COUNT = Wording(
    "count",
    Phase.WALK,
    (_COUNT, "rewards({s}) ← {G_old} + {r:p} = {G}"),
    "The model counts one more move from {s} to {next}. No value changes yet.",
)
FIT = Wording(
    "fit",
    Phase.BACKUPS,
    ("V({s}) = {mean_reward} + {gamma:p} × ({successor_sum}) = {V}",),
    "The equations of the fitted model are solved together; this is the one for {s}.",
)
_BACKUP = ("V({s}) ← {expectation} = {V}",)
BACKUP = Wording(
    "backup",
    Phase.BACKUPS,
    _BACKUP,
    "Each outcome of {s} counts by its chance, with values from the last sweep.",
)
BACKUP_IN_PLACE = Wording(
    "backup", Phase.BACKUPS, _BACKUP, "Each outcome of {s} counts by its chance, with the newest values."
)
