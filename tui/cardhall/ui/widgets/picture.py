"""A widget that a function paints."""

from collections.abc import Callable

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.widgets.painted import Painted


class Picture(Painted):
    """For cards or a plot on one screen. Its owner calls `refresh`."""

    def __init__(self, draw: Callable[[Canvas, "Picture"], object], *, id: str) -> None:
        super().__init__(id=id)
        self._draw = draw

    def paint(self, canvas: Canvas) -> None:
        self._draw(canvas, self)
