"""The bankroll, or the score in a game without chips."""

from collections import deque

from msgspec import Struct

from cardhall.language import Phrase
from cardhall.money import spell
from cardhall.ui.canvas import Canvas
from cardhall.ui.widgets.painted import Painted, drawn
from cardhall.ui.widgets.plot import draw_bars


class Tally:
    """One sitting's results."""

    def __init__(self) -> None:
        self.rounds = self.wins = self.losses = 0
        self.trail: deque[int] = deque([0], maxlen=60)
        """The running total, in hundredths."""

    def add(self, net: int) -> None:
        self.rounds += 1
        self.wins += net > 0
        self.losses += net < 0
        self.trail.append(self.trail[-1] + net)

    def standing(self, title: str, figure: str, note: str = "") -> "Standing":
        return Standing(Phrase(title), figure, self.trail[-1], note, tuple(self.trail))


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
