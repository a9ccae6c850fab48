"""A table, which takes commands and then tells those who are looking, and the room it is in."""

import asyncio
import logging
from collections.abc import Callable
from contextvars import Context
from functools import cached_property
from random import Random

from msgspec.structs import replace

from cardhall.core.errors import CardhallError, IllegalMove
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.hall.bots import AutomaticMoves
from cardhall.hall.chat import Chat
from cardhall.hall.clock import Clock
from cardhall.hall.dealer import BankrollDealer, Dealer, Job
from cardhall.hall.guest import Guest
from cardhall.hall.rotation import RotatingDealer
from cardhall.hall.seating import Seat, Seating, Viewer
from cardhall.protocol.commands import Wager
from cardhall.protocol.options import LONGEST_CLOCK, Clocks, TableOptions
from cardhall.protocol.people import Bot, Person
from cardhall.protocol.snapshots import MatchState, Member, Notice, Participants, Showing
from cardhall.settings.presets import Preset
from cardhall.store.bankrolls import bankroll_key
from cardhall.store.database import Database
from cardhall.store.ledger import Ledger, TakenOver
from cardhall.store.reader import StoreError

log = logging.getLogger(__package__)

RETRY_SECONDS = 0.5
# How long a match, or a table that is paused, waits for someone whose connection was lost.
SEAT_KEPT = 12 * 3600


class Room:
    """What a person opens and others join: one table, or those of a match.

    `on_people` is called when people come or go, and when a table closes.
    """

    def __init__(
        self,
        host: Person,
        options: TableOptions | None = None,
        code: str | None = None,
        on_people: Callable[[], object] = tuple,
        *,
        shared: bool = False,
    ) -> None:
        self.host, self.options, self.shared = host, options or TableOptions(), shared
        self.code = code
        """Needed to join or watch; `None` in a room for everyone."""
        self.tables: list[Table] = []
        self.asked_again: set[int] = set()
        """Who wants a rematch."""
        self.chat = Chat()
        self.paused = False
        self.shown: tuple[Showing, HandRecord] | None = None
        """The hand that someone last showed to the others."""
        self._on_people = on_people
        self._told: dict[Table, object] = {}

    @property
    def preset(self) -> Preset:
        return self.tables[0].dealer.preset

    @property
    def seats(self) -> list[Seat]:
        return [seat for table in self.tables for seat in table.seating.seats]

    @property
    def size(self) -> int:
        return self.tables[0].dealer.capacity

    @property
    def hands(self) -> int:
        return 0

    @property
    def over(self) -> bool:
        return False

    @property
    def in_charge(self) -> Person | None:
        """Whoever opened it; while they are not there, whoever came first."""
        here = [seat.person for seat in self.seats if seat.present and not seat.with_bot]
        return min(here, key=lambda person: person.id != self.host.id, default=None)

    @property
    def closed(self) -> bool:
        return any(table.dealer.closed for table in self.tables)

    @property
    def played(self) -> int | None:
        """The hands of a match that is being played. Meanwhile nobody comes, and seats are kept."""
        return None

    @property
    def attended(self) -> bool:
        """Otherwise no clock runs, and no move is made for anyone."""
        return True

    @property
    def deserted(self) -> bool:
        dealer = self.tables[0].dealer
        in_use = dealer.seating.seats or dealer.seating.viewers or dealer.in_play
        return self.shared and (dealer.closed or not in_use)

    @property
    def seat_kept(self) -> float:
        """Seconds, for someone whose connection is lost."""
        return SEAT_KEPT if self.paused else self.options.clocks.seat

    def keep_seats(self, seconds: float | None = None) -> None:
        """Start the wait for those who are not there."""
        for table in self.tables:
            for seat in table.seating.seats:
                if seat.dropped and not seat.gone:
                    table.seating.keep(seat, seconds or self.seat_kept)

    def pause(self, on: bool) -> None:
        self.paused = on
        self.keep_seats()

    def set_clocks(self, clocks: Clocks) -> None:
        """A clock that is running starts again."""
        if not (0 <= clocks.turn <= LONGEST_CLOCK and 0 < clocks.betting <= LONGEST_CLOCK):
            raise CardhallError(Phrase("hall.not_allowed"))
        clocks = replace(clocks, seat=self.options.clocks.seat)
        self.options = replace(self.options, clocks=clocks)
        for table in self.tables:
            table.clock.clocks = clocks
            table.clock.stop()

    def announce(self, by: Person, news: Phrase) -> None:
        for viewer in (viewer for table in self.tables for viewer in table.seating.viewers):
            if viewer.guest.person.id != by.id:
                viewer.notify(Notice.of("news", news))
        self.refresh()

    def refresh(self) -> None:
        for table in self.tables:
            table.refresh()
        self._on_people()

    def remove_chat(self, person: int) -> None:
        self.chat.remove(person)
        if self.shown and self.shown[0].by.id == person:
            self.shown = None
        self.refresh()

    def open_table(
        self, database: Database, preset: Preset, rng: Random | None, *own: Guest
    ) -> "Table":
        """For playing from bankrolls: one person's `own`, or a shared one. It may wait to write."""
        ledger = Ledger(database, bankroll_key(preset), None if self.shared else self.host.id)
        seating = Seating(*own, bots=self.options.bots if self.shared else None)
        dealer = RotatingDealer if self.shared and preset.rotates else BankrollDealer
        return self.add(Table(self, dealer(ledger, preset, seating, rng)))

    def add(self, table: "Table") -> "Table":
        self.tables.append(table)
        return table

    def seat_of(self, person: Person) -> Seat | None:
        return next((seat for seat in self.seats if seat.person.id == person.id), None)

    async def table_for(self, person: Person, watch: bool) -> "Table":
        return self.tables[0]

    def match_state(self, table: "Table", person: Person) -> MatchState | None:
        return None

    async def ask_to_start(self, person: Person) -> None:
        raise IllegalMove(Phrase("match.none"))

    def next_job(self) -> Job | None:
        return None

    def table_changed(self, table: "Table") -> None:
        if (news := self._news_of(table)) != self._told.get(table):
            self._told[table] = news
            self._on_people()
            for other in self.tables:
                if other is not table:
                    other.refresh()

    def _news_of(self, table: "Table") -> object:
        """What matters of it to those who are elsewhere."""
        return [seat.person for seat in table.seating.seats], table.dealer.closed


class Table:
    """It is made of a dealer, a seating and a clock, and is the same whatever kind each is.

    Whatever changes the hand or the shoe holds a lock while it waits for the store. Whenever no
    person is due to act, `_next_job` says what is, and a task does that until it succeeds.
    """

    def __init__(self, room: Room, dealer: Dealer) -> None:
        self.room, self.dealer, self.seating = room, dealer, dealer.seating
        self.clock = Clock(room.options.clocks if room.shared else None, self._changed)
        self.automatic = AutomaticMoves(dealer, self._changed)
        self.cleared = False
        """It has closed, and has nothing more to store."""
        self.seating.on_seat_lost = self._changed
        self._lock = asyncio.Lock()
        self._worker: asyncio.Task[None] | None = None

    @cached_property
    def participants(self) -> Participants | None:
        """Every viewer has the same, until the table is next woken."""
        room, dealer, seating = self.room, self.dealer, self.seating
        if not room.shared:
            return None
        others = dealer.hand.occupants if dealer.hand and dealer.in_play else dealer.bots
        bots = (Member(who, "bot") for who in others if isinstance(who, Bot))
        members = (*map(self._member, seating.seats), *bots)
        return Participants(
            room.code,
            members,
            seating.watchers,
            room.chat.lines,
            self.clock.deadline,
            room.options.clocks,
            tuple(t._member(s) for t in room.tables if t is not self for s in t.seating.seats),
            room.host,
            room.in_charge,
            room.paused,
            room.shown[0] if room.shown else None,
        )

    def arrive(self, viewer: Viewer) -> None:
        self.seating.viewers.append(viewer)
        if self.room.shared:
            self._changed()

    def leave(self, viewer: Viewer, *, dropped: bool = False) -> None:
        """A table of one's own closes, and any unfinished hand waits in the store."""
        seating, person = self.seating, viewer.guest.person
        if not self.room.shared:
            seating.viewers, self.dealer.closed = [], True
            return
        seating.viewers.remove(viewer)
        if not seating.is_looking(person) and (seat := seating.seat_of(person)):
            seat.dropped, seat.gone = dropped, not dropped
            if self.room.played is None:
                seat.wager = None
            if dropped and not self.dealer.closed:
                seating.keep(seat, self.room.seat_kept)
        self._changed()

    def take_seat(self, guest: Guest) -> None:
        if not self.seating.seat_of(guest.person):
            if self.room.played is not None:
                raise IllegalMove(Phrase("match.begun"))
            if self.room.seat_of(guest.person):
                raise IllegalMove(Phrase("match.other_table"))
        self.seating.take(guest, self.dealer.capacity, self.dealer.shoe_state.dealt)
        self._changed()

    def send_away(self, where: Callable[[Person], "Table"]) -> None:
        """Move people, and their screens, to other tables of the room. Nobody is told yet."""
        seating = self.seating
        for seat in list(seating.seats):
            if (table := where(seat.person)) is not self:
                seating.stop_keeping(seat)
                seating.seats.remove(seat)
                table.seating.seats.append(seat)
        for viewer in list(seating.viewers):
            if (table := where(viewer.guest.person)) is not self:
                seating.viewers.remove(viewer)
                table.seating.viewers.append(viewer)
                viewer.move_to(table)

    def change_seat(self, person: Person, step: int) -> None:
        """Move past so many neighbours, towards the end of the order of play."""
        seat, order = self._own_seat(person), self.dealer.order
        if self.dealer.in_play:
            raise IllegalMove(Phrase("hall.in_play"))
        if not (order and 0 <= (place := order.index(seat) + step) < len(order)):
            raise IllegalMove(Phrase("hall.no_seat_there"))
        order.remove(seat)
        order.insert(place, seat)
        self.seating.rearrange(order)
        self._changed()

    def say(self, person: Person, text: str) -> None:
        if not self.room.shared:
            raise IllegalMove(Phrase("hall.no_chat"))
        self.room.chat.say(person, text)
        self.room.refresh()

    async def start_match(self, person: Person) -> None:
        self._own_seat(person).come_back()
        await self.room.ask_to_start(person)

    async def change_rules(self, preset: Preset) -> None:
        if not isinstance(self.dealer, BankrollDealer):
            raise CardhallError(Phrase("hall.file_is_other"))
        async with self._lock:
            await self.dealer.change_rules(preset)
            self._changed()
        self.seating.notify(Notice.of("news", Phrase("table.rules_changed")))

    async def place_wager(self, person: Person, wager: Wager) -> None:
        async with self._lock:
            seat = self._own_seat(person)
            self._check_not_paused()
            if self.dealer.in_play:
                raise IllegalMove(Phrase("hall.in_play"))
            if reason := self.dealer.wager_refusal(person, wager):
                raise IllegalMove(reason)
            await self.dealer.take_wager(seat, wager)
            # A match's deal is tried until it is stored, so it is left to the table's own task.
            if self.room.played is None and self.dealer.due_to_deal(late=self.clock.ran_out(None)):
                await self._deal()
            self._changed()

    async def move(self, person: Person, move: str) -> None:
        seat = self._own_seat(person)
        self._check_not_paused()
        hand, late = self.dealer.hand, IllegalMove(Phrase("hall.not_your_turn"))
        if hand is None or hand.round.turn not in hand.seats_of(person):
            raise late
        async with self._lock:
            # The stand-in, or the person's other window, may have moved meanwhile.
            if hand is not self.dealer.hand:
                raise late
            try:
                await self.dealer.apply(hand, move)
            except StoreError:
                # The store's fault must not cost the person their turn.
                self.clock.stop()
                self._changed()
                raise
            seat.come_back()
            self._changed()

    def set_autoplay(self, person: Person, on: bool) -> None:
        if reason := self.dealer.no_autoplay:
            raise IllegalMove(reason)
        seat, hand = self._own_seat(person), self.dealer.hand
        own = hand.seats_of(person) if hand and not hand.over else ()
        if on and not own:
            raise IllegalMove(Phrase("hall.no_hand_to_hand_over"))
        if on and not seat.autoplay and hand and hand.round.turn in own:
            self.automatic.pause.skip(hand)
        seat.autoplay = on
        seat.come_back()
        self._changed()

    async def start_again(self, person: Person) -> None:
        async with self._lock:
            self._own_seat(person)
            await self.dealer.top_up(person)
            self._changed()

    def wake(self) -> None:
        """Start on whatever the table is due to do. It needs the event loop."""
        vars(self).pop("participants", None)
        if self._next_job() and (self._worker is None or self._worker.done()):
            # An empty context, so that the work is not charged to whoever happened to move last.
            self._worker = asyncio.create_task(self._work(), context=Context())

    def refresh(self) -> None:
        """Bring the seats and the clock up to date, start any work, and tell the viewers."""
        dealer = self.dealer
        if not dealer.closed:
            hand = dealer.hand if dealer.in_play else None
            if self.room.played is None:
                self.seating.free_seats(hand)
            seat = self.seating.seat_of(hand.to_move) if hand else None
            waiting = seat and not seat.gone if hand else dealer.bets_are_timed
            if self.room.paused and all(seat.gone for seat in self.room.seats):
                self.room.paused = False
            if waiting and self.room.attended and not self.room.paused:
                self.clock.run_for(hand)
            else:
                self.clock.stop()
            self.seating.tell_what_was_played()
        self.wake()
        for viewer in self.seating.viewers:
            viewer.table_changed()

    async def at_rest(self) -> None:
        """Wait until the table has nothing to do but wait for a person."""
        async with self._lock:
            self.wake()
        while self._worker and not self._worker.done():
            await asyncio.wait([self._worker])

    async def stop(self) -> None:
        self.dealer.closed = self.cleared = True
        self.clock.stop()
        self.automatic.pause.skip(None)
        self.seating.stop_keeping(*self.seating.seats)
        if self._worker:
            self._worker.cancel()
            await asyncio.wait([self._worker])

    def _own_seat(self, person: Person) -> Seat:
        if self.dealer.closed:
            raise CardhallError(Phrase("hall.closed"))
        if seat := self.seating.seat_of(person):
            return seat
        raise IllegalMove(Phrase("hall.not_seated"))

    def _check_not_paused(self) -> None:
        if self.room.paused:
            raise IllegalMove(Phrase("pace.is_paused"))

    def _member(self, seat: Seat) -> Member:
        person, hand = seat.person, self.dealer.hand
        if seat.present and person.id in self.room.asked_again:
            return Member(person, "ready")
        if seat.with_bot:
            return Member(person, "with_bot")
        if seat.gone or seat.dropped or seat.away:
            return Member(person, "left" if seat.gone else "away")
        if self.dealer.sits_out(person):
            return Member(person, "resting")
        if seat.autoplay:
            return Member(person, "autoplay")
        if hand and isinstance(who := hand.to_move, Person) and who.id == person.id:
            return Member(person, "thinking")
        return Member(person, "here" if seat.wager is None else "ready")

    def _next_job(self) -> Job | None:
        room, hand = self.room, self.dealer.hand
        if self.cleared:
            return None
        if room.deserted:
            return self._clear_away
        if self.dealer.closed:
            return None
        if job := room.next_job():
            return job
        if room.paused:
            return None
        if hand and not hand.over:
            late = self.clock.ran_out(hand)
            return self.automatic.next_job(hand, late=late, stand_in=room.attended)
        due = self.dealer.due_to_deal(late=self.clock.ran_out(None))
        return self._deal if due else self.dealer.bot_bet_job()

    async def _deal(self) -> None:
        await self.dealer.deal(late=self.clock.ran_out(None))
        self.clock.stop()

    async def _clear_away(self) -> None:
        self.dealer.closed = True
        if ledger := self.dealer.ledger:
            await ledger.database.run(ledger.close)
        self.cleared = True

    async def _work(self) -> None:
        failing = False
        while self._next_job():
            try:
                async with self._lock:
                    if job := self._next_job():
                        await job()
                failing = False
            except Exception as error:
                if not failing or self.dealer.closed:
                    self._report(error)
                failing = True
            self._changed()
            if failing and self._next_job():
                await asyncio.sleep(RETRY_SECONDS)

    def _report(self, error: Exception) -> None:
        if isinstance(error, TakenOver):
            self.seating.notify(Notice.of("fault", *error.reasons))
            return
        reasons = error.reasons if isinstance(error, CardhallError) else ()
        log.warning("a table is held up: %s", error, exc_info=not reasons)
        self.seating.notify(Notice.of("warning", Phrase("hall.retrying"), *reasons))

    def _changed(self) -> None:
        self.refresh()
        self.room.table_changed(self)
