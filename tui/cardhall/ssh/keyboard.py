"""Cuts a terminal's bytes into whole keys, however the network has cut them."""

import asyncio
import codecs
import re
import time
from collections import deque
from typing import NamedTuple

from cardhall.errors import plain

MOST_WAITING = 256
LONGEST_PASTE = 1000
# Only silence tells the Escape key from the start of a sequence. Past that, there is no hurry.
ESCAPE_WAIT = 0.1
SEQUENCE_WAIT = 2.0

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_UNFINISHED = re.compile(r"\x1b(?:O|\[(?:\[|M[^\x1b]{0,2}|[0-?]{0,32}))?\Z")
_KEY = re.compile(
    r"\x1b\[(?:\[[A-E]|M[^\x1b]{3}|[0-?]*[ -/]*[@-~]?)|\x1bO[@-~]|\x1b[^\x1b\x03]|.", re.DOTALL
)
_DRAG = re.compile(r"\x1b\[<3[2-5];")


class Press(NamedTuple):
    """A character, an escape sequence, or a whole paste."""

    text: str
    time: float
    pasted: bool = False


class Keyboard:
    """In a flood, the oldest keys are lost, so that the last one (Ctrl+C, say) is not."""

    def __init__(self) -> None:
        self.waiting: deque[Press] = deque(maxlen=MOST_WAITING)
        self.stirred = asyncio.Event()
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode
        self._held = ""
        self._paste: str | None = None
        self._timer: asyncio.TimerHandle | None = None

    def feed(self, data: bytes) -> None:
        self.stop()
        text, self._held = self._held + self._decode(data), ""
        if unfinished := _UNFINISHED.search(text, max(len(text) - 40, 0)):
            text, self._held = text[: unfinished.start()], unfinished[0]
        while text:
            if self._paste is None:
                typed, started, text = text.partition(_PASTE_START)
                self._type(typed)
                self._paste = "" if started else None
            else:
                pasted, ended, text = text.partition(_PASTE_END)
                self._paste += pasted[: LONGEST_PASTE - len(self._paste)]
                if ended:
                    self._end_paste()
        if self._held or self._paste is not None:
            wait = ESCAPE_WAIT if self._only_escape else SEQUENCE_WAIT
            self._timer = asyncio.get_running_loop().call_later(wait, self._give_up)

    def drop_older_than(self, seconds: float) -> None:
        while len(self.waiting) > 1 and self.waiting[0].time < time.monotonic() - seconds:
            self.waiting.popleft()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    @property
    def _only_escape(self) -> bool:
        return self._held == "\x1b" and self._paste is None

    def _type(self, text: str) -> None:
        for key in _KEY.findall(text)[-MOST_WAITING:]:
            if self.waiting and _DRAG.match(key) and _DRAG.match(self.waiting[-1].text):
                self.waiting.pop()
            self._add(key)

    def _end_paste(self) -> None:
        if self._paste:
            self._add(plain(self._paste), pasted=True)
        self._paste = None

    def _give_up(self) -> None:
        if self._only_escape:
            self._add(self._held)
        self._held = ""
        self._end_paste()

    def _add(self, text: str, *, pasted: bool = False) -> None:
        self.waiting.append(Press(text, time.monotonic(), pasted))
        self.stirred.set()
