"""TD(0) with one shared weight: V(s) = w x(s) (Sutton & Barto, sections 9.4 and 11.2)."""

import numpy as np

from mcpe_engine.arrays import Floats
from mcpe_engine.episodes.model import Episodes


def linear_td(episodes: Episodes, x: Floats, gamma: float, alpha: float, w: float) -> Floats:
    """w ← w + α (r + γ w x(s′) − w x(s)) x(s). Returns w at the start and after each episode."""
    history = [w]
    for s, r, s_next in zip(episodes.states, episodes.rewards, episodes.next_states, strict=True):
        delta = r + gamma * w * x[s_next] - w * x[s]
        w += alpha * delta * x[s]
        history.append(w)
    return np.array(history)[episodes.offsets]
