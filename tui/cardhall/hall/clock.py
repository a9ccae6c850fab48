"""A table's clock, and its pause before a move that a person has left to it."""

import asyncio
import time
from collections.abc import Callable
from contextvars import Context
from itertools import takewhile
from random import SystemRandom

from cardhall.hall.hand import TableHand
from cardhall.protocol.options import Clocks
from cardhall.protocol.people import Bot

# Seconds. Among people, a forced move takes as long as one that was thought about.
THINKING = 1.0, 3.0
READING_A_BOT = 1.5


def later(seconds: float, act: Callable[..., object], *values: object) -> asyncio.TimerHandle:
    """Even a cancelled timer keeps its context, and with it the app of whoever moved last."""
    return asyncio.get_running_loop().call_later(seconds, act, *values, context=Context())


class Clock:
    """Times a turn of a hand, or with no hand, the wagers. With no `clocks` it never runs."""

    def __init__(self, clocks: Clocks | None, on_expiry: Callable[[], object]) -> None:
        self.clocks = clocks
        self.deadline: float | None = None
        """By `time.monotonic`, while it runs."""
        self._on_expiry = on_expiry
        self._hand: TableHand | None = None
        self._timer: asyncio.TimerHandle | None = None

    def run_for(self, hand: TableHand | None) -> None:
        """It starts again only if this is something new to wait for."""
        if self.clocks and self.clocks.turn and not (self._timer and self._hand is hand):
            self.stop()
            seconds = self.clocks.turn if hand else self.clocks.betting
            self._hand, self.deadline = hand, time.monotonic() + seconds
            self._timer = later(seconds, self._expire)

    def ran_out(self, hand: TableHand | None) -> bool:
        return self._timer is not None and self.deadline is None and self._hand is hand

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._hand = self.deadline = None

    def _expire(self) -> None:
        self.deadline = None
        self._on_expiry()


class TurnPause:
    """One pause for each turn. It starts when it is first asked about."""

    def __init__(self, on_end: Callable[[], object]) -> None:
        self._on_end = on_end
        self._hand: TableHand | None = None
        self._timer: asyncio.TimerHandle | None = None

    def has_ended(self, hand: TableHand, bot_pause: float | None = None) -> bool:
        """For autoplay, `bot_pause` is how long the person's screen takes over a bot's move."""
        if hand is not self._hand:
            self.skip(hand)
            if seconds := _seconds(hand, bot_pause):
                self._timer = later(seconds, self._end)
        return self._timer is None

    def skip(self, hand: TableHand | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._hand, self._timer = hand, None

    def _end(self) -> None:
        self._timer = None
        self._on_end()


def _seconds(hand: TableHand, bot_pause: float | None) -> float:
    """Screens have yet to show the moves that bots have just made."""
    movers = (hand.occupants[e.seat or 0] for e in reversed(hand.round.events) if e.kind == "move")
    unseen = len(list(takewhile(lambda who: isinstance(who, Bot), movers)))
    if bot_pause is not None:
        # Everyone sees that a bot has the seat, so there is nothing to hide by waiting.
        return (unseen + 1) * (THINKING[0] if hand.among_people else bot_pause)
    return hand.among_people * (SystemRandom().uniform(*THINKING) + unseen * READING_A_BOT)
