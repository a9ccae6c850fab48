"""What people at a shared table have said."""

from typing import Any

from textual.reactive import reactive, var

from cardhall.protocol.snapshots import ChatLine, Snapshot
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import width, wrap
from cardhall.ui.widgets.painted import Painted


class ChatPanel(Painted):
    snapshot: var[Snapshot[Any, Any] | None] = var(None)
    lines: reactive[tuple[ChatLine, ...]] = reactive(())

    def watch_snapshot(self, snapshot: Snapshot[Any, Any] | None) -> None:
        if snapshot and (company := snapshot.company):
            self.lines = company.chat

    def paint(self, canvas: Canvas) -> None:
        look = self.look
        talk = self.panel(canvas, look.words("table.chat"), look.key("chat")).inset(1)
        y = talk.height
        for message in reversed(self.lines):
            wrapped = wrap(message.said, talk.width)
            y -= len(wrapped)
            for row, line in enumerate(wrapped, y):
                talk.text(0, row, line, look.theme.text)
            name = talk.area(0, y, width(message.name) + 1, 1)
            name.text(0, 0, wrapped[0], look.theme.accent, bold=True)
            if y <= 0:
                break
