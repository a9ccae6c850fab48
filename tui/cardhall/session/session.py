"""One person's stay in the hall: their client, their settings and their language."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.game import Standard
from cardhall.core.jobs import Jobs
from cardhall.core.language import Words, is_utf8, language_of
from cardhall.protocol import messages as to
from cardhall.protocol.client import AnyTable, HallClient
from cardhall.protocol.people import BotChoice, Habits
from cardhall.session.library import Library
from cardhall.session.standard import read_standard
from cardhall.settings.folders import Home
from cardhall.settings.keys import Value
from cardhall.settings.preferences import read_preferences, save_preferences
from cardhall.settings.presets import DEFAULT_PRESET, Preset, Presets
from cardhall.store.archive import Archive
from cardhall.store.names import check_free
from cardhall.store.reader import Reader

T = TypeVar("T")

BROWSER, TOUCH = "CARDHALL_BROWSER", "CARDHALL_TOUCH"
"""The web door adds these to a terminal's variables."""


class Session:
    """`environ` describes the person's terminal; nothing here reads the process's own.

    Someone who is `served` is a guest on this machine, and may not use its files. `overrides` are
    settings for this stay only. Making one reads files.
    """

    def __init__(
        self,
        hall: HallClient,
        store: Reader,
        home: Home,
        environ: Mapping[str, str],
        *,
        served: bool = False,
        overrides: Mapping[str, Value] | None = None,
        jobs: Jobs | None = None,
        rng: Random | None = None,
    ) -> None:
        self.hall, self.store, self.home = hall, store, home
        self.environ, self.served = environ, served
        self.rng = rng or Random()
        """For drills."""
        self._jobs = jobs or Jobs()
        # The host's own presets and themes are in their own folder already.
        self.presets = Presets(
            home.presets, paths=not served, host=hall.host_files if served else None
        )
        self.library = Library(self.presets, self.in_bulk)
        stored, self.settings_fault = read_preferences(home.settings)
        self.preferences = stored.changed(overrides) if overrides else stored
        self._standard, self.system_fault = self._read_standard()
        self._saving = asyncio.Lock()
        hall.tell(to.SetHabits(self.habits))

    @property
    def cache(self) -> Path | None:
        """One for everyone in the hall."""
        return self.store.path and Home.at(self.store.path.parent).cache

    @property
    def archive(self) -> Archive:
        standard = replace(self._standard, kind=self.preferences.aids.standard)
        return Archive(self.store, self.hall.me.id, standard)

    @property
    def system(self) -> Any:
        """The counting system."""
        return self._standard.system

    @property
    def habits(self) -> Habits:
        own, bots = self.preferences, self.preferences.bots
        choice = BotChoice(bots.seats, bots.level, bots.before)
        return Habits(own.name, own.avatar, choice, own.aids.auto_pass, own.pace.bot_ms / 1000)

    @property
    def remote(self) -> bool:
        """The person is somewhere else, so sound and files on this machine are not for them."""
        return self.served or "SSH_CONNECTION" in self.environ

    @property
    def in_browser(self) -> bool:
        return self.served and BROWSER in self.environ

    @property
    def touch(self) -> bool:
        """They have a touch screen, and perhaps no keys."""
        return self.served and TOUCH in self.environ

    @property
    def unicode(self) -> bool:
        return is_utf8(self.environ)

    @property
    def words(self) -> Words:
        preferences = self.preferences
        if not self.unicode and preferences.display.ascii != "never":
            return Words(guest=self.served)
        first = (
            language_of(self.environ) if preferences.language == "auto" else preferences.language
        )
        second = preferences.second_language
        return Words(first, None if second == "none" else second, guest=self.served)

    def change(self, changes: Mapping[str, Value]) -> None:
        """Change settings for this stay. In a shared hall, a name shows only once it is saved."""
        if "name" in changes:
            self.check_name(str(changes["name"]))
        self.preferences = self.preferences.changed(changes)
        self.hall.tell(to.SetHabits(self.habits))

    async def save(self, changes: Mapping[str, Value]) -> None:
        """Keep changed settings for later stays."""
        async with self._saving:
            if self.hall.shared and changes.get("name"):
                await self.hall.ask(to.Rename(self.preferences.name))
            await asyncio.to_thread(save_preferences, self.home.settings, changes)

    async def reread_system(self) -> None:
        """After a change to the setting, or to the system's file."""
        wanted = self.preferences.aids.system
        found = await asyncio.to_thread(self._read_standard)
        if wanted == self.preferences.aids.system:
            self._standard, self.system_fault = found

    def check_name(self, name: str) -> None:
        """Raises if another player has it."""
        if self.hall.shared:
            check_free(self.store, name, self.hall.me.id)

    async def sit(self, preset: Preset) -> AnyTable:
        """At the person's own table, which follows its preset's files."""
        table = await self.hall.go_to(to.Sit(preset.without_files()))
        self.library.follow(table, preset)
        return table

    async def preset_to_play(self, name: str | None) -> Preset:
        """Without a name: that of an unfinished hand, or else the default."""
        unfinished = None if name else await self.library.interrupted(self.archive)
        return unfinished or await self.library.load(name or DEFAULT_PRESET)

    async def go_back(self) -> AnyTable | None:
        """To any table that is keeping a place for the person."""
        if not self.hall.shared or (number := await self.hall.ask(to.Return())) is None:
            return None
        table = self.hall.table_numbered(number)
        if table.alone:
            with suppress(CardhallError):
                self.library.follow(table, await self.library.load(table.preset.key))
        return table

    async def in_bulk(self, work: Callable[[], T]) -> T:
        """Do work of no fixed size in the background. See `Jobs`."""
        return await self._jobs.run(self.hall.me.id, work)

    def _read_standard(self) -> tuple[Standard, CardhallError | None]:
        return read_standard(self.preferences, self.home, self.cache)
