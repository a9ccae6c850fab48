"""The page's files: ours, and the terminal and font that textual-serve's wheel has."""

import gzip
import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from aiohttp import web

# The bundle keeps xterm.js and its add-ons to itself, under these letters in the pinned version.
_BEFORE = b"window.onload="
_EXPORTS = b"window.xterm={...v,...g,...m,...C};"


class File(NamedTuple):
    kind: str
    content: bytes
    zipped: bytes
    tag: str

    @classmethod
    def of(cls, kind: str, content: bytes) -> "File":
        return cls(kind, content, gzip.compress(content), hashlib.sha256(content).hexdigest()[:16])

    def response(self, request: web.BaseRequest) -> web.Response:
        headers = {"ETag": f'"{self.tag}"', "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if any(tag.value == self.tag for tag in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        headers["Content-Type"] = self.kind
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return web.Response(body=self.zipped, headers=headers | {"Content-Encoding": "gzip"})
        return web.Response(body=self.content, headers=headers)


def page_files() -> dict[str, File]:
    """By the name that the page asks for."""
    package = find_spec("textual_serve")
    assert package and package.origin
    theirs, ours = Path(package.origin).with_name("static"), Path(__file__).with_name("page")
    bundle = (theirs / "js" / "textual.js").read_bytes().replace(_BEFORE, _EXPORTS + _BEFORE)
    font = theirs / "fonts" / "RobotoMono-VariableFont_wght.ttf"
    script, style = "text/javascript; charset=utf-8", "text/css; charset=utf-8"
    return {
        "": File.of("text/html; charset=utf-8", (ours / "index.html").read_bytes()),
        "page.js": File.of(script, (ours / "page.js").read_bytes()),
        "screen.js": File.of(script, (ours / "screen.js").read_bytes()),
        "page.css": File.of(style, (ours / "page.css").read_bytes()),
        "icon.svg": File.of("image/svg+xml", (ours / "icon.svg").read_bytes()),
        "xterm.js": File.of(script, bundle),
        "xterm.css": File.of(style, (theirs / "css" / "xterm.css").read_bytes()),
        "font.ttf": File.of("font/ttf", font.read_bytes()),
    }
