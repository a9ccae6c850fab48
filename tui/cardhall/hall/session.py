"""One person's stay in the hall: their files, their settings and their language."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from cardhall.blackjack.system_files import HI_LO, System, load_system
from cardhall.core.errors import CardhallError, plain
from cardhall.core.game import Standard
from cardhall.core.language import Phrase, Words, is_utf8, language_of
from cardhall.core.money import chips
from cardhall.hall.budget import CpuBudget
from cardhall.hall.hall import AnyClient, Hall
from cardhall.protocol.people import BotChoice
from cardhall.settings.folders import Home
from cardhall.settings.keys import Value
from cardhall.settings.preferences import read_preferences, save_preferences
from cardhall.settings.presets import Preset, Presets
from cardhall.store.archive import LOCAL_PLAYER, Archive
from cardhall.store.bankrolls import bankroll_key, preset_key, start_afresh
from cardhall.store.edges import known_edge
from cardhall.store.names import LONGEST_NAME, check_free, claim_name, tidy

if TYPE_CHECKING:
    from cardhall.hall.devices import Devices
    from cardhall.settings.renaming import FileChange

T = TypeVar("T")


class PresetListing(Struct, frozen=True):
    """A preset, with how the person stands at it."""

    key: str
    preset: Preset | CardhallError
    balance: int | None = None
    edge: float | None = None
    """The player's expectation, if it has been worked out; the house's edge is its opposite."""
    unfinished: bool = False
    latest: bool = False
    """The person's last hand was played there."""


class Session:
    """`environ` describes the person's terminal; nothing here reads the process's own.

    `name` stands until the settings give one, and `overrides` are settings for this stay only.
    Making one reads files and may write to the store, and so may wait.
    """

    def __init__(
        self,
        hall: Hall,
        home: Home,
        environ: Mapping[str, str],
        *,
        identity: str = LOCAL_PLAYER,
        name: str = "",
        overrides: Mapping[str, Value] | None = None,
    ) -> None:
        self.hall = hall
        self.home = home
        self.environ = environ
        self.served = identity != LOCAL_PLAYER
        """The person is a guest of `cardhall serve`, and may not use this machine's files."""
        self.presets = Presets(home.presets, paths=not self.served, host=hall.host_files)
        stored, self.settings_fault = read_preferences(home.settings)
        self.preferences = stored.changed(overrides) if overrides else stored
        self.system, self.system_fault = self._read_system()
        """The counting system that the settings name, or Hi-Lo and what is wrong with that one."""
        self.devices: Devices | None = None
        """Only a guest of the server has any."""
        self.unnamed = False
        """They are new here, and have yet to be asked their name."""
        self._bulk_budget = CpuBudget(0.05, burst=2.0)
        self._saving = asyncio.Lock()
        self._suggested_name = plain(name).strip()[:LONGEST_NAME]
        self.guest = hall.register(identity, self._name)
        self._follow_preferences()

    @property
    def archive(self) -> Archive:
        kind = self.preferences.aids.standard
        standard = Standard(kind, self.system, self._indices) if kind == "count" else Standard(kind)
        return Archive(self.hall.database, self.guest.person.id, standard)

    @property
    def remote(self) -> bool:
        """The person is somewhere else, so sound and files on this machine are not for them."""
        return self.served or "SSH_CONNECTION" in self.environ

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
        self._follow_preferences()

    async def save(self, changes: Mapping[str, Value]) -> None:
        """Keep changed settings for later stays."""
        database = self.hall.database
        async with self._saving:
            if self.hall.sharing and "name" in changes:
                claim = partial(claim_name, database, self.guest.person.id, self._name)
                self.show_name(await database.run(claim))
            await asyncio.to_thread(save_preferences, self.home.settings, changes)

    async def reread_system(self) -> None:
        """After a change to the setting, or to the system's file."""
        wanted = self.preferences.aids.system
        found = await asyncio.to_thread(self._read_system)
        if wanted == self.preferences.aids.system:
            self.system, self.system_fault = found

    def check_name(self, name: str) -> None:
        """Raises if another player has it."""
        if self.hall.sharing:
            check_free(self.hall.database, name, self.guest.person.id)

    def show_name(self, name: str) -> None:
        """In all this person's windows: the name that they had is now free for someone else."""
        own = {self.guest, *(g for g in self.hall.guests if g.person.id == self.guest.person.id)}
        renamed = [guest for guest in own if guest.person.name != name]
        for guest in renamed:
            guest.person = replace(guest.person, name=name)
        for guest in self.hall.guests if renamed else ():
            guest.tell()

    async def sit(self, preset: Preset) -> AnyClient:
        ready = preset.game.deals_at_once
        return await self.hall.sit_alone(self.guest, preset, self.presets, ready=ready)

    async def start_afresh(self, preset: Preset) -> None:
        database, person = self.hall.database, self.guest.person
        await database.run(partial(start_afresh, database, person.id, preset))
        self._tell_windows()

    async def rename_preset(self, key: str, name: str) -> str:
        """Gives its new key."""
        from cardhall.settings.renaming import plan_rename

        def plan() -> "FileChange":
            guests = () if self.served else self.home.guests_presets()
            return plan_rename(self.presets, key, name, guests)

        return (await self._change_presets(plan)).new or key

    async def delete_preset(self, key: str) -> None:
        from cardhall.settings.renaming import plan_delete

        await self._change_presets(partial(plan_delete, self.presets, key))

    def presets_changed(self) -> None:
        """The person's other windows, and their tables, read them again."""
        self.hall.host_files.uploads[self.presets.folder] += 1
        self._tell_windows()

    async def in_bulk(self, work: Callable[[], T], *, rationed: bool = True) -> T:
        """Do long work in the background, and charge it to this person.

        In company, `rationed` work first waits until they have paid for what came before.
        """
        if rationed and len(self.hall.guests) > 1:
            await asyncio.sleep(self._bulk_budget.wait)
        charged = partial(self._bulk_budget.charge, work)
        return await asyncio.get_running_loop().run_in_executor(self.hall.bulk_thread, charged)

    def listings(self) -> list[PresetListing]:
        """Reads every preset. Safe on any thread."""
        database, listings = self.hall.database, []
        balances, unfinished = self.archive.balances(), self.archive.unfinished()
        latest = [entry.preset for entry in self.archive.page(size=1)]
        for key, preset in self.presets.load_all().items():
            if isinstance(preset, CardhallError):
                listings.append(PresetListing(key, preset))
                continue
            stored = bankroll_key(preset)
            limits = preset.game.limits(preset.rules)
            start = chips(limits.bankroll) if limits else None
            balance = balances.get((stored, limits is not None), start)
            edge = preset.game.shipped_edge(preset.rules) or known_edge(database, preset.rules)
            listings.append(
                PresetListing(key, preset, balance, edge, stored in unfinished, key in latest)
            )
        return listings

    def interrupted(self) -> Preset | None:
        """The preset of a hand that was left unfinished, even if its file has gone or is broken."""
        for stored, rules in self.archive.unfinished().items():
            as_played = Preset(preset_key(stored), rules)
            try:
                preset = self.presets.load(as_played.key)
            except CardhallError:
                return as_played
            return preset if bankroll_key(preset) == stored else as_played
        return None

    def close(self, *, dropped: bool = False) -> None:
        self.hall.exit(self.guest, dropped=dropped)

    async def _change_presets(self, plan: Callable[[], "FileChange"]) -> "FileChange":
        from cardhall.store.renaming import carry_out

        change = await asyncio.to_thread(plan)
        await self.hall.database.run(partial(carry_out, self.archive, change, host=not self.served))
        self.presets_changed()
        return change

    def _indices(self, rules: Any) -> object:
        from cardhall.blackjack.kept_indices import kept_indices

        return kept_indices(self.hall.cache, rules, self.system)

    def _read_system(self) -> tuple[System, CardhallError | None]:
        try:
            return load_system(self.preferences.aids.system, self.home.systems), None
        except CardhallError as error:
            return HI_LO, CardhallError(*error.reasons, Phrase("systems.hi_lo_holds"))

    def _tell_windows(self) -> None:
        self.guest.tell()
        self.hall.chips_changed(self.guest.person)

    def _follow_preferences(self) -> None:
        guest, preferences = self.guest, self.preferences
        name = guest.person.name if self.hall.sharing else self._name
        guest.person = replace(guest.person, name=name, avatar=preferences.avatar)
        bots = preferences.bots
        guest.bots = BotChoice(bots.seats, bots.level, bots.before)
        guest.skips_forced_moves = preferences.aids.auto_pass
        guest.bot_pause = preferences.pace.bot_ms / 1000

    @property
    def _name(self) -> str:
        chosen = self.preferences.name
        return (tidy(chosen) if self.hall.sharing else chosen) or self._suggested_name
