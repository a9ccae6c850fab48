"""The keys that one connection has sent, and that its app has not taken yet."""

import asyncio
import re
import time
from collections import deque

from cardhall.ui.terminal.key_splitter import LONGEST_PASTE, KeySplitter, Press

MOST_WAITING = 256

_DRAG = re.compile(r"\x1b\[<3[2-5];")


class Keyboard:
    """In a flood, the oldest keys are lost, so that the last one (Ctrl+C, say) is not."""

    def __init__(self) -> None:
        self.waiting: deque[Press] = deque(maxlen=MOST_WAITING)
        self.woken = asyncio.Event()
        self._splitter = KeySplitter(MOST_WAITING)
        self._timer: asyncio.TimerHandle | None = None

    def feed(self, data: bytes) -> None:
        self.stop()
        self._add(self._splitter.feed(data))
        if (wait := self._splitter.wait) is not None:
            self._timer = asyncio.get_running_loop().call_later(wait, self._flush)

    def drop_older_than(self, seconds: float) -> None:
        while len(self.waiting) > 1 and self.waiting[0].time < time.monotonic() - seconds:
            self.waiting.popleft()

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _flush(self) -> None:
        self._add(self._splitter.flush())

    def _add(self, presses: list[Press]) -> None:
        for press in presses:
            if press.pasted and sum(len(other.text) for other in self.waiting) > LONGEST_PASTE:
                continue
            if self.waiting and _DRAG.match(press.text) and _DRAG.match(self.waiting[-1].text):
                self.waiting.pop()
            self.waiting.append(press)
            self.woken.set()
