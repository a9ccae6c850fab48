"""Talk at a shared table, and the limit on how often anything may be done."""

import time
import unicodedata
from collections import deque
from typing import NamedTuple

from cardhall.errors import CardhallError, plain
from cardhall.hall.people import Player
from cardhall.language import Phrase

LONGEST = 200
KEPT = 50


class Rate:
    """Lets each player do something so many times in so many seconds."""

    def __init__(self, times: int, seconds: float) -> None:
        self._times = times
        self._seconds = seconds
        self._recent: deque[tuple[float, int]] = deque()

    def spent(self, player: Player) -> bool:
        while self._recent and self._recent[0][0] < time.monotonic() - self._seconds:
            self._recent.popleft()
        return sum(who == player.id for _, who in self._recent) >= self._times

    def count(self, player: Player) -> None:
        self._recent.append((time.monotonic(), player.id))


class Line(NamedTuple):
    name: str
    text: str


class Chat:
    def __init__(self) -> None:
        self.lines: deque[Line] = deque(maxlen=KEPT)
        self._rate = Rate(5, 10)

    def say(self, player: Player, text: str) -> None:
        if len(text) > LONGEST:
            raise CardhallError(Phrase("hall.chat_too_long", count=LONGEST))
        if self._rate.spent(player):
            raise CardhallError(Phrase("hall.chat_too_fast"))
        if words := " ".join(plain(unicodedata.normalize("NFC", text)).split()):
            self._rate.count(player)
            self.lines.append(Line(player.name, words))
