"""What the server does once, as it starts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import net_util

from mcpe_engine.compiled import warm_up_in_background


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    forbid_address_lookups()
    warm_up_in_background()
    yield


def forbid_address_lookups() -> None:
    """Streamlit answers a connection from an unknown origin by asking an outside service for this
    machine's address, and every user waits while it does. No option turns that off."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
