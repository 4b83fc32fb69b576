"""What the server does once, as it starts."""

import gc
import importlib
import pkgutil
import socket
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import net_util

import pages.ui
from mcpe_engine.compiled import warm_up_in_background

# Python's default of 700 collects many times in each run of a page.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
# Left to the first chart or large world, importing these would hold up every user for about a second.
_NEEDED_LATER = (
    "pandas",
    "pyarrow.compute",
    "plotly.io",
    "plotly.tools",
    "scipy.sparse.linalg",
    "scipy.sparse.csgraph",
    "scipy.special",
)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    forbid_address_lookups()
    send_without_delay()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 5, 5)
    threading.Thread(target=_get_ready, name="get-ready", daemon=True).start()
    yield


def forbid_address_lookups() -> None:
    """Streamlit answers a connection from an unknown origin by asking an outside service for this
    machine's address, and every user waits while it does. No option turns that off."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def send_without_delay() -> None:
    """Streamlit opens its socket in a way that leaves Nagle's algorithm on, which holds up most replies
    by 40 ms. It does not hand the socket out, so it is looked for; connections inherit the setting."""
    for found in gc.get_objects():
        is_open = type(found) is socket.socket and found.fileno() >= 0
        if is_open and found.type == socket.SOCK_STREAM and found.family in (socket.AF_INET, socket.AF_INET6):
            found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _get_ready() -> None:
    """Load now what a class would otherwise wait for together, and spare the collector from scanning it."""
    compiling = warm_up_in_background()
    for module in pkgutil.walk_packages(pages.ui.__path__, "pages.ui."):
        importlib.import_module(module.name)
    compiling.join()
    for library in _NEEDED_LATER:
        importlib.import_module(library)
    gc.collect()
    gc.freeze()
