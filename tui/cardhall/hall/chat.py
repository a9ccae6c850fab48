"""Talk at a shared table, or in the lobby."""

import unicodedata
from itertools import count

from cardhall.core.budget import Rate
from cardhall.core.errors import CardhallError, plain
from cardhall.core.language import Phrase
from cardhall.protocol.commands import LONGEST_MESSAGE
from cardhall.protocol.people import Person
from cardhall.protocol.snapshots import LINES_KEPT, ChatLine


class Chat:
    def __init__(self) -> None:
        self.lines: tuple[ChatLine, ...] = ()
        self._rate = Rate(5, 10)
        self._numbers = count(1)

    def say(self, person: Person, text: str) -> ChatLine | None:
        """Gives the line, unless nothing was said."""
        if len(text) > LONGEST_MESSAGE:
            raise CardhallError(Phrase("hall.chat_too_long", count=LONGEST_MESSAGE))
        if words := " ".join(plain(unicodedata.normalize("NFC", text)).split()):
            line = ChatLine(self.take_turn(person), person.name, words, person.id)
            self.lines = (*self.lines[1 - LINES_KEPT :], line)
            return line
        return None

    def take_turn(self, person: Person) -> int:
        """Numbers something that the person says or shows, unless they are flooding the chat."""
        if self._rate.used_up(person.id):
            raise CardhallError(Phrase("hall.chat_too_fast"))
        self._rate.count(person.id)
        return next(self._numbers)

    def remove(self, person: int) -> None:
        self.lines = tuple(line for line in self.lines if line.person != person)
