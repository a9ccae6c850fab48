"""The top line: where you are, and how things stand."""

from textual.reactive import reactive

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import width
from cardhall.ui.widgets.painted import Painted

BRAND = "♠ Cardhall"


class TitleBar(Painted):
    DEFAULT_CSS = "TitleBar { height: 1; }"

    title: reactive[str | None] = reactive(None)
    status: reactive[tuple[str, ...]] = reactive(())
    """The last parts are the last to be left out."""

    def paint(self, canvas: Canvas) -> None:
        theme, bar, title = self.look.theme, canvas.inset(1), self.title or ""
        # The last part may be a figure, and takes the title's room before it is left out.
        least = min(width(title or BRAND), 14) + 2
        endings = [" · ".join(self.status[start:]) for start in range(len(self.status))]
        last = [ending for ending in endings[-1:] if width(ending) <= bar.width]
        ending = next((e for e in endings if width(e) <= bar.width - least), "".join(last))
        end = bar.right(0, ending, theme.text) - 2
        x = 0
        if width(title) + 13 <= end or not title:
            x = bar.area(0, 0, end, 1).text(0, 0, BRAND, theme.accent, bold=True)
            x = bar.text(x, 0, " · " if title else "", theme.muted)
        bar.area(x, 0, end - x, 1).line(0, title, theme.text, bold=True)
