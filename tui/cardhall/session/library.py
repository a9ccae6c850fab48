"""The presets that a person can play, and how they stand at each."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar, cast

from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.core.money import chips
from cardhall.protocol.client import AnyTable
from cardhall.protocol.commands import ChangeRules
from cardhall.protocol.snapshots import Notice
from cardhall.settings.folders import stamp
from cardhall.settings.presets import Preset, Presets
from cardhall.store.archive import Archive
from cardhall.store.bankrolls import bankroll_key, preset_key

T = TypeVar("T")
# A guest's presets are read on a thread if they have no more bytes than this in all.
QUICKLY_READ = 8 * 1024


class PresetListing(Struct, frozen=True):
    """A preset, with how the person stands at it."""

    key: str
    preset: Preset | CardhallError
    balance: int | None = None
    edge: float | None = None
    """The player's expectation, if it has been worked out; the house's edge is its opposite."""
    unfinished: bool = False
    played_since: int | None = None
    """How many other presets the person has played since this one, if they have played it."""


class Library:
    """A guest's files may take long to check, so no screen reads a preset but through this."""

    def __init__(
        self, presets: Presets, in_bulk: Callable[[Callable[[], Any]], Awaitable[Any]]
    ) -> None:
        self._presets, self._in_bulk = presets, in_bulk

    async def load_all(self, keys: set[str] | None = None) -> dict[str, Preset | CardhallError]:
        return await self.read(partial(self._presets.load_all, keys))

    async def valid(self) -> list[Preset]:
        return [found for found in (await self.load_all()).values() if isinstance(found, Preset)]

    async def load(self, key: str) -> Preset:
        return await self.read(partial(self._presets.load, key))

    async def read(self, work: Callable[[], T], text: str = "") -> T:
        """Any work that reads the person's presets, and any `text` that is not yet in a file."""
        if not self._presets.paths:
            sizes = (found[1] for found in stamp(*self._presets.own().values()) if found)
            if sum(sizes) + len(text) > QUICKLY_READ:
                return cast(T, await self._in_bulk(work))
        return await asyncio.to_thread(work)

    async def listings(self, archive: Archive) -> list[PresetListing]:
        return await asyncio.to_thread(_listings, archive, await self.load_all())

    async def interrupted(self, archive: Archive) -> Preset | None:
        """The preset of a hand that was left unfinished, even if its file has gone or is broken."""
        for stored, rules in archive.unfinished().items():
            as_played = Preset(preset_key(stored), rules)
            try:
                preset = await self.load(as_played.key)
            except CardhallError:
                return as_played
            return preset if bankroll_key(preset) == stored else as_played
        return None

    def follow(self, table: AnyTable, preset: Preset) -> None:
        """Give the table each version of the preset that is saved. The hall follows the host's."""
        if preset.hosted:
            return
        seen: object = self._stamp(preset)
        fault: Notice | None = None

        async def check() -> None:
            """A fault is reported once, and looked at until it is mended."""
            nonlocal preset, seen, fault
            if (now := self._stamp(preset)) == seen and fault is None:
                return
            seen, known = now, fault
            try:
                fresh = await self.load(preset.key)
                fault = await table.send(ChangeRules(fresh.without_files()))
            except CardhallError as error:
                fault = Notice.of_error(error)
            if fault is None:
                table.own_preset = preset = fresh
                seen = self._stamp(fresh)
            elif fault != known:
                table.notify(Notice.of("warning", Phrase("table.rules_kept"), *fault.lines))

        table.own_preset, table.check_rules = preset, check

    def _stamp(self, preset: Preset) -> object:
        """It may extend one of the host's."""
        return stamp(*preset.files), self._presets.version


def _listings(archive: Archive, presets: dict[str, Preset | CardhallError]) -> list[PresetListing]:
    balances, unfinished, listings = archive.balances(), archive.unfinished(), []
    played = {key: place for place, key in enumerate(archive.presets())}
    for key, preset in presets.items():
        if isinstance(preset, CardhallError):
            listings.append(PresetListing(key, preset))
            continue
        stored, limits = bankroll_key(preset), preset.game.limits(preset.rules)
        start = chips(limits.bankroll) if limits else None
        balance = balances.get((stored, limits is not None), start)
        edge = preset.game.shipped_edge(preset.rules) or archive.known_edge(preset.rules)
        listings.append(
            PresetListing(key, preset, balance, edge, stored in unfinished, played.get(key))
        )
    return listings
