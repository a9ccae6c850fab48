"""A match: so many hands from equal chips, at one table or several, with one ranking."""

import asyncio
from collections.abc import Callable
from functools import partial
from random import Random

import msgspec

from cardhall.core.errors import IllegalMove
from cardhall.core.language import Phrase
from cardhall.hall.guest import Guest
from cardhall.hall.match_table import MatchTable
from cardhall.hall.seats import Seat
from cardhall.hall.table import Job
from cardhall.hall.timers import later
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import Occupant, Person
from cardhall.protocol.snapshots import MatchState, Notice, Phase, Rank
from cardhall.settings.presets import Preset
from cardhall.store import rows
from cardhall.store.database import Database
from cardhall.store.match_ledger import end_match, save_match
from cardhall.store.matches import MatchTerms, StoredMatch, StoredTable
from cardhall.store.rows import Sitter

MOST_TABLES = 8


class Match:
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
        self.database, self.preset, self.options = database, preset, options
        self.host, self.code, self.shared = host, code, shared
        self.on_people = on_people
        self.phase: Phase = "playing" if stored and not stored.gathering else "gathering"
        self.tables = [
            MatchTable(self, rng, each) for each in (stored.tables if stored else [None])
        ]
        self.asked_again: set[int] = set()
        """Who wants a rematch."""
        self._id = stored.id if stored else 0
        self._gathered: list[StoredTable] | None = None
        """As last stored."""
        self._result: list[tuple[int, Occupant]] = []
        self._rng = rng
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
    def closed(self) -> bool:
        return any(table.closed for table in self.tables)

    @property
    def cleared(self) -> bool:
        return all(table.cleared for table in self.tables)

    @property
    def size(self) -> int:
        playing = self.phase == "playing"
        return len(self._seats) if playing else MOST_TABLES * self.tables[0].size

    @property
    def played(self) -> int | None:
        """At the slowest table, while the match is being played."""
        going = (table.played for table in self.tables if not table.done)
        return min(going, default=self.options.hands) if self.phase == "playing" else None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for table in self.tables for name in table.names)

    @property
    def watchers(self) -> tuple[str, ...]:
        return tuple(name for table in self.tables for name in table.watchers)

    @property
    def attended(self) -> bool:
        """Someone is there to play. Until then no clock runs, and no move is made for anyone."""
        return any(seat.present and not seat.away for seat in self._seats)

    @property
    def deserted(self) -> bool:
        if not self.shared or any(table.viewers for table in self.tables):
            return False
        return self.phase == "over" or all(seat.gone for seat in self._seats)

    def seat_of(self, person: Person) -> Seat | None:
        return next(filter(None, (table.seat_of(person) for table in self.tables)), None)

    async def table_for(self, person: Person, watch: bool) -> MatchTable:
        """Their own, or the first with a free seat. One is added when all are full."""
        async with self._lock:
            own = [table for table in self.tables if table.seat_of(person)]
            free = [table for table in self.tables if len(table.seats) < table.size]
            if own or watch or self.phase == "playing":
                return [*own, *(table for table in self.tables if table.seats), *self.tables][0]
            if free or len(self.tables) >= MOST_TABLES:
                return [*free, *self.tables][0]
            table: MatchTable = await self.database.run(partial(MatchTable, self, self._rng))
            self.tables.append(table)
            return table

    def state(self, table: MatchTable, person: Person) -> MatchState:
        bets = table.bets() if self.phase == "playing" else {}
        everyone = self._result if self.phase == "over" else self._ranking()
        totals = [total for total, _ in everyone]
        ranks = (Rank(who, totals.index(n) + 1, n, bets.get(who) or None) for n, who in everyone)
        return MatchState(
            self.phase,
            self.options.hands,
            table.played,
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
            if any(s.present and s.guest.person.id not in self.asked_again for s in self._seats):
                seconds = self.options.clocks.betting
                self._rematch_clock = self._rematch_clock or later(seconds, self._time_is_up)
                self._tell()
                return
        await self._begin()

    def next_job(self) -> Job | None:
        if self.phase == "playing" and all(table.done for table in self.tables):
            return self._end
        if self.phase == "gathering" and self.shared and self._gathered != self._seated():
            return self._save_gathering
        return self._begin_rematch if self._rematch_due else None

    async def play_alone(self, guest: Guest) -> MatchTable:
        table = self.tables[0]
        table.take_seat(guest)
        if self.phase == "gathering":
            await self._begin()
        return table

    @property
    def _seats(self) -> list[Seat]:
        return [seat for table in self.tables for seat in table.seats]

    def _seated(self) -> list[StoredTable]:
        return [table.seated() for table in self.tables]

    def _ranking(self) -> list[tuple[int, Occupant]]:
        everyone = ((table.total(who), who) for table in self.tables for who in table.entrants)
        return sorted(everyone, key=lambda entry: -entry[0])

    async def _save(self, tables: list[StoredTable], *, gathering: bool) -> None:
        host, options = Sitter(self.host.name, self.host.id), msgspec.json.encode(self.options)
        terms = MatchTerms(self.preset, host, self.code, options.decode(), self.shared)
        save = partial(save_match, self.database, terms, tables, gathering=gathering)
        self._id = await self.database.run(save)

    async def _save_gathering(self) -> None:
        async with self._lock:
            if self.phase == "gathering" and self._gathered != (seated := self._seated()):
                await self._save(seated, gathering=True)
                self._gathered = seated

    def _starter(self) -> Person | None:
        """Whoever opened the match; while they are not there, whoever came first."""
        here = [seat.guest.person for seat in self._seats if seat.present]
        return min(here, key=lambda person: person.id != self.host.id, default=None)

    async def _begin(self) -> None:
        async with self._lock:
            if self.phase == "playing":
                return
            tables, bots = [], 0
            for table in self.tables:
                tables.append(table.line_up(bots))
                bots += sum(entrant.sitter.player is None for entrant in tables[-1].entrants)
            if sum(len(table.entrants) for table in tables) < 2:
                raise IllegalMove(Phrase("match.needs_two"))
            await self._save(tables, gathering=False)
            self.phase = "playing"
            self._forget_rematch()
            for table, stored in zip(self.tables, tables, strict=True):
                table.begin(stored)
                table.keep_seats()
        self._tell()

    async def _begin_rematch(self) -> None:
        self._forget_rematch()
        try:
            await self._begin()
        except IllegalMove as error:
            for table in self.tables:
                table.notify(Notice.of("news", *error.reasons))
            self._tell()

    async def _end(self) -> None:
        async with self._lock:
            if self.phase == "playing" and all(table.done for table in self.tables):
                await self.database.run(partial(end_match, self.database, self._id))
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
            table.match_changed()
        self.on_people()
