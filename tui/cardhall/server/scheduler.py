"""While a key is being answered, other players' work waits: their animations and new screens."""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import Context

# However many keys are being answered, a step of the waiting work runs this often.
LONGEST_PAUSE = 0.04
# Other work fills a turn of the loop for so long at most, since keys are read between turns.
LONGEST_TURN = 0.002


class Scheduler:
    def __init__(self) -> None:
        self._answering: set[object] = set()
        self._waiting: deque[tuple[object, asyncio.Future[None]]] = deque()
        self._next: asyncio.Handle | None = None
        self._released = 0.0
        self._turn_began: float | None = None

    @contextmanager
    def answering(self, player: object) -> Iterator[None]:
        self._answering.add(player)
        for waiter, turn in self._waiting:
            if waiter is player and not turn.done():
                turn.set_result(None)
        if len(self._answering) == 1:
            self._released = asyncio.get_running_loop().time()
            self._plan()
        try:
            yield
        finally:
            self._answering.discard(player)
            self._plan()

    def turn_for(self, player: object) -> asyncio.Future[None] | None:
        """What the player's next step must wait for, if anything."""
        if player in self._answering or not (
            self._answering or self._waiting or self._turn_is_full()
        ):
            return None
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append((player, turn))
        if self._next is None:
            self._plan()
        return turn

    def _turn_is_full(self) -> bool:
        loop = asyncio.get_running_loop()
        if self._turn_began is None:
            self._turn_began = loop.time()
            loop.call_soon(setattr, self, "_turn_began", None)
        return loop.time() - self._turn_began > LONGEST_TURN

    def _plan(self) -> None:
        """One step in each turn of the loop, so that a key which arrives waits for one at most."""
        if self._next:
            self._next.cancel()
            self._next = None
        if self._waiting:
            loop = asyncio.get_running_loop()
            pause = self._released + LONGEST_PAUSE - loop.time() if self._answering else 0
            self._next = loop.call_later(pause, self._release, context=Context())

    def _release(self) -> None:
        self._next, self._released = None, asyncio.get_running_loop().time()
        if not (turn := self._waiting.popleft()[1]).done():
            turn.set_result(None)
        self._plan()
