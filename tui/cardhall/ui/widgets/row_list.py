"""Textual's `OptionList`, holding rows of any type, each laid out for the list's width."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widgets import OptionList

from cardhall.ui.drawing.fitted import Fitted, prose, styled
from cardhall.ui.drawing.look import UsesLook
from cardhall.ui.drawing.text import width
from cardhall.ui.stylesheets import stylesheet

T = TypeVar("T")


class RowList(OptionList, UsesLook, Generic[T]):
    """A subclass gives `heading` and `lay_out`."""

    DEFAULT_CSS = stylesheet(__file__)
    ONE_CLICK = True
    """Otherwise a first click only moves the cursor."""

    @dataclass
    class Selected(Message):
        row: Any

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.rows: list[T] = []
        self._row_height = 1

    @property
    def current(self) -> T | None:
        return self.rows[self.highlighted] if self.rows and self.highlighted is not None else None

    def heading(self) -> tuple[str, str]:
        """The title, and a note for the other end of the top edge."""
        raise NotImplementedError

    def lay_out(self, row: T, room: int) -> Content:
        raise NotImplementedError

    def row_height(self) -> int:
        return 1

    def when_empty(self) -> str:
        return ""

    def set_rows(self, rows: Sequence[T], cursor: int | None = None) -> None:
        """The cursor and the scroll stay where they were, unless a `cursor` is given."""
        place, top = self.highlighted if cursor is None else cursor, self.scroll_y
        self.rows, self._row_height = [], self.row_height()
        self.clear_options().add_rows(rows)
        if rows:
            self.scroll_y, self.highlighted = top, place or 0
        else:
            self.add_option(prose(self.when_empty(), "$text-muted")).disable_option_at_index(0)
        self.show_heading()

    def add_rows(self, rows: Iterable[T]) -> None:
        self.rows += (added := list(rows))
        self.add_options(Fitted(partial(self.lay_out, row), self._row_height) for row in added)

    def show_heading(self) -> None:
        title, note = self.heading()
        rule = self.outer_size.width - width(title + note) - 8
        ending = [
            " ",
            ("─" * rule, "not bold $border-blurred"),
            " ",
            styled(note, "not bold $text-muted"),
        ]
        self.border_title = Content.assemble(styled(title), *(ending if note and rule > 0 else ()))

    def render_line(self, y: int) -> Strip:
        """The cursor has a mark as well as a colour."""
        strip = super().render_line(y)
        if (
            self.highlighted is None
            or self.scroll_offset.y + y != self.highlighted * self._row_height
        ):
            return strip
        accent = Style(color=self.look.theme.accent, bold=True)
        mark = Segment("▸", (next(iter(strip)).style or Style()) + accent)
        return Strip([mark, *strip.crop(1)], strip.cell_length)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual raises on paging through a list that has no room on the screen."""
        return not action.startswith("page_") or bool(self.scrollable_content_region)

    def on_mount(self) -> None:
        self.watch(self.app, "look", lambda: self.set_rows(self.rows), init=False)

    def on_resize(self) -> None:
        if self._row_height != self.row_height():
            self.set_rows(self.rows)
        self.show_heading()
        self.scroll_to_highlight()

    def on_click(self, event: events.Click) -> None:
        place = event.style.meta.get("option")
        if place is not None and place >= self.option_count:
            # The row has gone since it was drawn, and Textual would raise.
            event.prevent_default()
        elif not self.ONE_CLICK and self.rows and place not in (None, self.highlighted):
            event.prevent_default()
            self.highlighted = place

    def action_select(self) -> None:
        """The row is taken now, as the rows may be replaced before a message is handled."""
        if (row := self.current) is not None:
            self.post_message(self.Selected(row))
