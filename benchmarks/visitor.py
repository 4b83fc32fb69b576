"""A user without a browser: speaks Streamlit's websocket protocol to a server on this machine."""

import asyncio
import json
import re
import time
from typing import Any

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

PATIENCE_SECONDS = 120
CACHED_MESSAGES = 8
LATER_REQUESTS = 19
"""Chromium goes on to fetch this many small scripts and fonts for Step; one small file stands in for them."""
_LENGTH = re.compile(rb"content-length: (\d+)")
_ASSET = re.compile(rb'"\./(static/[^"]+)"')
_OWNER = re.compile(rb"owned-by-(\d{4})")


class Visitor:
    def __init__(self, port: int) -> None:
        self.port = port
        self.widgets: dict[str, tuple[Any, str]] = {}
        """Each widget that has been shown, with its fragment, by key."""
        self.saved: dict[str, Any] = {}
        """What a browser would have put in its storage."""
        self.errors: list[str] = []
        self.repeating: dict[str, float] = {}
        """The fragments that asked to be run again, with their intervals."""
        self.owners: set[int] = set()
        """Each NNNN that the server has sent as owned-by-NNNN: whose work this user has seen."""
        self._cache: dict[str, ForwardMsg] = {}
        self._page = self._query = self._page_hash = ""

    async def open(self, page: str, query: str = "", stored: dict[str, Any] | None = None) -> float:
        """Seconds until the page is complete."""
        started = time.perf_counter()
        self._page, self._query = page, query
        await self._download_the_page()
        self._socket = await connect(
            f"ws://127.0.0.1:{self.port}/_stcore/stream",
            proxy=None,
            max_size=None,
            ping_interval=None,
            open_timeout=PATIENCE_SECONDS,
        )
        await self.run()
        shared = {key: json.dumps(value) for key, value in (stored or {}).items()}
        await self.trigger("mcpe-keep", "report", {"shared": shared})
        return time.perf_counter() - started

    async def _download_the_page(self) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**22)

        async def get(path: str, encoding: str = "gzip") -> bytes:
            """Left packed: the user's device would unpack it, not the server's cores."""
            headers = f"Host: 127.0.0.1:{self.port}\r\nAccept-Encoding: {encoding}"
            writer.write(f"GET /{path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                self.errors.append(f"/{path}: {head[:30]!r}")
            return await reader.readexactly(int(_LENGTH.findall(head)[0]))

        async with asyncio.timeout(PATIENCE_SECONDS):
            assets = [asset.decode() for asset in _ASSET.findall(await get(self._page, "identity"))]
            for path in [*assets, "_stcore/health", "_stcore/host-config", *assets[-1:] * LATER_REQUESTS]:
                await get(path)
        writer.close()

    async def close(self) -> None:
        await self._socket.close()

    async def set(self, key: str, **value: Any) -> float:
        """Change a widget, as in `set("scene.seed", int_value=3)`; seconds until the page has answered."""
        widget, fragment = self.widgets[key]
        return await self.run(WidgetState(id=widget.id, **value), fragment=fragment)

    async def choose(self, key: str, turn: int) -> float:
        """Press the next button, in rotation, of a segmented control."""
        options = self.widgets[key][0].options
        return await self.set(key, string_array_value={"data": [options[turn % len(options)].content]})

    async def watch_progress(self, seconds: float = PATIENCE_SECONDS) -> float:
        """Keep any progress bar going, as a browser does, until it ends or `seconds` have passed."""
        started = time.perf_counter()
        while self.repeating and time.perf_counter() - started < seconds:
            fragment, interval = next(iter(self.repeating.items()))
            await asyncio.sleep(interval)
            await self.run(fragment=fragment)
        return time.perf_counter() - started

    async def trigger(self, key: str, event: str, value: Any) -> float:
        """What a component's setTriggerValue does."""
        widget, fragment = self.widgets[key]
        payload = json.dumps([{"event": event, "value": value}])
        state = WidgetState(id=_make_trigger_id(widget.id, "events"), json_trigger_value=payload)
        return await self.run(state, fragment=fragment)

    async def run(self, *changed: WidgetState, fragment: str = "") -> float:
        started = time.perf_counter()
        message = BackMsg()
        request = message.rerun_script
        request.page_name, request.page_script_hash = self._page, self._page_hash
        request.query_string, request.fragment_id = self._query, fragment
        request.context_info.url = f"http://127.0.0.1:{self.port}/{self._page}"
        self._cache = dict(list(self._cache.items())[-CACHED_MESSAGES:])
        request.cached_message_hashes.extend(self._cache)
        request.widget_states.widgets.extend(changed)
        await self._socket.send(message.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            finished = False
            while not finished:
                frame = await self._socket.recv(decode=False)
                self.owners.update(map(int, _OWNER.findall(frame)))
                finished = self._read(ForwardMsg.FromString(frame))
        return time.perf_counter() - started

    def _read(self, message: ForwardMsg) -> bool:
        """True at the end of a run."""
        if message.ref_hash:
            message = self._cache.pop(message.ref_hash)
        if message.metadata.cacheable:
            self._cache[message.hash] = message
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self.repeating.clear()
            case "navigation":
                self._page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "page_not_found":
                self.errors.append(f"no page /{self._page}")
            case "auto_rerun":
                self.repeating[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            case "delta" if message.delta.HasField("new_element"):
                self._see(message.delta.new_element, message.delta.fragment_id)
            case "script_finished":
                return message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return False

    def _see(self, element: Any, fragment: str) -> None:
        kind = element.WhichOneof("type")
        shown = getattr(element, kind)
        if kind == "exception":
            self.errors.append(shown.message)
        elif kind == "alert" and shown.format == Alert.ERROR:
            self.errors.append(shown.body)
        elif getattr(shown, "id", ""):
            self.widgets[shown.id.split("-", 2)[-1]] = shown, fragment
        if kind == "bidi_component" and shown.component_name == "mcpe_storage":
            unsaved = json.loads(shown.json)["unsaved"]
            self.saved |= {key: json.loads(text) for key, (_, text) in unsaved.items()}
