"""`ssh HOST export`: a player's hands, sent as fast as their client takes them."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from cardhall.history.archive import Archive, player_id
from cardhall.history.database import Database
from cardhall.history.export import as_csv, as_csv_with_bom, as_toml
from cardhall.ssh.channel import Channel

# In characters. A reader that takes less than this in the idle time counts as idle.
BATCH = 8 * 1024
# The most that a client takes in ahead of its reader: OpenSSH's window.
READ_AHEAD = 2 * 1024 * 1024


class Export(NamedTuple):
    csv: bool = False
    bom: bool = False

    @classmethod
    def parse(cls, command: str) -> "Export | None":
        words = command.replace("=", " ").lower().split()
        bom = "--bom" in words[1:]
        match [word for word in words if word != "--bom"]:
            case ["export"] | ["export", "--format", "toml"] if not bom:
                return cls()
            case ["export", "--format", "csv"]:
                return cls(csv=True, bom=bom)
        return None

    async def send(
        self,
        channel: Channel,
        store: Path | None,
        identity: str,
        pay: Callable[[float], Awaitable[None]],
    ) -> int:
        """Gives the number of batches that the client's reader may still have to take.

        The store is read on a thread of its own. `pay` is given each batch's processor time.
        """
        batches, thread = self._batches(store, identity), ThreadPoolExecutor(1)
        loop, count = asyncio.get_running_loop(), 0
        try:
            while batch := await loop.run_in_executor(thread, next, batches, None):
                text, seconds = batch
                channel.write(text)
                await channel.drain()
                channel.last_input = time.monotonic()
                count += 1
                await pay(seconds)
        finally:
            thread.submit(batches.close)
            thread.shutdown(wait=False)
        return min(count, READ_AHEAD // BATCH)

    def _batches(
        self, store: Path | None, identity: str
    ) -> Generator[tuple[str, float], None, None]:
        text, start = "", time.thread_time()
        write = as_csv_with_bom if self.bom else as_csv if self.csv else as_toml
        with closing(Database(store, fast=True)) as database:
            hands = Archive(database, player_id(database, identity)).stream()
            for piece in write(hands):
                text += piece
                if len(text) >= BATCH:
                    yield text, time.thread_time() - start
                    text, start = "", time.thread_time()
        yield text, time.thread_time() - start
