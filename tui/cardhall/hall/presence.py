"""Tells everyone who has come, gone or moved, at most once a second."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from cardhall.hall.clock import later
from cardhall.protocol.messages import Event, PresenceChanged

T = TypeVar("T")

INTERVAL = 1.0


class Presence:
    """`look` gives everyone and every table. It is called only when something has changed."""

    def __init__(
        self, look: Callable[[], PresenceChanged], tell_all: Callable[[Event], object]
    ) -> None:
        self.told = PresenceChanged({}, {})
        """All that the changes so far add up to."""
        self._look, self._tell_all = look, tell_all
        self._timer: asyncio.TimerHandle | None = None
        self._told_at = -math.inf

    def changed(self) -> None:
        if self._timer is None:
            # With no event loop, nobody is listening.
            with suppress(RuntimeError):
                self._timer = later(self._told_at + INTERVAL - time.monotonic(), self._tell)

    def _tell(self) -> None:
        before, self.told, self._timer = self.told, self._look(), None
        people = _changes(before.people, self.told.people)
        tables = _changes(before.tables, self.told.tables)
        if people or tables:
            self._told_at = time.monotonic()
            self._tell_all(PresenceChanged(people, tables))


def _changes(old: Mapping[int, T], new: Mapping[int, T]) -> dict[int, T | None]:
    changed: dict[int, T | None] = {key: each for key, each in new.items() if old.get(key) != each}
    return dict.fromkeys(old.keys() - new.keys()) | changed
