"""Follows a preset's files. A saved preset applies from the next round; a broken one never does."""

from cardhall.errors import CardhallError
from cardhall.hall.snapshots import Notice
from cardhall.hall.table import Table
from cardhall.history.bankrolls import bankroll_key
from cardhall.language import Phrase
from cardhall.settings.folders import stamp
from cardhall.settings.presets import Presets


class RuleWatcher:
    def __init__(self, table: Table, presets: Presets) -> None:
        self._table = table
        self._presets = presets
        self._stamp = stamp(*table.preset.files)
        self._fault: str | None = None

    async def check(self) -> Notice | None:
        """Give the table any new rules. A fault is reported once, and looked at until mended."""
        preset = self._table.preset
        if (now := stamp(*preset.files)) == self._stamp and self._fault is None:
            return None
        self._stamp, known = now, self._fault
        try:
            fresh = self._presets.load(preset.key)
            if fresh.game is not preset.game or bankroll_key(fresh) != bankroll_key(preset):
                raise CardhallError(Phrase("hall.file_is_other"))
            self._stamp, self._fault = stamp(*fresh.files), None
            if fresh.rules == preset.rules:
                return None
            await self._table.change_rules(fresh)
        except CardhallError as error:
            self._fault = str(error)
            kept = Notice.of("warning", Phrase("table.rules_kept"), *error.reasons)
            return None if self._fault == known else kept
        return Notice.of("news", Phrase("table.rules_changed"))
