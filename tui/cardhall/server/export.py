"""A player's hands, sent as fast as their client takes them."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from cardhall.core.game import Standard
from cardhall.formats.export import FORMS, export_of
from cardhall.server.context import ServerContext
from cardhall.session.standard import read_standard
from cardhall.settings.folders import Home
from cardhall.settings.preferences import read_preferences
from cardhall.store.archive import Archive, Filter
from cardhall.store.reviews import review_some
from cardhall.store.writes import keep_reviews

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

    async def batches(self, context: ServerContext, player: int, home: Home) -> AsyncIterator[str]:
        """The store is read on a thread of its own. In company, exports share a part of a core."""
        hall, which = context.hall, Filter(id=self.id)
        archive = Archive(hall.database, player)
        if self.form == "csv":
            # It has each hand's mistakes, and reviewing is work for the jobs.
            cache = hall.database.path and Home.at(hall.database.path.parent).cache
            archive = replace(archive, standard=await asyncio.to_thread(_standard, home, cache))
            while made := await hall.jobs.run(player, partial(review_some, archive, which, 1)):
                keep = partial(keep_reviews, hall.database, player, archive.standard_key, made)
                await hall.database.run(keep)
                yield ""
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


def _standard(home: Home, cache: Path | None) -> Standard:
    return read_standard(read_preferences(home.settings)[0], home, cache)[0]
