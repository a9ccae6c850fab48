"""Cuts a terminal's bytes into whole keys, however they were cut on the way."""

import codecs
import re
import sys
import time
from typing import NamedTuple

from cardhall.core.errors import plain

LONGEST_PASTE = 20_001
# The kitty keyboard protocol puts all that an input method commits into one sequence.
LONGEST_SEQUENCE = 1024
# Only silence tells the Escape key from the start of a sequence. Past that, there is no hurry.
ESCAPE_WAIT = 0.1
SEQUENCE_WAIT = 2.0

_PASTE_START, _PASTE_END = b"\x1b[200~", b"\x1b[201~"
_UNFINISHED = re.compile(rb"\x1b(?:O|\[(?:\[|M[^\x1b]{0,2}|[0-?]*|\?[0-?]*\$))?\Z")
# An old-style mouse report ends in three raw bytes, so sequences are found before decoding.
_PIECE = re.compile(
    rb"\x1b\[(?:\[[A-E]|M[^\x1b]{3}|\d+\$|[0-?]*[ -/]*[@-~]?)|\x1bO[@-~]"
    rb"|\x1b(?:[^\x1b\x03\x80-\xff]|[\xc2-\xf4][\x80-\xbf]{1,3})?|[^\x1b]+"
)
# Keys that arrive together are handed over this far apart, so that each takes effect in turn.
KEY_GAP = 0.005


class Press(NamedTuple):
    """A character, an escape sequence, or a whole paste."""

    text: str
    time: float
    pasted: bool = False


class KeySplitter:
    """Bytes that are not UTF-8 are dropped. Of a long run of keys, only the last `most` count."""

    def __init__(self, most: int = sys.maxsize, escape_wait: float = ESCAPE_WAIT) -> None:
        self._most = most
        self._escape_wait = escape_wait
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._held = b""
        self._paste: bytes | None = None

    @property
    def wait(self) -> float | None:
        """After how many seconds of silence to call `flush`, if anything is unfinished."""
        if self._only_escape:
            return self._escape_wait
        return SEQUENCE_WAIT if self._held or self._paste is not None else None

    def feed(self, data: bytes) -> list[Press]:
        data, self._held = self._held + data, b""
        if unfinished := _UNFINISHED.search(data, max(len(data) - LONGEST_SEQUENCE, 0)):
            data, self._held = data[: unfinished.start()], unfinished[0]
        presses: list[Press] = []
        while data:
            if self._paste is None:
                typed, started, data = data.partition(_PASTE_START)
                presses += self._split(typed)
                self._paste = b"" if started else None
            else:
                pasted, ended, data = data.partition(_PASTE_END)
                self._paste += pasted[: 4 * LONGEST_PASTE - len(self._paste)]
                if ended:
                    presses += self._end_paste()
        return presses

    def flush(self) -> list[Press]:
        """Stop waiting: Escape alone is that key, a paste ends, and half a sequence is dropped."""
        presses = [Press("\x1b", time.monotonic())] if self._only_escape else self._end_paste()
        self._held = b""
        return presses

    @property
    def _only_escape(self) -> bool:
        return self._held == b"\x1b" and self._paste is None

    def _split(self, data: bytes) -> list[Press]:
        keys: list[str] = []
        for piece in _PIECE.findall(data)[-self._most :]:
            if not piece.startswith(b"\x1b"):
                keys += self._decode(piece)
            elif not piece.startswith(b"\x1b[M"):
                keys.append(piece.decode(errors="ignore"))
        now = time.monotonic()
        return [Press(key, now) for key in keys[-self._most :]]

    def _end_paste(self) -> list[Press]:
        text = (self._paste or b"").decode(errors="ignore")
        self._paste = None
        text = "\n".join(map(plain, re.split(r"\r\n|\r|\n", text)))[:LONGEST_PASTE]
        return [Press(text, time.monotonic(), pasted=True)] if text else []
