"""What every game's table has: the cloth, its rail, and a place for a word to the player."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from cardhall.game import Rules
from cardhall.hall.people import Player
from cardhall.ui.canvas import Canvas
from cardhall.ui.look import Look
from cardhall.ui.text import fit, sentence, width, wrap_evenly
from cardhall.ui.themes import blend, ink_on
from cardhall.ui.widgets.painted import Painted, drawn

V = TypeVar("V")


class Notice(Struct, frozen=True):
    text: str
    warning: bool = False


class Felt(Painted, Generic[V]):
    """Shows one view of a hand, live or in a replay."""

    DEFAULT_CSS = "Felt { width: 1fr; height: 1fr; }"

    rules: drawn[Rules | None] = drawn(None)
    view: drawn[V | None] = drawn(None)
    people: drawn[Sequence[Player]] = drawn(())
    """Who is in each seat of the view."""
    notice: drawn[Notice | None] = drawn(None)
    shoe_left: drawn[float | None] = drawn(None)
    commitment: drawn[str] = drawn("")
    seal_is_next: drawn[bool] = drawn(False)
    """The commitment is already that of the shoe after the cards on the felt."""

    def name_of(self, seat: int, me: int | None) -> str:
        name = self.people[seat].name if seat < len(self.people) else ""
        if seat == me and not name:
            return self.look.words("table.you")
        return name or self.look.words("table.seat", number=seat + 1)

    def avatar_of(self, seat: int) -> str:
        return (self.people[seat].avatar if seat < len(self.people) else "") or "☺"

    def cloth(self, canvas: Canvas) -> Canvas:
        """Lay the felt, with a rail where there is room for one. Gives the playing area."""
        theme, words = self.look.theme, self.look.words
        railed = canvas.height >= 17
        cloth = canvas.frame(theme.outer_border) if railed else canvas
        cloth.fill(theme.felt)
        if canvas.height >= 34:
            cloth = cloth.inset(1).frame(blend(theme.felt, theme.felt_print, 0.3))
        edge = canvas.inset(2)
        if railed and self.shoe_left is not None:
            edge.right(0, f" {self.shoe_gauge(8)} ", theme.muted)
        if railed and self.commitment:
            seal = words(
                "table.next_seal" if self.seal_is_next else "table.seal",
                digest=self.commitment[:12],
            )
            edge.right(canvas.height - 1, f" {seal} ", theme.muted)
        return cloth

    def shoe_gauge(self, cells: int) -> str:
        full = round((self.shoe_left or 0) * cells)
        return f"{self.look.words('table.shoe')} {'■' * full}{'□' * (cells - full)}"

    def draw_notice(self, area: Canvas) -> bool:
        """Centre the notice in an area, on a plaque. Says whether there was one."""
        if self.notice is None:
            return False
        theme = self.look.theme
        face = theme.bad if self.notice.warning else theme.panel
        ink = ink_on(face) if self.notice.warning else theme.text
        lines = wrap_evenly(sentence(self.notice.text), area.width - 2)
        if len(lines) > area.height > 0:
            lines[area.height - 1 :] = [fit(" ".join(lines[area.height - 1 :]), area.width - 2)]
        wide = min(max(map(width, lines)) + 4, area.width)
        top = (area.height - len(lines)) // 2
        plaque = area.area((area.width - wide) // 2, top, wide, len(lines))
        plaque.fill(face)
        for y, line in enumerate(lines):
            plaque.centre(y, line, ink, bold=True)
        return True


def draw_badge(area: Canvas, y: int, text: str, net: float, look: Look) -> None:
    """A result, centred on the colour of a gain, a loss or neither."""
    face = look.tone(net)
    padded = f" {text} " if width(text) + 2 <= area.width else text
    area.centre(y, padded, ink_on(face), face, bold=True)
