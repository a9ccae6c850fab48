"""Sends one person what is new at one table, once in each turn of the loop."""

import asyncio
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from cardhall.hall.viewer import TableViewer
from cardhall.protocol.messages import Event, TableChanged
from cardhall.protocol.snapshots import Snapshot

_NUMBER = attrgetter("number")


class Feed:
    def __init__(
        self, number: int, viewer: TableViewer[Any, Any], send: Callable[[Event], object]
    ) -> None:
        self.viewer = viewer
        self._number, self._send = number, send
        self._due = False
        viewer.on_news = self._flush_soon
        self.start_over()

    def start_over(self) -> None:
        """Send the table as it is, with all its results and chat."""
        self._rounds_sent = self._lines_sent = 0
        self.viewer.start_over()
        self.flush(first=True)

    def flush(self, *, first: bool = False) -> None:
        self._due = False
        if snapshots := self.viewer.receive():
            news = list(map(self._only_news, snapshots))
            self._send(TableChanged(self._number, self.viewer.game, news, first))

    def stop(self) -> None:
        self.viewer.on_news, self._due = tuple, False

    def _flush_soon(self) -> None:
        if not self._due:
            # With no event loop, nobody is looking.
            with suppress(RuntimeError):
                asyncio.get_running_loop().call_soon(self._flush_if_due, context=Context())
                self._due = True

    def _flush_if_due(self) -> None:
        if self._due:
            self.flush()

    def _only_news(self, now: Snapshot[Any, Any]) -> Snapshot[Any, Any]:
        tally, company = now.tally, now.company
        # The tally starts again when chips give way to points.
        new = (
            tally.rounds - self._rounds_sent if tally.rounds >= self._rounds_sent else tally.rounds
        )
        self._rounds_sent = tally.rounds
        if company and company.chat:
            unsent = company.chat[bisect(company.chat, self._lines_sent, key=_NUMBER) :]
            self._lines_sent = max(self._lines_sent, company.chat[-1].number)
            company = replace(company, chat=unsent)
        return replace(now, tally=replace(tally, latest=tally.latest[:new]), company=company)
