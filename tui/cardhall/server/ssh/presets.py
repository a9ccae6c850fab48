"""`ssh HOST preset`: a player lists, fetches and brings presets."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from cardhall.core.columns import columns
from cardhall.core.errors import CardhallError, plain
from cardhall.core.language import Phrase, Words
from cardhall.protocol.people import Person
from cardhall.server.context import ServerContext
from cardhall.server.ssh.channel import Channel
from cardhall.settings import preset_files
from cardhall.settings.document import decode
from cardhall.settings.presets import Preset, Presets
from cardhall.settings.shortlist import shortlist_first

T = TypeVar("T")


class PresetCommand(NamedTuple):
    verb: str
    name: str = ""

    @classmethod
    def parse(cls, command: str) -> "PresetCommand | None":
        """The name is all the rest, since the user's shell has taken its quotes away."""
        words = command.split(maxsplit=2)
        match [word.lower() for word in words[:2]], words[2:]:
            case ["preset", "list"], []:
                return cls("list")
            case ["preset", "get" | "put" as verb], [name] if not name.startswith("-"):
                return cls(verb, name.strip("'\""))
        return None

    async def run(
        self, channel: Channel, context: ServerContext, person: Person, folder: Path, words: Words
    ) -> None:
        """Raises a `CardhallError` for bad input, and has then changed nothing."""
        hall = context.hall
        presets = Presets(folder, paths=False, host=hall.host_files)

        async def job(work: Callable[..., T], *values: object) -> T:
            return await hall.jobs.run(person.id, partial(work, presets, *values))

        if self.verb == "list":
            channel.write(await job(_listing, words))
        elif self.verb == "get":
            _send(channel, await job(preset_files.get, self.name))
        else:
            path = await job(preset_files.path_to_put, self.name)
            content = await receive(channel, path, context.limits.upload, "preset put NAME < FILE")
            saved = await job(preset_files.put, self.name, content)
            hall.presets_changed(person)
            said = words("upload.saved", name=saved.key, rules=saved.summary(words))
            channel.write(plain(said) + "\n")


async def receive(channel: Channel, path: Path, seconds: float, usage: str) -> bytes:
    """A terminal would alter the bytes, and has no end of file."""
    try:
        async with asyncio.timeout(seconds):
            content = b"" if channel.is_terminal else await channel.read_input()
    except TimeoutError:
        raise CardhallError(
            Phrase("upload.too_slow", seconds=round(seconds), usage=usage)
        ) from None
    if content is None:
        raise CardhallError(
            Phrase("upload.too_large", path=path, kilobytes=channel.most_input // 1024)
        )
    # An empty file is a valid preset, but is more likely a slip that would wipe out a good one.
    if not content.strip():
        raise CardhallError(Phrase("upload.no_file", usage=usage))
    return content


def _send(channel: Channel, content: bytes) -> None:
    if channel.is_terminal:
        lines = decode(content, "replace")[0].splitlines()
        channel.write("".join(plain(line) + "\n" for line in lines))
    else:
        channel.write_bytes(content)


def _listing(presets: Presets, words: Words) -> str:
    rows = [
        [plain(name), plain(_summary(found, words))]
        for name, found in shortlist_first(presets.load_all()).items()
    ]
    return "\n".join(columns(rows, "<<")) + "\n"


def _summary(preset: Preset | CardhallError, words: Words) -> str:
    if isinstance(preset, CardhallError):
        return words("upload.broken", reason=preset.reasons[0])
    return preset.summary(words)
