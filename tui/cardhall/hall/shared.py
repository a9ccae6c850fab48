"""A table for several people: seats that come and go, clocks, watchers and chat."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from random import Random

from msgspec import Struct

from cardhall.errors import CardhallError
from cardhall.hall.chat import Chat
from cardhall.hall.people import Player, Seat
from cardhall.hall.play import Play
from cardhall.hall.table import Table
from cardhall.history.ledger import Ledger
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


def _later(seconds: float, act: Callable[..., object], *values: object) -> asyncio.TimerHandle:
    """Even a cancelled timer keeps its context, and with it the app of whoever moved last."""
    return asyncio.get_running_loop().call_later(seconds, act, *values, context=Context())


class SharedTable(Table):
    def __init__(
        self,
        ledger: Ledger,
        preset: Preset,
        host: Player,
        code: str | None,
        clocks: Clocks,
        on_change: Callable[["SharedTable"], None],
        *,
        rng: Random | None = None,
        level: str = "",
    ) -> None:
        super().__init__(ledger, preset, rng=rng, level=level)
        self.host = host
        self.code = code
        """Needed to join or watch; `None` at a table for everyone."""
        self.chat = Chat()
        self.deadline: float | None = None
        """When the betting window or the turn runs out, by `time.monotonic`."""
        self.closed = False
        self._clocks = clocks
        self._on_change = on_change
        self._visits: Counter[int] = Counter()
        self._clock: asyncio.TimerHandle | None = None
        self._timing: object = None
        self._turn_ends = 0.0
        self._timed_out: tuple[Play, int] | None = None
        self._kept: dict[Seat, asyncio.TimerHandle] = {}

    @property
    def size(self) -> int:
        return self.preset.game.seats(self.preset.rules)[-1]

    @property
    def watchers(self) -> int:
        return len(self._visits.keys() - {seat.player.id for seat in self.seats})

    def sit(self, player: Player) -> None:
        """Take a free seat, or have one's own back."""
        seat = self.seat_of(player)
        if seat is None and len(self.seats) >= self.size:
            raise CardhallError(Phrase("hall.full"))
        self._check_open()
        if not self.in_play:
            self._prepare_shoe()
        if seat is None:
            self.seats.append(Seat(player, seen_from=self._shoe.dealt if self._shoe else 0))
        else:
            seat.player, seat.gone, seat.dropped = player, False, False
            self._stop_keeping(seat)
        self.watch(player)

    def watch(self, player: Player) -> None:
        self._check_open()
        self._visits[player.id] += 1
        self._changed()
        self._on_change(self)

    def leave(self, player: Player, *, dropped: bool = False) -> None:
        self._visits -= Counter([player.id])
        if player.id not in self._visits and (seat := self.seat_of(player)):
            seat.bet, seat.dropped, seat.gone = None, dropped, not dropped
            if dropped:
                self._stop_keeping(seat)
                self._kept[seat] = _later(self._clocks.seat, self._give_up, seat)
        self._changed()
        self._on_change(self)

    def say(self, player: Player, text: str) -> None:
        self.chat.say(player, text)
        self._tell()

    def close(self) -> None:
        """Stop every clock. An unfinished hand is called off, and its stakes go back."""
        self.closed = True
        for timer in (self._clock, self._thinking, *self._kept.values()):
            if timer:
                timer.cancel()
        # If the store is failing, the next start of the server clears the table instead.
        with suppress(CardhallError):
            self._ledger.close()
        self._on_change(self)

    def _check_open(self) -> None:
        if self.closed:
            raise CardhallError(Phrase("hall.closed"))

    def _stop_keeping(self, seat: Seat) -> None:
        if timer := self._kept.pop(seat, None):
            timer.cancel()

    def _give_up(self, seat: Seat) -> None:
        del self._kept[seat]
        seat.gone = True
        self._changed()

    def _changed(self) -> None:
        if self.closed:
            return
        playing = self.play.seats if self.play and self.in_play else ()
        staying = [seat for seat in self.seats if not seat.gone or seat in playing]
        if len(staying) != len(self.seats):
            self.seats = staying
            self._on_change(self)
        if not self.seats and not self._visits:
            self.close()
            return
        bets = [seat.bet for seat in self.seats if seat.present]
        if bets and None not in bets and not self.in_play:
            self._deal_or_report()
        self._set_clock()
        super()._changed()

    def _deal_or_report(self) -> None:
        try:
            self._deal()
        except CardhallError as error:
            self._report(error)

    def _automatic_turn(self) -> Seat | None:
        play = self.play
        if (
            play
            and play.round.turn is not None
            and self._timed_out == (play, len(play.round.moves))
        ):
            return play.seats[play.round.turn]
        return super()._automatic_turn()

    def _set_clock(self) -> None:
        """Start a clock when the table begins to wait for something new."""
        timing: object = None
        seconds = self._clocks.betting
        if self.play and self.play.round.turn is not None:
            seat = self.play.seats[self.play.round.turn]
            if not self._automatic_turn():
                timing = self.play, len(self.play.round.moves), seat.dropped
                seconds = self._clocks.dropped_turn if seat.dropped else self._clocks.turn
                # Dropping and coming back never buys more than the turn that was left.
                if isinstance(self._timing, tuple) and self._timing[:2] == timing[:2]:
                    seconds = min(seconds, self._turn_ends - time.monotonic())
                else:
                    self._turn_ends = time.monotonic() + self._clocks.turn
        elif any(seat.bet is not None for seat in self.seats):
            timing = "betting"
        if timing == self._timing:
            return
        if self._clock:
            self._clock.cancel()
        self._timing, self._clock, self.deadline = timing, None, None
        if timing:
            self.deadline = time.monotonic() + seconds
            self._clock = _later(seconds, self._time_is_up)

    def _time_is_up(self) -> None:
        if self.play and self.in_play:
            self._timed_out = self.play, len(self.play.round.moves)
        else:
            self._deal_or_report()
        self._changed()
