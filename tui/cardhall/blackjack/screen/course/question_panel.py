"""Beside the felt, or under it: the question and the number typed; then the verdict and why."""

from collections.abc import Mapping

from cardhall.blackjack.chart import Cell
from cardhall.blackjack.course.exercise import Answer, Exercise, figure, signed
from cardhall.blackjack.course.lessons import Lesson
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.screen.chart import COLOURS, draw_grid, grids
from cardhall.blackjack.screen.course.drill_run import DrillRun
from cardhall.blackjack.screen.course.pages import ramp_block, tags_block
from cardhall.blackjack.screen.course.study import Study, Topic
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import as_many_as_fit, percent
from cardhall.ui.drawing.themes import ink_on
from cardhall.ui.widgets.painted import Painted

# With fewer rows than this, the panel has no frame and no chart.
_FRAMED_FROM = 12


class QuestionPanel(Painted):
    attempt: DrillRun | None = None

    def __init__(self, study: Study, topic: Topic) -> None:
        super().__init__()
        self._study, self._topic = study, topic

    def paint(self, canvas: Canvas) -> None:
        attempt, theme, words = self.attempt, self.look.theme, self.look.words
        framed = canvas.height >= _FRAMED_FROM
        canvas.fill(theme.background if framed else theme.panel)
        inside = (self.panel(canvas, "") if framed else canvas).inset(1)
        if attempt is None:
            return
        if framed:
            self._dots(canvas.inset(1), attempt)
        exercise = attempt.exercise
        if attempt.stage == "answered":
            self._verdict(inside, attempt, framed)
        elif attempt.stage == "passing":
            inside.paragraph(0, words("drills.count.keep"), theme.text)
        elif exercise.question:
            y = inside.paragraph(0, words(exercise.question), theme.text) + framed
            if attempt.stage == "number":
                box = f" {attempt.typed.replace('-', '−')}▏".ljust(12)
                inside.text(0, min(y, inside.height - 1), box, ink_on(theme.text), theme.text)
        elif exercise.cell and framed:
            self._grid(inside, exercise.cell, attempt, answered=False)
        else:
            self._dots(inside, attempt)

    def _dots(self, line: Canvas, attempt: DrillRun) -> None:
        theme, results = self.look.theme, attempt.results
        x = line.text(0, 0, " ", theme.muted)
        for place in range(len(attempt.exercises)):
            if place < len(results):
                right = results[place]
                x = line.text(x, 0, "✓" if right else "✗", theme.good if right else theme.bad)
            else:
                now = place == attempt.at
                x = line.text(x, 0, "●" if now else "·", theme.accent if now else theme.muted)
        line.text(x, 0, " ", theme.muted)

    def _grid(self, area: Canvas, cell: Cell, attempt: DrillRun, *, answered: bool) -> None:
        """A drill for a mark shows only its own answers. The cell asked never shows ahead."""
        known = {} if attempt.pass_mark else self._study.known
        known = {c: right for c, right in (known | attempt.known).items() if answered or c != cell}
        grid = next(grid for grid in grids(self._study.course.chart) if grid.has(cell)).by_total()
        if answered:
            # The whole row, for the pattern to be seen.
            known |= {Cell(cell.kind, cell.total, up): True for up in grid.ups}
            grid = grid._replace(rows=[[cell.total]])
        if area.height >= grid.height - len(grid.rows) + 1:
            draw_grid(area, self.look, grid.within(area.height, cell), known=known, marked=cell)

    def _verdict(self, area: Canvas, attempt: DrillRun, framed: bool) -> None:
        theme, words = self.look.theme, self.look.words
        exercise, given = attempt.exercise, attempt.given[-1]
        right = exercise.accepts(given)
        key = "wrong" if not right else "correct" if given == exercise.answer else "near"
        verdict = words(
            f"drills.{key}",
            best=self._said(exercise, exercise.answer),
            given=self._said(exercise, given),
        )
        y = area.paragraph(0, verdict, theme.good if right else theme.bad) + framed
        if exercise.values:
            y += self._values(area.below(y), exercise.values, given, framed)
        why = " ".join(map(words, exercise.explain(given))).replace("。 ", "。")
        y = area.paragraph(y, why, theme.text)
        if exercise.cell and framed:
            self._grid(area.below(y + 1), exercise.cell, attempt, answered=True)
        elif framed and self._topic in (Lesson.RUNNING, Lesson.BETTING):
            reminder = tags_block if self._topic is Lesson.RUNNING else ramp_block
            reminder(self._study.course)(area.below(y + 1), self.look)

    def _values(
        self, area: Canvas, values: Mapping[Move, float], given: Answer, framed: bool
    ) -> int:
        """Gives the rows used."""
        look, theme = self.look, self.look.theme
        ranked = sorted(values, key=lambda move: -values[move])
        if not framed:
            shown = dict.fromkeys([ranked[0], *(move for move in ranked if move == given), *ranked])
            parts = (
                f"{look.words.short(f'blackjack.move.{m}')} {percent(values[m])}" for m in shown
            )
            area.line(0, as_many_as_fit(parts, area.width + 2).removesuffix(" …"), theme.muted)
            return 1
        area.line(0, look.words("drills.values"), theme.muted)
        for y, move in enumerate(ranked, 1):
            area.text(0, y, "■", COLOURS[move])
            name = look.words(f"blackjack.move.{move}") + " ◂" * (move == given)
            area.text(2, y, name, theme.text, bold=y == 1)
            area.right(y, percent(values[move]), look.tone(values[move]), bold=y == 1)
        return len(ranked) + 2

    def _said(self, exercise: Exercise, answer: Answer) -> str:
        if isinstance(answer, Move):
            return self.look.words(f"blackjack.move.{answer}")
        if exercise.placards:
            return self.look.words("placards.first" if answer == 1 else "placards.second")
        return signed(answer) if exercise.is_count else figure(answer)
