"""How much each past return counts in an estimate, measured on the method's own kernel."""

from dataclasses import replace

import numpy as np

from mcpe_engine.arrays import Floats
from mcpe_engine.episodes.model import from_pairs
from mcpe_engine.estimation import estimate


def return_weights(method: str, ratios: Floats) -> Floats:
    """The weight of each of a state's returns, oldest first, given each one's importance ratio.

    An estimate is linear in the returns, so a state whose k-th return is 1 and the rest 0 ends at weight k.
    """
    count = len(ratios)
    probes = from_pairs([(str(k), float(i == k))] for k in range(count) for i in range(count))
    behaviour = np.full(count**2, 1 / max(ratios.max(), 1))
    probes = replace(probes, target_probs=np.tile(ratios, count) * behaviour, behaviour_probs=behaviour)
    values = estimate(probes, method).values
    return np.array([values[str(k)] for k in range(count)], float)
