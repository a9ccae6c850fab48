"""The hall's timers, and the pause before it makes a move that a person has left to it."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from itertools import takewhile
from random import SystemRandom

from cardhall.hall.hand import TableHand
from cardhall.hall.people import Bot

# Seconds. Among people, such a move takes as long as one that was thought about.
THINKING = 1.0, 3.0
READING_A_BOT = 1.5


def later(seconds: float, act: Callable[..., object], *values: object) -> asyncio.TimerHandle:
    """Even a cancelled timer keeps its context, and with it the app of whoever moved last."""
    return asyncio.get_running_loop().call_later(seconds, act, *values, context=Context())


class TurnPause:
    """One pause for each turn. It starts when it is first asked about."""

    def __init__(self, on_end: Callable[[], object]) -> None:
        self._on_end = on_end
        self._hand: TableHand | None = None
        self._timer: asyncio.TimerHandle | None = None

    def has_ended(self, hand: TableHand, bot_pause: float) -> bool:
        """`bot_pause` is how long the person's screen takes over a bot's move."""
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


def _seconds(hand: TableHand, bot_pause: float) -> float:
    """Screens have yet to show the moves that bots have just made."""
    movers = (hand.occupants[e.seat or 0] for e in reversed(hand.round.events) if e.kind == "move")
    unseen = len(list(takewhile(lambda who: isinstance(who, Bot), movers)))
    if hand.among_people:
        return SystemRandom().uniform(*THINKING) + unseen * READING_A_BOT
    return (unseen + 1) * bot_pause
