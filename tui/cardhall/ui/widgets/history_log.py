"""This sitting's rounds, the newest first. Selecting one opens its replay."""

from msgspec import Struct

from cardhall.language import Phrase
from cardhall.money import spell_change
from cardhall.ui.canvas import Canvas
from cardhall.ui.widgets.row_list import RowList

KEPT = 100


class LoggedRound(Struct, frozen=True):
    number: int
    summary: Phrase
    net: int
    result: int | None
    """Its id in the history."""


class HistoryLog(RowList[LoggedRound]):
    DEFAULT_CSS = "HistoryLog { height: 1fr; }"
    ALWAYS_MARKED = False
    FOCUS_ON_CLICK = False

    def add(self, round: LoggedRound) -> None:
        self.rows = (round, *self.rows[: KEPT - 1])
        self.cursor = 0

    def heading(self) -> tuple[str, str]:
        return self.look.words("table.history"), ""

    def when_empty(self) -> str:
        return self.look.words("table.no_rounds")

    def paint_row(self, canvas: Canvas, row: LoggedRound) -> None:
        look = self.look
        number = str(row.number).rjust(max(len(str(self.rows[0].number)), 2))
        x = canvas.text(0, 0, number, look.theme.muted) + 1
        net = spell_change(row.net) if row.net else look.words("table.push")
        end = canvas.right(0, net, look.tone(row.net)) - 1
        canvas.area(x, 0, end - x, 1).line(0, look.words(row.summary), look.theme.text)
