"""`ssh HOST import`: a player brings hands that were played elsewhere."""

import json
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cardhall.core.language import Words
from cardhall.formats.importing import read_hands
from cardhall.protocol.people import Person
from cardhall.server.context import ServerContext
from cardhall.server.ssh.channel import Channel
from cardhall.server.ssh.presets import receive
from cardhall.settings.presets import Presets
from cardhall.store.imports import import_hands

_NAME = Path("stdin")


class ImportCommand(NamedTuple):
    as_json: bool

    @classmethod
    def parse(cls, command: str) -> "ImportCommand | None":
        words = command.lower().split()
        known = words[:1] == ["import"] and set(words[1:]) <= {"--json", "-"}
        return cls("--json" in words) if known else None

    async def run(
        self, channel: Channel, context: ServerContext, person: Person, folder: Path, words: Words
    ) -> None:
        """Raises a `CardhallError` for bad input, and has then changed nothing."""
        hall = context.hall
        presets = Presets(folder, paths=False, host=hall.host_files)
        content = await receive(channel, _NAME, context.limits.upload, "import < FILE")
        hands = await hall.jobs.run(person.id, partial(read_hands, _NAME, content, presets))
        store = partial(import_hands, hall.database, person.id, hands)
        imported, skipped, _ = await hall.database.run(store)
        count = {"imported": imported, "skipped": skipped}
        channel.write(
            f"{json.dumps(count) if self.as_json else words('study.imported', **count)}\n"
        )
