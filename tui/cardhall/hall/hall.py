"""The hall: its store, its tables, and who is where."""

import asyncio
import itertools
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.errors import CardhallError, IllegalMove
from cardhall.core.language import Phrase, Words
from cardhall.core.record import HandRecord
from cardhall.hall.budget import Rate
from cardhall.hall.chat import Chat
from cardhall.hall.client import TableClient
from cardhall.hall.practice import PracticeTable
from cardhall.hall.rule_watcher import HostRules
from cardhall.hall.shared import SharedTable
from cardhall.hall.table import Table
from cardhall.protocol.commands import NoChips
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import BotChoice, Guest, Person
from cardhall.protocol.snapshots import Notice, TableListing
from cardhall.settings.folders import Home
from cardhall.settings.presets import HostFiles, Preset, Presets
from cardhall.store.archive import LOCAL_PLAYER, player_id
from cardhall.store.database import Database
from cardhall.store.ledger import clear_shared_tables
from cardhall.store.names import claim_name

# Matches are imported when they are first needed, to keep start-up short.
if TYPE_CHECKING:
    from cardhall.hall.match import Match
    from cardhall.store.matches import StoredMatch

# No letter or digit that can be mistaken for another.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
CODE_LENGTH = 5

AnyClient = TableClient[Any, Any]


class Sharing(Struct, frozen=True):
    """The limits of a hall that several people use at once."""

    tables: int = 50
    tables_each: int = 3
    clocks: Clocks = Clocks()


class Hall:
    """`rng` is for a repeatable game; without it the operating system shuffles."""

    def __init__(
        self, database: Database, *, rng: Random | None = None, sharing: Sharing | None = None
    ) -> None:
        self.database = database
        self.cache = Home.at(database.path.parent).cache if database.path else None
        """One for everyone. A hall whose store is in memory keeps nothing."""
        self.sharing = sharing
        self.rng = rng
        self.host_files = HostFiles()
        self._host_rules = HostRules(self.host_files)
        self.guests: list[Guest] = []
        self.chat = Chat()
        """The lobby's."""
        self._places: dict[Guest, tuple[Table, AnyClient]] = {}
        self._shared: dict[int, SharedTable | Match] = {}
        self._numbers = itertools.count(1)
        self._opening = asyncio.Lock()
        self._guesses = Rate(10, 60)
        self.bulk_thread = ThreadPoolExecutor(1, "bulk")
        """Long work that nobody is held up by. One thread, so that it slows the loop little."""
        if sharing:
            clear_shared_tables(database)

    def register(self, identity: str = LOCAL_PLAYER, name: str = "") -> Guest:
        """May write to the store, and so wait. In a shared hall, no two have one name."""
        number = player_id(self.database, identity)
        name = claim_name(self.database, number, name) if self.sharing else name
        return Guest(Person(number, name))

    def enter(self, guest: Guest) -> None:
        self.guests.append(guest)
        self._tell_all()

    def exit(self, guest: Guest, *, dropped: bool = False) -> None:
        with suppress(ValueError):
            self.guests.remove(guest)
        self.leave_table(guest, dropped=dropped)

    def say(self, guest: Guest, text: str) -> None:
        if guest.muted:
            raise CardhallError(Phrase("accounts.muted"))
        self.chat.say(guest.person, text)
        self._tell_all()

    def preset_at(self, guest: Guest) -> Preset | None:
        """That of the table where the guest is."""
        return self._places[guest][0].preset if guest in self._places else None

    async def sit_alone(
        self, guest: Guest, preset: Preset, presets: Presets | None = None, *, ready: bool = False
    ) -> AnyClient:
        """The person's own table, as they left it. With `presets`, it follows the preset's file.

        Someone who is `ready` has no bet to choose, and is dealt to without asking.
        """
        table = await self.database.run(partial(Table, self.database, preset, guest, self.rng))
        if ready and not table.in_play:
            table.seats[0].wager = NoChips()
        return self._seat_alone(guest, table, preset, presets)

    def sit_alone_now(self, guest: Guest, preset: Preset) -> AnyClient:
        """As `sit_alone`, for a caller that has no event loop yet, and can wait for the store."""
        return self._seat_alone(guest, Table(self.database, preset, guest, self.rng), preset, None)

    def _seat_alone(
        self, guest: Guest, table: Table, preset: Preset, presets: Presets | None
    ) -> AnyClient:
        client = self._move_to(guest, table, presets)
        if table.preset.game is not preset.game:
            client.notify(Notice.of("fault", Phrase("hall.other_game")))
        return client

    def practise(self, guest: Guest, record: HandRecord, moves: int) -> AnyClient:
        """A stored hand from just before one of its moves."""
        return self.visit(guest, PracticeTable(record, moves, guest))

    def visit(self, guest: Guest, table: Table) -> AnyClient:
        """A table where no bankroll is at stake. The guest keeps any seat that they have."""
        client: AnyClient = TableClient(table, guest, lambda: table.leave(client))
        table.arrive(client)
        return client

    def usual_options(self, guest: Guest) -> TableOptions:
        clocks = (self.sharing or Sharing()).clocks
        return TableOptions(clocks=clocks, bots=BotChoice(level=guest.bots.level))

    async def open_table(
        self, guest: Guest, preset: Preset, options: TableOptions | None = None
    ) -> AnyClient:
        from cardhall.hall.match import Match

        assert self.sharing is not None
        options = options or self.usual_options(guest)
        host, limits = guest.person, self.sharing
        if not preset.for_everyone:
            # House rules have a bankroll of their own, apart from any guest's preset of that name.
            preset = replace(preset, key=f"{preset.key}@{host.id}")
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        kind: Callable[..., SharedTable | Match] = Match if options.hands else SharedTable
        make = partial(kind, self.database, preset, host, code if options.coded else None)
        async with self._opening:
            tables = self._open_tables().values()
            if len(tables) >= limits.tables:
                raise CardhallError(Phrase("hall.too_many_tables", count=limits.tables))
            if sum(table.host.id == host.id for table in tables) >= limits.tables_each:
                raise CardhallError(Phrase("hall.too_many_own", count=limits.tables_each))
            opened = await self.database.run(partial(make, options, self._tell_all, self.rng))
            self._shared = {n: other for n, other in self._shared.items() if not other.cleared}
            self._shared[next(self._numbers)] = opened
        table = opened.tables[0]
        table.take_seat(guest)
        return self._move_to(guest, table)

    async def join(
        self, guest: Guest, number: int, *, watch: bool = False, code: str = ""
    ) -> AnyClient:
        """A person who has a seat at the table gets it back, and needs no code.

        One for whom there is no seat watches, and is told why.
        """
        if (shared := self._open_tables().get(number)) is None:
            raise CardhallError(Phrase("hall.closed"))
        seated = shared.seat_of(guest.person) is not None
        if shared.code and not seated and self.table_with_code(guest, code) != number:
            raise CardhallError(Phrase("hall.no_such_code"))
        table = await shared.table_for(guest.person, watch)
        try:
            if seated or not watch:
                table.take_seat(guest)
        except IllegalMove as error:
            client = self._move_to(guest, table)
            client.notify(Notice.of("news", *error.reasons))
            return client
        return self._move_to(guest, table)

    async def match_alone(self, guest: Guest, preset: Preset, options: TableOptions) -> AnyClient:
        """A new match against bots."""
        from cardhall.hall.match import Match

        terms = preset, guest.person, None, options, self._tell_all, self.rng
        match = await self.database.run(partial(Match, self.database, *terms, shared=False))
        return self._move_to(guest, await match.play_alone(guest))

    def unfinished_match(self, guest: Guest) -> "StoredMatch | None":
        """The person's match against bots."""
        from cardhall.store.matches import unfinished_matches

        return next(iter(unfinished_matches(self.database, guest.person.id)), None)

    async def resume_match(self, guest: Guest) -> AnyClient:
        if (stored := self.unfinished_match(guest)) is None:
            raise CardhallError(Phrase("hall.closed"))
        return self._move_to(guest, await (await self._resumed(stored)).play_alone(guest))

    async def resume_shared_matches(self) -> None:
        """Those that a stopped server left. Each waits until one of its people is back."""
        from cardhall.hall.match_table import SEAT_KEPT
        from cardhall.store.match_ledger import clear_old_matches
        from cardhall.store.matches import unfinished_matches

        await self.database.run(partial(clear_old_matches, self.database, SEAT_KEPT))
        for stored in unfinished_matches(self.database):
            self._shared[next(self._numbers)] = match = await self._resumed(stored)
            for table in match.tables:
                table.keep_seats()

    async def _resumed(self, stored: "StoredMatch") -> "Match":
        from cardhall.hall.match import Match

        resume = partial(Match.resume, self.database, stored, self._tell_all, self.rng)
        return await self.database.run(resume)

    def table_with_code(self, guest: Guest, code: str) -> int:
        if self._guesses.used_up(guest.person):
            raise CardhallError(Phrase("hall.too_many_guesses"))
        for number, table in self._open_tables().items():
            if table.code == code.strip().upper():
                return number
        self._guesses.count(guest.person)
        raise CardhallError(Phrase("hall.no_such_code"))

    def kept_seat(self, guest: Guest) -> int | None:
        """The number of the shared table that still has a seat for this person."""
        seats = ((n, table.seat_of(guest.person)) for n, table in self._open_tables().items())
        return next((number for number, seat in seats if seat and not seat.gone), None)

    def listings(self, guest: Guest) -> list[TableListing]:
        return [
            TableListing(
                number,
                table.preset,
                table.names,
                table.size,
                table.watchers,
                table.options,
                table.seat_of(guest.person) is not None,
                None if isinstance(table, SharedTable) else table.played,
            )
            for number, table in self._open_tables().items()
        ]

    def whereabouts(self, words: Words) -> list[str]:
        """A line for each place that has people in it, the shared tables first."""
        places: dict[object, tuple[str, dict[int, str]]] = {}
        for guest in self.guests:
            table = self._places[guest][0] if guest in self._places else None
            shared = table is not None and table.shared
            kind = "in_lobby" if table is None else "together" if shared else "alone"
            label = words(f"shared.{kind}", table=table.preset.text("name", words) if table else "")
            people = places.setdefault(table if shared else label, (label, {}))[1]
            people[guest.person.id] = guest.person.name
        ordered = sorted(places.items(), key=lambda place: isinstance(place[0], str))
        return [f"{label}: {', '.join(people.values())}" for _, (label, people) in ordered]

    def leave_table(self, guest: Guest, *, dropped: bool = False) -> None:
        if place := self._places.pop(guest, None):
            place[0].leave(place[1], dropped=dropped)
        self._tell_all()

    async def follow_files(self, *, changed: bool) -> None:
        """Bring the host's rules to the tables, and any change of `host_files` to the screens."""
        # A match keeps the rules that it was opened with.
        tables = {table for table in self._tables() if not table.in_match}
        if await self._host_rules.apply(tables) or changed:
            self._tell_all()

    async def at_rest(self) -> None:
        """Wait until no table has anything to do but wait for a person."""
        for table in self._tables():
            await table.at_rest()

    async def close(self) -> None:
        """Stop every table. Shared hands outside matches are called off, and stakes go back."""
        tables = self._tables()
        for table in tables:
            table.closed = True
        await asyncio.gather(*(table.stop() for table in tables))
        if self._shared:
            # If the store is failing, the next start of the server clears them instead.
            with suppress(CardhallError):
                await self.database.run(partial(clear_shared_tables, self.database))

    def _tables(self) -> set[Table]:
        shared = (table for each in self._shared.values() for table in each.tables)
        return {*shared, *(table for table, _ in self._places.values())}

    def _open_tables(self) -> "dict[int, SharedTable | Match]":
        return {number: table for number, table in self._shared.items() if not table.closed}

    def _move_to(self, guest: Guest, table: Table, presets: Presets | None = None) -> AnyClient:
        """The guest leaves any other table only once they are sure of this one."""

        def leave() -> None:
            if self._places.get(guest) == (table, client):
                self.leave_table(guest)

        client: AnyClient = TableClient(table, guest, leave, presets)
        table.on_chips = self.chips_changed
        table.arrive(client)
        self.leave_table(guest)
        self._places[guest] = table, client
        return client

    def chips_changed(self, person: Person) -> None:
        """A person's other windows show the same chips."""
        for guest in {*self.guests, *self._places}:
            if guest.person.id == person.id:
                guest.tell()
                if guest in self._places:
                    self._places[guest][1].table_changed()

    def _tell_all(self) -> None:
        for guest in self.guests:
            guest.tell()
