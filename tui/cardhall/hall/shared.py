"""A table for several people: seats that come and go, clocks, watchers and chat."""

import asyncio
import time
from collections.abc import Callable
from functools import reduce
from random import Random

from msgspec import Struct

from cardhall.core.errors import IllegalMove
from cardhall.core.language import Phrase
from cardhall.hall.chat import Chat
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.seats import Seat
from cardhall.hall.table import Job, Table, Viewer
from cardhall.hall.timers import later
from cardhall.protocol.commands import NoChips, Wager
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import Bot, BotChoice, Occupant, Person
from cardhall.protocol.snapshots import Member, Notice, Participants
from cardhall.settings.presets import Preset
from cardhall.store.database import Database
from cardhall.store.ledger import Ledger
from cardhall.store.reader import StoreError


class _Wait(Struct):
    """What the clock is running for: a turn of this hand, or with no hand, the wagers."""

    hand: TableHand | None
    ends: float
    expired: bool = False


class SharedTable(Table):
    """`on_people` is called when people come or go, and when the table closes."""

    shared = True

    def __init__(
        self,
        database: Database,
        preset: Preset,
        host: Person,
        code: str | None,
        options: TableOptions,
        on_people: Callable[[], object],
        rng: Random | None = None,
        ledger: Ledger | None = None,
    ) -> None:
        super().__init__(database, preset, None, rng, ledger)
        self.host = host
        self.code = code
        """Needed to join or watch; `None` at a table for everyone."""
        self.cleared = False
        """It has closed, and the store knows."""
        self.options = options
        self._on_people = on_people
        self._chat = Chat()
        self._wait: _Wait | None = None
        self._clock: asyncio.TimerHandle | None = None
        self._kept: dict[Seat, asyncio.TimerHandle] = {}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.guest.person.name for seat in self.seats)

    @property
    def watchers(self) -> tuple[str, ...]:
        people = {viewer.guest.person.id: viewer.guest.person for viewer in self.viewers}
        return tuple(person.name for person in people.values() if not self.seat_of(person))

    @property
    def bots(self) -> BotChoice:
        return self.options.bots

    @property
    def company(self) -> Participants | None:
        playing = self.hand.occupants if self.hand and self.in_play else None
        others = self._bots_beside(len(self.seats)) if playing is None else playing
        bots = (Member(who, "bot") for who in others if isinstance(who, Bot))
        members = (*map(self._member, self.seats), *bots)
        deadline = self._wait.ends if self._wait and not self._wait.expired else None
        return Participants(self.code, members, self.watchers, self._chat.lines, deadline)

    @property
    def tables(self) -> list["SharedTable"]:
        return [self]

    async def table_for(self, person: Person, watch: bool) -> "SharedTable":
        return self

    def take_seat(self, guest: Guest) -> None:
        """Take a free seat, or have one's own back."""
        if seat := self.seat_of(guest.person):
            seat.guest, seat.gone, seat.dropped = guest, False, False
            seat.missed = 0
            self._stop_keeping(seat)
        elif len(self.seats) < self.size:
            self.seats.append(Seat(guest, seen_from=self.shoe.dealt))
        else:
            raise IllegalMove(Phrase("hall.full"))
        self._on_people()
        self._changed()

    def arrive(self, viewer: Viewer) -> None:
        self.viewers.append(viewer)
        self._changed()

    def leave(self, viewer: Viewer, *, dropped: bool = False) -> None:
        self.viewers.remove(viewer)
        person = viewer.guest.person
        elsewhere = any(other.guest.person.id == person.id for other in self.viewers)
        if not elsewhere and (seat := self.seat_of(person)):
            seat.dropped, seat.gone = dropped, not dropped
            if not self.in_match:
                seat.wager = None
            if dropped and not self.closed:
                self._keep(seat, self._seat_kept)
        self._changed()

    def say(self, person: Person, text: str) -> None:
        self._chat.say(person, text)
        self._changed()

    async def move(self, person: Person, move: str) -> None:
        try:
            await super().move(person, move)
            self._own_seat(person).missed = 0
        except StoreError:
            # The store's fault must not cost the person their turn.
            self._wait = None
            self._changed()
            raise

    async def stop(self) -> None:
        self.cleared = True
        for timer in (self._clock, *self._kept.values()):
            if timer:
                timer.cancel()
        await super().stop()

    def _member(self, seat: Seat) -> Member:
        person, hand = seat.guest.person, self.hand
        if seat.gone or seat.dropped or seat.away:
            return Member(person, "left" if seat.gone else "away")
        if seat.autoplay:
            return Member(person, "autoplay")
        if hand and hand.round.turn in hand.seats_of(person):
            return Member(person, "thinking")
        return Member(person, "here" if seat.wager is None else "ready")

    def _wagers(self) -> dict[Person, Wager]:
        """Where no chips are at stake, everyone with a seat is dealt in."""
        if self.limits:
            return super()._wagers()
        return {seat.guest.person: NoChips() for seat in self.seats if not seat.gone}

    async def _deal(self) -> None:
        late = [
            seat
            for seat in self.seats
            if seat.wager is None and not (seat.away or self.stands_by(seat.guest.person))
        ]
        expired = self._is_late(None)
        await super()._deal()
        self._wait = None
        for seat in late if expired else ():
            seat.missed += 1
            person = seat.guest.person
            if self.hand and not self.hand.seats_of(person):
                self.notify(Notice.of("news", Phrase("hall.sat_out")), person)

    def _stood_in(self, person: Person, move: Phrase) -> None:
        if seat := self.seat_of(person):
            seat.missed += 1
            seat.note(move)

    def _tell_what_was_played(self) -> None:
        looking = {viewer.guest.person.id for viewer in self.viewers}
        for seat in self.seats:
            if seat.played_for and not seat.away and seat.guest.person.id in looking:
                told, seat.played_for = seat.played_for, []
                moves = reduce(lambda some, move: Phrase("hall.then", some=some, move=move), told)
                notice = Notice.of("warning", Phrase("hall.played_for_you", moves=moves))
                self.notify(notice, seat.guest.person)

    @property
    def _seat_kept(self) -> float:
        return self.options.clocks.seat

    def _keep(self, seat: Seat, seconds: float) -> None:
        self._stop_keeping(seat)
        self._kept[seat] = later(seconds, self._give_up, seat)

    def _stop_keeping(self, seat: Seat) -> None:
        if timer := self._kept.pop(seat, None):
            timer.cancel()

    def _give_up(self, seat: Seat) -> None:
        del self._kept[seat]
        seat.gone = True
        self._changed()

    def _is_late(self, hand: TableHand | None) -> bool:
        return self._wait is not None and self._wait.expired and self._wait.hand is hand

    def _due_to_deal(self) -> bool:
        return super()._due_to_deal() or self._is_late(None)

    def _moves_automatically(self, who: Occupant) -> bool:
        seat = None if isinstance(who, Bot) else self.seat_of(who)
        return seat is None or seat.gone or seat.away or self._is_late(self.hand)

    def _next_job(self) -> Job | None:
        if self.cleared:
            return None
        deserted = not (self.seats or self.viewers or self.in_play)
        return self._clear_away if self.closed or deserted else super()._next_job()

    async def _clear_away(self) -> None:
        self.closed = True
        self._on_people()
        await self._write(self._ledger.close)
        self.cleared = True

    def _changed(self) -> None:
        if not self.closed:
            self._free_seats()
            self._set_clock()
            self._tell_what_was_played()
        super()._changed()

    def _free_seats(self) -> None:
        hand = self.hand if self.in_play else None
        staying = [s for s in self.seats if not s.gone or (hand and hand.seats_of(s.guest.person))]
        if len(staying) != len(self.seats):
            self.seats = staying
            self._on_people()

    def _bets_are_timed(self) -> bool:
        return any(seat.wager is not None for seat in self.seats)

    def _clock_runs(self) -> bool:
        return True

    def _set_clock(self) -> None:
        """Start a clock when the table begins to wait for something new."""
        if self._clock:
            self._clock.cancel()
        hand, now = self.hand if self.in_play else None, time.monotonic()
        who = hand.to_move if hand else None
        seat = self.seat_of(who) if isinstance(who, Person) else None
        waiting = seat and not seat.gone if hand else self._bets_are_timed()
        if not (waiting and self._clock_runs()):
            self._wait = None
            return
        clocks = self.options.clocks
        if self._wait is None or self._wait.hand is not hand:
            self._wait = _Wait(hand, now + (clocks.turn if hand else clocks.betting))
        if not self._wait.expired:
            self._clock = later(self._wait.ends - now, self._time_is_up, self._wait)

    def _time_is_up(self, wait: _Wait) -> None:
        wait.expired = True
        self._changed()
