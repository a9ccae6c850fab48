"""The blackjack table: the dealer at the top, the rules on the cloth, the player below."""

from functools import lru_cache

from textual.reactive import reactive

from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.summary import cloth
from cardhall.blackjack.view import BlackjackView
from cardhall.language import Words
from cardhall.ui.blackjack.hands import (
    SPOT_COLUMNS,
    draw_neighbour,
    draw_spots,
    rows_wanted,
    total_in_words,
)
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import (
    LARGE,
    MEDIUM,
    SMALL,
    Size,
    draw_card,
    draw_fan,
    draw_slot,
    size_within,
)
from cardhall.ui.text import as_many_as_fit, first_that_fits, width
from cardhall.ui.themes import blend
from cardhall.ui.widgets.draft import Draft
from cardhall.ui.widgets.felt import Felt

NEIGHBOUR_WIDTH = 16


class BlackjackFelt(Felt[BlackjackRules, BlackjackView]):
    flipping: reactive[bool] = reactive(False)
    """The hole card is halfway over."""
    draft: reactive[Draft | None] = reactive(None)
    """A wager to lay out, in place of the last hand."""

    @property
    def view(self) -> BlackjackView | None:
        return None if self.draft else super().view

    @property
    def shoe_left(self) -> float | None:
        now = self.snapshot
        if now is None or not (now.rules.decks and now.shoe.size) or now.practice:
            return None
        out = now.hand.view.cards_out if now.hand and now.in_play else 0
        return max(1 - (now.shoe.dealt + out) / now.shoe.size, 0)

    def paint(self, canvas: Canvas) -> None:
        table, view = self.cloth(canvas), self.view
        own = _main_seats(view) if view else []
        others = [n for n in range(len(view.seats)) if n not in own] if view else []
        roomy = table.width >= 78 and table.height >= (32 if others else 25)
        size = size_within(self.look, LARGE if roomy else MEDIUM if table.height >= 15 else SMALL)
        hands = len(view.seats[own[0]].hands) if view else 1
        if (len(own) * SPOT_COLUMNS if own[1:] else hands * 10) > table.width:
            size = SMALL
        # Neighbours flank the dealer where they can, and otherwise get rows of their own.
        flanking = size == MEDIUM and table.width >= 52
        band = 0 if flanking or not others else 7 if size == LARGE else (len(others) + 1) // 2
        if band and size == MEDIUM and table.height < 2 * MEDIUM.height + 4 + band:
            size = SMALL
        dealer = size.height + 1
        mine = min(self._rows_for_player(own, size), table.height - dealer - band - 1)
        spare = table.height - dealer - band - mine
        printed = min(spare, 5 if spare >= 9 else 3 if spare >= 3 else 2)
        gap, extra = divmod(spare - printed, 4)
        y = gap
        self._dealer(table.area(0, y, table.width, dealer), size, others if flanking else [])
        y += dealer + gap + (extra > 0)
        self._print(table.area(0, y, table.width, printed))
        y += printed + gap + (extra > 1)
        self._band(table.area(0, y, table.width, band), others)
        self._player(table.area(0, y + band, table.width, mine), own, size)
        if canvas.height < 17 and self.shoe_left is not None and table.width >= 38:
            gauge, room = self.shoe_gauge(4), (table.width - width(self._dealer_labels()[0])) // 2
            gauge = gauge if width(gauge) + 2 <= room else gauge.split()[-1]
            table.inset(1).right(0, gauge, self.look.theme.felt_print)

    def _dealer_labels(self) -> tuple[str, str]:
        """With the dealer's name, and without."""
        total = total_in_words(self.view.dealer, self.look) if self.view else ""
        return " · ".join(filter(None, (self.look.words("blackjack_ui.dealer"), total))), total

    def _dealer(self, area: Canvas, size: Size, flanks: list[int]) -> None:
        look, view = self.look, self.view
        if size == LARGE:
            self._shoe(area.area(area.width - 16, 1, 14, MEDIUM.height))
        margin = NEIGHBOUR_WIDTH if flanks or size == LARGE else 0
        middle = area.inset(margin)
        label = first_that_fits(middle.width, *self._dealer_labels())
        middle.centre(0, label, look.theme.felt_text, bold=True)
        if view and view.dealer.cards:
            edge_on = 1 if self.flipping else -1
            draw_fan(middle.below(1), view.dealer.cards, size, look.theme, edge_on=edge_on)
        else:
            self._slots(middle.below(1), size)
        for order, place in enumerate(flanks):
            x = area.width - margin if order % 2 else 0
            self._neighbour(area.area(x, order // 2 * 2, margin, 2), place, SMALL)

    def _band(self, area: Canvas, others: list[int]) -> None:
        for order, place in enumerate(others):
            if area.height > MEDIUM.height:
                wide = area.width // len(others)
                self._neighbour(
                    area.area(order * wide + 1, 0, wide - 2, area.height - 1), place, MEDIUM
                )
            else:
                half = area.width // 2
                self._neighbour(area.area(order % 2 * half, order // 2, half - 1, 1), place, SMALL)

    def _neighbour(self, area: Canvas, place: int, size: Size) -> None:
        if self.view:
            draw_neighbour(area, self.view, place, self.name_of(place), size, self.look)

    def _rows_for_player(self, own: list[int], size: Size) -> int:
        if draft := self.draft:
            return max(size.height + 3, len(draft.limits.side_bets) + 3, len(draft.spots))
        return rows_wanted(self.view, own, size) if self.view else size.height + 2

    def _player(self, area: Canvas, own: list[int], size: Size) -> None:
        view = self.view
        if self.draft:
            from cardhall.ui.blackjack.betting import draw_places

            draw_places(area.inset(1), self.draft, self.look)
        elif view is None or not view.seats[own[0]].hands[0].cards:
            self._slots(area, size)
        if view:
            names = {place: self.name_of(place) for place in own}
            draw_spots(area.inset(1), view, names, size, self.look)

    def _slots(self, area: Canvas, size: Size) -> None:
        left = (area.width - 2 * size.width - 1) // 2
        for x in (left, left + size.width + 1):
            draw_slot(area, x, 0, size, self.look.theme)

    def _shoe(self, area: Canvas) -> None:
        """A stack that thins as the shoe runs down."""
        if self.shoe_left is not None:
            for layer in range(1 + round(self.shoe_left * 7)):
                draw_card(area, area.width - MEDIUM.width - layer, 0, None, MEDIUM, self.look.theme)

    def _print(self, area: Canvas) -> None:
        """The rules on the cloth. A caption lies below them if there is room, or else over them."""
        if self.snapshot is None:
            return
        look, rules = self.look, self.snapshot.rules
        room = area.width - 2
        lines = list(_printed_rules(rules, look.words, room, area.height >= 5))
        text, used = area, min(2, area.height)
        if area.height >= 5:
            wide = min(max(map(width, lines)) + 8, area.width)
            banner = area.area((area.width - wide) // 2, 0, wide, 4)
            text, used = banner.frame(blend(look.theme.felt, look.theme.felt_print, 0.55)), 4
        if self.caption:
            rows = 1 if width(self.caption.text) <= room else 2
            used = max(min(used, area.height - rows), 0)
            lines = lines[:used]
        for y, line in enumerate(lines):
            text.centre(y, line, look.theme.felt_print, bold=y == 0)
        self.draw_caption(area.below(used))


@lru_cache(maxsize=64)
def _printed_rules(rules: BlackjackRules, words: Words, room: int, framed: bool) -> tuple[str, str]:
    large, small = ([words(rule) for rule in part] for part in cloth(rules))
    while len(large) > 1 and width(" · ".join(large)) > room:
        small.insert(0, large.pop())
    return " · ".join(large).upper(), as_many_as_fit(small, room - 6 * framed)


def _main_seats(view: BlackjackView) -> list[int]:
    """A watcher follows whoever is to move."""
    return view.mine or [view.decision.seat if view.decision else 0]
