"""Things to choose among, side by side on a few rows. Each can be clicked or tapped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual import events
from textual.message import Message
from textual.reactive import reactive

from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.large_buttons import HEIGHT
from cardhall.ui.drawing.text import fit, width
from cardhall.ui.drawing.themes import blend, ink_on
from cardhall.ui.widgets.painted import Painted


class PadKey(NamedTuple):
    value: str
    label: str
    figure: str = ""
    """After the label, and never cut."""
    lit: bool = True


class Pad(Painted):
    keys: reactive[tuple[PadKey, ...]] = reactive(())

    @dataclass
    class Pressed(Message):
        value: str

    def paint(self, canvas: Canvas) -> None:
        theme, rows = self.look.theme, _laid_out(self.keys, canvas.width, canvas.height)
        tall = min(canvas.height // max(len(rows), 1), HEIGHT)
        for y, row in enumerate(rows):
            x = (canvas.width - sum(width(text) + 1 for _, text in row) + 1) // 2
            for key, text in row:
                face = theme.accent if key.lit else blend(theme.background, theme.text, 0.15)
                area = canvas.area(x, y * tall, width(text), tall)
                area.fill(face)
                if tall == HEIGHT:
                    area.text(0, tall - 1, "▀" * width(text), face, theme.background)
                area.text(0, (tall - 1) // 2, text, ink_on(face), face, bold=key.lit)
                area.spot(key)
                x += width(text) + 1

    def on_click(self, event: events.Click) -> None:
        if isinstance(key := self.target_at(event), PadKey):
            event.stop()
            self.post_message(self.Pressed(key.value))


def _laid_out(keys: Sequence[PadKey], room: int, most: int) -> list[list[tuple[PadKey, str]]]:
    """With the widest margins that fit; failing that, with the longest labels cut."""
    rows: list[list[tuple[PadKey, str]]] = []
    for margin, longest in [(2, room), *((1, n) for n in range(room, 1, -1)), (0, 2)]:
        rows, x = [], room
        for key in keys:
            text = " " * margin + f"{fit(key.label, longest)} {key.figure}".strip() + " " * margin
            if x + width(text) > room:
                rows.append([])
                x = 0
            rows[-1].append((key, text))
            x += width(text) + 1
        if len(rows) <= (most if margin < 2 else max(most // HEIGHT, 1)):
            break
    return rows
