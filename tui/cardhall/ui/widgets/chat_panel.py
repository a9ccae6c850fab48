"""Who is at a shared table, and what they have said."""

from cardhall.hall.chat import Line
from cardhall.hall.shared import SharedTable
from cardhall.ui.canvas import Canvas
from cardhall.ui.text import width, wrap
from cardhall.ui.widgets.painted import Painted, drawn


class ChatPanel(Painted):
    DEFAULT_CSS = "ChatPanel { height: 2fr; }"

    company: drawn[str] = drawn("")
    lines: drawn[tuple[Line, ...]] = drawn(())

    def follow(self, table: SharedTable) -> None:
        """✓ marks those who are ready, and … those whose seat is being kept."""
        names = [
            seat.player.name + ("✓" if seat.bet is not None else "" if seat.present else "…")
            for seat in table.seats
        ]
        if table.watchers:
            names.append(self.look.words("table.watching", count=table.watchers))
        self.company, self.lines = ", ".join(names), tuple(table.chat.lines)

    def paint(self, canvas: Canvas) -> None:
        look = self.look
        inside = self.panel(canvas, look.words("table.chat"), look.key("chat")).inset(1)
        top = inside.area(0, 0, inside.width, 3).paragraph(0, self.company, look.theme.muted)
        talk = inside.below(top)
        y = talk.height
        for name, text in reversed(self.lines):
            wrapped = wrap(f"{name}: {text}", talk.width)
            y -= len(wrapped)
            for row, line in enumerate(wrapped, y):
                talk.text(0, row, line, look.theme.text)
            talk.area(0, y, width(name) + 1, 1).text(0, 0, wrapped[0], look.theme.accent, bold=True)
            if y <= 0:
                break
