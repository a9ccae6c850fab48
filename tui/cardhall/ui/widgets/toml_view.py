"""Textual's `TextArea` for a preset: in the theme's colours, with its faulty lines marked."""

from collections.abc import Collection

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Offset
from textual.message import Message
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult, TextAreaTheme

from cardhall.core.errors import plain
from cardhall.ui.drawing.look import UsesLook
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.terminal.key_splitter import LONGEST_PASTE

LONGEST_TEXT = LONGEST_PASTE - 1
"""Highlighting runs on the event loop. A paste that has been cut short never fits."""
MOST_PARTS = 1000
"""Of lines, and of opening brackets: the time to highlight grows faster than either."""


def fits(text: str) -> bool:
    parts = max(text.count("\n"), text.count("[") + text.count("{"))
    return len(text) <= LONGEST_TEXT and parts <= MOST_PARTS


class TomlView(TextArea, UsesLook):
    DEFAULT_CSS = stylesheet(__file__)
    DEFAULT_CLASSES = "-lines"

    class Full(Message):
        """An edit was refused, because the text would be too long."""

    def __init__(self) -> None:
        super().__init__(language="toml", show_line_numbers=True)
        self.cursor_blink = False
        self.border_title = "TOML"
        self._faulty: Collection[int] = ()

    @property
    def line(self) -> int:
        """The cursor's, from 1."""
        return self.cursor_location[0] + 1

    def show(self, text: str) -> None:
        """It can be undone like typing, unless it is the first text."""
        cursor = self.cursor_location
        with self.prevent(self.Changed):
            if self.text:
                self.replace(text, (0, 0), self.document.end)
            else:
                self.load_text(text)
        self.move_cursor(self.clamp_visitable(cursor))

    def go_to(self, line: int) -> None:
        """With as much as possible of what follows in sight."""
        self.move_cursor(place := self.clamp_visitable((line - 1, 0)))
        top = self.wrapped_document.location_to_offset(place).y
        self.scroll_to(y=max(top - 1, 0), animate=False)

    def mark(self, lines: Collection[int]) -> None:
        self._faulty = lines
        self.refresh()

    def edit(self, edit: Edit) -> EditResult:
        before = self.get_text_range((0, 0), edit.top)
        if not fits(before + edit.text + self.get_text_range(edit.bottom, self.document.end)):
            self.post_message(self.Full())
            return EditResult(self.cursor_location, "")
        return super().edit(edit)

    def get_line(self, line_index: int) -> Text:
        """A file may hold characters that a terminal would obey."""
        line = super().get_line(line_index)
        if not line.plain.isprintable():
            line.plain = "".join(c if c in "\t\u3000" else plain(c) or "?" for c in line.plain)
        return line

    def render_line(self, y: int) -> Strip:
        strip, row = super().render_line(y), y + self.scroll_offset.y
        if not self._faulty or row >= self.wrapped_document.height:
            return strip
        index, column = self.wrapped_document.offset_to_location(Offset(0, row))
        if index + 1 not in self._faulty:
            return strip
        theme, gutter = self.look.theme, self.gutter_width
        mark = ("" if column else f"{index + 1}✗").rjust(gutter - 1)
        marked = Segment(mark, Style(color=theme.panel, bgcolor=theme.bad, bold=True))
        return Strip([marked, *strip.crop(gutter - 1)], strip.cell_length)

    def on_mount(self) -> None:
        self.watch(self.app, "look", self._follow_theme)

    def _follow_theme(self) -> None:
        theme = self.look.theme
        value = Style(color=theme.good)
        styles = {
            "comment": Style(color=theme.muted),
            "toml.type": Style(color=theme.accent),
            "string": value,
            **dict.fromkeys(("number", "float", "boolean"), Style(bold=True)),
        }
        # Reversed, so that they show without colour too.
        cursor, selection = (
            Style(color=ink, bgcolor=theme.background, reverse=True)
            for ink in (theme.text, theme.accent)
        )
        self.register_theme(
            TextAreaTheme(
                "cardhall", cursor_style=cursor, selection_style=selection, syntax_styles=styles
            )
        )
        self.theme = "cardhall"
        self.mutate_reactive(TextArea.theme)
