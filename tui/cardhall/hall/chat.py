"""Talk at a shared table, and the limit on how often anything may be done."""

import time
import unicodedata
from collections import deque

from cardhall.errors import CardhallError, plain
from cardhall.hall.commands import LONGEST_MESSAGE
from cardhall.hall.people import Person
from cardhall.hall.snapshots import ChatLine
from cardhall.language import Phrase

KEPT = 50


class Rate:
    """Lets each person do something so many times in so many seconds."""

    def __init__(self, times: int, seconds: float) -> None:
        self._times = times
        self._seconds = seconds
        self._recent: deque[tuple[float, int]] = deque()

    def spent(self, person: Person) -> bool:
        while self._recent and self._recent[0][0] < time.monotonic() - self._seconds:
            self._recent.popleft()
        return sum(who == person.id for _, who in self._recent) >= self._times

    def count(self, person: Person) -> None:
        self._recent.append((time.monotonic(), person.id))


class Chat:
    def __init__(self) -> None:
        self.lines: tuple[ChatLine, ...] = ()
        self._rate = Rate(5, 10)

    def say(self, person: Person, text: str) -> None:
        if len(text) > LONGEST_MESSAGE:
            raise CardhallError(Phrase("hall.chat_too_long", count=LONGEST_MESSAGE))
        if self._rate.spent(person):
            raise CardhallError(Phrase("hall.chat_too_fast"))
        if words := " ".join(plain(unicodedata.normalize("NFC", text)).split()):
            self._rate.count(person)
            number = self.lines[-1].number + 1 if self.lines else 1
            self.lines = (*self.lines[1 - KEPT :], ChatLine(number, person.name, words))
