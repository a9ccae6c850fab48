"""Follows the host's presets and themes, once for the whole server.

Guests are given what was read, never the files. A broken file is logged, and its last valid
version stays on offer.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from cardhall.core.errors import CardhallError, plain
from cardhall.hall.hall import Hall
from cardhall.settings.folders import Home, check_extension, saved_as_text, stamp, toml_files
from cardhall.settings.keys import values_of
from cardhall.settings.presets import HOSTED, Preset, PresetLoader, Presets
from cardhall.settings.watching import follow
from cardhall.ui.drawing.themes import load_theme

log = logging.getLogger(__package__)

T = TypeVar("T")

RETRY_SECONDS = 1.0


class HostWatcher:
    """Making one reads the files."""

    def __init__(self, home: Home, hall: Hall) -> None:
        self._home = home
        self._hall = hall
        self._names: object = None
        self._stamps: dict[Path, object] = {}
        self._faults: set[str] = set()
        self._applying = asyncio.Lock()
        self.read()

    async def watch(self) -> None:
        folders = self._home.presets, self._home.themes
        await asyncio.gather(follow(lambda: [*folders, *self._stamps], self._look), self._retry())

    async def _look(self) -> None:
        if await asyncio.to_thread(self.is_stale):
            await self._apply(changed=True)

    async def _retry(self) -> None:
        """A table that could not take its new rules may have room later. No file is looked at."""
        while True:
            await asyncio.sleep(RETRY_SECONDS)
            await self._apply(changed=False)

    async def _apply(self, *, changed: bool) -> None:
        try:
            async with self._applying:
                if changed:
                    await asyncio.to_thread(self.read)
                await self._hall.follow_files(changed=changed)
        except Exception:
            log.exception("Your presets and themes could not be followed")

    def is_stale(self) -> bool:
        """It opens no file."""
        saved = any(stamp(path) != known for path, known in self._stamps.items())
        return saved or self._list() != self._names

    def read(self) -> None:
        home, offered = self._home, self._hall.host_files
        self._names, faults = self._list(), set[str]()
        self._stamps = {path: stamp(path) for path in toml_files(home.themes).values()}
        loader = PresetLoader(Presets(home.presets))

        def preset(name: str) -> Preset:
            return Preset(name + HOSTED, loader.load(name).rules)

        def theme(name: str) -> Mapping[str, object]:
            return values_of(load_theme(name, home.themes))

        known = {key.removesuffix(HOSTED): found for key, found in offered.presets.items()}
        presets = _read_folder(home.presets, preset, known, faults)
        offered.presets = {found.key: found for found in presets.values()}
        offered.themes = _read_folder(home.themes, theme, offered.themes, faults)
        self._stamps |= loader.stamps
        for fault in sorted(faults - self._faults):
            log.warning("%s (until then, players keep any earlier version)", fault)
        self._faults = faults

    def _list(self) -> object:
        folders = self._home.presets, self._home.themes
        return [(toml_files(folder), saved_as_text(folder)) for folder in folders]


def _read_folder(
    folder: Path, load: Callable[[str], T], known: Mapping[str, T], faults: set[str]
) -> dict[str, T]:
    """What is on offer now, by name. What is wrong is added to `faults`."""
    files, found = toml_files(folder), {}
    for name in dict.fromkeys([*files, *saved_as_text(folder)]):
        try:
            if name in files:
                found[name] = load(name)
            else:
                check_extension(folder, name)
        except CardhallError as error:
            faults.update(str(error).splitlines())
            if name in known:
                found[name] = known[name]
    if changed := [name for name in found if found[name] != known.get(name)]:
        log.info("New or changed %s for players: %s", folder.name, plain(", ".join(changed)))
    if gone := [name for name in known if name not in found]:
        log.info("Players no longer get these %s: %s", folder.name, plain(", ".join(gone)))
    return found
