"""The base of Cardhall's widgets: draw on a canvas, and send the terminal only what changed."""

from typing import Any, TypeVar

from textual import events
from textual.reactive import var
from textual.strip import Strip
from textual.widget import Widget

from cardhall.ui.canvas import Canvas
from cardhall.ui.look import Look, look_of
from cardhall.ui.text import fit

T = TypeVar("T")


class drawn(var[T]):
    """A reactive that its widget is painted from."""

    def __init__(self, default: Any) -> None:
        super().__init__(default, init=False)

    def __set__(self, obj: Any, value: T) -> None:
        if getattr(obj, self.name) != value:
            super().__set__(obj, value)
            obj.repaint()


class Painted(Widget):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._canvas: Canvas | None = None
        self._stale = False

    @property
    def look(self) -> Look:
        return look_of(self)

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def repaint(self) -> None:
        """Paint again once the widget is idle, however many things have changed by then."""
        self._stale = True
        self.check_idle()

    def target_at(self, event: events.MouseEvent) -> object:
        """What was marked with `Canvas.spot` under the mouse."""
        place = event.screen_offset - self.region.offset
        return self._canvas.target_at(*place) if self._canvas else None

    def panel(self, canvas: Canvas, title: str, note: str = "") -> Canvas:
        """Draw the widget as a titled box. Gives the area inside it."""
        theme = self.look.theme
        inside = canvas.frame(theme.accent if self.has_focus else theme.inner_border)
        inside.fill(theme.panel)
        top = canvas.inset(1)
        if note:
            top.right(0, f" {note} ", theme.muted)
        if title:
            top.text(0, 0, f" {fit(title, top.width - 2)} ", theme.accent, bold=True)
        return inside

    def render_line(self, y: int) -> Strip:
        size = self.size
        if self._canvas is None or (self._canvas.width, self._canvas.height) != size:
            self._canvas = self._fresh_canvas()
        return self._canvas.strip(y) if y < size.height else Strip.blank(size.width)

    def on_idle(self) -> None:
        if not self._stale:
            return
        self._stale = False
        old = self._canvas
        if old is None or (old.width, old.height) != self.size:
            self._canvas = None
            self.refresh()
            return
        self._canvas = self._fresh_canvas()
        if changes := list(self._canvas.changes_from(old)):
            self.refresh(*changes)

    def on_focus(self) -> None:
        self.repaint()

    def on_blur(self) -> None:
        self.repaint()

    def _fresh_canvas(self) -> Canvas:
        canvas = Canvas(*self.size, self.look.theme.background)
        self.paint(canvas)
        return canvas
