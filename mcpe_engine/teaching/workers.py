"""The same task for each of many students, shared among processes where that repays starting them."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context, parent_process
from typing import TypeVar

Item = TypeVar("Item")
Made = TypeVar("Made")

_MOST_PROCESSES = 4  # each loads the engine anew
_BATCHES_A_SHARE = 8


@dataclass(frozen=True)
class Workers:
    processes: int = 1
    progress: Callable[[float], object] = lambda share: None  # it stops the work by raising
    apart: bool = False  # for a server, whose other users would wait on Python's lock: even one process helps

    def map(self, task: Callable[[Item], Made], items: Sequence[Item], share: int) -> list[Made]:
        """In order. `share` is how many items repay starting a process."""
        processes = min(self.processes, _MOST_PROCESSES, len(items) // share)
        if processes < (1 if self.apart else 2):
            return self._gathered(map(task, items), len(items))
        # Forking a process that has threads can deadlock; spawning is also what macOS and Windows do.
        pool = ProcessPoolExecutor(processes, get_context("spawn"), _end_with_parent)
        try:
            made = pool.map(task, items, chunksize=max(1, share // _BATCHES_A_SHARE))
            return self._gathered(made, len(items))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _gathered(self, made: Iterator[Made], count: int) -> list[Made]:
        gathered = []
        for each in made:
            gathered.append(each)
            self.progress(len(gathered) / count)
        return gathered


ALONE = Workers()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work for ever."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
