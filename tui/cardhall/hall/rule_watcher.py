"""Follows a preset's files. A saved preset applies from the next round; a broken one never does."""

import asyncio
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.hall.table import Table
from cardhall.protocol.snapshots import Notice
from cardhall.settings.folders import stamp
from cardhall.settings.presets import HostFiles, Preset, Presets
from cardhall.store.bankrolls import bankroll_key


class RuleWatcher:
    """For a person's own table and their own files."""

    def __init__(self, table: Table, presets: Presets) -> None:
        self._table = table
        self._presets = presets
        self._stamp = self._stamp_of(table.preset)
        self._fault: str | None = None

    async def check(self) -> Notice | None:
        """Give the table any new rules. A fault is reported once, and looked at until mended."""
        preset = self._table.preset
        now = self._stamp_of(preset)
        if preset.hosted or (now == self._stamp and self._fault is None):
            return None
        self._stamp, known = now, self._fault
        try:
            fresh = self._presets.load(preset.key)
            if fresh.game is not preset.game or bankroll_key(fresh) != bankroll_key(preset):
                raise CardhallError(Phrase("hall.file_is_other"))
            self._stamp, self._fault = self._stamp_of(fresh), None
            if fresh.rules == preset.rules:
                return None
            await self._table.change_rules(fresh)
        except CardhallError as error:
            self._fault = str(error)
            return None if self._fault == known else _kept(error)
        return Notice.of("news", Phrase("table.rules_changed"))

    def _stamp_of(self, preset: Preset) -> object:
        """It may extend one of the host's."""
        return stamp(*preset.files), self._presets.version


class HostRules:
    """For every table of the host's presets, solo or shared. It reads no file."""

    def __init__(self, host: HostFiles) -> None:
        self._host = host
        self._faults: WeakKeyDictionary[Table, str] = WeakKeyDictionary()

    async def apply(self, tables: Iterable[Table]) -> bool:
        """Give each table the host's latest rules, and say whether any took them."""
        changes = [
            self._change(table, fresh)
            for table in tables
            if (fresh := self._host.presets.get(table.preset.key))
            and fresh.rules != table.preset.rules
            and not table.closed
        ]
        return any(await asyncio.gather(*changes))

    async def _change(self, table: Table, fresh: Preset) -> bool:
        """A fault is reported once, and the change is tried again each time."""
        try:
            if fresh.game is not table.preset.game:
                raise CardhallError(Phrase("hall.file_is_other"))
            if len(table.seats) > fresh.game.seats(fresh.rules)[-1]:
                raise CardhallError(Phrase("hall.too_few_seats"))
            await table.change_rules(fresh)
        except CardhallError as error:
            if self._faults.get(table) != str(error):
                table.notify(_kept(error))
            self._faults[table] = str(error)
            return False
        self._faults.pop(table, None)
        table.notify(Notice.of("news", Phrase("table.rules_changed")))
        return True


def _kept(error: CardhallError) -> Notice:
    return Notice.of("warning", Phrase("table.rules_kept"), *error.reasons)
