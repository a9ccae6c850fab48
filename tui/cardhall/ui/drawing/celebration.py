"""A brief celebration over the felt: a ribbon that unrolls, and sparks that fly from it."""

import math
from typing import NamedTuple

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import width
from cardhall.ui.drawing.themes import Theme, ink_on

FRAMES = 8
FRAME_SECONDS = 0.15
_SPARKS = "★◆·✦·"
# Successive sparks at this angle spread evenly, however many there are.
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Celebration(NamedTuple):
    title: str
    frame: int = 0

    def next(self) -> "Celebration | None":
        return Celebration(self.title, self.frame + 1) if self.frame + 1 < FRAMES else None


def draw_celebration(felt: Canvas, celebration: Celebration, theme: Theme) -> None:
    """The ribbon goes where it covers least, and sparks go only on bare felt."""
    title = f"★  {' '.join(celebration.title.upper())}  ★"
    title = title if width(title) + 4 <= felt.width else celebration.title
    wide, rows = min(width(title) + 8, felt.width), 3 if felt.height >= 17 else 1
    column = felt.area((felt.width - wide) // 2, 0, wide, felt.height)
    covered = [sum(column.cover(x, y, theme.felt) for x in range(wide)) for y in range(felt.height)]
    top = min(
        range(felt.height - rows + 1),
        key=lambda y: sum(covered[y : y + rows]) + abs(2 * y + rows - felt.height),
    )
    inks = theme.accent, theme.felt_print, theme.felt_text
    count, flown = felt.width * felt.height // 30, (celebration.frame + 2) / FRAMES
    for n in range(count):
        far, angle = flown * math.sqrt((n + 1) / count) * 0.6, n * _GOLDEN_ANGLE
        x = round(felt.width * (0.5 + far * math.cos(angle)))
        y = round(top + rows // 2 + felt.height * far * math.sin(angle))
        inside = 0 < x < felt.width - 1 and 0 <= y < felt.height
        if inside and not any(felt.cover(near, y, theme.felt) for near in (x - 1, x, x + 1)):
            felt.text(x, y, _SPARKS[(n + celebration.frame) % len(_SPARKS)], inks[n % len(inks)])
    ribbon = column.area(0, top, wide, rows).inset(
        max(3 - celebration.frame, 0) * (wide > width(title) + 6)
    )
    ribbon.fill(theme.accent)
    if rows > 1:
        ribbon.frame(ink_on(theme.accent))
    ribbon.centre(rows // 2, title, ink_on(theme.accent), bold=True)
