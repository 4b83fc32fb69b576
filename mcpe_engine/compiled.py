"""Runs the engine's plain Python loops through Numba when the job is large enough to repay it."""

import hashlib
import inspect
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

# Roughly the loop turns that Python does in the time that Numba takes to load.
WORTH_COMPILING = 150_000

_helpers: dict[Callable[..., Any], dict[str, Any]] = {}
_registered: set[Callable[..., Any]] = set()
_dispatchers: dict[tuple[object, object], Any] = {}
_work_asked: defaultdict[Callable[..., Any], float] = defaultdict(float)
_lock = threading.RLock()
_eager = ContextVar("eager", default=False)


def jitable(function: F, **options: Any) -> F:
    """Mark a helper that compiled loops call. It stays an ordinary function, and Numba is not imported."""
    _helpers[function] = options
    return function


def is_worth_compiling(function: Callable[..., Any], work: float) -> bool:
    """True once the work asked of `function`, this job included, would have repaid compiling it."""
    _work_asked[function] += WORTH_COMPILING + 1 if _eager.get() else work
    return _work_asked[function] > WORTH_COMPILING


@contextmanager
def compile_eagerly() -> Iterator[None]:
    """Whatever runs inside this is compiled, however small the job, and stays so."""
    token = _eager.set(True)
    try:
        yield
    finally:
        _eager.reset(token)


def fastest(function: F, work: float) -> F:
    """`function` itself until there is enough work for it, and compiled from then on."""
    return compiled(function) if is_worth_compiling(function, work) else function


def compiled(function: Callable[..., Any], kernel: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`function` compiled; with a `kernel`, that is built in as its first argument.

    Passed at run time, a kernel could be neither inlined nor found in Numba's disk cache.
    """
    with _lock:
        if (function, kernel) not in _dispatchers:
            _dispatchers[function, kernel] = _compile(function, kernel, options)
        return _dispatchers[function, kernel]


def _compile(function: Callable[..., Any], kernel: Callable[..., Any] | None, options: dict[str, Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    def alone(*arguments: Any) -> Any:
        return function(*arguments)

    def with_kernel(*arguments: Any) -> Any:
        return function(kernel, *arguments)

    used = [*helpers_of(function), *(helpers_of(kernel) if kernel else [])]
    for helper in set(used) - _registered:
        # A kernel may allocate, even inside a loop that was compiled not to.
        own = {"_nrt": True} if helper is kernel else _helpers.get(helper, {})
        register_jitable(error_model="numpy", forceinline=True, **own)(helper)
        _registered.add(helper)
    # The disk cache watches only the entry point's own file, so its name carries a digest of the others.
    files = sorted({inspect.getfile(helper) for helper in used})
    digest = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:10]
    entry = with_kernel if kernel else alone
    entry.__qualname__ = f"{function.__name__}_{kernel.__name__ if kernel else ''}_{digest}"
    return numba.njit(nogil=True, cache=True, error_model="numpy", **options)(entry)


def helpers_of(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The function, and then every `jitable` helper that it calls, directly or not."""
    found = [function]
    for current in found:
        used = (current.__globals__.get(name) for name in current.__code__.co_names)
        found += [
            item for item in used if inspect.isfunction(item) and item in _helpers and item not in found
        ]
    return found


@cache
def warm_up_in_background() -> threading.Thread:
    """Fill Numba's disk cache in another process, where compiling cannot hold up pages, and then load it."""

    def warm_up() -> None:
        subprocess.run(
            [sys.executable, "-m", "mcpe_engine.warm_up"], cwd=Path(__file__).parents[1], check=False
        )
        from mcpe_engine.warm_up import compile_everything

        compile_everything()

    thread = threading.Thread(target=warm_up, name="warm-up", daemon=True)
    thread.start()
    return thread
