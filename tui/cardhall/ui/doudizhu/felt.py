"""The Dou Dizhu table: an opponent in each top corner, the kitty between them, the hand below."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.reactive import reactive

from cardhall.cards import Card
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.doudizhu.view import DouDizhuView
from cardhall.money import format_change
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import (
    INDEX,
    LARGE,
    MEDIUM,
    SMALL,
    Size,
    draw_card,
    draw_line,
    size_within,
)
from cardhall.ui.doudizhu.hand import NARROW, draw_hand, draw_overlapped
from cardhall.ui.text import first_that_fits, sentence, width, wrap_evenly
from cardhall.ui.themes import Theme, blend, ink_on
from cardhall.ui.widgets.felt import Felt, draw_badge

SHORT = Size(5, 4)


class DouDizhuFelt(Felt[DouDizhuRules, DouDizhuView], can_focus=True):
    chosen: reactive[tuple[Card, ...]] = reactive(())
    cursor: reactive[Card | None] = reactive(None)
    tracker: reactive[bool] = reactive(False)

    @dataclass
    class Swept(Message):
        """The mouse is down, and has gone from one card to another, or stayed on the first."""

        first: Card
        last: Card
        starting: bool

    _pressed: Card | None = None

    def paint(self, canvas: Canvas) -> None:
        table, view = self.cloth(canvas), self.view
        if view is None:
            self._empty(table)
            return
        large = table.width >= 72 and table.height >= 32
        size = size_within(self.look, LARGE if large else MEDIUM if table.height >= 18 else SMALL)
        size = NARROW if size == SMALL or table.width < 46 else size
        played = MEDIUM if large else SHORT if table.height >= 18 else SMALL
        me = view.seat or 0
        # From the bottom up: the player's line, the hand, the tracker, their play.
        bottom = table.height - size.height - 2 - large
        self._own_seat(table.below(bottom), view, me, size)
        if self.tracker and view.landlord is not None and view.phase == "playing":
            bottom -= 2
            self._tracker(table.area(0, bottom, table.width, 2), view)
        mine = played if large else SMALL
        bottom -= mine.height
        self._last_turn(table.area(0, bottom, table.width, mine.height), view, me, mine, 0)
        top = (
            self._opponents(table.inset(1 if table.width > 44 else 0, large), view, me, played)
            + large
        )
        self._middle(table.area(0, top, table.width, bottom - top), view)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if isinstance(card := self.target_at(event), Card):
            self._pressed = card
            self.capture_mouse()
            self.post_message(self.Swept(card, card, starting=True))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._pressed and isinstance(card := self.target_at(event), Card):
            self.post_message(self.Swept(self._pressed, card, starting=False))

    def on_mouse_up(self) -> None:
        self._pressed = None
        self.release_mouse()

    def _empty(self, table: Canvas) -> None:
        theme, words = self.look.theme, self.look.words
        y = (table.height - MEDIUM.height - 5) // 2
        for layer in range(3):
            draw_card(table, (table.width - MEDIUM.width) // 2 - 1 + layer, y, None, MEDIUM, theme)
        table.centre(y + 6, words("doudizhu.title").upper(), theme.felt_print, bold=True)
        if self.snapshot:
            rules = " · ".join(map(words, GAME.summary(self.snapshot.rules)))
            table.centre(y + 7, first_that_fits(table.width, rules, ""), theme.felt_print)
        self.draw_caption(table.area(0, y + 8, table.width, 2))

    def _opponents(self, area: Canvas, view: DouDizhuView, me: int, played: Size) -> int:
        """The next to play sits on the right. Gives the rows used."""
        half, theme = area.width // 2, self.look.theme
        corner = (area.width - 14) // 2
        shown = any(view.hands[(me + step) % 3] for step in (1, 2))
        # Hands that are on show take the room of the larger cards, unless there is room for both.
        fan, played = played, SMALL if shown and played != MEDIUM else played
        held = fan.height + (fan != SMALL) if shown or fan == MEDIUM else 0
        rows = 2 + held
        for side, seat in ((-1, (me + 2) % 3), (1, (me + 1) % 3)):
            label = area.area(0 if side < 0 else area.width - corner, 0, corner, 2)
            self._name_plate(label, view, seat, side)
            own = area.area(
                0 if side < 0 else area.width - half + 1, 2, half - 1, rows - 2 + played.height
            )
            cards = view.hands[seat] or [None] * (view.counts[seat] if played == MEDIUM else 0)
            if cards:
                _draw_run(own.area(0, 0, own.width, held), cards, fan, side, theme)
            self._last_turn(own.below(rows - 2), view, seat, played, side)
        kitty = area.area(corner, 0, 14, 2)
        draw_line(kitty.area(0, 0, 14, 1), view.kitty or [None] * view.kitty_count, theme)
        if view.stake.total:
            kitty.centre(
                1,
                self.look.words("doudizhu_ui.stake", stake=view.stake.total),
                theme.felt_print,
                bold=True,
            )
        return rows + played.height

    def _name_plate(self, area: Canvas, view: DouDizhuView, seat: int, side: int) -> None:
        theme, words = self.look.theme, self.look.words
        name, role = f"{self.avatar_of(seat)} {self.name_of(seat)}", self._role(view, seat)
        count = view.counts[seat]
        cards, brief = words("doudizhu_ui.cards", count=count), str(count)
        bid = self._bid(view, seat) if view.landlord is not None else ""
        if view.net:
            cards, brief = (
                f"{cards} · {format_change(view.net[seat])}",
                format_change(view.net[seat]),
            )
        turn = view.turn == seat
        short = f"{name} {'★' if seat == view.landlord else ''}".strip()
        first = first_that_fits(
            area.width - 2 * turn, " · ".join(filter(None, (name, role))), short
        )
        second = first_that_fits(area.width, " · ".join(filter(None, (cards, bid))), cards, brief)
        face = theme.accent if turn else None
        lines = [
            (f"▸ {first}" if turn else first, ink_on(face) if face else theme.felt_text, face),
            (second, ink_on(theme.bad), theme.bad)
            if 0 < count <= 2 and view.phase == "playing"
            else (second, theme.felt_text, None),
        ]
        for y, (text, ink, on) in enumerate(lines):
            area.text(0 if side < 0 else area.width - width(text), y, text, ink, on, bold=not y)

    def _role(self, view: DouDizhuView, seat: int) -> str:
        if view.landlord is None:
            return ""
        words = self.look.words
        return (
            f"★ {words('doudizhu_ui.landlord')}"
            if seat == view.landlord
            else words("doudizhu_ui.peasant")
        )

    def _bid(self, view: DouDizhuView, seat: int) -> str:
        return self.look.words(GAME.describe(move)) if (move := view.last_answer(seat)) else ""

    def _last_turn(
        self, area: Canvas, view: DouDizhuView, seat: int, size: Size, side: int
    ) -> None:
        """A seat's bid, play or pass. It is cleared away when the turn comes round again."""
        turn = view.last_turns[seat]
        if view.turn == seat:
            return
        if turn and turn.play:
            _draw_run(area, turn.cards, size, side, self.look.theme)
            return
        said = (
            self.look.words("doudizhu.said.pass")
            if turn
            else ""
            if view.history
            else self._bid(view, seat)
        )
        if said:
            x = {-1: 0, 0: (area.width - width(said) - 2) // 2, 1: area.width - width(said) - 2}[
                side
            ]
            area.text(
                x, (area.height - 1) // 2, f" {said} ", self.look.theme.text, self.look.theme.panel
            )

    def _middle(self, area: Canvas, view: DouDizhuView) -> None:
        if view.net is None or view.landlord is None or self.caption:
            if not self.draw_caption(area):
                title = self.look.words("doudizhu.title").upper()
                faint = blend(self.look.theme.felt, self.look.theme.felt_print, 0.3)
                area.centre((area.height - 1) // 2, f"─── {title} ───", faint, bold=True)
            return
        words, stake, me = self.look.words, view.stake, view.seat or 0
        side = "landlord" if view.net[view.landlord] > 0 else "peasants"
        factors = map(words, stake.factors)
        sums = words("doudizhu_ui.worked_out", factors=" × ".join(factors), stake=stake.total)
        paid = words(f"doudizhu_ui.paid.{side}", stake=stake.total, double=2 * stake.total)
        lines = (
            [sums, paid]
            if area.height > 2 and width(sums) <= area.width
            else wrap_evenly(sums, area.width)
        )
        y = max((area.height - 1 - len(lines)) // 2, 0)
        key = f"doudizhu_ui.won.{side}"
        won = first_that_fits(area.width - 6, words.both(key), words(key))
        draw_badge(area, y, f"{won}  {format_change(view.net[me])}", view.net[me], self.look)
        for row, line in enumerate(lines, y + 1):
            area.centre(row, sentence(line) if line == paid else line, self.look.theme.felt_text)

    def _tracker(self, area: Canvas, view: DouDizhuView) -> None:
        theme = self.look.theme
        step = 3 if area.width >= 45 else 2
        box = area.area((area.width - 15 * step - 1) // 2, 0, 15 * step + 1, 2)
        box.fill(theme.panel)
        for place, (rank, count) in enumerate(view.unseen.items()):
            label = Card(rank).label if step == 3 else rank
            box.text(place * step, 0, label.rjust(step), theme.muted)
            ink = theme.accent if count == 4 else theme.text
            box.text(place * step, 1, str(count or "·").rjust(step), ink, bold=count > 0)

    def _own_seat(self, area: Canvas, view: DouDizhuView, me: int, size: Size) -> None:
        theme, words = self.look.theme, self.look.words
        y = area.height - 1
        name = f"{self.avatar_of(me)} {self.name_of(me)}"
        role = self._role(view, me)
        hand = view.hands[me]
        cards = (
            ""
            if hand
            else words("doudizhu_ui.cards", count=view.counts[me])
            if view.counts[me]
            else ""
        )
        line = area.inset(area.width > 44).below(y)
        end = line.width
        if self.chosen:
            kind = view.name_of(self.chosen)
            text = f"✓ {words(kind)}" if kind else words("doudizhu_ui.not_a_play")
            end = line.right(0, text, theme.felt_print, bold=kind is not None) - 1
        label = first_that_fits(
            end - 2, " · ".join(filter(None, (name, role, cards))), role or name
        )
        if view.turn == me:
            line.text(0, 0, f"▸ {label}", ink_on(theme.accent), theme.accent, bold=True)
        else:
            line.text(0, 0, label, theme.felt_text, bold=True)
        if hand:
            draw_hand(area, hand, size, theme, self.chosen, self.cursor)


def _draw_run(
    area: Canvas, cards: Sequence[Card | None], size: Size, side: int, theme: Theme
) -> None:
    """Cards against the left edge (-1), the right (1), or in the middle (0)."""
    under = len(cards) - 1
    step = INDEX if cards[0] and size.width + INDEX * under <= area.width else 2
    wide = size.width + step * under
    if size == SMALL or wide > area.width:
        size, wide = SMALL, min(4 * len(cards) - 1, area.width)
    x = (area.width - wide) * (side + 1) // 2
    if size == SMALL:
        draw_line(area.area(x, 0, wide, area.height), cards, theme, centred=side >= 0)
        return
    for place, card in enumerate(cards):
        draw_overlapped(
            area, x + step * place, 0, card, size, theme, step if place < under else None
        )
