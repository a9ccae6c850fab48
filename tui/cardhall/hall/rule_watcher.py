"""Brings a preset's new rules to its tables, from their next round."""

import asyncio
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.hall.dealer import BankrollDealer
from cardhall.hall.table import Table
from cardhall.protocol.snapshots import Notice
from cardhall.settings.presets import HostFiles, Preset
from cardhall.store.bankrolls import bankroll_key


async def change_own_rules(table: Table, fresh: Preset) -> None:
    """A person's own table follows their own files, which their front end reads."""
    preset = table.dealer.preset
    own = isinstance(table.dealer, BankrollDealer) and not (table.room.shared or preset.hosted)
    if not own or fresh.game is not preset.game or bankroll_key(fresh) != bankroll_key(preset):
        raise CardhallError(Phrase("hall.file_is_other"))
    if fresh.rules != preset.rules and not table.dealer.closed:
        await table.change_rules(replace(preset, rules=fresh.rules))


class HostRules:
    """For every table of the host's presets, solo or shared. A match keeps its rules."""

    def __init__(self, host: HostFiles) -> None:
        self._host = host
        self._faults: WeakKeyDictionary[Table, str] = WeakKeyDictionary()

    async def apply(self, tables: Iterable[Table]) -> bool:
        """Give each table the host's latest rules, and say whether any took them."""
        changes = [
            self._change(table, fresh)
            for table in tables
            if isinstance(table.dealer, BankrollDealer)
            and (fresh := self._host.presets.get(table.dealer.preset.key))
            and fresh.rules != table.dealer.preset.rules
            and not table.dealer.closed
        ]
        return any(await asyncio.gather(*changes))

    async def _change(self, table: Table, fresh: Preset) -> bool:
        """A fault is reported once, and the change is tried again each time."""
        try:
            if fresh.game is not table.dealer.preset.game:
                raise CardhallError(Phrase("hall.file_is_other"))
            if len(table.seating.seats) > fresh.game.seats(fresh.rules)[-1] and not fresh.rotates:
                raise CardhallError(Phrase("hall.too_few_seats"))
            await table.change_rules(fresh)
        except CardhallError as error:
            if self._faults.get(table) != str(error):
                kept = Notice.of("warning", Phrase("table.rules_kept"), *error.reasons)
                table.seating.notify(kept)
            self._faults[table] = str(error)
            return False
        self._faults.pop(table, None)
        return True
