"""Iterating until nothing changes must end in the right answer, or in a refusal."""

import pytest

from mcpe_engine import InputError, compare, estimate, exact_values, load_problem, parse_episodes

REPEAT = parse_episodes("A,1,B,2,A,4")


def world(*rows, gamma=1):
    transitions = [dict(zip(("from", "to", "p", "reward"), row, strict=True)) for row in rows]
    return load_problem({"gamma": gamma, "terminal": ["End"], "transitions": transitions})


def walking_away(prize):
    """Each step leads away from the only ending with chance 0.9, yet it is reached in the end."""
    names = [*(f"s{i}" for i in range(20)), "End"]
    onward = [(names[i], names[i + 1], 0.1, prize * (i == 19)) for i in range(20)]
    return world(*onward, *((names[i], names[max(i - 1, 0)], 0.9, 0) for i in range(20)))


@pytest.mark.parametrize(
    "problem",
    [
        walking_away(prize=1),
        world(("A", "A", 1 - 1e-15, 0), ("A", "End", 1e-15, 1)),
        world(("A", "A", 1 - 1e-6, 1), ("A", "End", 1e-6, 1)),
        world(("A", "A", 1, 1), gamma=0.999999),
    ],
)
def test_dp_that_could_not_converge_gives_no_number(problem):
    with pytest.raises(InputError, match=r"Converging would take .* sweeps=100"):
        estimate(problem, "dp")
    assert estimate(problem, "dp:sweeps=100").notes == []


def test_a_slow_world_is_not_refused_when_dp_settles_at_once():
    problem = walking_away(prize=0)
    assert estimate(problem, "dp").values == exact_values(problem)


def test_a_comparison_draws_slow_dp_as_far_as_its_budget_and_says_so():
    result = compare(world(("A", "A", 1 - 1e-15, 0), ("A", "End", 1e-15, 1)), "dp", budget=1000)
    assert result.methods["dp"].rms[-1] == pytest.approx(1)
    assert "not converged" in result.notes[-1]


@pytest.mark.parametrize("method", ["batch-td", "batch-mc"])
@pytest.mark.parametrize("alpha", ["0", "1e-15", "1e-7"])
def test_a_tiny_step_size_is_not_taken_for_convergence(method, alpha):
    with pytest.raises(InputError, match=r"Converging would take .* passes=100"):
        estimate(REPEAT, f"{method}:replay=summed,alpha={alpha}")


def test_a_small_step_size_still_converges():
    assert estimate(REPEAT, "batch-td:replay=summed,alpha=0.01").values == pytest.approx({"A": 7, "B": 9})
