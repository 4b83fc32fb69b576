"""Ready-made problems. Each is the YAML file of its name in this folder, or is generated from its rules."""

from importlib.resources import files
from typing import Any, NamedTuple

from mcpe_engine.documents import load_document
from mcpe_engine.errors import InputError
from mcpe_engine.problems.names import suggestion
from mcpe_engine.problems.presets.blackjack import dealt_game, one_hand


class Preset(NamedTuple):
    title: str
    description: str
    source: str


PRESETS = {
    "gridworld-4x4": Preset(
        "4×4 gridworld",
        "Wander at random until a corner ends the episode. Every step costs 1.",
        "Sutton & Barto, Example 4.1",
    ),
    "gridworld-5x5": Preset(
        "5×5 gridworld",
        "Two teleports pay 10 and 5, and bumping the edge costs 1. It never ends.",
        "Sutton & Barto, Example 3.5",
    ),
    "aima-4x3": Preset(
        "4×3 world",
        "A slippery floor, a prize and a pit, under the optimal policy.",
        "Russell & Norvig, 4th ed., Figure 17.3",
    ),
    "cliff": Preset(
        "Cliff walk",
        "An ε-greedy walk along a cliff. A fall costs 100 and leads back to the start.",
        "Sutton & Barto, Example 6.6",
    ),
    "frozen-lake": Preset(
        "Frozen lake",
        "Cross the ice between holes. Only one move in three goes as meant.",
        "Gymnasium, FrozenLake-v1",
    ),
    "windy": Preset(
        "Windy gridworld",
        "An ε-greedy walk across columns in which the wind blows upwards.",
        "Sutton & Barto, Example 6.5",
    ),
    "random-walk": Preset(
        "Random walk",
        "Five states in a row. Leaving on the right pays 1, and on the left nothing.",
        "Sutton & Barto, Example 6.2",
    ),
    "random-walk-19": Preset(
        "19-state random walk",
        "A longer walk that pays −1 on the left and 1 on the right.",
        "Sutton & Barto, Example 7.1",
    ),
    "mars-rover": Preset(
        "Mars rover",
        "The rover always tries to go left. Leaving s1 pays 1 and leaving s7 pays 10; both end the episode.",
        "Stanford CS234, lecture 3; the chances of moving are ours",
    ),
    "ab": Preset(
        "A and B",
        "A always leads to B, which pays 1 three times in four. Batch MC and batch TD disagree about A.",
        "Sutton & Barto, Example 6.4",
    ),
    "loop": Preset(
        "One-state loop",
        "Each step pays 1, and nine in ten come back. First-visit and every-visit MC differ most here.",
        "Singh & Sutton (1996)",
    ),
    "infinite-variance": Preset(
        "Infinite variance",
        "One state, on which ordinary importance sampling has infinite variance.",
        "Sutton & Barto, Example 5.5",
    ),
    "blackjack": Preset(
        "Blackjack, one hand",
        "Stick on 20 or 21, from a soft 13 against a 2. The behaviour policy tosses a coin.",
        "Sutton & Barto, Example 5.4",
    ),
    "blackjack-dealt": Preset(
        "Blackjack, dealt",
        "The same policy on hands dealt from the deck. A natural counts as an ordinary 21.",
        "after Sutton & Barto, Example 5.1",
    ),
    "aliased": Preset(
        "Aliased states",
        "X and Y look the same, so TD gives A and B one value. MC tells them apart.",
        "MCPE Lab",
    ),
    "changing": Preset(
        "Changing rewards",
        "The random walk, but after 100 episodes the right end pays −1 in place of 1.",
        "MCPE Lab",
    ),
}

_GENERATED = {"blackjack": one_hand, "blackjack-dealt": dealt_game}


def preset_data(name: str) -> dict[str, Any]:
    if name not in PRESETS:
        raise InputError(f"There is no preset called '{name[:40]}'. {suggestion(name[:40], PRESETS)}")
    if name in _GENERATED:
        return _GENERATED[name]()
    return load_document((files(__name__) / f"{name}.yaml").read_text("utf-8"), as_text=True)
