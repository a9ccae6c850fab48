"""A replay's list of moves, each with the coach's mark."""

from dataclasses import dataclass

from cardhall.game import Verdict
from cardhall.language import Phrase
from cardhall.money import CHIP, spell
from cardhall.ui.canvas import Canvas
from cardhall.ui.widgets.row_list import RowList


@dataclass(frozen=True)
class Step:
    """A move, or the result; `at` is how many events lead up to it."""

    at: int
    label: Phrase
    who: str = ""
    verdict: Verdict | None = None
    mistake: bool = False


def cost_in_words(verdict: Verdict) -> str:
    if verdict.chance is None:
        return spell(max(round(verdict.cost * CHIP), 1))
    return f"{verdict.cost:.0%}"


class MoveList(RowList[Step], can_focus=False):
    DEFAULT_CSS = "MoveList { height: 1fr; }"

    def heading(self) -> tuple[str, str]:
        return self.look.words("replay.moves"), ""

    def paint_row(self, canvas: Canvas, row: Step) -> None:
        theme, end = self.look.theme, canvas.width
        if row.verdict and row.mistake:
            end = canvas.right(0, f"✗ −{cost_in_words(row.verdict)}", theme.bad, bold=True) - 1
        elif row.verdict and not row.verdict.cost:
            end = canvas.right(0, "✓", theme.good, bold=True) - 1
        x = 0
        if row.who:
            room = 8 if canvas.width > 24 else 4
            canvas.area(0, 0, room, 1).line(0, row.who, theme.muted)
            x = room + 1
        canvas.area(x, 0, end - x, 1).line(0, self.look.words(row.label), theme.text)
