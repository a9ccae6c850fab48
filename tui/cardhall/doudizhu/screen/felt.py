"""The Dou Dizhu table: an opponent in each top corner, the plays in the middle, the hand below."""

from collections.abc import Sequence

from textual.reactive import reactive

from cardhall.core.cards import WILD, Card
from cardhall.core.language import Phrase
from cardhall.core.money import format_change
from cardhall.doudizhu.engine.bidding import BIDS, CALLS, GRABS, SEATS
from cardhall.doudizhu.engine.legality import kind_name
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import briefly, own_terms
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.game import GAME
from cardhall.doudizhu.screen.choosing import ShowsHand
from cardhall.doudizhu.screen.faces import marked
from cardhall.doudizhu.screen.hand import (
    SHORT,
    TALL,
    arranged,
    draw_run,
    hand_rows,
    hand_size,
    size_for,
)
from cardhall.doudizhu.screen.seats import (
    draw_count,
    draw_facing,
    draw_plate,
    draw_turn,
    draw_word,
    labels_of,
    marks_of,
)
from cardhall.doudizhu.screen.selection import told_apart
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import (
    MEDIUM,
    SMALL,
    brief_name,
    draw_card,
    draw_line,
    face_of,
    mark_of,
)
from cardhall.ui.drawing.text import as_many_as_fit, first_that_fits, width, wrap_evenly
from cardhall.ui.drawing.themes import blend
from cardhall.ui.widgets.felt import Felt, draw_badge

# The rows above the player's hand from which hidden hands and the kitty are whole cards.
ROOMY = 20
# The columns of the kitty on one line, with a gap after it.
KITTY_LINE = 10
_FOR_KITTY = (*BIDS, *CALLS, *GRABS)


class DouDizhuFelt(Felt[DouDizhuRules, DouDizhuView], ShowsHand, can_focus=True):
    tracker: reactive[bool] = reactive(False)

    def paint(self, canvas: Canvas) -> None:
        table, view = self.cloth(canvas), self.view
        if view is None:
            self._empty(table)
            return
        table, me = table.inset(table.width > 44), view.seat or 0
        bottom = self._own_seat(table, view, me)
        roomy = table.width >= 72 and bottom >= ROOMY
        if self.tracker and view.landlord is not None and view.phase != "over":
            bottom -= 2
            self._tracker(table.area(0, bottom, table.width, 2), view)
        top = self._opponents(table.area(0, 0, table.width, bottom), view, me, roomy)
        middle = table.area(0, top, table.width, bottom - top)
        if view.net and view.landlord is not None:
            self._result(middle, view, view.net, view.landlord)
        else:
            self._turns(middle, view, me)

    def _empty(self, table: Canvas) -> None:
        theme, words = self.look.theme, self.look.words
        y = (table.height - MEDIUM.height - 5) // 2
        for layer in range(3):
            draw_card(table, (table.width - MEDIUM.width) // 2 - 1 + layer, y, None, MEDIUM, theme)
        table.centre(y + 6, words("doudizhu.title").upper(), theme.felt_print, bold=True)
        if self.snapshot:
            rules = as_many_as_fit(map(words, GAME.summary(self.snapshot.rules)), table.width - 2)
            table.centre(y + 7, rules, theme.felt_print)
        self.draw_caption(table.area(0, y + 8, table.width, 2))

    def _own_seat(self, table: Canvas, view: DouDizhuView, me: int) -> int:
        """The hand, and the line under it. Gives the first row that they take."""
        words, hand, size = self.look.words, view.hands[me], hand_size(self.look, table)
        line, count = table.below(table.height - 1), view.counts[me]
        end = self.draw_choice(line)
        more = [words("doudizhu_ui.cards", count=count)] * bool(count and not hand)
        labels = self._labels(view, me, *more, *marks_of(view, me, words))
        draw_plate(line.area(0, 0, end, 1), self.look, *labels, turn=view.turn == me)
        if view.net and not count:
            return table.height - 1
        top = table.height - size.height - 2 - (table.height >= 34)
        if hand:
            held = arranged(hand, self.look, view.wild)
            held = told_apart(held) if self.snapshot and self.snapshot.practice else held
            rows = hand_rows(held, self.look, table)
            top -= (len(rows) - 1) * (size.height + 1)
            self.draw_hand(table.below(top), rows, size, view.wild)
        elif count:
            draw_run(table.below(top + 1), [None] * count, size, self.look)
        return top + (view.phase == "over")

    def _labels(self, view: DouDizhuView, seat: int, *more: str) -> list[str]:
        name = f"{self.avatar_of(seat)} {self.name_of(seat)}"
        return labels_of(view, seat, name, self.look.words, *more)

    def _opponents(self, area: Canvas, view: DouDizhuView, me: int, roomy: bool) -> int:
        """The next to play sits on the right. Gives the rows used."""
        look, seats = self.look, ((me + 2) % SEATS, (me + 1) % SEATS)
        centre = 24 if area.width >= 72 else 14
        corner, between = (area.width - centre) // 2, area.inset((area.width - centre) // 2)
        hands: list[Sequence[Card | None]] = [
            self._shown(view.hands[seat] or (), view) or [None] * (view.counts[seat] * roomy)
            for seat in seats
        ]
        for right, seat in zip((False, True), seats, strict=True):
            plate = area.area((area.width - corner) * right, 0, corner, 2)
            draw_plate(plate, look, *self._labels(view, seat), turn=view.turn == seat, right=right)
            draw_count(plate.below(1), view, seat, look, backs=not hands[right], right=right)
        if view.stake.total:
            between.centre(1, self._stake(view, centre), look.theme.felt_print, bold=True)
        kitty = self._shown(view.kitty, view) if view.landlord is not None else ()
        if roomy and not any(view.hands[seat] for seat in seats):
            self._wild_label(between, view, middle=True)
            size = size_for(SHORT.height, look)
            draw_run(area.area(0, 2, corner + 1, size.height), hands[0], size, look, middle=0)
            draw_run(between.below(2), kitty, size, look)
            place = area.area(area.width - corner - 1, 2, corner + 1, size.height)
            draw_run(place, hands[1], size, look, middle=place.width)
            return 2 + size.height
        taken = self._wild_label(between.area(0, 0, centre, 1), view, middle=False)
        line = (
            between.area(0, 0, centre - taken - 1, 1)
            if taken
            else between.area(1, 0, centre - 2, 1)
        )
        draw_line(line, kitty, look.theme, words=look.words)
        return 2 + draw_facing(area.below(2), hands[0], hands[1], look)

    def _shown(self, cards: Sequence[Card], view: DouDizhuView) -> Sequence[Card]:
        """Any wild cards are marked, and lie together at the high end."""
        return marked(arranged(cards, self.look, view.wild), view.wild)

    def _wild_label(self, area: Canvas, view: DouDizhuView, *, middle: bool) -> int:
        """In the middle of the first row, or at its right end. Gives the columns used."""
        if not view.wild:
            return 0
        card, theme = Card(view.wild, WILD), self.look.theme
        short = card.label + mark_of(card)
        named = f" {self.look.words('doudizhu_ui.wild', card=short)} "
        text = first_that_fits(area.width - (0 if middle else KITTY_LINE), named, short)
        x = (area.width - width(text)) // (1 + middle)
        if text == named:
            area.text(x, 0, text, theme.spades, face_of(card, theme.card_face), bold=True)
        else:
            # On a card's face, it would pass for a fourth card of the kitty.
            area.text(x, 0, text, theme.felt_print, bold=True)
        return width(text)

    def _stake(self, view: DouDizhuView, room: int) -> str:
        """With the seat's own doubles. The landlord's may differ from one peasant to the other."""
        pairs = view.doubles_between.items()
        own = {n for seat, n in pairs if view.seat in (seat, view.landlord)} or {0}
        times = "/".join(str(view.stake.multiplier << n) for n in sorted(own))
        keys = "doudizhu_ui.stake", "doudizhu_ui.stake_briefly"
        texts = (self.look.words(key, base=view.stake.bid, times=times) for key in keys)
        return first_that_fits(room, *texts)

    def _turns(self, area: Canvas, view: DouDizhuView, me: int) -> None:
        """The opponents' last turns side by side, the caption, and the player's own under it."""
        look, half = self.look, area.width // 2
        spare = area.height - (2 if area.width < 60 and area.height > 4 else 1)
        theirs = size_for(min((spare + 1) // 2, TALL.height), look)
        mine = size_for(min(spare - theirs.height, theirs.height if view.history else 3), look)
        top = max(spare - theirs.height - mine.height, 0) // 3
        row, gap = area.area(0, top, area.width, theirs.height), 1
        if view.landlord is None:
            gap = self._kitty(row, view)
        elif view.wild and not view.history:
            draw_run(row, [Card(view.wild, WILD)], theirs, look)
            gap = theirs.width // 2 + 2
        reach = max(area.width // 5, gap + 8)
        low = area.height - mine.height - top
        places = (
            ((me + 2) % SEATS, row.area(0, 0, half - gap, row.height), half - reach),
            ((me + 1) % SEATS, row.area(half + gap, 0, half - gap, row.height), reach - gap),
            (me, area.area(0, low, area.width, mine.height), half),
        )
        for seat, place, middle in places:
            # What a seat did is cleared away when its turn comes round again.
            if view.turn == seat:
                continue
            if turn := view.last_turns[seat]:
                size = mine if seat == me else theirs
                draw_turn(
                    place, turn, size, look, middle, stands=turn is view.to_beat, wild=view.wild
                )
            elif not view.history and (answer := view.last_answer(seat)):
                draw_word(place, answer, look, middle)
        top += theirs.height
        # A long caption lies over the player's own last turn.
        needed = len(wrap_evenly(self.caption.text, area.width - 2)) if self.caption else 0
        end = area.height if view.turn == me else min(max(low, top + needed), area.height)
        said = area.area(0, top, area.width, end - top)
        if not self.draw_caption(said):
            title = look.words("doudizhu.title").upper()
            faint = blend(look.theme.felt, look.theme.felt_print, 0.3)
            said.centre((low - top - 1) // 2, f"─── {title} ───", faint, bold=True)

    def _kitty(self, row: Canvas, view: DouDizhuView) -> int:
        """It lies in the middle until someone takes it, and leaves room for the bids.

        Gives half of its width.
        """
        look = self.look
        room = row.width // 2 - 2 - max(width(look.words(briefly(move))) for move in _FOR_KITTY)
        sizes = (size_for(rows, look) for rows in range(row.height, 0, -1))
        size = next((size for size in sizes if (3 * size.width + 5) // 2 <= room), SMALL)
        cards: Sequence[Card | None] = arranged(view.kitty, look) or [None] * view.kitty_count
        half, row = (3 * size.width + 5) // 2, row.below((row.height - size.height) // 2)
        if view.kitty:
            draw_run(row.inset(row.width // 2 - half), cards, size, self.look)
            return half
        for place, card in enumerate(cards, -1):
            draw_run(row, [card], size, self.look, middle=row.width // 2 + place * (size.width + 1))
        return half

    def _result(self, area: Canvas, view: DouDizhuView, net: Sequence[int], landlord: int) -> None:
        """The winning play as large as it can be, who won, and how the score came about."""
        look, words, stake, last = self.look, self.look.words, view.stake, view.history[-1]
        side = "landlord" if net[landlord] > 0 else "peasants"
        factors = map(words, stake.factors)
        sums = words("doudizhu_ui.worked_out", factors=" × ".join(factors), stake=stake.total)
        paid = Phrase(f"doudizhu_ui.paid.{side}", stake=stake.total, double=2 * stake.total)
        terms = self._terms(view)
        shares = " ".join(terms) or words.sentence(paid)
        room = area.height - 1 - bool(self.caption) - (3 if area.width >= 60 else 2)
        sums *= len(stake.factors) > 1
        for parts in ([sums, shares], [shares if terms else sums or shares], []):
            lines = [line for part in parts if part for line in wrap_evenly(part, area.width)]
            if len(lines) <= room:
                break
        rest = area.height - 1 - len(lines) - bool(self.caption)
        rows = max(rest - 2, min(rest, SHORT.height))
        size = size_for(rows if area.width >= 72 else min(rows, MEDIUM.height), look)
        named, spaced = rest > size.height, rest > size.height + 1
        y = max(rest - size.height - named - spaced, 0) // 2
        draw_run(area.below(y), marked(last.laid, view.wild), size, look)
        y += size.height
        if named and last.play:
            name, kind = self.name_of(last.seat), kind_name(last.play)
            area.centre(y, f"{name} · {words(kind)}", look.theme.felt_print)
        y += named + spaced
        key, own = f"doudizhu_ui.won.{side}", net[view.seat or 0]
        won = first_that_fits(area.width - 6, words.both(key), words(key))
        draw_badge(area, y, f"{won}  {format_change(own)}", own, look)
        for row, line in enumerate(lines, y + 1):
            area.centre(row, line, look.theme.felt_text)
        self.draw_caption(area.below(y + 1 + len(lines)))

    def _terms(self, view: DouDizhuView) -> list[str]:
        """What each peasant played for, if not the stake; said once where it holds for both."""
        words = self.look.words
        terms = [(self.name_of(seat), words(why)) for seat, why in own_terms(view)]
        if len(terms) == 2 and terms[0][1] == terms[1][1]:
            terms = [(words("doudizhu_ui.each_peasant"), terms[0][1])]
        return [words("plain.said", name=name, words=why) for name, why in terms]

    def _tracker(self, area: Canvas, view: DouDizhuView) -> None:
        theme, words = self.look.theme, self.look.words
        step = 3 if area.width >= 52 else 2
        ranks = arranged(marked(map(Card, view.unseen), view.wild), self.look)
        names = [brief_name(card, words, 4) for card in ranks]
        steps = [max(step, width(name) + 1) for name in names]
        box = area.area((area.width - sum(steps) - 1) // 2, 0, sum(steps) + 1, 2)
        box.fill(theme.panel)
        x, unseen = 0, view.unseen
        for card, name, wide in zip(ranks, names, steps, strict=True):
            column, count = box.area(x, 0, wide, 2), unseen[card.rank]
            column.right(0, name, theme.accent if card.suit == WILD else theme.muted)
            ink = theme.accent if count == 4 else theme.text
            column.right(1, str(count or "·"), ink, bold=count > 0)
            x += wide
