"""The same experiments as others would write them: JAX with rlax, a Gymnasium loop and plain Python."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from mcpe_engine.problems.model import Problem


def padded_outcomes(problem: Problem) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Chances, next states and rewards by state. Like outcomes are merged, which suits the peers."""
    merged: list[dict[tuple[int, float], float]] = [{} for _ in problem.states]
    rows = problem.transitions
    for s, to, r, chance in zip(
        rows.state, rows.next_state, rows.reward, problem.outcome_chances(), strict=True
    ):
        if chance > 0:
            merged[s][to, r] = merged[s].get((to, r), 0.0) + chance
    table = np.zeros((3, len(merged), max(map(len, merged))))
    for s, outcomes in enumerate(merged):
        for k, ((to, r), chance) in enumerate(outcomes.items()):
            table[:, s, k] = chance, to, r
    return table[0], table[1].astype(np.int32), table[2]


def jax_td0(problem: Problem, runs: int, steps: int, alpha: float, batching: str) -> Callable[[], np.ndarray]:
    """A jitted `scan` of sampling and `rlax.td_learning` in float64, over runs by `vmap` or `lax.map`."""
    import jax
    import jax.numpy as jnp
    import rlax

    jax.config.update("jax_enable_x64", True)
    chances, next_states, rewards = map(jnp.asarray, padded_outcomes(problem))
    cumulative = jnp.cumsum(chances, axis=1)[:, :-1]
    terminal, start = jnp.asarray(problem.terminal), jnp.int32(problem.start.argmax())

    def step(carry: Any, draw: Any) -> Any:
        V, s = carry
        k = jnp.sum(draw >= cumulative[s])
        s_next = next_states[s, k]
        ended = terminal[s_next]
        delta = rlax.td_learning(V[s], rewards[s, k], jnp.where(ended, 0.0, problem.gamma), V[s_next])
        return (V.at[s].add(alpha * delta), jnp.where(ended, start, s_next)), None

    def run(key: Any) -> Any:
        draws = jax.random.uniform(key, (steps,), jnp.float64)
        return jax.lax.scan(step, (jnp.zeros(len(problem.states)), start), draws)[0][0]

    every_run = jax.jit(jax.vmap(run) if batching == "vmap" else lambda keys: jax.lax.map(run, keys))
    keys = jax.random.split(jax.random.key(0), runs)
    return lambda: np.asarray(every_run(keys))


def gymnasium_td0(steps: int, alpha: float) -> None:
    import gymnasium

    env = gymnasium.make("FrozenLake-v1", map_name="8x8", is_slippery=True)
    V = [0.0] * 64
    s, _ = env.reset(seed=0)
    for action in np.random.default_rng(0).integers(4, size=steps).tolist():
        s_next, reward, ended, cut_off, _ = env.step(action)
        V[s] += alpha * (float(reward) + (0 if ended else 0.99 * V[s_next]) - V[s])
        s = env.reset()[0] if ended or cut_off else s_next


def _random_walk() -> tuple[list[int], float]:
    """The states visited, from 1 to 5 and then an ending at 0 or 6, and the last reward."""
    states = [3]
    while 0 < states[-1] < 6:
        states.append(states[-1] + (1 if random.random() < 0.5 else -1))
    return states, float(states[-1] == 6)


def _rms(V: list[float]) -> float:
    return (sum((V[s] - s / 6) ** 2 for s in range(1, 6)) / 5) ** 0.5


def _target(is_td: bool, V: list[float], s_next: int, outcome: float) -> float:
    return V[s_next] + (s_next == 6) if is_td else outcome


def plain_example_6_2(settings: list[tuple[bool, float]], runs: int, episodes: int) -> list[float]:
    """The mean final RMS error for each (is TD, alpha)."""
    finals = []
    for is_td, alpha in settings:
        curve = [0.0] * episodes
        for _ in range(runs):
            V = [0.0, *[0.5] * 5, 0.0]
            for episode in range(episodes):
                states, outcome = _random_walk()
                for t in range(len(states) - 1):
                    V[states[t]] += alpha * (_target(is_td, V, states[t + 1], outcome) - V[states[t]])
                curve[episode] += _rms(V) / runs
        finals.append(curve[-1])
    return finals


def plain_figure_6_2(runs: int, episodes: int, alpha: float = 0.001, settled: float = 0.001) -> list[float]:
    """After each episode, replay all so far until it settles. Mean final RMS error: TD, then MC."""
    finals = []
    for is_td in (True, False):
        curve = [0.0] * episodes
        for _ in range(runs):
            V, batch = [0.0, *[0.5] * 5, 0.0], []
            for episode in range(episodes):
                batch.append(_random_walk())
                while True:
                    increments = [0.0] * 7
                    for states, outcome in batch:
                        for t in range(len(states) - 1):
                            s = states[t]
                            increments[s] += alpha * (_target(is_td, V, states[t + 1], outcome) - V[s])
                    if sum(map(abs, increments)) < settled:
                        break
                    V = [v + increment for v, increment in zip(V, increments, strict=True)]
                curve[episode] += _rms(V) / runs
        finals.append(curve[-1])
    return finals
