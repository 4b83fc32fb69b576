"""How the input was read, as a table of steps, so that a misreading cannot hide."""

import numpy as np

from mcpe_engine.episodes.model import Episodes
from mcpe_engine.episodes.writing import written_number
from mcpe_engine.worked.document import Table


def steps_as_read(episodes: Episodes, most: int) -> Table:
    """The first `most` steps."""
    count = min(most, episodes.steps)
    episode = np.searchsorted(episodes.offsets, np.arange(count), "right") - 1
    stops = (np.arange(1, count + 1) == episodes.offsets[episode + 1]) & episodes.cut_off[episode]
    columns = {"Episode": [str(number + 1) for number in episode]}
    columns["State"] = [episodes.names[s] for s in episodes.states[:count]]
    if episodes.actions is not None:
        columns["Action"] = [episodes.action_names[a] for a in episodes.actions[:count]]
    numbers = {"π": episodes.target_probs, "b": episodes.behaviour_probs, "Reward": episodes.rewards}
    for heading, column in numbers.items():
        if column is not None:
            columns[heading] = [written_number(x).replace("-", "−") for x in column[:count].tolist()]
    columns["Next"] = [
        _arrival(episodes, s, cut) for s, cut in zip(episodes.next_states, stops, strict=False)
    ]
    caption = f"The first {count:,} of {episodes.steps:,} steps" * (count < episodes.steps)
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption)


def _arrival(episodes: Episodes, state: int, cut_off: bool) -> str:
    name = episodes.names[state]
    if cut_off:
        return f"{name} (cut off)"
    return f"{name} (terminal)" if episodes.terminal[state] and not name.startswith("terminal") else name
