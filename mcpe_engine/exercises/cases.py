"""The inputs that a student's function is tried on, and the shrinking of one that it gets wrong."""

from collections.abc import Callable, Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from mcpe_engine.exercises.draws import Draws

T = TypeVar("T")
_MOST_SHRINKING_TRIES = 2000


class Case(NamedTuple):
    episodes: list[list[tuple[str, float]]]
    gamma: float

    @property
    def steps(self) -> int:
        return sum(map(len, self.episodes))

    @property
    def states(self) -> list[str]:
        return list(dict.fromkeys(state for episode in self.episodes for state, _ in episode))


def _case(
    paths: Sequence[Sequence[str]], gamma: float, rewards: Sequence[float] = (1, 2, 4, 7, -3, 5, 11)
) -> Case:
    paid = (float(rewards[step % len(rewards)]) for step in range(sum(map(len, paths))))
    return Case([[(state, next(paid)) for state in path] for path in paths], gamma)


# Long and tangled enough for different mistakes to give different values.
TELLING = (_case(["ABACBA", "BCB", "CAAB"], 0.8), _case(["BA", "ABBCABCA", "C", "CACB"], 0.6))


def cases() -> Iterator[Case]:
    """Every shape of up to three steps first, and then larger and odder ones."""
    shapes = [
        "A",
        "AB",
        "AA",
        "A A",
        "A B",
        "ABC",
        "ABA",
        "AAB",
        "ABB",
        "AAA",
        "AB A",
        "AB B",
        "A AB",
        "B AB",
    ]
    for shape in [*shapes, "AA A", "A AA", "A A A", "A B A"]:
        for gamma in (1.0, 0.5, 0.0):
            yield _case(shape.split(), gamma)
    yield from TELLING
    yield _case(["ABAB", "ABAB"], 0.9, [1])  # equal steps and equal episodes, which list.index confuses
    yield _case(["ABA", "BAB", "A"], 1.0, [0, 0, 0, 2, -2])  # returns of 0, which are not "no data"
    draws = Draws(0, "cases")
    many = [f"s{number}" for number in range(30)]
    sizes = (
        [("AB", 3, 4)] * 10 + [("ABCD", 4, 7)] * 20 + [(many, 6, 12)] * 3 + [("ABC", 150, 3), (many, 2, 300)]
    )
    for states, count, longest in sizes:
        lengths = [longest] + [draws.pick(range(1, longest + 1)) for _ in range(count - 1)]
        paths = [[draws.pick(states) for _ in range(steps)] for steps in draws.shuffled(lengths)]
        rewards = [draws.pick([-10, -1, -0.25, 0, 0, 0.3, 1, 2, 7.5]) for _ in range(sum(lengths))]
        yield _case(paths, draws.pick([1.0, 0.99, 0.9, 0.5]), rewards)


def smallest(case: Case, fails: Callable[[Case], bool]) -> Case:
    """A case that still fails, from which no episode or step can be taken."""
    simpler = _simpler(case)
    for _ in range(_MOST_SHRINKING_TRIES):
        candidate = next(simpler, None)
        if candidate is None:
            break
        if fails(candidate):
            case, simpler = candidate, _simpler(candidate)
    return case


def _shorter(items: list[T]) -> Iterator[list[T]]:
    size = len(items) // 2
    while size:
        yield from (items[:start] + items[start + size :] for start in range(0, len(items), size))
        size //= 2


def _simpler(case: Case) -> Iterator[Case]:
    episodes, gamma = case

    def with_episode(number: int, episode: list[tuple[str, float]]) -> Case:
        return Case([*episodes[:number], episode, *episodes[number + 1 :]], gamma)

    yield from (Case(fewer, gamma) for fewer in _shorter(episodes))
    for number, episode in enumerate(episodes):
        yield from (with_episode(number, shorter) for shorter in _shorter(episode))
    if gamma not in (1, 0.5):
        yield from (Case(episodes, 1.0), Case(episodes, 0.5))
    letters = dict(zip(case.states, ascii_uppercase, strict=False))
    if len(letters) == len(case.states) and case.states != list(letters.values()):
        yield Case([[(letters[state], reward) for state, reward in episode] for episode in episodes], gamma)
    for number, episode in enumerate(episodes):
        for t, (state, reward) in enumerate(episode):
            if reward not in (0, 1, 2, 4):
                yield from (
                    with_episode(number, [*episode[:t], (state, r), *episode[t + 1 :]]) for r in (1.0, 2.0)
                )
