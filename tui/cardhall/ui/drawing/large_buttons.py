"""Buttons for a thumb: three rows high, and sharing the width of the screen."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import width
from cardhall.ui.drawing.themes import blend, ink_on

HEIGHT = 3
NARROWEST, WIDEST = 5, 24


class LargeButton(NamedTuple):
    label: str
    target: object
    kind: Literal["main", "plain", "refused"] = "plain"

    @property
    def least_width(self) -> int:
        return max(width(self.label) + 2, NARROWEST)


def fit_in_a_row(buttons: Sequence[LargeButton], room: int) -> bool:
    return sum(button.least_width + 1 for button in buttons) - 1 <= room


def in_rows(buttons: Sequence[LargeButton], room: int) -> list[list[LargeButton]]:
    """As few rows as hold them, of about one length."""

    def filled(limit: int) -> list[list[LargeButton]]:
        rows: list[list[LargeButton]] = [[]]
        for button in buttons:
            if rows[-1] and not fit_in_a_row([*rows[-1], button], limit):
                rows.append([])
            rows[-1].append(button)
        return rows

    fewest = filled(room)
    evener = (filled(limit) for limit in range(room // 2, room) if fewest[1:])
    return next((rows for rows in evener if len(rows) == len(fewest)), fewest)


def draw_row(canvas: Canvas, buttons: Sequence[LargeButton], look: Look) -> None:
    """Spare columns go to the narrowest. A gap belongs to the button before it."""
    widths = [min(button.least_width, canvas.width) for button in buttons]
    while widths and sum(widths) + len(widths) <= canvas.width and min(widths) < WIDEST:
        widths[widths.index(min(widths))] += 1
    left = max((canvas.width - sum(widths) - len(widths) + 1) // 2, 0)
    places = accumulate((wide + 1 for wide in widths), initial=left)
    for button, wide, x in zip(buttons, widths, places, strict=False):
        _draw(canvas.area(x, 0, wide, HEIGHT), button, look)
        canvas.area(x, 0, wide + 1, HEIGHT).spot(button.target)


def _draw(area: Canvas, button: LargeButton, look: Look) -> None:
    theme, main, refused = look.theme, button.kind == "main", button.kind == "refused"
    face = theme.accent if main else blend(theme.background, theme.text, 0.06 if refused else 0.18)
    ink = ink_on(face) if main else theme.muted if refused else theme.text
    if look.ascii or look.few_colours:
        inside = area.inset(1, 1) if refused else area.frame(theme.accent if main else theme.muted)
        inside.centre(0, button.label, ink, face if main else None, bold=not refused)
        return
    area.fill(face)
    area.text(0, 0, "▆" * area.width, face, theme.background)
    area.text(0, 2, "▂" * area.width, theme.background, face)
    area.centre(1, button.label, ink, bold=not refused)
