"""A table for several people: seats that come and go, clocks, watchers and chat."""

import asyncio
import time
from collections.abc import Callable
from contextvars import Context
from random import Random

from msgspec import Struct

from cardhall.errors import CardhallError
from cardhall.hall.chat import Chat
from cardhall.hall.hand import TableHand
from cardhall.hall.people import Bot, BotChoice, Guest, Occupant, Person
from cardhall.hall.snapshots import Company, Member
from cardhall.hall.table import Job, Seat, Table, Viewer
from cardhall.history.database import Database, StoreError
from cardhall.language import Phrase
from cardhall.settings.presets import Preset


class Clocks(Struct, frozen=True):
    """Seconds."""

    betting: float = 15
    """From the first bet until the deal."""
    turn: float = 30
    dropped_turn: float = 8
    """What is left of a turn once its player's connection has gone."""
    seat: float = 120
    """How long a dropped player's seat is kept, after any hand in play."""


class _Wait(Struct):
    """What the clock is running for: a turn of this hand, or with no hand, the wagers."""

    hand: TableHand | None
    ends: float
    dropped_ends: float | None = None
    """An earlier end, for as long as the player's connection is lost."""
    expired: bool = False

    @property
    def deadline(self) -> float:
        return min(self.ends, self.dropped_ends or self.ends)


def _later(seconds: float, act: Callable[..., object], *values: object) -> asyncio.TimerHandle:
    """Even a cancelled timer keeps its context, and with it the app of whoever moved last."""
    return asyncio.get_running_loop().call_later(seconds, act, *values, context=Context())


class SharedTable(Table):
    """`on_company` is called when people come or go, and when the table closes."""

    def __init__(
        self,
        database: Database,
        preset: Preset,
        host: Guest,
        code: str | None,
        clocks: Clocks,
        on_company: Callable[[], object],
        rng: Random | None = None,
    ) -> None:
        super().__init__(database, preset, None, rng)
        self.host = host.person
        self.code = code
        """Needed to join or watch; `None` at a table for everyone."""
        self.cleared = False
        """It has closed, and the store knows."""
        self._bots = BotChoice(level=host.bots.level)
        self._clocks = clocks
        self._on_company = on_company
        self._chat = Chat()
        self._wait: _Wait | None = None
        self._clock: asyncio.TimerHandle | None = None
        self._kept: dict[Seat, asyncio.TimerHandle] = {}

    @property
    def size(self) -> int:
        return self.preset.game.seats(self.preset.rules)[-1]

    @property
    def watchers(self) -> int:
        people = {viewer.guest.person.id for viewer in self.viewers}
        return len(people - {seat.guest.person.id for seat in self.seats})

    @property
    def bots(self) -> BotChoice:
        return self._bots

    @property
    def company(self) -> Company:
        members = tuple(
            Member(
                seat.guest.person,
                "ready" if seat.wager is not None else "here" if seat.present else "away",
            )
            for seat in self.seats
        )
        deadline = self._wait.deadline if self._wait and not self._wait.expired else None
        return Company(self.code, members, self.watchers, self._chat.lines, deadline)

    def take_seat(self, guest: Guest) -> None:
        """Take a free seat, or have one's own back."""
        if seat := self.seat_of(guest.person):
            seat.guest, seat.gone, seat.dropped = guest, False, False
            self._stop_keeping(seat)
        elif len(self.seats) < self.size:
            self.seats.append(Seat(guest, seen_from=self.shoe.dealt))
        else:
            raise CardhallError(Phrase("hall.full"))

    def arrive(self, viewer: Viewer) -> None:
        self.viewers.append(viewer)
        self._changed()

    def leave(self, viewer: Viewer, *, dropped: bool = False) -> None:
        self.viewers.remove(viewer)
        person = viewer.guest.person
        elsewhere = any(other.guest.person.id == person.id for other in self.viewers)
        if not elsewhere and (seat := self.seat_of(person)):
            seat.wager, seat.dropped, seat.gone = None, dropped, not dropped
            if dropped and not self.closed:
                self._stop_keeping(seat)
                self._kept[seat] = _later(self._clocks.seat, self._give_up, seat)
        self._changed()

    def say(self, person: Person, text: str) -> None:
        self._chat.say(person, text)
        self._changed()

    async def move(self, person: Person, move: str) -> None:
        try:
            await super().move(person, move)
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
        return seat is None or seat.gone or self._is_late(self.hand)

    def _next_job(self) -> Job | None:
        if self.cleared:
            return None
        deserted = not (self.seats or self.viewers or self.in_play)
        return self._clear_away if self.closed or deserted else super()._next_job()

    async def _clear_away(self) -> None:
        self.closed = True
        self._on_company()
        await self._write(self._ledger.close)
        self.cleared = True

    def _changed(self) -> None:
        if not self.closed:
            self._free_seats()
            self._set_clock()
        super()._changed()

    def _free_seats(self) -> None:
        hand = self.hand if self.in_play else None
        staying = [s for s in self.seats if not s.gone or (hand and hand.seats_of(s.guest.person))]
        if len(staying) != len(self.seats):
            self.seats = staying
            self._on_company()

    def _set_clock(self) -> None:
        """Start a clock when the table begins to wait for something new."""
        if self._clock:
            self._clock.cancel()
        hand, now = self.hand if self.in_play else None, time.monotonic()
        who = hand.to_move if hand else None
        seat = self.seat_of(who) if isinstance(who, Person) else None
        if not (seat and not seat.gone if hand else any(s.wager is not None for s in self.seats)):
            self._wait = None
            return
        if self._wait is None or self._wait.hand is not hand:
            self._wait = _Wait(hand, now + (self._clocks.turn if hand else self._clocks.betting))
        wait = self._wait
        # Dropping and coming back never buys more than the turn that was left.
        dropped_ends = wait.dropped_ends or now + self._clocks.dropped_turn
        wait.dropped_ends = dropped_ends if seat and seat.dropped else None
        if not wait.expired:
            self._clock = _later(wait.deadline - now, self._time_is_up, wait)

    def _time_is_up(self, wait: _Wait) -> None:
        wait.expired = True
        self._changed()
