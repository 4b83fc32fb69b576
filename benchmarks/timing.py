import timeit
from collections.abc import Callable


def best_time(job: Callable[[], object], repeats: int = 5) -> float:
    """In seconds, after one call that loads and compiles."""
    job()
    return min(timeit.repeat(job, number=1, repeat=repeats))
