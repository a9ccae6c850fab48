"""Forgets those who came to an open server and left nothing there, so that they take no room."""

import asyncio
import logging
import shutil
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from cardhall.hall.hall import Hall
from cardhall.server.admission import Admission
from cardhall.store.accounts import BROWSER_START, KEY_START, Account, Accounts
from cardhall.store.reader import StoreError

log = logging.getLogger(__package__)

SWEEP_SECONDS = 1.0
MOST_NAMES = 1000


class Visitors:
    """Unless the server `is_open`, everyone is someone whom the host let in, and is kept."""

    def __init__(self, hall: Hall, players: Path, *, is_open: bool) -> None:
        self._hall, self._players, self._is_open = hall, players, is_open
        self._accounts = Accounts(hall.database)
        self._visits: Counter[str] = Counter()
        self._sweeping = asyncio.Lock()
        self._left = {account.identity for account in self._accounts.everyone() if is_open}
        """Those who are yet to be looked at. A server that was killed leaves some behind."""
        self._names: dict[str, str] = {}
        """Of the last to be forgotten, so that they come back under the same one."""

    @asynccontextmanager
    async def visiting(self, who: Admission) -> AsyncIterator[Admission]:
        """Nobody is forgotten during a visit."""
        async with self._sweeping:
            self._visits[who.identity] += 1
        try:
            yield replace(who, name=self._names.pop(who.identity, who.name))
        finally:
            self._visits -= Counter([who.identity])
            if self._is_open:
                self._left.add(who.identity)

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            await self.sweep()

    async def sweep(self) -> None:
        try:
            async with self._sweeping:
                await self._sweep()
        except StoreError as error:
            log.warning("Visitors who never played could not be forgotten: %s", error)

    async def _sweep(self) -> None:
        found = {who: self._accounts.with_identity(who) for who in self._left - self._visits.keys()}
        gone = {who: one for who, one in found.items() if not (one and self._has_seat(one))}
        known = [
            one
            for one in gone.values()
            if one and one.identity.startswith((KEY_START, BROWSER_START))
        ]
        if known:
            for account in await self._hall.database.run(partial(self._forget, known)):
                if account.name:
                    self._names[account.identity] = account.name
            self._names = dict(list(self._names.items())[-MOST_NAMES:])
        self._left -= gone.keys()

    def _has_seat(self, account: Account) -> bool:
        return any(account.id in table.seated for table in self._hall.listings().values())

    def _forget(self, accounts: list[Account]) -> list[Account]:
        """Settings and presets are a player's own work, and are kept as their hands are."""
        bare = [one for one in accounts if not any(map(Path.is_file, self._folder(one).rglob("*")))]
        forgotten = self._accounts.forget_unused(bare)
        for account in forgotten:
            shutil.rmtree(self._folder(account), ignore_errors=True)
        return forgotten

    def _folder(self, account: Account) -> Path:
        return self._players / Admission.of(account, account.identity).folder
