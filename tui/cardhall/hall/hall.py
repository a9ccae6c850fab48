"""The hall: its store, its tables, and who is where."""

import asyncio
import itertools
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import date
from functools import partial
from random import Random
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.budget import Rate
from cardhall.core.errors import CardhallError, IllegalMove
from cardhall.core.jobs import Jobs
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.hall.chat import Chat
from cardhall.hall.dealer import Dealer
from cardhall.hall.guest import Guest
from cardhall.hall.match import Match, shared_matches_left
from cardhall.hall.practice import PracticeDealer, daily_dealer
from cardhall.hall.presence import Presence
from cardhall.hall.rule_watcher import HostRules
from cardhall.hall.table import Room, Table
from cardhall.hall.viewer import TableViewer
from cardhall.protocol.commands import NoChips
from cardhall.protocol.messages import (
    ChatRemoved,
    ChipsChanged,
    Event,
    HostFilesChanged,
    HostRequest,
    PersonChanged,
    PresenceChanged,
    PresetsChanged,
    SaidInLobby,
)
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import BotChoice, Person
from cardhall.protocol.presence import TableListing, Whereabouts
from cardhall.protocol.snapshots import Notice
from cardhall.settings.presets import HOSTED, HostFiles, Preset
from cardhall.store.accounts import Accounts
from cardhall.store.archive import LOCAL_PLAYER, player_id
from cardhall.store.bankrolls import is_built_in
from cardhall.store.database import Database
from cardhall.store.ledger import clear_shared_tables
from cardhall.store.matches import StoredMatch, unfinished_matches
from cardhall.store.names import claim_name
from cardhall.store.setups import Setup, keep_setup

# No letter or digit that can be mistaken for another.
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
CODE_LENGTH = 5

AnyViewer = TableViewer[Any, Any]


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
        self.sharing = sharing
        self.rng = rng
        self.host_files = HostFiles()
        self._host_rules = HostRules(self.host_files)
        self.guests: list[Guest] = []
        self.chat = Chat()
        """The lobby's."""
        self._places: dict[Guest, AnyViewer] = {}
        self._shared: dict[int, Room] = {}
        self._numbers = itertools.count(1)
        self._opening = asyncio.Lock()
        self._guesses = Rate(10, 60)
        self._windows: dict[int, list[Guest]] = {}
        self.presence = Presence(self._who_is_where, self.tell_all)
        self.jobs = Jobs()
        self.hosting: Callable[[Guest, HostRequest], Awaitable[object]] | None = None
        """A server sets it, to do what a host asks from their screen."""
        if sharing:
            clear_shared_tables(database)

    def register(self, identity: str = LOCAL_PLAYER, name: str = "") -> Guest:
        """May write to the store, and so wait. In a shared hall, no two have one name."""
        number = player_id(self.database, identity)
        name = claim_name(self.database, number, name, keep_number=True) if self.sharing else name
        guest = Guest(Person(number, name), owner=identity == LOCAL_PLAYER)
        if account := Accounts(self.database).with_identity(identity):
            guest.muted, guest.host = account.muted, guest.owner or account.host
        return guest

    def enter(self, guest: Guest) -> None:
        self.guests.append(guest)
        self._windows.setdefault(guest.person.id, []).append(guest)
        self._moved()

    def exit(self, guest: Guest, *, dropped: bool = False) -> None:
        with suppress(ValueError):
            self.guests.remove(guest)
            self._windows[guest.person.id].remove(guest)
        self.leave_table(guest, dropped=dropped)

    def windows_of(self, person: Person) -> list[Guest]:
        """Each of the person's connections."""
        return self._windows.get(person.id, [])

    def tell_all(self, event: Event) -> None:
        for guest in self.guests:
            guest.tell(event)

    def say(self, guest: Guest, text: str) -> None:
        if guest.muted:
            raise CardhallError(Phrase("accounts.muted"))
        if line := self.chat.say(guest.person, text):
            self.tell_all(SaidInLobby(line))

    def remove_chat(self, person: int) -> None:
        """From the lobby and every table, and from the screens that have it."""
        self.chat.remove(person)
        for room in self._open_rooms().values():
            room.remove_chat(person)
        self.tell_all(ChatRemoved(person))

    def hand_shown_to(self, guest: Guest) -> HandRecord:
        if (viewer := self._places.get(guest)) and (shown := viewer.table.room.shown):
            return shown[1]
        raise CardhallError(Phrase("pace.nothing_to_show"))

    def show_name(self, person: Person, name: str) -> None:
        """In all this person's windows: the name that they had is now free for someone else."""
        for guest in self.windows_of(person):
            if guest.person.name != name:
                guest.person = replace(guest.person, name=name)
                guest.tell(PersonChanged(guest.person))
                self._moved()

    def preset_at(self, guest: Guest) -> Preset | None:
        """That of the table where the guest is."""
        return self._places[guest].table.dealer.preset if guest in self._places else None

    async def sit_alone(self, guest: Guest, preset: Preset, *, ready: bool = False) -> AnyViewer:
        """The person's own table, as they left it.

        Someone who is `ready` has no bet to choose, and is dealt to without asking.
        """
        preset = self.as_offered(preset)
        table = await self.database.run(partial(self._own_table, guest, preset))
        if ready and not table.dealer.in_play:
            table.seating.seats[0].wager = NoChips()
        return self._seat_alone(guest, table, preset)

    def sit_alone_now(self, guest: Guest, preset: Preset) -> AnyViewer:
        """As `sit_alone`, for a caller that has no event loop yet, and can wait for the store."""
        return self._seat_alone(guest, self._own_table(guest, preset), preset)

    def _own_table(self, guest: Guest, preset: Preset) -> Table:
        return Room(guest.person).open_table(self.database, preset, self.rng, guest)

    def _seat_alone(self, guest: Guest, table: Table, preset: Preset) -> AnyViewer:
        viewer = self._move_to(guest, table)
        if table.dealer.preset.game is not preset.game:
            viewer.notify(Notice.of("fault", Phrase("hall.other_game")))
        return viewer

    def as_offered(self, preset: Preset) -> Preset:
        """A front end reads its person's files, but has no say in the host's rules or our own."""
        own = Preset(preset.key, preset.rules, built_in=preset.built_in and is_built_in(preset))
        return self.host_files.presets.get(preset.key, own)

    def practise(self, guest: Guest, record: HandRecord, moves: int) -> AnyViewer:
        """A stored hand from just before one of its moves."""
        return self._visit(guest, PracticeDealer(record, moves, guest))

    async def play_daily(self, guest: Guest, game: str, day: date) -> AnyViewer:
        return self._visit(guest, await daily_dealer(self.database, game, day, guest))

    def _visit(self, guest: Guest, dealer: Dealer) -> AnyViewer:
        """A table where no bankroll is at stake. The guest keeps any seat that they have."""
        room = Room(guest.person)
        table = room.add(Table(room, dealer))
        viewer: AnyViewer = TableViewer(table, guest, lambda: table.leave(viewer))
        table.arrive(viewer)
        return viewer

    async def open_table(
        self, guest: Guest, preset: Preset, options: TableOptions | None = None
    ) -> AnyViewer:
        if (limits := self.sharing) is None:
            raise CardhallError(Phrase("hall.closed"))
        options = options or TableOptions(
            clocks=limits.clocks, bots=BotChoice(level=guest.bots.level)
        )
        host, preset = guest.person, self.as_offered(preset)
        if guest.owner and not preset.built_in:
            preset = self.host_files.presets.get(preset.key + HOSTED, preset)
        if not preset.for_everyone:
            # House rules have a bankroll of their own, apart from any guest's preset of that name.
            preset = replace(preset, key=f"{preset.key}@{host.id}")
        async with self._opening:
            rooms = self._open_rooms().values()
            if len(rooms) >= limits.tables:
                raise CardhallError(Phrase("hall.too_many_tables", count=limits.tables))
            if sum(room.host.id == host.id for room in rooms) >= limits.tables_each:
                raise CardhallError(Phrase("hall.too_many_own", count=limits.tables_each))
            opened = await self.database.run(partial(self._shared_room, host, preset, options))
            self._shared = {
                number: room
                for number, room in self._shared.items()
                if not all(table.cleared for table in room.tables)
            }
            self._shared[next(self._numbers)] = opened
        table = opened.tables[0]
        table.take_seat(guest)
        return self._move_to(guest, table)

    def _shared_room(self, host: Person, preset: Preset, options: TableOptions) -> Room:
        keep_setup(self.database, host.id, Setup(preset.key, options))
        letters = (secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        code, changed = "".join(letters) if options.coded else None, self.presence.changed
        if options.hands:
            return Match(self.database, preset, host, code, options, changed, self.rng)
        room = Room(host, options, code, changed, shared=True)
        room.open_table(self.database, preset, self.rng)
        return room

    async def join(
        self, guest: Guest, number: int, *, watch: bool = False, code: str = ""
    ) -> AnyViewer:
        """A person who has a seat at the table gets it back, and needs no code.

        One for whom there is no seat watches, and is told why.
        """
        if (room := self._open_rooms().get(number)) is None:
            raise CardhallError(Phrase("hall.closed"))
        seated = room.seat_of(guest.person) is not None
        if room.code and not seated and self.table_with_code(guest, code) != number:
            raise CardhallError(Phrase("hall.no_such_code"))
        table = await room.table_for(guest.person, watch)
        try:
            if seated or not watch:
                table.take_seat(guest)
        except IllegalMove as error:
            viewer = self._move_to(guest, table)
            viewer.notify(Notice.of("news", *error.reasons))
            return viewer
        return self._move_to(guest, table)

    async def match_alone(self, guest: Guest, preset: Preset, options: TableOptions) -> AnyViewer:
        """A new match against bots."""
        preset, changed = self.as_offered(preset), self.presence.changed
        terms = preset, guest.person, None, options, changed, self.rng
        match = await self.database.run(partial(Match, self.database, *terms, shared=False))
        return self._move_to(guest, await match.play_alone(guest))

    def unfinished_match(self, guest: Guest) -> StoredMatch | None:
        """The person's match against bots."""
        return next(iter(unfinished_matches(self.database, guest.person.id)), None)

    async def resume_match(self, guest: Guest) -> AnyViewer:
        if (stored := self.unfinished_match(guest)) is None:
            raise CardhallError(Phrase("hall.closed"))
        return self._move_to(guest, await (await self._resumed(stored)).play_alone(guest))

    async def resume_shared_matches(self) -> None:
        """Those that a stopped server left. Each waits until one of its people is back."""
        for stored in await self.database.run(partial(shared_matches_left, self.database)):
            self._shared[next(self._numbers)] = match = await self._resumed(stored)
            match.wait_after_restart()

    async def _resumed(self, stored: StoredMatch) -> Match:
        resume = partial(Match.resume, self.database, stored, self.presence.changed, self.rng)
        return await self.database.run(resume)

    def table_with_code(self, guest: Guest, code: str) -> int:
        if self._guesses.used_up(guest.person.id):
            raise CardhallError(Phrase("hall.too_many_guesses"))
        for number, room in self._open_rooms().items():
            if room.code == code.strip().upper():
                return number
        self._guesses.count(guest.person.id)
        raise CardhallError(Phrase("hall.no_such_code"))

    def kept_seat(self, guest: Guest) -> int | None:
        """The number of the shared table that still has a seat for this person."""
        seats = ((n, room.seat_of(guest.person)) for n, room in self._open_rooms().items())
        return next((number for number, seat in seats if seat and not seat.gone), None)

    def listings(self) -> dict[int, TableListing]:
        return {
            number: TableListing(
                number,
                room.preset,
                tuple(seat.person.id for seat in room.seats),
                tuple(seat.person.name for seat in room.seats),
                room.size,
                tuple(name for table in room.tables for name in table.seating.watchers),
                room.options,
                room.played,
                room.hands,
                room.host,
                room.paused,
                room.over,
            )
            for number, room in self._open_rooms().items()
        }

    def leave_table(self, guest: Guest, *, dropped: bool = False) -> None:
        if viewer := self._places.pop(guest, None):
            viewer.table.leave(viewer, dropped=dropped)
        self._moved()

    async def follow_files(self, *, changed: bool) -> None:
        """Bring the host's rules to the tables, and any change of `host_files` to the screens."""
        if changed:
            self.tell_all(HostFilesChanged(self.host_files.presets, self.host_files.themes))
        if await self._host_rules.apply(self._tables()):
            self._moved()

    async def at_rest(self) -> None:
        """Wait until no table has anything to do but wait for a person."""
        for table in self._tables():
            await table.at_rest()

    async def close(self) -> None:
        """Stop every table. Shared hands outside matches are called off, and stakes go back."""
        tables = self._tables()
        for table in tables:
            table.dealer.closed = True
        await asyncio.gather(*(table.stop() for table in tables))
        if self._shared:
            # If the store is failing, the next start of the server clears them instead.
            with suppress(CardhallError):
                await self.database.run(partial(clear_shared_tables, self.database))

    def _tables(self) -> set[Table]:
        shared = (table for each in self._shared.values() for table in each.tables)
        return {*shared, *(viewer.table for viewer in self._places.values())}

    def _open_rooms(self) -> dict[int, Room]:
        return {number: room for number, room in self._shared.items() if not room.closed}

    def _move_to(self, guest: Guest, table: Table) -> AnyViewer:
        """The guest leaves any other table only once they are sure of this one."""

        def leave() -> None:
            if self._places.get(guest) is viewer:
                self.leave_table(guest)

        viewer: AnyViewer = TableViewer(table, guest, leave)
        table.dealer.on_chips = self.chips_changed
        table.arrive(viewer)
        self.leave_table(guest)
        self._places[guest] = viewer
        return viewer

    def chips_changed(self, person: Person) -> None:
        """A person's other windows show the same chips."""
        for guest in self.windows_of(person):
            if guest in self._places:
                self._places[guest].table_changed()
            else:
                guest.tell(ChipsChanged())

    def presets_changed(self, person: Person) -> None:
        for guest in self.windows_of(person):
            guest.tell(PresetsChanged())
        self.chips_changed(person)

    def _moved(self) -> None:
        if self.sharing:
            self.presence.changed()

    def _who_is_where(self) -> PresenceChanged:
        people = {}
        for guest in self.guests:
            where = Whereabouts(guest.person.id, guest.person.name)
            if viewer := self._places.get(guest):
                room, preset = viewer.table.room, viewer.table.dealer.preset
                number = id(room) if room.shared else None
                title, key = preset.rules.name, preset.key * preset.built_in
                where = Whereabouts(where.person, where.name, title, key, number)
            people[guest.number] = where
        return PresenceChanged(people, self.listings())
