"""The strategy chart, filled in as far as the drills have got."""

from collections.abc import Mapping, Sequence

from cardhall.blackjack.chart import Cell, Chart, Column, Kind, card_name, column_name
from cardhall.blackjack.hand import Move
from cardhall.history.progress import Progress
from cardhall.ui.canvas import Canvas
from cardhall.ui.look import Look
from cardhall.ui.themes import ink_on

KINDS: tuple[Kind, ...] = ("hard", "soft", "pair")
# So many columns fit the narrowest screen, and the panel beside the felt.
MOST_COLUMNS = 10
COLOURS = {
    Move.HIT: "#ffafaf",
    Move.STAND: "#ffd787",
    Move.DOUBLE: "#87d787",
    Move.SPLIT: "#87d7ff",
    Move.SURRENDER: "#d0d0d0",
}


def draw_section(
    canvas: Canvas,
    look: Look,
    chart: Chart,
    kind: Kind,
    ups: Sequence[Column],
    progress: Mapping[Cell, Progress] | None = None,
    asked: Cell | None = None,
) -> int:
    """With `progress`, a cell shows its move only once it has been tried. Gives the rows used."""
    theme = look.theme
    totals = list(dict.fromkeys(cell.total for cell in chart.cells if cell.kind == kind))
    if not totals:
        return 0
    # The dealer's totals can start with two digits, which a wide title would run into.
    left = 5 if len(ups) == MOST_COLUMNS else 7
    for column, up in enumerate(ups):
        canvas.text(left + 3 * column, 0, f"{column_name(up):>2}", theme.muted)
    canvas.area(0, 0, 6, 1).line(0, look.words(f"drills.kind.{kind}"), theme.accent, bold=True)
    for y, points in enumerate(totals, 1):
        name = f"{card_name(points)},{card_name(points)}".replace("10", "T")
        canvas.text(0, y, f"{name if kind == 'pair' else points:>4}", theme.muted)
        for column, up in enumerate(ups):
            cell, x = Cell(kind, points, up), left + 3 * column
            entry = chart.cells[cell]
            done = Progress(1, 0, 1) if progress is None else progress.get(cell, Progress())
            if cell == asked:
                canvas.text(x, y, " ? ", ink_on(theme.text), theme.text, bold=True)
            elif done.streak:
                canvas.text(x, y, f" {entry.code:2}", "#000000", COLOURS[entry.best])
            elif done.asked:
                canvas.text(x, y, f"✗{entry.code:2}", theme.bad, bold=True)
            else:
                canvas.text(x, y, " · ", theme.muted)
    return len(totals) + 1
