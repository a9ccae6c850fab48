"""A widget that a function paints."""

from collections.abc import Callable
from typing import Any

from textual import events

from cardhall.ui.canvas import Canvas
from cardhall.ui.widgets.painted import Painted


class Picture(Painted):
    """For a part of one screen. Its owner calls `repaint`; `clicked` gets the spot clicked."""

    def __init__(
        self,
        draw: Callable[[Canvas, "Picture"], object],
        *,
        id: str,
        clicked: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._clicked = clicked

    def paint(self, canvas: Canvas) -> None:
        self._draw(canvas, self)

    def on_click(self, event: events.Click) -> None:
        if self._clicked and self.screen.is_active and (target := self.target_at(event)):
            self._clicked(target)
