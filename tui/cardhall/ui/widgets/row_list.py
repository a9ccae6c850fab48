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
from textual.style import Style as TextStyle
from textual.widgets import OptionList

from cardhall.ui.drawing.fitted import Fitted, prose, spread, styled
from cardhall.ui.drawing.large_buttons import HEIGHT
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

    def __init__(self) -> None:
        super().__init__()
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

    def one_click(self) -> bool:
        return self.ONE_CLICK

    def between_arrows(self, value: Content) -> Content:
        """A click on either arrow is an `action_step`."""
        large = self.look.large
        less, more = (
            styled(arrow, "bold $background on $accent" if large else "$accent").stylize(
                TextStyle.from_meta({"step": up})
            )
            for arrow, up in zip(
                ("  ◂  ", "  ▸  ") if large else ("◂ ", " ▸"), (False, True), strict=True
            )
        )
        spare = max(10 - value.cell_length, 2) * large
        return less + value.pad_left(spare // 2).pad_right(spare - spare // 2) + more

    def label_and_value(self, room: int, label: Content, value: Content) -> Content:
        """A large row has a second line for a value that would cut its label."""
        if self._row_height > 1 and label.cell_length + value.cell_length >= room:
            return spread(room, label, Content()) + "\n" + spread(room, Content(), value)
        return spread(room, label, value)

    def when_empty(self) -> str:
        return ""

    def set_rows(self, rows: Sequence[T], cursor: int | None = None) -> None:
        """The cursor and the scroll stay where they were, unless a `cursor` is given."""
        place, top = self.highlighted if cursor is None else cursor, self.scroll_y
        self.rows, self._row_height = [], self._padded_height()
        self.clear_options().add_rows(rows)
        if rows:
            self.scroll_y, self.highlighted = top, place or 0
        else:
            self.add_option(prose(self.when_empty(), "$text-muted")).disable_option_at_index(0)
        self.show_heading()

    def add_rows(self, rows: Iterable[T]) -> None:
        self.rows += (added := list(rows))
        self.add_options(
            Fitted(partial(self._lay_out_padded, row), self._row_height) for row in added
        )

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
        row, line = divmod(self.scroll_offset.y + y, self._row_height)
        if row != self.highlighted or (line and not self.look.large):
            return strip
        accent = Style(color=self.look.theme.accent, bold=True)
        mark = Segment(
            "▎" if self.look.large else "▸", (next(iter(strip)).style or Style()) + accent
        )
        return Strip([mark, *strip.crop(1)], strip.cell_length)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual raises on paging through a list that has no room on the screen."""
        return not action.startswith("page_") or bool(self.scrollable_content_region)

    def on_mount(self) -> None:
        self.watch(self.app, "look", lambda: self.set_rows(self.rows), init=False)

    def on_resize(self) -> None:
        if self.rows and self._row_height != self._padded_height():
            self.set_rows(self.rows)
        self.show_heading()
        self.scroll_to_highlight()

    def on_click(self, event: events.Click) -> None:
        place = event.style.meta.get("option")
        if place is not None and place >= self.option_count:
            # The row has gone since it was drawn, and Textual would raise.
            event.prevent_default()
        elif place is not None and (up := self._arrow_at(event)) is not None:
            event.prevent_default()
            self.highlighted = place
            self.action_step(up)
        elif self.rows and place not in (None, self.highlighted) and not self.one_click():
            event.prevent_default()
            self.highlighted = place

    def action_step(self, up: bool) -> None:
        """Change the value that the current row shows `between_arrows`."""

    def action_select(self) -> None:
        """The row is taken now, as the rows may be replaced before a message is handled."""
        if (row := self.current) is not None:
            self.post_message(self.Selected(row))

    def _padded_height(self) -> int:
        least = 2 if self.look.short else HEIGHT if self.look.large else 1
        return max(self.row_height(), least)

    def _lay_out_padded(self, row: T, room: int) -> Content:
        content = self.lay_out(row, room)
        if not self.look.large:
            return content
        spare = max(self._row_height - 1 - content.plain.count("\n"), 0)
        return Content(" \n" * (spare // 2)) + content + "\n " * (spare - spare // 2)

    def _arrow_at(self, event: events.Click) -> bool | None:
        """An arrow takes clicks in the whole height of its row."""
        line = event.screen_y - self.content_region.y + self.scroll_offset.y
        top = event.screen_y - line % self._row_height
        rows = range(max(top, self.content_region.y), top + self._row_height)
        found = (self.screen.get_style_at(event.screen_x, y).meta.get("step") for y in rows)
        return next((up for up in found if up is not None), None)
