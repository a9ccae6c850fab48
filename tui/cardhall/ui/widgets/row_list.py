"""A list with a cursor. It draws only the rows in view, however long it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textual import events
from textual.message import Message

from cardhall.ui.canvas import Canvas
from cardhall.ui.widgets.painted import Painted, drawn

T = TypeVar("T")


class RowList(Painted, Generic[T], can_focus=True):
    """A subclass gives `heading` and `paint_row`."""

    ONE_CLICK = True
    """Otherwise a first click only moves the cursor."""
    ALWAYS_MARKED = True
    """Otherwise the cursor shows only while the list has the focus."""

    rows: drawn[Sequence[T]] = drawn(())
    cursor: drawn[int] = drawn(0)

    @dataclass
    class Moved(Message):
        row: Any

    @dataclass
    class Selected(Message):
        row: Any

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._top = 0
        self._page = 1

    @property
    def current(self) -> T | None:
        return self.rows[min(self.cursor, len(self.rows) - 1)] if self.rows else None

    def heading(self) -> tuple[str, str]:
        """The title, and a note for the other end of the top edge."""
        raise NotImplementedError

    def paint_row(self, canvas: Canvas, row: T) -> None:
        raise NotImplementedError

    def row_height(self) -> int:
        return 1

    def when_empty(self) -> str:
        return ""

    def paint(self, canvas: Canvas) -> None:
        theme = self.look.theme
        inside, tall = self.panel(canvas, *self.heading()), self.row_height()
        if not self.rows:
            inside.inset(1).paragraph(0, self.when_empty(), theme.muted)
        self._page = page = max(inside.height // tall, 1)
        cursor = min(self.cursor, len(self.rows) - 1)
        self._top = max(min(self._top, cursor, len(self.rows) - page), cursor - page + 1, 0)
        for place in range(self._top, min(self._top + page, len(self.rows))):
            line = inside.area(0, (place - self._top) * tall, inside.width, tall)
            if place == cursor and (self.ALWAYS_MARKED or self.has_focus):
                line.fill(self.look.highlight)
                line.text(0, 0, "▸", theme.accent, bold=True)
            line.spot(place)
            indent = 2 if self.ALWAYS_MARKED else 1
            self.paint_row(line.area(indent, 0, line.width - indent - 1, tall), self.rows[place])
        draw_scroll_mark(canvas, self._top, page, len(self.rows), theme.accent)

    def move_to(self, place: int) -> None:
        place = max(0, min(place, len(self.rows) - 1))
        if self.rows and place != self.cursor:
            self.cursor = place
            self.post_message(self.Moved(self.rows[place]))

    def on_key(self, event: events.Key) -> None:
        if (step := scroll_step(event.key, self._page, len(self.rows))) is not None:
            event.stop()
            self.move_to(self.cursor + step)
        elif event.key == "enter" and self.rows:
            event.stop()
            self.select()

    def select(self) -> None:
        if self.rows:
            self.post_message(self.Selected(self.current))

    def on_click(self, event: events.Click) -> None:
        if isinstance(place := self.target_at(event), int) and place < len(self.rows):
            event.stop()
            again = place == self.cursor
            self.move_to(place)
            if again or self.ONE_CLICK:
                self.select()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.move_to(self.cursor + 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.move_to(self.cursor - 1)


def scroll_step(key: str, page: int, length: int) -> int | None:
    steps = {"down": 1, "up": -1, "pagedown": page, "pageup": -page, "end": length, "home": -length}
    return steps.get(key)


def draw_scroll_mark(box: Canvas, top: int, page: int, length: int, colour: str) -> None:
    """Thicken the part of a box's right edge that stands for what is in view."""
    if length > page:
        track = box.height - 2
        size = max(track * page // length, 1)
        start = round((track - size) * top / (length - page))
        for y in range(start, start + size):
            box.text(box.width - 1, y + 1, "┃", colour)
