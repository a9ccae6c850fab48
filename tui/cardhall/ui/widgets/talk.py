"""Chat: the line in which a message is typed, and a table's panel of what has been said."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, ClassVar

from textual import on
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.reactive import reactive, var
from textual.widget import Widget
from textual.widgets import Input, Static

from cardhall.core.errors import CardhallError
from cardhall.protocol.commands import LONGEST_MESSAGE
from cardhall.protocol.snapshots import ChatLine, Snapshot
from cardhall.ui.available_actions import ActionBinding
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import prose, styled
from cardhall.ui.drawing.text import width, wrap
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.dialogs import Dialog, TextBox
from cardhall.ui.widgets.painted import Painted

LINES_SHOWN = 4


class Talk(Dialog[bool]):
    """The screen stays in sight and in play behind it."""

    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "send", "app.send", button=True)
    ]

    def __init__(self, say: Callable[[str], Awaitable[object]]) -> None:
        super().__init__()
        self._say = say
        self._recent = Static(id="recent")
        self._box = TextBox("", LONGEST_MESSAGE)

    def parts(self) -> Iterable[Widget]:
        label = styled(f" {self.look.words('table.chat')} ", "bold $accent")
        yield from (self._recent, Horizontal(Static(label, id="label"), self._box))

    def show_recent(self, lines: Sequence[ChatLine]) -> None:
        self._show("\n".join(line.said for line in lines[-LINES_SHOWN:]), "")

    @on(Input.Submitted)
    async def action_send(self) -> None:
        if not self.is_active:
            return
        try:
            await self._say(self._box.value)
            self.answer(True)
        except CardhallError as error:
            self._show(f"✗ {error.say(self.look.words)}", "$error")

    def _show(self, text: str, style: str) -> None:
        self._recent.display = bool(text)
        self._recent.update(prose(text, style) if text else Content())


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
