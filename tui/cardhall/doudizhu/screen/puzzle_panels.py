"""Beside a puzzle: the progress in each grade, the turns so far, and the way to another."""

from collections.abc import Callable

from textual.reactive import reactive
from textual.widget import Widget

from cardhall.doudizhu.endgames.attempt import PLAYER
from cardhall.doudizhu.endgames.puzzles import GRADES, shipped
from cardhall.doudizhu.engine.events import Turn
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.screen.puzzle_progress import PuzzleProgress
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import look_of
from cardhall.ui.drawing.text import wrap
from cardhall.ui.widgets.dialogs import Choose
from cardhall.ui.widgets.painted import Painted


class GradePanel(Painted):
    current = reactive(0, always_update=True)

    def __init__(self, progress: PuzzleProgress) -> None:
        super().__init__()
        self._progress = progress

    def paint(self, canvas: Canvas) -> None:
        words, theme = self.look.words, self.look.theme
        inside = self.panel(canvas, words("endgames.grades")).inset(1)
        for grade in range(len(GRADES)):
            (name, done, count), here = self._progress.of_grade(grade), grade == self.current
            ink = theme.accent if here else theme.text
            inside.line(grade, f"{'▸' if here else ' '} {words(name)}", ink, bold=here)
            inside.right(grade, f"{done}/{count}", theme.good if done == count else theme.muted)


class TurnPanel(Painted):
    turns: reactive[tuple[Turn, ...]] = reactive(())

    def paint(self, canvas: Canvas) -> None:
        words, theme = self.look.words, self.look.theme
        inside, rows = self.panel(canvas, words("replay.moves")), []
        number = 0
        for turn in self.turns:
            own = turn.seat == PLAYER
            number += own
            lines = wrap(words(briefly(move_of(turn.play))), inside.width - 7)
            rows += [(f"{number:2}." * (own and not n), own, x) for n, x in enumerate(lines)]
        for y, (label, own, line) in enumerate(rows[-inside.height :]):
            inside.text(0, y, label, theme.accent)
            inside.text(4 if own else 6, y, line, theme.text if own else theme.muted, bold=own)


def choose_puzzle(
    owner: Widget, progress: PuzzleProgress, current: int, then: Callable[[int], object]
) -> None:
    """Ask for a grade, and then for one of its puzzles. Each is known by its place in the list."""
    words = look_of(owner).words

    def within(grade: int) -> None:
        rows = {
            n: f"{progress.mark(puzzle):1} {n + 1:3}  "
            + words(
                "endgames.sizes_of_three" if puzzle.third else "endgames.sizes",
                own=len(puzzle.hand),
                other=len(puzzle.against),
                third=len(puzzle.third),
            )
            for n, puzzle in enumerate(shipped())
            if puzzle.grade == grade
        }
        start = current if current in rows else progress.next_unsolved(min(rows))
        dialog = Choose(words(progress.of_grade(grade)[0]), [(rows[n], n) for n in rows], start)
        dialog.open(owner, then)

    grades = enumerate(map(progress.of_grade, range(len(GRADES))))
    labels = [(f"{words(name)} · {done}/{count}", grade) for grade, (name, done, count) in grades]
    dialog = Choose(words("endgames.grades"), labels, shipped()[current].grade)
    dialog.open(owner, lambda grade: owner.call_after_refresh(within, grade))
