"""A place among a run of hands, for a replay to move along."""

from collections.abc import Sequence
from typing import Any, Protocol

from cardhall.core.errors import CardhallError
from cardhall.core.game import GameRound
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.formats.hand_file import HandFile
from cardhall.store.archive import Archive, Filter, HistoryEntry


class Hands(Protocol):
    @property
    def label(self) -> Phrase: ...

    @property
    def id(self) -> int | None:
        """That of the hand in the player's history, if it is there."""

    @property
    def secret(self) -> Phrase | None:
        """Why the hand may not be shared yet."""

    def current(self) -> tuple[HandRecord, GameRound[Any]]:
        """Raises `CardhallError` if this hand is at fault."""

    def move(self, later: bool) -> bool:
        """Go to the next hand or the previous. Says whether there is one."""


class _NumberedHands:
    """Hands that are in no history, numbered from 1."""

    id = None

    def __init__(self, count: int, secret: Phrase | None = None) -> None:
        self.secret = secret
        self._count = count
        self._number = 1

    @property
    def label(self) -> Phrase:
        return Phrase("replay.of", number=self._number, count=self._count)

    def move(self, later: bool) -> bool:
        number = self._number + (1 if later else -1)
        if found := 1 <= number <= self._count:
            self._number = number
        return found


class ListedHands(_NumberedHands):
    def __init__(self, records: Sequence[HandRecord], secret: Phrase | None = None) -> None:
        super().__init__(len(records), secret)
        self.records = records

    def current(self) -> tuple[HandRecord, GameRound[Any]]:
        record = self.records[self._number - 1]
        return record, record.play()


class FileHands(_NumberedHands):
    def __init__(self, file: HandFile) -> None:
        if not len(file):
            raise CardhallError(Phrase("hands.empty", path=file.path))
        super().__init__(len(file))
        self._file = file

    def current(self) -> tuple[HandRecord, GameRound[Any]]:
        try:
            return self._file.play(self._number)
        except CardhallError as error:
            raise self._file.fault(self._number, error) from None


class StoredHands:
    """The hands that match a filter, starting at one of them or at the latest."""

    secret = None

    def __init__(self, archive: Archive, which: Filter, result: int | None = None) -> None:
        self._archive = archive
        self._filter = which
        found = archive.page(which, before=result + 1 if result else None, size=1)
        if not found:
            raise CardhallError(Phrase("cli.no_hands"))
        self._entry = found[0]

    @property
    def label(self) -> Phrase:
        return Phrase("replay.played", time=f"{self._entry.time:%Y-%m-%d %H:%M}")

    @property
    def id(self) -> int:
        return self._entry.id

    def current(self) -> tuple[HandRecord, GameRound[Any]]:
        record = self._archive.record(self._entry.id)
        return record, record.play()

    def move(self, later: bool) -> bool:
        """The other spots of this round are passed over: the replay shows them all."""
        archive, which = self._archive, self._filter
        entry: HistoryEntry | None = self._entry
        while entry and entry.hand == self._entry.hand:
            if later:
                entry = archive.after(which, entry.id)
            else:
                entry = next(iter(archive.page(which, before=entry.id, size=1)), None)
        self._entry = entry or self._entry
        return entry is not None
