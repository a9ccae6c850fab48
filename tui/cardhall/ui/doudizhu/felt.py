"""The Dou Dizhu table: an opponent in each top corner, the kitty between them, the hand below."""

from collections.abc import Sequence

from textual.reactive import reactive

from cardhall.cards import JOKERS, Card
from cardhall.doudizhu.bidding import SEATS
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.plays import PASS
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.doudizhu.spelling import briefly, own_terms
from cardhall.doudizhu.view import DouDizhuView
from cardhall.money import format_change
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import LARGE, MEDIUM, SMALL, Size, brief_name, draw_card, draw_line
from cardhall.ui.doudizhu.choosing import ShowsHand
from cardhall.ui.doudizhu.hand import (
    LEFT,
    MIDDLE,
    RIGHT,
    SHORT,
    arranged,
    draw_hand,
    draw_run,
    fans_within,
    hand_size,
)
from cardhall.ui.doudizhu.selection import told_apart
from cardhall.ui.text import first_that_fits, sentence, width, wrap_evenly
from cardhall.ui.themes import blend, ink_on
from cardhall.ui.widgets.felt import Felt, draw_badge


class DouDizhuFelt(Felt[DouDizhuRules, DouDizhuView], ShowsHand, can_focus=True):
    tracker: reactive[bool] = reactive(False)

    def paint(self, canvas: Canvas) -> None:
        table, view = self.cloth(canvas), self.view
        if view is None:
            self._empty(table)
            return
        large = table.width >= 72 and table.height >= 32
        size = hand_size(
            self.look, table, LARGE if large else MEDIUM if table.height >= 18 else SMALL
        )
        played = MEDIUM if large else SHORT if table.height >= 18 else SMALL
        me = view.seat or 0
        # From the bottom up: the player's line, the hand, the tracker, their play.
        bottom = table.height - size.height - 2 - large
        self._own_seat(table.below(bottom), view, me, size)
        if self.tracker and view.landlord is not None and view.phase != "over":
            bottom -= 2
            self._tracker(table.area(0, bottom, table.width, 2), view)
        mine = played if large else SMALL
        bottom -= mine.height
        self._last_turn(table.area(0, bottom, table.width, mine.height), view, me, mine, MIDDLE)
        upper = table.area(0, 0, table.width, bottom - 1).inset(table.width > 44, large)
        top = self._opponents(upper, view, me, played) + large
        self._middle(table.area(0, top, table.width, bottom - top), view)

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
        half, centre = area.width // 2, 24 if area.width >= 72 else 14
        corner = (area.width - centre) // 2
        seats = {LEFT: (me + 2) % SEATS, RIGHT: (me + 1) % SEATS}
        shown = [hand for seat in seats.values() if (hand := view.hands[seat])]
        fan, spare = played, area.height - 3 - bool(shown)
        held = fan.height + 1 if fan == MEDIUM else 0
        if shown:
            # Where hands and plays cannot both have large cards, a game in play needs its plays.
            crowded = spare < 2 * fan.height and fan != MEDIUM
            fanned = all(fans_within(hand, fan, half - 1) for hand in shown)
            if fan == SMALL or not fanned or (crowded and view.phase != "over"):
                fan, held = SMALL, max(held, min(spare, 2))
            held = max(held, fan.height)
            played = played if spare > held + played.height or played == MEDIUM else SMALL
        # A long play on a narrow table needs a second line.
        lines = played.height + (played == SMALL and area.width < 56 and spare > held + 1)
        for side, seat in seats.items():
            x = 0 if side == LEFT else area.width - corner
            self._name_plate(area.area(x, 0, corner, 2), view, seat, side)
            own = area.area(0 if side == LEFT else area.width - half + 1, 2, half - 1, held + lines)
            backs = [None] * (view.counts[seat] if played == MEDIUM else 0)
            cards: Sequence[Card | None] = arranged(view.hands[seat] or (), self.look) or backs
            if cards:
                draw_run(own.area(0, 0, own.width, held), cards, fan, side, self.look)
            self._last_turn(own.below(held), view, seat, played, side)
        self._kitty(area.area(corner, 0, centre, 2), view)
        return 2 + held + lines

    def _kitty(self, area: Canvas, view: DouDizhuView) -> None:
        words, stake, theme = self.look.words, view.stake, self.look.theme
        backs = [None] * view.kitty_count
        cards: Sequence[Card | None] = arranged(view.kitty, self.look) or backs
        draw_line(area.area(1, 0, area.width - 2, 1), cards, theme, words=words)
        if stake.total:
            area.centre(1, self._stake(view, area.width), theme.felt_print, bold=True)

    def _stake(self, view: DouDizhuView, room: int) -> str:
        """With the seat's own doubles. The landlord's may differ from one peasant to the other."""
        pairs = view.doubles_between.items()
        own = {n for seat, n in pairs if view.seat in (seat, view.landlord)} or {0}
        times = "/".join(str(view.stake.multiplier << n) for n in sorted(own))
        keys = "doudizhu_ui.stake", "doudizhu_ui.stake_briefly"
        texts = (self.look.words(key, base=view.stake.bid, times=times) for key in keys)
        return first_that_fits(room, *texts)

    def _name_plate(self, area: Canvas, view: DouDizhuView, seat: int, side: int) -> None:
        theme, words = self.look.theme, self.look.words
        name, role = f"{self.avatar_of(seat)} {self.name_of(seat)}", self._role(view, seat)
        count = view.counts[seat]
        cards, brief = words("doudizhu_ui.cards", count=count), str(count)
        marks = self._marks(view, seat)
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
        doubled = f"{cards} ×2" if view.doubles[seat] and not view.net else cards
        fuller = (" · ".join([cards, *marks[:n]]) for n in (2, 1))
        second = first_that_fits(area.width, *fuller, doubled, brief)
        face = theme.accent if turn else None
        lines = [
            (f"▸ {first}" if turn else first, ink_on(face) if face else theme.felt_text, face),
            (second, ink_on(theme.bad), theme.bad)
            if 0 < count <= 2 and view.phase == "playing"
            else (second, theme.felt_text, None),
        ]
        for y, (text, ink, on) in enumerate(lines):
            area.text(0 if side == LEFT else area.width - width(text), y, text, ink, on, bold=not y)

    def _role(self, view: DouDizhuView, seat: int) -> str:
        if view.landlord is None:
            return ""
        words = self.look.words
        return (
            f"★ {words('doudizhu_ui.landlord')}"
            if seat == view.landlord
            else words("doudizhu_ui.peasant")
        )

    def _marks(self, view: DouDizhuView, seat: int) -> list[str]:
        """What a seat said that holds for the whole game."""
        marks = ["doubled"] * view.doubles[seat]
        marks += ["open"] * (view.stake.open_hand and seat == view.landlord)
        return [self.look.words(f"doudizhu_ui.mark.{mark}") for mark in marks]

    def _last_turn(
        self, area: Canvas, view: DouDizhuView, seat: int, size: Size, side: int
    ) -> None:
        """A seat's answer, play or pass. It is cleared away when the turn comes round again."""
        turn, theme = view.last_turns[seat], self.look.theme
        if view.turn == seat:
            return
        if turn and turn.play:
            draw_run(area, turn.laid, size, side, self.look)
        elif move := PASS if turn else None if view.history else view.last_answer(seat):
            said = f" {self.look.words(briefly(move))} "
            x = (area.width - width(said)) * (side + 1) // 2
            area.text(x, (area.height - 1) // 2, said, theme.text, theme.panel)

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
        terms = [words("plain.said", name=self.name_of(n), words=why) for n, why in own_terms(view)]
        shares = " ".join(terms) or sentence(paid)
        for parts in ([sums, shares], [shares if terms else sums], [self._stake(view, area.width)]):
            lines = [line for part in parts for line in wrap_evenly(part, area.width)]
            if len(lines) < area.height:
                break
        y = max((area.height - 1 - len(lines)) // 2, 0)
        key = f"doudizhu_ui.won.{side}"
        won = first_that_fits(area.width - 6, words.both(key), words(key))
        draw_badge(area, y, f"{won}  {format_change(view.net[me])}", view.net[me], self.look)
        for row, line in enumerate(lines, y + 1):
            area.centre(row, line, self.look.theme.felt_text)

    def _tracker(self, area: Canvas, view: DouDizhuView) -> None:
        theme, words = self.look.theme, self.look.words
        step = 3 if area.width >= 52 else 2
        ranks = arranged([Card(rank) for rank in view.unseen], self.look)
        names = [
            brief_name(card, words, 4) if card.rank in JOKERS else card.label for card in ranks
        ]
        steps = [max(step, width(name) + 1) for name in names]
        box = area.area((area.width - sum(steps) - 1) // 2, 0, sum(steps) + 1, 2)
        box.fill(theme.panel)
        x, unseen = 0, view.unseen
        for card, name, wide in zip(ranks, names, steps, strict=True):
            column, count = box.area(x, 0, wide, 2), unseen[card.rank]
            column.right(0, name, theme.muted)
            ink = theme.accent if count == 4 else theme.text
            column.right(1, str(count or "·"), ink, bold=count > 0)
            x += wide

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
        end = self.draw_choice(line, view.name_of(self.chosen))
        label = first_that_fits(
            end - 2,
            " · ".join(filter(None, (name, role, cards, *self._marks(view, me)))),
            " · ".join(filter(None, (name, role))),
            role or name,
        )
        if view.turn == me:
            line.text(0, 0, f"▸ {label}", ink_on(theme.accent), theme.accent, bold=True)
        else:
            line.text(0, 0, label, theme.felt_text, bold=True)
        if hand:
            held = arranged(hand, self.look)
            held = told_apart(held) if self.snapshot and self.snapshot.practice else held
            draw_hand(area, held, size, self.look, self.chosen, self.cursor)
