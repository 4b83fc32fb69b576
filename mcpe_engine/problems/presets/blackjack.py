"""Blackjack with an endless deck (Sutton & Barto, Example 5.1), worked out from its rules.

`soft13v2` is a total of 13 with a usable ace, against a dealer who shows 2.
"""

from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple

CARDS = {card: Fraction(4 if card == 10 else 1, 13) for card in range(1, 11)}
TOTALS = range(12, 22)
END = "End"


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False

    def plus(self, card: int) -> "Hand":
        low = self.total - 10 * self.soft + card
        soft = (self.soft or card == 1) and low <= 11
        return Hand(low + 10 * soft, soft)


def card_name(card: int) -> str:
    return "A" if card == 1 else str(card)


def state_name(hand: Hand, showing: int) -> str:
    return f"{'soft' if hand.soft else 'hard'}{hand.total}v{card_name(showing)}"


@cache
def _drawn_to(hand: Hand, least: int) -> dict[Hand, Fraction]:
    """The hands reached by drawing until the total is at least `least`."""
    if hand.total >= least:
        return {hand: Fraction(1)}
    reached: dict[Hand, Fraction] = defaultdict(Fraction)
    for card, chance in CARDS.items():
        for final, onward in _drawn_to(hand.plus(card), least).items():
            reached[final] += chance * onward
    return reached


def _outcomes(hand: Hand, showing: int) -> dict[tuple[str, str, int], Fraction]:
    """Chances by (action, next state, reward)."""
    outcomes: dict[tuple[str, str, int], Fraction] = defaultdict(Fraction)
    for card, chance in CARDS.items():
        drawn = hand.plus(card)
        outcomes[("hit", END, -1) if drawn.total > 21 else ("hit", state_name(drawn, showing), 0)] += chance
    for dealer, chance in _drawn_to(Hand().plus(showing), 17).items():
        wins = dealer.total > 21 or hand.total > dealer.total
        outcomes["stick", END, 1 if wins else -(hand.total < dealer.total)] += chance
    return outcomes


def _game() -> dict[str, Any]:
    states = [(Hand(total, soft), card) for soft, total, card in product((True, False), TOTALS, CARDS)]
    return {
        "terminal": [END],
        "transitions": [
            {"from": state_name(*state), "action": action, "to": to, "p": float(p), "reward": reward}
            for state in states
            for (action, to, reward), p in _outcomes(*state).items()
        ],
        "policy": {state_name(hand, card): "stick" if hand.total >= 20 else "hit" for hand, card in states},
    }


def one_hand() -> dict[str, Any]:
    return _game() | {"start": state_name(Hand(13, soft=True), 2), "behaviour": "uniform"}


def dealt_game() -> dict[str, Any]:
    hands = _drawn_to(Hand(), TOTALS[0])
    start = {state_name(hand, card): float(hands[hand] * CARDS[card]) for hand, card in product(hands, CARDS)}
    return _game() | {"start": start}
