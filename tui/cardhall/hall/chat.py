"""Talk at a shared table, or in the lobby."""

import unicodedata

from cardhall.errors import CardhallError, plain
from cardhall.hall.budget import Rate
from cardhall.hall.commands import LONGEST_MESSAGE
from cardhall.hall.people import Person
from cardhall.hall.snapshots import ChatLine
from cardhall.language import Phrase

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
