"""The line in which a chat message is typed. The screen stays in sight and in play behind it."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from textual import on
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from cardhall.core.errors import CardhallError
from cardhall.protocol.commands import LONGEST_MESSAGE
from cardhall.protocol.snapshots import ChatLine
from cardhall.ui.drawing.fitted import prose, styled
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.dialogs import Dialog, TextBox

LINES_SHOWN = 4


class Talk(Dialog[bool]):
    DEFAULT_CSS = stylesheet(__file__)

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
    async def _submit(self) -> None:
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
