"""Serves Streamlit's own scripts and fonts from memory, compressed once.

Streamlit reads them from disk, uncompressed and in small pieces, for each new visitor. That costs the
server more than the visitor's page does, and a class arrives all at once.
"""

import gzip
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.file_util import get_static_dir

_TYPES = {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}
# Each file's name holds a hash of its content, so browsers may keep it for good.
_HEADERS = {
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
    "Cache-Control": "public, immutable, max-age=31536000",
    "X-Content-Type-Options": "nosniff",
}


class CompressedAssets:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        folder = Path(get_static_dir(), "static")
        files = (path for path in folder.rglob("*") if path.suffix in _TYPES)
        self._files = {path.relative_to(folder).as_posix(): path for path in files}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file = self._files.get(scope.get("path", "").rpartition("/static/")[2])
        if (
            file
            and scope.get("method") == "GET"
            and "gzip" in Headers(scope=scope).get("accept-encoding", "")
        ):
            await Response(_compressed(file), 200, _HEADERS, _TYPES[file.suffix])(scope, receive, send)
        else:
            await self._app(scope, receive, send)


@cache  # bounded by Streamlit's files: under 10 MB
def _compressed(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 5)
