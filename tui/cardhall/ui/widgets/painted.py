"""The base of the table's widgets: draw on a canvas, and send the terminal only what changed."""

from collections.abc import Callable
from typing import Self

from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import UsesLook
from cardhall.ui.drawing.text import fit


class DirectPainter:
    """An app that has its own way of getting repainted widgets onto the terminal."""

    def paint_soon(self, widget: "Painted") -> None:
        raise NotImplementedError

    def before_next_frame(self, step: Callable[[], object]) -> None:
        """Put off a step of an animation, which may then be overtaken by the next."""
        raise NotImplementedError


class Painted(Widget, UsesLook):
    ALLOW_SELECT = False

    _canvas: Canvas | None = None
    _stale = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False

    def paint(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def overlay(self, canvas: Canvas) -> None:
        """Draw over what `paint` drew."""

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> Self:
        """A plain refresh, as a reactive asks for, paints once and sends only what differs."""
        if regions or layout or not repaint or self._canvas is None:
            self._canvas = None if repaint and not regions else self._canvas
            return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)
        if isinstance(app := self.app, DirectPainter):
            app.paint_soon(self)
        else:
            self.repaint_when_idle()
        return self

    def repaint_when_idle(self) -> None:
        self._stale = True
        self.check_idle()

    def paint_over(self, size: tuple[int, int]) -> tuple[Canvas, list[Region]] | None:
        """A new picture and where it differs from the old, unless there was none of this size."""
        old = self._canvas
        if old is None or (old.width, old.height) != size:
            return None
        self._canvas = self._fresh_canvas(size)
        return self._canvas, list(self._canvas.changes_from(old))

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
            self._canvas = self._fresh_canvas(size)
        return self._canvas.strip(y) if y < size.height else Strip.blank(size.width)

    def on_idle(self) -> None:
        if not self._stale:
            return
        self._stale = False
        if (painted := self.paint_over(self.size)) is None:
            self._canvas = None
            self.refresh()
        elif changes := painted[1]:
            self.refresh(*changes)

    def _fresh_canvas(self, size: tuple[int, int]) -> Canvas:
        canvas = Canvas(*size, self.look.theme.background)
        self.paint(canvas)
        self.overlay(canvas)
        return canvas


class Picture(Painted):
    """For cards or a plot on one screen. Its owner calls `refresh`."""

    def __init__(self, draw: Callable[[Canvas, "Picture"], object], *, id: str) -> None:
        super().__init__(id=id)
        self._draw = draw

    def paint(self, canvas: Canvas) -> None:
        self._draw(canvas, self)
