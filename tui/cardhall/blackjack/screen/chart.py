"""Draws the strategy chart: whole, or filled in as far as the drills have got."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardhall.blackjack.chart import (
    Cell,
    Chart,
    ChartMove,
    Column,
    Kind,
    card_name,
    column_kind,
    column_name,
)
from cardhall.blackjack.engine.hand import Move
from cardhall.core.language import Phrase
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import width
from cardhall.ui.drawing.themes import ink_on

KINDS: tuple[Kind, ...] = ("hard", "soft", "pair")
# So many columns fit the narrowest screen, and the panel beside the felt.
MOST_COLUMNS = 10
_LABEL = 5
GRID_WIDTH = _LABEL + 3 * MOST_COLUMNS
COLOURS = {
    Move.HIT: "#ffafaf",
    Move.STAND: "#ffd787",
    Move.DOUBLE: "#87d787",
    Move.SPLIT: "#87d7ff",
    Move.SURRENDER: "#d0d0d0",
}


class Grid(NamedTuple):
    """One kind of hand against some of the columns."""

    chart: Chart
    kind: Kind
    ups: Sequence[Column]
    rows: Sequence[Sequence[int]]
    """The totals that share each row."""

    @property
    def title(self) -> Phrase | None:
        """Only the dealer's totals need one."""
        if (kind := column_kind(self.ups[0])) == "up":
            return None
        low, high = column_name(self.ups[0]), column_name(self.ups[-1])
        return Phrase(f"drills.against.{kind}", low=low, high=high)

    @property
    def height(self) -> int:
        return len(self.rows) + 1 + bool(self.title)

    def has(self, cell: Cell | None) -> bool:
        return cell is not None and cell.kind == self.kind and cell.up in self.ups

    def by_total(self) -> "Grid":
        return self._replace(rows=[[points] for row in self.rows for points in row])

    def within(self, height: int, cell: Cell | None) -> "Grid":
        """Without the rows farthest from the cell, if there is no room for them."""
        room = max(height - self.height + len(self.rows), 1)
        at = next((y for y, row in enumerate(self.rows) if cell and cell.total in row), 0)
        top = max(min(at - room // 2, len(self.rows) - room), 0)
        return self._replace(rows=self.rows[top : top + room])


def grids(chart: Chart) -> list[Grid]:
    """Totals that are played alike share a row."""
    return [
        Grid(chart, kind, ups, rows)
        for ups in chart.column_groups(MOST_COLUMNS)
        for kind in KINDS
        if (rows := chart.bands(kind, ups))
    ]


def draw_grid(
    canvas: Canvas,
    look: Look,
    grid: Grid,
    *,
    known: Mapping[Cell, bool] | None = None,
    marked: Cell | None = None,
) -> int:
    """With `known`, only those cells show their moves, as right or missed. Gives the rows used."""
    theme, marked = look.theme, marked if grid.has(marked) else None
    if grid.title:
        canvas.area(0, 0, GRID_WIDTH, 1).line(0, look.words(grid.title), theme.text)
        canvas = canvas.below(1)

    # The dealer's totals can start with two digits, which a wide title would run into.
    left = _LABEL + 2 * (len(grid.ups) < MOST_COLUMNS)

    def label(x: int, y: int, text: str, lit: bool) -> None:
        canvas.text(x, y, text, theme.accent if lit else theme.muted, bold=lit)

    for column, up in enumerate(grid.ups):
        label(left + 3 * column, 0, f"{column_name(up):>2}", bool(marked and marked.up == up))
    canvas.area(0, 0, 6, 1).line(0, look.words(f"drills.kind.{grid.kind}"), theme.accent, bold=True)
    for y, totals in enumerate(grid.rows, 1):
        here = marked if marked and marked.total in totals else None
        label(0, y, _row_name(grid.kind, totals).rjust(_LABEL), bool(here))
        for column, up in enumerate(grid.ups):
            cell, x = Cell(grid.kind, totals[0], up), left + 3 * column
            entry, right = grid.chart.cells[cell], True if known is None else known.get(cell)
            if here and here.up == up:
                text = " ? " if right is None else f"▸{entry.code:2}"
                canvas.text(x, y, text, ink_on(theme.text), theme.text, bold=True)
            elif right:
                canvas.text(x, y, f" {entry.code:2}", "#000000", COLOURS[entry.best])
            elif right is None:
                canvas.text(x, y, " · ", theme.muted)
            else:
                canvas.text(x, y, f"✗{entry.code:2}", theme.bad, bold=True)
    return grid.height


def draw_legend(canvas: Canvas, look: Look, chart: Chart) -> int:
    """The letters that the chart uses, on their colours. Gives the rows used."""
    used, x, y = {entry.best for entry in chart.cells.values()}, 0, 0
    for move in (move for move in COLOURS if move in used):
        name = look.words(f"blackjack.move.{move}")
        if x and x + width(name) + 4 > canvas.width:
            x, y = 0, y + 1
        x = canvas.text(x, y, f" {ChartMove(move).code} ", "#000000", COLOURS[move])
        x = canvas.text(x + 1, y, name, look.theme.text) + 2
    if any(entry.otherwise for entry in chart.cells.values()):
        return canvas.paragraph(y + 1, look.words("drills.second_letter"), look.theme.muted)
    return y + 1


def _row_name(kind: Kind, totals: Sequence[int]) -> str:
    if kind == "pair":
        return f"{card_name(totals[0])},{card_name(totals[0])} ".replace("10", "T")
    return f"{totals[0]}–{totals[-1]}" if totals[1:] else f"{totals[0]} "
