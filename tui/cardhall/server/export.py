"""A player's hands, sent as fast as their client takes them."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from cardhall.formats.export import FORMS, export_of
from cardhall.server.context import ServerContext
from cardhall.store.archive import Archive, Filter

# In characters. A reader that takes less than this in the idle time counts as idle.
BATCH = 8 * 1024


class Export(NamedTuple):
    form: str = "toml"
    bom: bool = False
    id: int | None = None

    @classmethod
    def parse(cls, command: str) -> "Export | None":
        words = command.replace("=", " ").lower().split()
        rest = [word for word in words[1:] if word != "--bom"]
        options = dict(zip(rest[::2], rest[1::2], strict=False))
        form, number = options.pop("--format", "toml"), options.pop("--id", None)
        if words[:1] != ["export"] or options or len(rest) % 2 or form not in FORMS:
            return None
        if ("--bom" in words and form != "csv") or not re.fullmatch("[0-9]{1,18}", number or "1"):
            return None
        return cls(form, "--bom" in words, int(number) if number else None)

    async def batches(self, context: ServerContext, archive: Archive) -> AsyncIterator[str]:
        """The store is read on a thread of its own. In company, exports share a part of a core."""
        batches, thread = self._batches(archive), ThreadPoolExecutor(1)
        try:
            while batch := await asyncio.get_running_loop().run_in_executor(
                thread, next, batches, None
            ):
                yield batch[0]
                context.exporting.spend(batch[1])
                await asyncio.sleep(context.exporting.wait if context.hall.guests else 0)
        finally:
            thread.submit(batches.close)
            thread.shutdown(wait=False)

    def _batches(self, archive: Archive) -> Generator[tuple[str, float], None, None]:
        text, start = "", time.thread_time()
        for piece in export_of(archive, self.form, Filter(id=self.id), bom=self.bom):
            text += piece
            if len(text) >= BATCH:
                yield text, time.thread_time() - start
                text, start = "", time.thread_time()
        yield text, time.thread_time() - start
