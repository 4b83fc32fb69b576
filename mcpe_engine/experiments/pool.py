"""Runs tasks on threads and hands their results back in order, so the thread count changes nothing."""

import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from mcpe_engine.arrays import Flags

T = TypeVar("T")
_POLL_SECONDS = 0.1


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    tasks: Sequence[Callable[[], T]], threads: int, report: Callable[[], None], stop: Flags
) -> Generator[T, None, None]:
    """`report` is called on this thread while waiting. If it raises, `stop` tells the tasks to give up."""
    with ThreadPoolExecutor(threads, thread_name_prefix="experiment") as pool:
        pending = deque(pool.submit(copy_context().run, task) for task in tasks)
        try:
            while pending:
                report()
                if wait([pending[0]], _POLL_SECONDS).done:
                    yield pending.popleft().result()
        finally:
            stop[0] = True
            pool.shutdown(cancel_futures=True)
