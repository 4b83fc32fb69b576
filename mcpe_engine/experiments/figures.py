"""Figures from Sutton & Barto (2nd ed.). Each is an ordinary Compare scene, and can be varied."""

from dataclasses import dataclass
from typing import Any

from mcpe_engine.errors import InputError
from mcpe_engine.experiments.request import Experiment
from mcpe_engine.experiments.results import Comparison
from mcpe_engine.experiments.views import experiment_for
from mcpe_engine.problems.names import suggestion
from mcpe_engine.scenes.compare import CompareScene
from mcpe_engine.scenes.scene import Scene

# What makes a scene that figure. The rest, such as the seed or the number of runs, may be varied.
_DEFINING = ("view", "methods", "measure", "state", "sweep_method", "sweep_values", "sweep_score")


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    caption: str
    scene: Scene
    profile: Experiment | None = None  # a second panel: one run's estimates across the states

    def run(self, seed: int = 0, runs: int | None = None) -> Comparison:
        changes = {} if runs is None else {"runs": runs}
        return experiment_for(self.scene.changed(seed=seed, compare=changes)).run()


def _scene(world: str, **view: Any) -> Scene:
    return Scene(page="compare", world=world, compare=CompareScene(**view))


FIGURES = {
    "figure-4.1": Figure(
        "Figure 4.1",
        "Iterative policy evaluation. Each sweep carries the news of the corners one step further.",
        _scene("gridworld-4x4", view="maps", methods=tuple(f"dp:sweeps={k}" for k in (0, 1, 2, 3, 10))),
    ),
    "figure-5.3": Figure(
        "Figure 5.3",
        "One Blackjack state, learnt off-policy. Weighted importance sampling has the lower error at first.",
        _scene(
            "blackjack",
            view="curves",
            methods=("ordinary-is", "weighted-is"),
            runs=100,
            episodes=10_000,
            measure="mse",
            scale="log-x",
        ),
    ),
    "figure-5.4": Figure(
        "Figure 5.4",
        "Ordinary importance sampling is unbiased here, but its variance is infinite: runs keep on jumping.",
        _scene(
            "infinite-variance",
            view="curves",
            methods=("ordinary-is",),
            runs=10,
            episodes=500_000,
            measure="estimate",
            scale="log-x",
            single_runs=True,
        ),
    ),
    "example-6.2": Figure(
        "Example 6.2",
        "On the random walk, TD(0) learns faster than constant-α MC. A larger α is quicker, but noisier.",
        _scene(
            "random-walk",
            view="curves",
            methods=(
                *(f"td0:alpha={alpha},initial=0.5" for alpha in (0.05, 0.1, 0.15)),
                *(f"constant-alpha:alpha={alpha},initial=0.5" for alpha in (0.01, 0.02, 0.03, 0.04)),
            ),
            runs=100,
        ),
        Experiment("random-walk", ("td0:alpha=0.1,initial=0.5",), 1, 100, snapshots=(0, 1, 10, 100)),
    ),
    "figure-6.2": Figure(
        "Figure 6.2",
        "Refitted to all the episodes so far, batch TD(0) stays ahead of batch MC on the random walk.",
        _scene(
            "random-walk", view="curves", methods=("batch-mc:initial=0.5", "batch-td:initial=0.5"), runs=100
        ),
    ),
    "figure-7.2": Figure(
        "Figure 7.2",
        "On the 19-state walk, a middling n does better than either one step or very many.",
        _scene(
            "random-walk-19",
            view="sweep",
            methods=("n-step:n=1,alpha=0.8", "n-step:n=4,alpha=0.4", "n-step:n=64,alpha=0.1"),
            runs=100,
            episodes=10,
            sweep_values="1, 2, 4, 8, 16, 32, 64, 128, 256, 512",
            sweep_alphas="0, 0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1",
        ),
    ),
}


def figure_named(name: str) -> Figure:
    """By its key or its title. A bare number, such as 7.2, means the figure."""
    key = "-".join(name.lower().split())
    found = FIGURES.get(key) or FIGURES.get(f"figure-{key}")
    if found is None:
        raise InputError(f"There is no figure called '{name[:40]}'. {suggestion(key[:40], FIGURES)}")
    return found


def figure_shown(scene: Scene) -> Figure | None:
    """The figure that a scene shows, if any."""
    for figure in FIGURES.values():
        same = (getattr(scene.compare, name) == getattr(figure.scene.compare, name) for name in _DEFINING)
        if scene.world == figure.scene.world and scene.horizon is None and all(same):
            return figure
    return None
