"""The history's list of hands."""

from collections.abc import Iterable

from textual.content import Content

from cardhall.core.money import format_change, format_chips
from cardhall.store.archive import HistoryEntry
from cardhall.ui.drawing.fitted import spread, styled, tone
from cardhall.ui.drawing.text import width
from cardhall.ui.widgets.row_list import RowList


class HandList(RowList[HistoryEntry]):
    def __init__(self) -> None:
        super().__init__()
        self.names: dict[str, str] = {}
        self.filtered = False
        self.search = ""
        self._widths = 0, 0

    def heading(self) -> tuple[str, str]:
        words = self.look.words
        return words("study.found", text=self.search) if self.search else words("history.hands"), ""

    def when_empty(self) -> str:
        return self.look.words("cli.none_match" if self.filtered else "history.empty")

    def add_rows(self, rows: Iterable[HistoryEntry]) -> None:
        super().add_rows(rows)
        nets = max((abs(row.net) for row in self.rows), default=0)
        balances = max((abs(row.balance) for row in self.rows), default=0)
        self._widths = max(len(format_chips(nets)) + 4, 8), max(len(format_chips(balances)) + 4, 11)

    def lay_out(self, row: HistoryEntry, room: int) -> Content:
        words, wide = self.look.words, room >= 70
        left = styled(f"{row.time:%Y-%m-%d %H:%M}  " if wide else f"{row.time:%m-%d %H:%M} ")
        if room >= 56:
            longest = max(map(width, self.names.values()), default=0)
            name = self.names.get(row.preset, row.preset)
            left += styled(name, room=min(longest, 24 if room >= 80 else 11)) + " "
        left = left.stylize("$text-muted")
        if row.opening:
            opening = words(row.opening)
            left += styled(opening, "bold", max(width(opening), len("10 10 v 10"))) + " "
        left += styled(words(row.summary)) + styled(f"  {row.note}" * wide, "italic $text-muted")
        net = format_change(row.net) if row.net else words("table.push")
        figures = styled(net, f"bold {tone(row.net)}")
        marks = (
            styled("✗" * min(row.mistakes, 3) + " ", "bold $error") if row.mistakes else Content()
        )
        own = "★" * row.star + "¶" * bool(row.note) + "↓" * row.imported
        marks = styled(f"{own} " * bool(own), "$accent") + marks
        if wide:
            bet = styled(f"◉ {format_chips(row.bet)}" if row.bet else "", "$text-muted")
            left_with = "" if row.imported else format_chips(row.balance)
            balance = styled(left_with.rjust(self._widths[1]), "$text-muted")
            figures = bet + figures.right(self._widths[0]) + balance
        return spread(room, left, marks + figures)
