"""Who is at a shared table, and what they have said."""

from typing import Any

from textual.reactive import reactive, var

from cardhall.hall.snapshots import ChatLine, Member, Snapshot
from cardhall.ui.canvas import Canvas
from cardhall.ui.text import width, wrap
from cardhall.ui.widgets.painted import Painted

MARKS = {"here": "", "ready": "✓", "away": "…"}


class ChatPanel(Painted):
    snapshot: var[Snapshot[Any, Any] | None] = var(None)
    members: reactive[tuple[Member, ...]] = reactive(())
    watchers = reactive(0)
    lines: reactive[tuple[ChatLine, ...]] = reactive(())

    def watch_snapshot(self, snapshot: Snapshot[Any, Any] | None) -> None:
        if snapshot and (company := snapshot.company):
            self.members, self.watchers, self.lines = (
                company.members,
                company.watchers,
                company.chat,
            )

    def paint(self, canvas: Canvas) -> None:
        look = self.look
        inside = self.panel(canvas, look.words("table.chat"), look.key("chat")).inset(1)
        names = [member.person.name + MARKS[member.state] for member in self.members]
        if self.watchers:
            names.append(look.words("table.watching", count=self.watchers))
        top = inside.area(0, 0, inside.width, 3).paragraph(0, ", ".join(names), look.theme.muted)
        talk = inside.below(top)
        y = talk.height
        for _, name, text in reversed(self.lines):
            wrapped = wrap(f"{name}: {text}", talk.width)
            y -= len(wrapped)
            for row, line in enumerate(wrapped, y):
                talk.text(0, row, line, look.theme.text)
            talk.area(0, y, width(name) + 1, 1).text(0, 0, wrapped[0], look.theme.accent, bold=True)
            if y <= 0:
                break
