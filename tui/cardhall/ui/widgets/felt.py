"""What every game's table has: the cloth, its rail, and a place for a word to the player."""

from functools import lru_cache, partial
from typing import Any, Generic

from msgspec import Struct
from msgspec.structs import replace
from textual.reactive import reactive, var
from textual.timer import Timer

from cardhall.core.game import RulesT, ViewT
from cardhall.core.language import Words
from cardhall.protocol.snapshots import HandState, Snapshot
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.celebration import FRAME_SECONDS, Celebration, draw_celebration
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import fit, width, wrap_evenly
from cardhall.ui.drawing.themes import Theme, blend, ink_on
from cardhall.ui.widgets.painted import Painted

RAIL_FROM = 17


class Caption(Struct, frozen=True):
    """A word to the player, on the felt."""

    text: str
    warning: bool = False


class Felt(Painted, Generic[RulesT, ViewT]):
    """Shows a snapshot: of a live table, a replay or a drill."""

    DEFAULT_CSS = "Felt { width: 1fr; height: 1fr; }"

    snapshot: var[Snapshot[RulesT, ViewT] | None] = var(None)
    caption: reactive[Caption | None] = reactive(None)
    chat: reactive[str] = reactive("")
    """For the rail, where the screen has no other place for it."""
    celebration: reactive[Celebration | None] = reactive(None)

    _next_frame: Timer | None = None

    def watch_celebration(self, celebration: Celebration | None) -> None:
        if self._next_frame:
            self._next_frame.stop()
        if celebration:
            step = partial(setattr, self, "celebration", celebration.next())
            self._next_frame = self.set_timer(FRAME_SECONDS, step)

    def overlay(self, canvas: Canvas) -> None:
        if self.celebration and canvas.height:
            draw_celebration(canvas, self.celebration, self.look.theme)

    def watch_snapshot(
        self, old: Snapshot[RulesT, ViewT] | None, now: Snapshot[RulesT, ViewT] | None
    ) -> None:
        """Other people's bets and chat bring many snapshots, and change nothing on the felt."""
        if (
            old is now
            or not (old and now)
            or replace(old, company=now.company, match=now.match) != now
        ):
            self.refresh()

    @property
    def view(self) -> ViewT | None:
        return self.snapshot.view if self.snapshot else None

    @property
    def shoe_left(self) -> float | None:
        """The share of the shoe that is undealt, in a game that shows it."""
        return None

    def name_of(self, seat: int) -> str:
        return name_of(self.snapshot.hand if self.snapshot else None, seat, self.look.words)

    def avatar_of(self, seat: int) -> str:
        hand = self.snapshot and self.snapshot.hand
        return "".join(who.avatar for who in hand.occupants[seat : seat + 1]) or "☺" if hand else ""

    def cloth(self, canvas: Canvas) -> Canvas:
        """Lay the felt, with a rail where there is room for one. Gives the playing area."""
        theme = self.look.theme
        railed = canvas.height >= RAIL_FROM
        bare, margins = _bare_table(canvas.width, canvas.height, theme)
        canvas.paste(0, 0, bare)
        cloth = canvas.inset(*margins)
        edge = canvas.inset(2)
        if railed and self.shoe_left is not None:
            edge.right(0, f" {self.shoe_gauge(8)} ", theme.muted)
        if railed and self.chat:
            edge.text(0, canvas.height - 1, f" {fit(self.chat, edge.width - 2)} ", theme.text)
        return cloth

    def shoe_gauge(self, cells: int) -> str:
        full = round((self.shoe_left or 0) * cells)
        return f"{self.look.words('table.shoe')} {'■' * full}{'□' * (cells - full)}"

    def draw_caption(self, area: Canvas) -> bool:
        """Centre the caption in an area, on a plaque. Says whether there was one."""
        if self.caption is None:
            return False
        theme = self.look.theme
        face = theme.bad if self.caption.warning else theme.panel
        ink = ink_on(face) if self.caption.warning else theme.text
        lines = wrap_evenly(self.caption.text, area.width - 2)
        if len(lines) > area.height > 0:
            lines[area.height - 1 :] = [fit(" ".join(lines[area.height - 1 :]), area.width - 2)]
        wide = min(max(map(width, lines)) + 4, area.width)
        top = (area.height - len(lines)) // 2
        plaque = area.area((area.width - wide) // 2, top, wide, len(lines))
        plaque.fill(face)
        for y, line in enumerate(lines):
            plaque.centre(y, line, ink, bold=True)
        return True


@lru_cache(maxsize=16)
def _bare_table(columns: int, rows: int, theme: Theme) -> tuple[Canvas, tuple[int, int]]:
    """The felt and its rail, with the margins around the playing area."""
    table = Canvas(columns, rows, theme.background)
    cloth = table.frame(theme.outer_border) if rows >= RAIL_FROM else table
    cloth.fill(theme.felt)
    if rows >= 2 * RAIL_FROM:
        cloth = cloth.inset(1).frame(blend(theme.felt, theme.felt_print, 0.3))
    return table, ((columns - cloth.width) // 2, (rows - cloth.height) // 2)


def name_of(hand: HandState[Any] | None, seat: int, words: Words) -> str:
    """A hand file may name only some of its seats."""
    if hand and seat in hand.own_seats and hand.own_seats[1:]:
        return words("table.spot", number=hand.own_seats.index(seat) + 1)
    if hand and seat < len(hand.occupants) and (name := hand.occupants[seat].shown(words)):
        return name
    return words("table.you" if hand and seat in hand.own_seats else "table.seat", number=seat + 1)


def draw_badge(area: Canvas, y: int, text: str, net: float, look: Look) -> None:
    """A result, centred on the colour of a gain, a loss or neither."""
    face = look.tone(net)
    padded = f" {text} " if width(text) + 2 <= area.width else text
    area.centre(y, padded, ink_on(face), face, bold=True)
