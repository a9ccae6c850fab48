"""Talk at a shared table, or in the lobby."""

import unicodedata

from cardhall.core.errors import CardhallError, plain
from cardhall.core.language import Phrase
from cardhall.hall.budget import Rate
from cardhall.protocol.commands import LONGEST_MESSAGE
from cardhall.protocol.people import Person
from cardhall.protocol.snapshots import ChatLine

KEPT = 50


class Chat:
    def __init__(self) -> None:
        self.lines: tuple[ChatLine, ...] = ()
        self._rate = Rate(5, 10)

    def say(self, person: Person, text: str) -> None:
        if len(text) > LONGEST_MESSAGE:
            raise CardhallError(Phrase("hall.chat_too_long", count=LONGEST_MESSAGE))
        if self._rate.used_up(person):
            raise CardhallError(Phrase("hall.chat_too_fast"))
        if words := " ".join(plain(unicodedata.normalize("NFC", text)).split()):
            self._rate.count(person)
            number = self.lines[-1].number + 1 if self.lines else 1
            self.lines = (*self.lines[1 - KEPT :], ChatLine(number, person.name, words))
