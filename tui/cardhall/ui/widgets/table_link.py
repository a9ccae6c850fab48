"""A screen's end of a table's client: commands go out one at a time, and snapshots come in."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Any

from textual.widget import Widget

from cardhall.protocol.client import AnyTable
from cardhall.protocol.commands import Command
from cardhall.protocol.snapshots import Notice, Snapshot

# After this many seconds without the table's answer, the player is told and their keys work again.
PATIENCE = 0.5


class TableLink:
    """`answered` is called when a command is, before the snapshots that it brings are taken."""

    def __init__(
        self,
        owner: Widget,
        client: AnyTable,
        take: Callable[[Iterable[Snapshot[Any, Any]]], None],
        notice: Callable[[Notice], None],
        answered: Callable[[], None],
    ) -> None:
        self._owner, self._client = owner, client
        self._take, self._notice, self._answered = take, notice, answered
        self._sending: asyncio.Task[bool] | None = None

    @property
    def busy(self) -> bool:
        return self._sending is not None and not self._sending.done()

    async def send(self, command: Command) -> bool | None:
        """Whether the table has taken it, or `None` if the table is slow to answer."""
        if self.busy:
            return None
        sending = self._sending = asyncio.create_task(self._send(command))
        await asyncio.wait([sending], timeout=PATIENCE)
        return sending.result() if sending.done() else None

    async def follow(self) -> None:
        while True:
            await self._client.changed()
            self._receive()

    async def _send(self, command: Command) -> bool:
        refusal = await self._client.send(command)
        self._answered()
        self._receive()
        if refusal:
            self._notice(refusal)
        return refusal is None

    def _receive(self) -> None:
        if self._owner.is_attached and (snapshots := self._client.receive()):
            self._take(snapshots)
            for notice in snapshots[-1].notices:
                self._notice(notice)
