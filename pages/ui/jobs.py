"""The server's experiments: each is run once however many users ask, in a lane that suits its size."""

import os
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import Any

import numpy as np

Progress = Callable[[float], None]
Compute = Callable[[Progress], Any]

CACHE_BYTES = 200_000_000
CACHE_ENTRIES = 400
HEAVY_AT_ONCE = 2
LIGHT_AT_ONCE = 6
ABANDONED_AFTER = 5.0  # seconds without a sign of anyone waiting
_LOW_PRIORITY = 10


class _AbandonedError(Exception):
    pass


@dataclass(eq=False)
class Job:
    key: Hashable
    done: threading.Event = field(default_factory=threading.Event)
    watchers: dict[Hashable, float] = field(default_factory=dict)  # when each last asked
    share: float | None = None  # None while it waits for its turn
    result: Any = None
    error: Exception | None = None
    abandoned: bool = False
    size: int = 0


class Jobs:
    def __init__(self, cache_bytes: int = CACHE_BYTES, abandoned_after: float = ABANDONED_AFTER) -> None:
        self._cache_bytes, self._abandoned_after = cache_bytes, abandoned_after
        self._lock = threading.Lock()
        self._running: dict[Hashable, Job] = {}
        self._finished: OrderedDict[Hashable, Job] = OrderedDict()
        self._lanes = {True: threading.Semaphore(HEAVY_AT_ONCE), False: threading.Semaphore(LIGHT_AT_ONCE)}

    def find(self, key: Hashable, watcher: Hashable) -> Job | None:
        """The job, finished or not. Asking is what keeps a running job alive."""
        with self._lock:
            if key in self._finished:
                self._finished.move_to_end(key)
                return self._finished[key]
            if job := self._running.get(key):
                job.watchers[watcher] = time.monotonic()
            return job

    def start(self, key: Hashable, watcher: Hashable, compute: Compute, *, heavy: bool) -> Job:
        with self._lock:
            job = self._finished.get(key) or self._running.get(key)
            if job is None:
                job = self._running[key] = Job(key)
                threading.Thread(
                    target=self._run, args=(job, compute, heavy), name="job", daemon=True
                ).start()
            if key in self._running:
                job.watchers[watcher] = time.monotonic()
            return job

    def leave(self, key: Hashable, watcher: Hashable) -> None:
        with self._lock:
            if job := self._running.get(key):
                job.watchers.pop(watcher, None)

    def _run(self, job: Job, compute: Compute, heavy: bool) -> None:
        def report(share: float | None) -> None:
            job.share = share
            with self._lock:
                if time.monotonic() - max(job.watchers.values(), default=-np.inf) > self._abandoned_after:
                    job.abandoned = True
                    self._forget(job)
                    raise _AbandonedError

        lane = self._lanes[heavy]
        try:
            while not lane.acquire(timeout=0.2):
                report(None)
            try:
                if heavy and sys.platform == "linux":
                    os.nice(_LOW_PRIORITY)  # only Linux applies this to one thread, and those that it starts
                report(0.0)
                job.result = compute(report)
                job.size = _bytes_in(job.result)
            finally:
                lane.release()
        except _AbandonedError:
            pass
        except Exception as error:  # raised again in the page of whoever asked
            job.error = error
        with self._lock:
            self._forget(job)
            if not job.abandoned:
                self._keep(job)
        job.done.set()

    def _forget(self, job: Job) -> None:
        if self._running.get(job.key) is job:
            del self._running[job.key]

    def _keep(self, job: Job) -> None:
        job.watchers.clear()
        self._finished[job.key] = job
        total = sum(each.size for each in self._finished.values())
        while len(self._finished) > 1 and (total > self._cache_bytes or len(self._finished) > CACHE_ENTRIES):
            total -= self._finished.popitem(last=False)[1].size

    def discard(self, job: Job) -> None:
        with self._lock:
            if self._finished.get(job.key) is job:
                del self._finished[job.key]


def _bytes_in(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    return sys.getsizeof(value) + (sum(map(_bytes_in, value)) if isinstance(value, list | tuple) else 0)
