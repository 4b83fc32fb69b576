"""Runs the engine's plain Python loops through Numba when the job is large enough to repay it."""

import hashlib
import inspect
import subprocess
import sys
import threading
import types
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

_helpers: list[Callable[..., Any]] = []
_registered: set[Callable[..., Any]] = set()
_dispatchers: dict[Callable[..., Any], Any] = {}
_work_asked: defaultdict[Callable[..., Any], float] = defaultdict(float)
_lock = threading.RLock()
_eager = ContextVar("eager", default=False)


def jitable(function: F) -> F:
    """Mark a helper that compiled loops call. It stays an ordinary function, and Numba is not imported."""
    _helpers.append(function)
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


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    with _lock:
        if function not in _dispatchers:
            import numba
            from numba.extending import register_jitable

            for helper in set(_helpers) - _registered:
                register_jitable(error_model="numpy", forceinline=True)(helper)
                _registered.add(helper)
            # Numba's disk cache watches only the function's own file, so the name carries all that it uses.
            renamed = types.FunctionType(function.__code__, function.__globals__, function.__name__)
            renamed.__qualname__ = f"{function.__name__}_{_source_digest(function)}"
            _dispatchers[function] = numba.njit(nogil=True, cache=True, error_model="numpy", **options)(
                renamed
            )
        return _dispatchers[function]


def helpers_of(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The function, and then every `jitable` helper that it calls, directly or not."""
    found = [function]
    for current in found:
        used = (current.__globals__.get(name) for name in current.__code__.co_names)
        found += [
            item for item in used if inspect.isfunction(item) and item in _helpers and item not in found
        ]
    return found


def _source_digest(function: Callable[..., Any]) -> str:
    files = sorted({__file__, *map(inspect.getfile, helpers_of(function))})
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()[:10]


@cache
def kernel_pointer(kernel: Callable[..., Any]) -> Any:
    """A compiled kernel as a function pointer: one compiled and cached loop then serves every kernel."""
    import numba
    import numpy as np

    from mcpe_engine.estimators.kernel import Episode, Settings, new_tables

    states, numbers = np.zeros(1, np.uint32), np.zeros(1)
    settings = Settings(1.0, 1.0, 0.0, 0.0, 0.0, 1, False, False, False)
    arguments = Episode(states, numbers, states, numbers), new_tables(numbers, 1), settings, None
    signature = numba.void(*map(numba.typeof, arguments))
    dispatcher = compiled(kernel)
    dispatcher.compile(signature)
    pointer = numba.types.CompileResultWAP(dispatcher.overloads[signature.args])
    pointer._numba_type_ = numba.types.FunctionType(signature)  # spares working it out on every call
    return pointer


@cache
def warm_up_in_background() -> None:
    """Fill Numba's disk cache in another process, where compiling cannot hold up pages, and then load it."""

    def warm_up() -> None:
        subprocess.run(
            [sys.executable, "-m", "mcpe_engine.warm_up"], cwd=Path(__file__).parents[1], check=False
        )
        from mcpe_engine.warm_up import compile_everything

        compile_everything()

    threading.Thread(target=warm_up, name="warm-up", daemon=True).start()
