"""The history's list of hands."""

from cardhall.history.archive import Entry
from cardhall.money import spell, spell_change
from cardhall.ui.canvas import Canvas
from cardhall.ui.text import fit
from cardhall.ui.widgets.row_list import RowList


class HandList(RowList[Entry]):
    def __init__(self) -> None:
        super().__init__()
        self.names: dict[str, str] = {}
        self.filtered = False

    def heading(self) -> tuple[str, str]:
        return self.look.words("history.hands"), ""

    def when_empty(self) -> str:
        return self.look.words("cli.none_match" if self.filtered else "history.empty")

    def paint_row(self, canvas: Canvas, row: Entry) -> None:
        look, theme, wide = self.look, self.look.theme, canvas.width >= 70
        x = (
            canvas.text(
                0,
                0,
                f"{row.time:%Y-%m-%d %H:%M}" if wide else f"{row.time:%m-%d %H:%M}",
                theme.muted,
            )
            + 1
        )
        if canvas.width >= 42:
            room = 18 if wide else 11
            canvas.text(x + wide, 0, fit(self.names.get(row.preset, row.preset), room), theme.muted)
            x += room + 1 + wide
        if wide:
            canvas.right(0, spell(row.balance), theme.muted)
            canvas = canvas.area(0, 0, canvas.width - 11, 1)
            bet = f"◉ {spell(row.bet)}" if row.bet else ""
            canvas.area(0, 0, canvas.width - 9, 1).right(0, bet, theme.muted)
        net = spell_change(row.net) if row.net else look.words("table.push")
        end = canvas.right(0, net, look.tone(row.net), bold=True) - 1
        canvas.area(x, 0, end - x, 1).line(0, look.words(row.summary), theme.text)
