"""A series as bars: a sparkline on one row, a plot on several."""

from collections.abc import Callable, Sequence

from cardhall.ui.drawing.canvas import Canvas

_EIGHTHS = " ▁▂▃▄▅▆▇█"


def draw_bars(
    canvas: Canvas,
    values: Sequence[float],
    colour: Callable[[int], str],
    *,
    span: tuple[float, float] | None = None,
    stretch: bool = False,
) -> None:
    """`colour` is asked about each value's index. With `stretch`, the series fills the width."""
    if not values or not canvas.height:
        return
    low, high = span or (min(values), max(values))
    wide = max(min(canvas.width // len(values), canvas.height // 2 + 1), 1)
    columns = canvas.width if stretch else min(canvas.width, len(values) * wide)
    for x in range(columns):
        index = len(values) - 1 - (columns - 1 - x) // wide
        if stretch:
            index = min(x * len(values) // max(columns - 1, 1), len(values) - 1)
        share = (values[index] - low) / (high - low) if high > low else 0.4
        eighths = 1 + round(share * (canvas.height * 8 - 1))
        for y in range(canvas.height):
            canvas.text(
                x, canvas.height - 1 - y, _EIGHTHS[max(0, min(eighths - 8 * y, 8))], colour(index)
            )
