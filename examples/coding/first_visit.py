"""Coding exercise: first-visit Monte Carlo.

Fill in the two steps below. Then run `python first_visit.py`, or `pytest first_visit.py`, until it passes.
"""

from mcpe_engine import check_estimator


def first_visit(episodes: list[list[tuple[str, float]]], gamma: float) -> dict[str, float]:
    """The average return from the first visit to each state.

    An episode is a list of (state, reward paid on leaving it), and ends after its last pair.
    With gamma = 1, [[("A", 1), ("B", 2), ("A", 4)]] gives {"A": 7, "B": 6}.
    """
    counts: dict[str, int] = {}  # N(s)
    totals: dict[str, float] = {}  # G(s)
    for episode in episodes:
        # Step 1: these are only the rewards. Turn them into the return from each step.
        returns = [reward for _, reward in episode]
        for t, (state, _) in enumerate(episode):
            # Step 2: skip a state that came earlier in this episode.
            counts[state] = counts.get(state, 0) + 1
            totals[state] = totals.get(state, 0) + returns[t]
    return {state: totals[state] / counts[state] for state in counts}


def test_first_visit() -> None:
    result = check_estimator(first_visit, "first-visit")
    assert result.passed, result.advice


if __name__ == "__main__":
    print(check_estimator(first_visit, "first-visit"))
