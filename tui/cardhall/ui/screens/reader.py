"""A page to read: the help, a chart, the statistics."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.drawing.blocks import Block
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look, look_of
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet

TALLEST = 600


class Article(Widget):
    def __init__(self, blocks: Sequence[Block]) -> None:
        super().__init__()
        self._blocks = blocks
        self._drawn: tuple[Look, Canvas, int] | None = None

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._draw(width)[1]

    def render_line(self, y: int) -> Strip:
        return self._draw(self.size.width)[0].strip(min(y, TALLEST - 1))

    def _draw(self, columns: int) -> tuple[Canvas, int]:
        look = look_of(self)
        if not self._drawn or self._drawn[0] is not look or self._drawn[1].width != columns:
            page, y = Canvas(columns, TALLEST, look.theme.panel), 0
            for block in self._blocks:
                y += block(page.below(y), look)
            self._drawn = look, page, min(y - 1, TALLEST)
        return self._drawn[1:]


class Reader(Page):
    """One without a `place` has no help of its own, and the key for help closes it."""

    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "page_down", show=False)]

    def __init__(self, title: Phrase, blocks: Sequence[Block]) -> None:
        super().__init__()
        self._heading = title
        self._scroller = VerticalScroll(Article(blocks))

    def body(self) -> Iterable[Widget]:
        yield self._scroller

    def relabel(self) -> None:
        self.title = self.look.words(self._heading)

    def other_actions(self) -> Iterable[AvailableAction]:
        yield AvailableAction("↑↓", Phrase("help.scroll"))

    def describe(self, action: AvailableAction) -> AvailableAction:
        return replace(action, listed=False) if action.name == "help" and not self.place else action

    def action_help(self) -> None:
        if self.place:
            super().action_help()
        else:
            self.action_back()

    def action_page_down(self) -> None:
        self._scroller.scroll_page_down(animate=False)
