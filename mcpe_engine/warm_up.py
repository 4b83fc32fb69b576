"""Compiles every loop once, so that Numba's disk cache is full before anybody waits for it."""

import os

from mcpe_engine.compiled import compile_eagerly
from mcpe_engine.episodes.sampler import sample_episodes
from mcpe_engine.estimation import estimate
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.experiments.comparison import compare
from mcpe_engine.problems.loading import load_problem


def compile_everything() -> None:
    problem = load_problem("random-walk")
    with compile_eagerly():
        episodes = sample_episodes(problem, 1, behaviour=True)
        replays = [f"{name}:replay=summed,passes=1" for name, entry in CATALOGUE.items() if entry.replays]
        for method in ("td0", *CATALOGUE, *replays):
            compare(problem, [method], runs=1, episodes=1)
            estimate(problem if method == "dp" else episodes, method)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    compile_everything()
