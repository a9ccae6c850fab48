"""The lobby's list of tables."""

from collections.abc import Iterable

from textual.content import Content

from cardhall.errors import CardhallError
from cardhall.hall.session import PresetListing
from cardhall.money import format_change, format_chips
from cardhall.ui.fitted import spread, styled
from cardhall.ui.text import as_many_as_fit, percent
from cardhall.ui.widgets.row_list import RowList

NAME_WIDTH = 14


class PresetList(RowList[PresetListing]):
    ONE_CLICK = False

    _chips_width = 0

    def heading(self) -> tuple[str, str]:
        return self.look.words("lobby.tables"), self.look.words("lobby.columns")

    def row_height(self) -> int:
        return 2 if self.size.height >= 20 else 1

    def add_rows(self, rows: Iterable[PresetListing]) -> None:
        super().add_rows(rows)
        self._chips_width = max([7, *(len(_chips(row)) for row in self.rows)]) + 1

    def lay_out(self, row: PresetListing, room: int) -> Content:
        words, preset, tall = self.look.words, row.preset, self.row_height() > 1
        if isinstance(preset, CardhallError):
            line = spread(room, styled(row.key, "bold"), styled(f"✗ {words('lobby.broken')}"))
            return line.stylize("$error")
        for_chips = preset.game.limits(preset.rules) is not None
        edge = "" if row.edge is None else percent(-row.edge, 2, signed=False)
        chips = styled(
            _chips(row).rjust(self._chips_width), "$accent" if for_chips else "$text-muted"
        )
        figures = styled(edge.rjust(6)) + chips
        name, between = preset.text("name", words), room - NAME_WIDTH - figures.cell_length - 2
        if between <= 12:
            return spread(room, styled(name, "bold"), figures)
        rules = list(map(words, preset.game.summary(preset.rules)))
        if row.unfinished:
            middle = styled(f"● {words('lobby.in_play')}", "$accent")
        elif tall and (description := preset.text("description", words)):
            middle = styled(description)
        else:
            middle = styled(as_many_as_fit(rules, between), "" if tall else "$text-muted")
        line = spread(room, styled(name, "bold", NAME_WIDTH) + " " + middle, figures)
        if tall:
            below = styled(" · ".join(rules), "$text-muted", room - NAME_WIDTH - 1)
            line += Content("\n" + " " * (NAME_WIDTH + 1)) + below
        return line


def _chips(row: PresetListing) -> str:
    if row.balance is None or isinstance(preset := row.preset, CardhallError):
        return ""
    return (
        format_chips(row.balance)
        if preset.game.limits(preset.rules)
        else format_change(row.balance)
    )
