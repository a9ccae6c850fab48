"""Talk at a shared table, or in the lobby."""

import unicodedata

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

    def say(self, person: Person, text: str) -> ChatLine | None:
        """Gives the line, unless nothing was said."""
        if len(text) > LONGEST_MESSAGE:
            raise CardhallError(Phrase("hall.chat_too_long", count=LONGEST_MESSAGE))
        if self._rate.used_up(person.id):
            raise CardhallError(Phrase("hall.chat_too_fast"))
        if words := " ".join(plain(unicodedata.normalize("NFC", text)).split()):
            self._rate.count(person.id)
            number = self.lines[-1].number + 1 if self.lines else 1
            self.lines = (*self.lines[1 - LINES_KEPT :], ChatLine(number, person.name, words))
            return self.lines[-1]
        return None
