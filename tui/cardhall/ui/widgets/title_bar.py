"""The top line: where you are, and how things stand."""

from cardhall.ui.canvas import Canvas
from cardhall.ui.text import first_that_fits, width
from cardhall.ui.widgets.painted import Painted, drawn

BRAND = "♠ Cardhall"


class TitleBar(Painted):
    DEFAULT_CSS = "TitleBar { height: 1; }"

    title: drawn[str] = drawn("")
    status: drawn[tuple[str, ...]] = drawn(())
    """The last parts are the last to be left out."""

    def paint(self, canvas: Canvas) -> None:
        theme, bar = self.look.theme, canvas.inset(1)
        room = bar.width - min(width(self.title or BRAND), 14) - 2
        endings = [" · ".join(self.status[start:]) for start in range(len(self.status))]
        end = bar.right(0, first_that_fits(room, *endings, ""), theme.text) - 2
        x = 0
        if width(self.title) + 13 <= end or not self.title:
            x = bar.text(0, 0, BRAND, theme.accent, bold=True)
            x = bar.text(x, 0, " · " if self.title else "", theme.muted)
        bar.area(x, 0, end - x, 1).line(0, self.title, theme.text, bold=True)
