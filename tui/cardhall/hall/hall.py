"""The hall: its store, its tables, and who is where."""

import secrets
from collections.abc import Callable
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from cardhall.errors import CardhallError
from cardhall.hall.chat import Rate
from cardhall.hall.listeners import Listener, Listeners
from cardhall.hall.people import Player
from cardhall.hall.shared import Clocks, SharedTable
from cardhall.hall.table import Table
from cardhall.history.archive import LOCAL_PLAYER, Archive, player_id
from cardhall.history.database import Database
from cardhall.history.ledger import Ledger, clear_shared_tables
from cardhall.language import Phrase, Words
from cardhall.settings.presets import Preset

# No letter or digit that can be mistaken for another.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
CODE_LENGTH = 5


class Sharing(Struct, frozen=True):
    """The limits of a hall that several people use at once."""

    tables: int = 50
    tables_each: int = 3
    clocks: Clocks = Clocks()


class Guest(Struct, eq=False):
    """One connection to the hall."""

    player: Player
    table: Table | None = None


class Hall:
    """`rng` is for a repeatable game; without it the operating system shuffles."""

    def __init__(
        self, database: Database, *, rng: Random | None = None, sharing: Sharing | None = None
    ) -> None:
        self.database = database
        self.sharing = sharing
        self.guests: list[Guest] = []
        self.tables: list[SharedTable] = []
        self.rng = rng
        self._listeners = Listeners()
        self._guesses = Rate(10, 60)
        if sharing:
            clear_shared_tables(database)

    def enter(self, identity: str = LOCAL_PLAYER, name: str = "", avatar: str = "") -> Guest:
        """Only a shared hall keeps the name, for its leaderboard."""
        number = player_id(self.database, identity, name if self.sharing else None)
        guest = Guest(Player(number, name, avatar))
        self.guests.append(guest)
        self._tell()
        return guest

    def exit(self, guest: Guest, *, dropped: bool = False) -> None:
        if guest in self.guests:
            self.guests.remove(guest)
            self.leave_table(guest, dropped=dropped)

    def archive(self, guest: Guest) -> Archive:
        return Archive(self.database, guest.player.id)

    def sit_alone(self, guest: Guest, preset: Preset, *, bots: int = 0, level: str = "") -> Table:
        """The person's own table of this preset, as they left it."""
        ledger = Ledger(self.database, preset.key, guest.player.id)
        table = Table(ledger, preset, rng=self.rng, bots=bots, level=level)
        self._visit(guest, table, table.sit)
        return table

    def open_table(
        self, guest: Guest, preset: Preset, *, with_code: bool = False, level: str = ""
    ) -> SharedTable:
        assert self.sharing is not None
        host = guest.player
        if len(self.tables) >= self.sharing.tables:
            raise CardhallError(Phrase("hall.too_many_tables", count=self.sharing.tables))
        if sum(table.host.id == host.id for table in self.tables) >= self.sharing.tables_each:
            raise CardhallError(Phrase("hall.too_many_own", count=self.sharing.tables_each))
        if not preset.built_in:
            # House rules have a bankroll of their own, apart from any guest's preset of that name.
            preset = replace(preset, key=f"{preset.key}@{host.id}")
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        table = SharedTable(
            Ledger(self.database, preset.key, None),
            preset,
            host,
            code if with_code else None,
            self.sharing.clocks,
            self._table_changed,
            rng=self.rng,
            level=level,
        )
        self._visit(guest, table, table.sit)
        return table

    def join(
        self, guest: Guest, table: SharedTable, *, watch: bool = False, code: str = ""
    ) -> SharedTable:
        """A person who has a seat at the table gets it back, and needs no code."""
        seated = table.seat_of(guest.player) is not None
        if table.code and not seated and self.table_with_code(guest, code) is not table:
            raise CardhallError(Phrase("hall.no_such_code"))
        self._visit(guest, table, table.watch if watch and not seated else table.sit)
        return table

    def table_with_code(self, guest: Guest, code: str) -> SharedTable:
        if self._guesses.spent(guest.player):
            raise CardhallError(Phrase("hall.too_many_guesses"))
        for table in self.tables:
            if table.code == code.strip().upper():
                return table
        self._guesses.count(guest.player)
        raise CardhallError(Phrase("hall.no_such_code"))

    def kept_seat(self, guest: Guest) -> SharedTable | None:
        """The shared table that still has a seat for this person."""
        seats = ((table, table.seat_of(guest.player)) for table in self.tables)
        return next((table for table, seat in seats if seat and not seat.gone), None)

    def leave_table(self, guest: Guest, *, dropped: bool = False) -> None:
        table, guest.table = guest.table, None
        if table:
            table.leave(guest.player, dropped=dropped)
        self._tell()

    def close(self) -> None:
        for table in list(self.tables):
            table.close()

    def listen(self, listener: Listener) -> None:
        self._listeners.add(listener)

    def stop_listening(self, listener: Listener) -> None:
        self._listeners.remove(listener)

    def _visit(self, guest: Guest, table: Table, arrive: Callable[[Player], None]) -> None:
        arrive(guest.player)
        previous, guest.table = guest.table, table
        if previous:
            previous.leave(guest.player)
        self._tell()

    def _table_changed(self, table: SharedTable) -> None:
        if table.closed and table in self.tables:
            self.tables.remove(table)
        elif not table.closed and table not in self.tables:
            self.tables.append(table)
        self._tell()

    def _tell(self) -> None:
        self._listeners.tell()


def whereabouts(hall: Hall, words: Words) -> list[str]:
    """A line for each place that has people in it, the shared tables first."""
    places: dict[object, tuple[str, dict[int, str]]] = {}
    for guest in sorted(hall.guests, key=lambda guest: guest.table not in hall.tables):
        table = guest.table
        name = table.preset.text("name", words) if table else ""
        kind = "in_lobby" if table is None else "together" if table in hall.tables else "alone"
        label = words(f"shared.{kind}", table=name)
        people = places.setdefault(table if kind == "together" else label, (label, {}))[1]
        people[guest.player.id] = guest.player.name
    return [f"{label}: {', '.join(people.values())}" for label, people in places.values()]
