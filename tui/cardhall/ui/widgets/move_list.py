"""A replay's list of moves, each with the coach's mark."""

from msgspec import Struct
from textual.content import Content

from cardhall.core.game import Verdict
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP, format_chips
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.drawing.text import width
from cardhall.ui.widgets.row_list import RowList


class ListedMove(Struct, frozen=True):
    """A move, or the result; `at` is how many events lead up to it."""

    at: int
    label: Phrase
    who: str = ""
    verdict: Verdict | None = None
    mistake: bool = False
    automatic: bool = False
    """The clock or autoplay made it for a person."""


def cost_in_words(verdict: Verdict) -> str:
    if verdict.chance is None:
        return format_chips(max(round(verdict.cost * CHIP), 1))
    return f"{verdict.cost:.0%}"


class MoveList(RowList[ListedMove], can_focus=False):
    def heading(self) -> tuple[str, str]:
        return self.look.words("replay.moves"), ""

    def lay_out(self, row: ListedMove, room: int) -> Content:
        mark = Content()
        if row.automatic:
            mark = styled(self.look.words("replay.automatic"), "$text-muted")
        elif row.verdict and row.verdict.missed:
            mark = styled(self.look.words(f"replay.missed.{row.verdict.missed}"), "bold $error")
        elif row.verdict and row.mistake:
            mark = styled(f"✗ −{cost_in_words(row.verdict)}", "bold $error")
        elif row.verdict and not row.verdict.cost:
            mark = styled("✓", "bold $success")
        label = styled(self.look.words(row.label))
        names = min(max(width(other.who) for other in self.rows), room * 2 // 5)
        who = styled(row.who, "$text-muted", names) + " " if row.who else Content()
        return spread(room, who + label, mark)
