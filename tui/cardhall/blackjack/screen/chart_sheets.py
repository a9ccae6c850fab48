"""Lays the whole chart out on as few sheets as the room allows, with one hand marked."""

from msgspec import Struct
from msgspec.structs import replace

from cardhall.blackjack.chart import Cell, Chart, cautions, cell_words, situation
from cardhall.blackjack.coach import position_of, strategy_chart
from cardhall.blackjack.coach.standards import chart_move
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import move_label
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.screen.chart import GRID_WIDTH, Grid, draw_grid, draw_legend, grids
from cardhall.core.language import Phrase
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import fit, width

_GAP = 3
# The rows that the legend asks for, under the grids of a column.
_LEGEND = 4


class Sheets(Struct, frozen=True):
    rules: BlackjackRules
    chart: Chart
    marked: Cell | None = None
    verdict: Phrase | None = None

    def unmarked(self, rules: BlackjackRules) -> "Sheets | None":
        return Sheets(rules, self.chart) if rules == self.rules else None

    def count(self, columns: int, rows: int) -> int:
        return len(self._lay_out(columns, rows))

    def draw(self, canvas: Canvas, look: Look, turned: int, warning: str) -> None:
        """The sheet that is `turned` on from the marked one."""
        theme, words, sheets = look.theme, look.words, self._lay_out(canvas.width, canvas.height)
        marks = [any(g.has(self.marked) for column in sheet for g in column) for sheet in sheets]
        place = (turned + (marks.index(True) if any(marks) else 0)) % len(sheets)
        sheet = sheets[place]
        canvas.fill(theme.panel)
        tallest = max(sum(grid.height + 1 for grid in column) for column in sheet)
        spare = max(canvas.height - tallest - 1, 0)
        wide = len(sheet) * (GRID_WIDTH + _GAP) - _GAP
        page = canvas.inset(max(canvas.width - wide, 0) // 2).below(max(spare - _LEGEND, 0) // 2)
        title = warning or words.sentence(self.verdict or "drills.chart")
        head = canvas.inset(1).below(canvas.height - page.height)
        if sheets[1:]:
            # A narrow footer has no room for the key that turns the sheet.
            number = f" {place + 1}/{len(sheets)}"
            keyed = f" {look.key('show_chart')}{number}"
            corner = keyed if width(title + keyed) <= head.width else number
            head = head.area(0, 0, head.right(0, corner, theme.muted), 1)
        head.centre(0, fit(title, head.width), theme.bad if warning else theme.text, bold=True)
        body, ends = page.below(1 + bool(spare)), []
        for order, column in enumerate(sheet):
            area, y = body.area(order * (GRID_WIDTH + _GAP), 0, GRID_WIDTH, body.height), 0
            for grid in column:
                shown = grid.within(body.height, self.marked if grid.has(self.marked) else None)
                y += draw_grid(area.below(y), look, shown, marked=self.marked) + 1
            ends.append(area.below(y))
        # The notes go under the whole sheet, or else under its shortest column.
        under = body.below(tallest)
        notes = under if under.height >= _LEGEND else max(ends, key=lambda end: end.height)
        if notes.height >= _LEGEND:
            y = draw_legend(notes, look, self.chart)
            for caution in cautions(self.rules):
                y = notes.paragraph(y, words(caution), theme.muted) if y < notes.height else y

    def _lay_out(self, columns: int, rows: int) -> list[list[list[Grid]]]:
        """Sheets, of columns, of grids."""
        across = max((columns + _GAP) // (GRID_WIDTH + _GAP), 1)
        every = grids(self.chart)
        stacks: list[list[Grid]] = []
        for grid in every:
            fits = stacks and sum(g.height + 1 for g in stacks[-1]) + grid.height < rows
            if fits and len(every) > across:
                stacks[-1].append(grid)
            else:
                stacks.append([grid])
        return [stacks[first : first + across] for first in range(0, len(stacks), across)]


def sheets_for(rules: BlackjackRules, view: BlackjackView | None) -> Sheets:
    """Slow, the first time for these rules. The `view` is of the player's own turn."""
    chart = strategy_chart(rules)
    if view is None or view.decision is None:
        return Sheets(rules, chart)
    move, question = move_label(view, chart_move(view)), view.decision.question
    if question is Question.SURRENDER:
        view = replace(view, answers=dict.fromkeys(position_of(view).moves))
    elif question is not Question.PLAY:
        return Sheets(rules, chart, None, Phrase(f"drills.chart_on.{question}", move=move))
    cell = situation(view)
    verdict = Phrase("drills.chart_on.play", hand=cell_words(cell), move=move)
    return Sheets(rules, chart, cell if cell in chart.cells else None, verdict)
