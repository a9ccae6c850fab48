"""A match: so many hands from equal chips, at one table or several, with one ranking."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from random import Random
from typing import cast

import msgspec

from cardhall.core.errors import IllegalMove
from cardhall.core.language import Phrase
from cardhall.hall.clock import later
from cardhall.hall.dealer import Job
from cardhall.hall.guest import Guest
from cardhall.hall.match_dealer import MOST_TABLES, MatchDealer
from cardhall.hall.rotation import equal_rounds, plan_rotation
from cardhall.hall.table import SEAT_KEPT, Room, Table
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.protocol.snapshots import MatchState, Notice, Phase, Rank
from cardhall.settings.presets import Preset
from cardhall.store import rows
from cardhall.store.database import Database
from cardhall.store.match_ledger import clear_old_matches, end_match, save_match, save_pace
from cardhall.store.matches import (
    MatchTerms,
    Pace,
    Rotation,
    StoredMatch,
    StoredTable,
    unfinished_matches,
)
from cardhall.store.rows import Sitter

# How long one that has not begun waits for its people after a restart.
GATHERING_KEPT = 30 * 60


class Match(Room):
    """People gather, and whoever opened it starts it. Its tables then play at their own pace,
    unless people rotate: then each plays one hand in a round, and all change places.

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
        self.totals: dict[int | str, int] = {}
        self.hand_numbers: Iterator[int] = count(1)
        self.round = 0
        self.paused = bool(stored and stored.paused)
        self.tables = [self._new_table(each) for each in (stored.tables if stored else [None])]
        self._id = stored.id if stored else 0
        self._gathered: list[StoredTable] | None = None
        """As last stored."""
        self._result: list[tuple[int, Occupant]] = []
        self._lock = asyncio.Lock()
        self._rematch_due = False
        self._rematch_clock: asyncio.TimerHandle | None = None
        self._paced = self._pace()
        """As last stored."""
        self._rotation = stored.terms.rotation if stored else []
        self._entrants = self.dealers[0].entrants
        """Those whom the rotation numbers."""
        self._change_places()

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
        return len(self.seats) if playing else MOST_TABLES * self.dealers[0].size

    @property
    def hands(self) -> int:
        first = self.dealers[0]
        taking_turns = len(self.seats) > first.size and not self.options.bots.seats
        if self.phase == "gathering" and self._preset.rotates and taking_turns:
            return equal_rounds(len(self.seats), first.size, self.options.hands)
        return len(self._rotation) or self.options.hands

    @property
    def over(self) -> bool:
        return self.phase == "over"

    @property
    def played(self) -> int | None:
        """At the slowest table, while the match is being played."""
        going = (dealer.played for dealer in self.dealers if not dealer.done)
        return min(going, default=self.hands) if self.phase == "playing" else None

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

    def wait_after_restart(self) -> None:
        self.keep_seats(GATHERING_KEPT if self.phase == "gathering" else SEAT_KEPT)

    def pause(self, on: bool) -> None:
        if self.phase != "playing":
            raise IllegalMove(Phrase("pace.not_playing"))
        super().pause(on)

    async def table_for(self, person: Person, watch: bool) -> Table:
        """Their own, or the first with a free seat. One is added when all are full."""
        async with self._lock:
            own = [table for table in self.tables if table.seating.seat_of(person)]
            free = [table for table in self.tables if len(table.seating.seats) < table.dealer.size]
            if own or watch or self.phase == "playing" or self._preset.rotates:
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
            self.hands,
            self.round if self._rotation and self.phase == "playing" else dealer.played,
            tuple(ranks),
            self.in_charge,
            person.id in self.asked_again,
        )

    async def ask_to_start(self, person: Person) -> None:
        """A rematch starts once all have asked, or any betting clock after the first has."""
        if self.phase == "playing":
            raise IllegalMove(Phrase("match.begun"))
        if self.phase == "gathering":
            if (starter := self.in_charge) and starter.id != person.id:
                raise IllegalMove(Phrase("match.waiting_for", name=starter.name))
        else:
            self.asked_again.add(person.id)
            if not self._all_have_asked:
                if (clocks := self.options.clocks).turn and not self._rematch_clock:
                    self._rematch_clock = later(clocks.betting, self._time_is_up)
                self.refresh()
                return
        await self._begin()

    def next_job(self) -> Job | None:
        if self.phase == "playing" and all(dealer.done for dealer in self.dealers):
            return self._end
        if self.phase == "gathering" and self.shared and self._gathered != self._seated():
            return self._save_gathering
        if self._id and self.phase != "over" and self._paced != self._pace():
            return self._save_pace
        if self.phase == "playing" and self._rotation and self._rounds_played > self.round:
            return self._next_round
        return self._begin_rematch if self._rematch_due or self._all_have_asked else None

    async def play_alone(self, guest: Guest) -> Table:
        table = self.tables[0]
        table.take_seat(guest)
        if self.phase == "gathering":
            await self._begin()
        return table

    @property
    def _all_have_asked(self) -> bool:
        awaited = (seat.person.id for seat in self.seats if seat.present and not seat.with_bot)
        return bool(self.asked_again) and self.asked_again.issuperset(awaited)

    @property
    def _rounds_played(self) -> int:
        return min(dealer.played for dealer in self.dealers[: len(self._rotation[0])])

    def _change_places(self) -> None:
        """Whoever has no hand in this round is at the first table, and so is everyone after it."""
        if not self._preset.rotates or (self.phase == "playing" and not self._rotation):
            return
        places: list[list[Occupant]] = []
        if self.phase == "playing":
            self.round = min(self._rounds_played, self.hands - 1)
            places = [[self._entrants[n] for n in each] for each in self._rotation[self.round]]
        going = {
            who.id: table
            for table, playing in zip(self.tables, places, strict=False)
            for who in playing
            if not isinstance(who, Bot)
        }
        for number, (table, dealer) in enumerate(zip(self.tables, self.dealers, strict=True)):
            table.send_away(lambda person: going.get(person.id, self.tables[0]))
            dealer.rotate(places[number] if number < len(places) else None)

    async def _next_round(self) -> None:
        self._change_places()
        self.keep_seats()
        self.refresh()

    def _pace(self) -> Pace:
        with_bots = sorted(seat.person.id for seat in self.seats if seat.with_bot)
        return Pace(rows.as_json(self.options), self.paused, with_bots)

    async def _save_pace(self) -> None:
        async with self._lock:
            pace = self._pace()
            await self._database.run(partial(save_pace, self._database, self._id, pace))
            self._paced = pace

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

    async def _save(
        self, tables: list[StoredTable], rotation: Rotation, *, gathering: bool
    ) -> None:
        host, options = Sitter(self.host.name, self.host.id), self._pace().options
        terms = MatchTerms(self.preset, host, self.code, options, self.shared, rotation)
        save = partial(save_match, self._database, terms, tables, gathering=gathering)
        self._id = await self._database.run(save)
        self._paced = Pace(options, False, [])

    async def _save_gathering(self) -> None:
        async with self._lock:
            if self.phase == "gathering" and self._gathered != (seated := self._seated()):
                await self._save(seated, [], gathering=True)
                self._gathered = seated

    async def _plan(self, tables: list[StoredTable]) -> Rotation:
        """Adds any tables that it needs."""
        players, seats = len(tables[0].entrants), self.dealers[0].size
        if players <= seats:
            return []
        while len(tables) < players // seats:
            added = self.add(await self._database.run(self._new_table))
            tables.append(cast(MatchDealer, added.dealer).seated())
        return await asyncio.to_thread(plan_rotation, players, seats, self.options.hands)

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
            rotation = await self._plan(tables)
            await self._save(tables, rotation, gathering=False)
            self.phase, self._rotation, self.totals = "playing", rotation, {}
            self._forget_rematch()
            for dealer, stored in zip(self.dealers, tables, strict=True):
                dealer.begin(stored)
            self._entrants = self.dealers[0].entrants
            self._change_places()
            self.keep_seats()
        self.refresh()

    async def _begin_rematch(self) -> None:
        self._forget_rematch()
        try:
            await self._begin()
        except IllegalMove as error:
            for table in self.tables:
                table.seating.notify(Notice.of("news", *error.reasons))
            self.refresh()

    async def _end(self) -> None:
        async with self._lock:
            if self.phase == "playing" and all(dealer.done for dealer in self.dealers):
                await self._database.run(partial(end_match, self._database, self._id))
                self.phase, self._result, self.paused = "over", self._ranking(), False
                self._change_places()
                self.keep_seats(SEAT_KEPT)
        self.refresh()

    def _forget_rematch(self) -> None:
        if self._rematch_clock:
            self._rematch_clock.cancel()
        self.asked_again, self._rematch_due, self._rematch_clock = set(), False, None

    def _time_is_up(self) -> None:
        self._rematch_due = True
        self.refresh()


def shared_matches_left(database: Database) -> list[StoredMatch]:
    """Those that a stopped server left, and that still wait for their people. It writes."""
    clear_old_matches(database, SEAT_KEPT)
    return unfinished_matches(database)
