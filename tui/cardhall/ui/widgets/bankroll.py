"""The bankroll, or the score in a game without chips."""

from msgspec import Struct

from cardhall.language import Phrase
from cardhall.money import spell
from cardhall.ui.canvas import Canvas
from cardhall.ui.widgets.painted import Painted, drawn
from cardhall.ui.widgets.plot import draw_bars


class Standing(Struct, frozen=True):
    title: Phrase
    figure: str
    change: int = 0
    """Hundredths won since sitting down."""
    note: str = ""
    """Shown in place of the change."""
    trail: tuple[int, ...] = ()
    """The running change after each round."""


class Bankroll(Painted):
    DEFAULT_CSS = "Bankroll { height: 4; }"

    standing: drawn[Standing | None] = drawn(None)

    def paint(self, canvas: Canvas) -> None:
        if (standing := self.standing) is None:
            return
        look, change, trail = self.look, standing.change, standing.trail
        inside = self.panel(canvas, look.words(standing.title), standing.note).inset(1)
        end = inside.width
        if change and not standing.note:
            arrow = "▲" if change > 0 else "▼"
            end = inside.right(0, f"{arrow} {spell(abs(change))}", look.tone(change)) - 1
        inside.area(0, 0, end, 1).line(0, standing.figure, look.theme.text, bold=True)
        if len(trail) > 1:
            draw_bars(inside.below(1), trail, lambda index: look.tone(trail[index]))
