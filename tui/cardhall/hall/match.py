"""A match: so many hands from equal chips, at one table or several, with one ranking."""

import asyncio
from collections.abc import Callable
from functools import partial
from random import Random
from typing import cast

import msgspec

from cardhall.core.errors import IllegalMove
from cardhall.core.language import Phrase
from cardhall.hall.clock import later
from cardhall.hall.dealer import Job
from cardhall.hall.guest import Guest
from cardhall.hall.match_dealer import MatchDealer
from cardhall.hall.table import Room, Table
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import Occupant, Person
from cardhall.protocol.snapshots import (
    MatchState,
    Notice,
    Phase,
    Rank,
)
from cardhall.settings.presets import Preset
from cardhall.store import rows
from cardhall.store.database import Database
from cardhall.store.match_ledger import clear_old_matches, end_match, save_match
from cardhall.store.matches import MatchTerms, StoredMatch, StoredTable, unfinished_matches
from cardhall.store.rows import Sitter

MOST_TABLES = 8
# How long a match waits for someone whose connection was lost.
SEAT_KEPT = 12 * 3600
# How long one that has not begun waits for its people after a restart.
GATHERING_KEPT = 30 * 60


class Match(Room):
    """People gather, and whoever opened it starts it. Its tables then play at their own pace.

    Without `shared`, it is one person's, against bots. Making one writes to the store.
    """

    def __init__(
        self,
        database: Database,
        preset: Preset,
        host: Person,
        code: str | None,
        options: TableOptions,
        on_people: Callable[[], object],
        rng: Random | None = None,
        *,
        shared: bool = True,
        stored: StoredMatch | None = None,
    ) -> None:
        super().__init__(host, options, code, on_people, shared=shared)
        self.phase: Phase = "playing" if stored and not stored.gathering else "gathering"
        self._database, self._preset, self._rng = database, preset, rng
        self.tables = [self._new_table(each) for each in (stored.tables if stored else [None])]
        self._id = stored.id if stored else 0
        self._gathered: list[StoredTable] | None = None
        """As last stored."""
        self._result: list[tuple[int, Occupant]] = []
        self._lock = asyncio.Lock()
        self._rematch_due = False
        self._rematch_clock: asyncio.TimerHandle | None = None

    @classmethod
    def resume(
        cls,
        database: Database,
        stored: StoredMatch,
        on_people: Callable[[], object],
        rng: Random | None,
    ) -> "Match":
        terms = stored.terms
        with database.faults(), rows.decoding():
            options = msgspec.json.decode(terms.options, type=TableOptions)
        host = Person(terms.host.player or 0, terms.host.name)
        make = partial(cls, database, terms.preset, host, terms.code, options, on_people, rng)
        return make(shared=terms.shared, stored=stored)

    @property
    def dealers(self) -> list[MatchDealer]:
        return [cast(MatchDealer, table.dealer) for table in self.tables]

    @property
    def size(self) -> int:
        playing = self.phase == "playing"
        return len(self.seats) if playing else MOST_TABLES * super().size

    @property
    def played(self) -> int | None:
        """At the slowest table, while the match is being played."""
        going = (dealer.played for dealer in self.dealers if not dealer.done)
        return min(going, default=self.options.hands) if self.phase == "playing" else None

    @property
    def attended(self) -> bool:
        """Someone is there to play."""
        return any(seat.present and not seat.away for seat in self.seats)

    @property
    def deserted(self) -> bool:
        if not self.shared or any(table.seating.viewers for table in self.tables):
            return False
        return self.phase == "over" or all(seat.gone for seat in self.seats)

    @property
    def seat_kept(self) -> float:
        return SEAT_KEPT if self.phase == "playing" else super().seat_kept

    def keep_seats(self) -> None:
        """Start the wait for those who are not there."""
        seconds = GATHERING_KEPT if self.phase == "gathering" else SEAT_KEPT
        for table in self.tables:
            for seat in table.seating.seats:
                if seat.dropped:
                    table.seating.keep(seat, seconds)

    async def table_for(self, person: Person, watch: bool) -> Table:
        """Their own, or the first with a free seat. One is added when all are full."""
        async with self._lock:
            own = [table for table in self.tables if table.seating.seat_of(person)]
            free = [table for table in self.tables if len(table.seating.seats) < table.dealer.size]
            if own or watch or self.phase == "playing":
                return [*own, *(t for t in self.tables if t.seating.seats), *self.tables][0]
            if free or len(self.tables) >= MOST_TABLES:
                return [*free, *self.tables][0]
            return self.add(await self._database.run(self._new_table))

    def match_state(self, table: Table, person: Person) -> MatchState:
        dealer = cast(MatchDealer, table.dealer)
        bets = dealer.bets() if self.phase == "playing" else {}
        everyone = self._result if self.phase == "over" else self._ranking()
        totals = [total for total, _ in everyone]
        ranks = (Rank(who, totals.index(n) + 1, n, bets.get(who) or None) for n, who in everyone)
        return MatchState(
            self.phase,
            self.options.hands,
            dealer.played,
            tuple(ranks),
            self._starter(),
            person.id in self.asked_again,
        )

    async def ask_to_start(self, person: Person) -> None:
        """A rematch starts once all have asked, or one betting clock after the first has."""
        if self.phase == "playing":
            raise IllegalMove(Phrase("match.begun"))
        if self.phase == "gathering":
            if (starter := self._starter()) and starter.id != person.id:
                raise IllegalMove(Phrase("match.waiting_for", name=starter.name))
        else:
            self.asked_again.add(person.id)
            if any(s.present and s.person.id not in self.asked_again for s in self.seats):
                seconds = self.options.clocks.betting
                self._rematch_clock = self._rematch_clock or later(seconds, self._time_is_up)
                self._tell()
                return
        await self._begin()

    def next_job(self) -> Job | None:
        if self.phase == "playing" and all(dealer.done for dealer in self.dealers):
            return self._end
        if self.phase == "gathering" and self.shared and self._gathered != self._seated():
            return self._save_gathering
        return self._begin_rematch if self._rematch_due else None

    async def play_alone(self, guest: Guest) -> Table:
        table = self.tables[0]
        table.take_seat(guest)
        if self.phase == "gathering":
            await self._begin()
        return table

    def _new_table(self, stored: StoredTable | None = None) -> Table:
        return Table(self, MatchDealer(self, self._database, self._preset, self._rng, stored))

    def _news_of(self, table: Table) -> object:
        seats = [(seat.present, seat.away, seat.gone) for seat in table.seating.seats]
        played = cast(MatchDealer, table.dealer).played
        return super()._news_of(table), seats, played, bool(table.seating.viewers)

    def _seated(self) -> list[StoredTable]:
        return [dealer.seated() for dealer in self.dealers]

    def _ranking(self) -> list[tuple[int, Occupant]]:
        everyone = ((dealer.total(who), who) for dealer in self.dealers for who in dealer.entrants)
        return sorted(everyone, key=lambda entry: -entry[0])

    async def _save(self, tables: list[StoredTable], *, gathering: bool) -> None:
        host, options = Sitter(self.host.name, self.host.id), msgspec.json.encode(self.options)
        terms = MatchTerms(self.preset, host, self.code, options.decode(), self.shared)
        save = partial(save_match, self._database, terms, tables, gathering=gathering)
        self._id = await self._database.run(save)

    async def _save_gathering(self) -> None:
        async with self._lock:
            if self.phase == "gathering" and self._gathered != (seated := self._seated()):
                await self._save(seated, gathering=True)
                self._gathered = seated

    def _starter(self) -> Person | None:
        """Whoever opened the match; while they are not there, whoever came first."""
        here = [seat.person for seat in self.seats if seat.present]
        return min(here, key=lambda person: person.id != self.host.id, default=None)

    async def _begin(self) -> None:
        async with self._lock:
            if self.phase == "playing":
                return
            tables, bots = [], 0
            for dealer in self.dealers:
                tables.append(dealer.line_up(bots))
                bots += sum(entrant.sitter.player is None for entrant in tables[-1].entrants)
            if sum(len(table.entrants) for table in tables) < 2:
                raise IllegalMove(Phrase("match.needs_two"))
            await self._save(tables, gathering=False)
            self.phase = "playing"
            self._forget_rematch()
            for dealer, stored in zip(self.dealers, tables, strict=True):
                dealer.begin(stored)
            self.keep_seats()
        self._tell()

    async def _begin_rematch(self) -> None:
        self._forget_rematch()
        try:
            await self._begin()
        except IllegalMove as error:
            for table in self.tables:
                table.seating.notify(Notice.of("news", *error.reasons))
            self._tell()

    async def _end(self) -> None:
        async with self._lock:
            if self.phase == "playing" and all(dealer.done for dealer in self.dealers):
                await self._database.run(partial(end_match, self._database, self._id))
                self.phase, self._result = "over", self._ranking()
        self._tell()

    def _forget_rematch(self) -> None:
        if self._rematch_clock:
            self._rematch_clock.cancel()
        self.asked_again, self._rematch_due, self._rematch_clock = set(), False, None

    def _time_is_up(self) -> None:
        self._rematch_due = True
        self._tell()

    def _tell(self) -> None:
        for table in self.tables:
            table.refresh()
        self._on_people()


def shared_matches_left(database: Database) -> list[StoredMatch]:
    """Those that a stopped server left, and that still wait for their people. It writes."""
    clear_old_matches(database, SEAT_KEPT)
    return unfinished_matches(database)
