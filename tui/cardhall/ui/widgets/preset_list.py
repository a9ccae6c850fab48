"""The lobby's list of tables."""

from msgspec import Struct

from cardhall.errors import CardhallError
from cardhall.money import spell, spell_change
from cardhall.settings.presets import Preset
from cardhall.ui.canvas import Canvas
from cardhall.ui.text import as_many_as_fit, fit, percent
from cardhall.ui.widgets.row_list import RowList


class Listing(Struct, frozen=True):
    key: str
    preset: Preset | None = None
    error: CardhallError | None = None
    balance: int | None = None
    edge: float | None = None
    """The player's expectation; the house's edge is its opposite."""
    unfinished: bool = False


class PresetList(RowList[Listing]):
    ONE_CLICK = False

    def heading(self) -> tuple[str, str]:
        return self.look.words("lobby.tables"), self.look.words("lobby.columns")

    def row_height(self) -> int:
        return 2 if self.size.height >= 22 else 1

    def paint_row(self, canvas: Canvas, row: Listing) -> None:
        look, theme, preset = self.look, self.look.theme, row.preset
        names = canvas.area(0, 0, 14 if canvas.width > 50 else canvas.width - 16, 1)
        middle = canvas.area(15, 0, canvas.width - 15 - 15, canvas.height)
        if preset is None:
            names.line(0, row.key, theme.bad, bold=True)
            canvas.right(0, f"✗ {look.words('lobby.broken')}", theme.bad)
            return
        names.line(0, preset.text("name", look.words), theme.text, bold=True)
        rules = as_many_as_fit(map(look.words, preset.game.summary(preset.rules)), middle.width)
        if row.unfinished:
            middle.line(0, f"● {look.words('lobby.in_play')}", theme.accent)
        elif canvas.height > 1:
            middle.line(0, preset.text("description", look.words) or rules, theme.text)
        elif middle.width > 12:
            middle.line(0, rules, theme.muted)
        if canvas.height > 1:
            canvas.area(15, 1, canvas.width - 15, 1).line(
                0, " · ".join(map(look.words, preset.game.summary(preset.rules))), theme.muted
            )
        if row.edge is not None:
            edge = percent(-row.edge, 2, signed=False)
            canvas.area(0, 0, canvas.width - 8, 1).right(0, edge, theme.text)
        if row.balance is not None:
            chips = preset.game.limits(preset.rules) is not None
            amount = fit(spell(row.balance) if chips else spell_change(row.balance), 13)
            canvas.right(0, amount, theme.accent if chips else theme.muted)
