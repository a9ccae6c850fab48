"""Text in a titled box."""

from textual.containers import VerticalScroll
from textual.visual import Visual
from textual.widgets import Static

from cardhall.ui.drawing.fitted import styled
from cardhall.ui.stylesheets import stylesheet


class TextPanel(VerticalScroll, can_focus=False):
    DEFAULT_CSS = stylesheet(__file__)

    def __init__(self, *, id: str | None = None) -> None:
        self._text = Static()
        super().__init__(self._text, id=id)

    def update(self, title: str, text: Visual) -> None:
        self.border_title = styled(title)
        self._text.update(text)
