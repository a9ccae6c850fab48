"""The blackjack table: the dealer at the top, the rules on the cloth, the players below."""

from functools import lru_cache

from textual.reactive import reactive

from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import cloth
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.screen.hands import (
    SPOT_COLUMNS,
    draw_spots,
    rows_wanted,
    total_in_words,
)
from cardhall.blackjack.screen.neighbours import LINE_COLUMNS, Seating, draw_neighbour
from cardhall.core.language import Words
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import (
    LARGE,
    MEDIUM,
    SMALL,
    Size,
    draw_card,
    draw_fan,
    draw_slot,
    mark_of,
    size_within,
)
from cardhall.ui.drawing.text import as_many_as_fit, first_that_fits, width, wrap
from cardhall.ui.drawing.themes import blend
from cardhall.ui.widgets.felt import Felt
from cardhall.ui.widgets.pending_wager import PendingWager

# By the size of the player's cards: the columns for one of their hands, and for a neighbour.
OWN_COLUMNS = {SMALL: 14, MEDIUM: 18, LARGE: 32}
NEIGHBOUR_COLUMNS = {SMALL: 12, MEDIUM: 12, LARGE: 16}
SIDE_COLUMNS = 16
SIDES_FROM = 52


class BlackjackFelt(Felt[BlackjackRules, BlackjackView]):
    flipping: reactive[bool] = reactive(False)
    """The hole card is halfway over."""
    draft: reactive[PendingWager | None] = reactive(None)
    """A wager to lay out, once the felt is cleared."""
    cleared: reactive[bool] = reactive(False)
    """The last hand has made way for the next one's seats and bets."""

    @property
    def view(self) -> BlackjackView | None:
        return None if self.cleared else super().view

    @property
    def shoe_left(self) -> float | None:
        now = self.snapshot
        if now is None or not (now.rules.decks and now.shoe.size) or now.practice:
            return None
        out = now.hand.view.cards_out if now.hand and now.in_play else 0
        return max(1 - (now.shoe.dealt + out) / now.shoe.size, 0)

    def paint(self, canvas: Canvas) -> None:
        table, names = self.cloth(canvas), self._names()
        own = self._own_seats(len(names))
        size = self._card_size(table, own)
        own_columns = self._columns_for_player(own, size)
        in_row = max(table.width - own_columns, 0) // NEIGHBOUR_COLUMNS[size]
        seating = Seating.around(own, len(names), in_row)
        on_sides = size != SMALL and table.width >= SIDES_FROM
        margin = SIDE_COLUMNS if size == LARGE or (on_sides and seating.above) else 0
        dealer, wanted = size.height + 1, self._rows_for_player(own, size)
        lines = 0 if on_sides else -(-len(seating.above) * LINE_COLUMNS // max(table.width, 1))
        band = 2 * min(lines, max((table.height - dealer - wanted - 1) // 2, 1))
        mine = min(wanted, table.height - dealer - band - 1)
        spare = table.height - dealer - band - mine
        printed = min(spare, 5 if spare >= 9 else 3 if spare >= 3 else 2)
        gap, extra = divmod(spare - printed, 4)
        self._dealer(table.area(0, gap, table.width, dealer).inset(margin), size)
        y = 2 * gap + dealer + (extra > 0)
        sides = table.area(0, 0, table.width, y + printed * (size == LARGE))
        self._print(table.area(0, y, table.width, printed).inset(margin * (size == LARGE)))
        y += printed + gap + (extra > 1)
        above = seating.in_lines(table.area(0, y, table.width, band))
        places = dict(seating.up_the_sides(sides, SIDE_COLUMNS) if on_sides else above)
        player, beside = seating.in_row(table.area(0, y + band, table.width, mine), own_columns)
        self._player(player, own, size)
        for place, area in (places | beside).items():
            draw_neighbour(area, self.view, place, names[place], size, self.look)
        if size == LARGE and not places:
            self._shoe(table.area(table.width - 16, gap + 1, 14, MEDIUM.height))
        if canvas.height < 17 and self.shoe_left is not None and table.width >= 38:
            gauge, room = self.shoe_gauge(4), (table.width - width(self._dealer_labels()[0])) // 2
            gauge = gauge if width(gauge) + 2 <= room else gauge.split()[-1]
            table.inset(1).right(0, gauge, self.look.theme.felt_print)

    def _dealer_labels(self) -> tuple[str, str]:
        """With the dealer's name, and without."""
        total = total_in_words(self.view.dealer, self.look) if self.view else ""
        return " · ".join(filter(None, (self.look.words("blackjack_ui.dealer"), total))), total

    def _dealer(self, area: Canvas, size: Size) -> None:
        look, view = self.look, self.view
        label = first_that_fits(area.width, *self._dealer_labels())
        area.centre(0, label, look.theme.felt_text, bold=True)
        if view and view.dealer.cards:
            edge_on = 1 if self.flipping else -1
            draw_fan(area.below(1), view.dealer.cards, size, look.theme, edge_on=edge_on)
        else:
            self._slots(area.below(1), size)

    def _names(self) -> list[str]:
        """Of the hand's seats; or with no hand on the felt, of the next one's."""
        if self.view:
            return [self.name_of(place) for place in range(len(self.view.seats))]
        words, seating = self.look.words, self.snapshot.seating if self.snapshot else ()
        return [who.shown(words) or words("table.you") for who in seating] or [""]

    def _own_seats(self, count: int) -> list[int]:
        """A watcher has the middle seat in their place."""
        if self.view:
            return self.view.mine or [count // 2]
        now = self.snapshot
        return [now.seating.index(now.me) if now and now.me in now.seating else count // 2]

    def _card_size(self, table: Canvas, own: list[int]) -> Size:
        roomy = table.width >= 78 and table.height >= 25
        size = size_within(self.look, LARGE if roomy else MEDIUM if table.height >= 15 else SMALL)
        hands = len(self.view.seats[own[0]].hands) if self.view else 1
        wide = len(own) * SPOT_COLUMNS if own[1:] else hands * 10
        return SMALL if wide > table.width else size

    def _columns_for_player(self, own: list[int], size: Size) -> int:
        if self.draft:
            return len(self.draft.spots) * (OWN_COLUMNS[MEDIUM] + 4) + 2
        hands = sum(len(self.view.seats[place].hands) for place in own) if self.view else 1
        side_bets = bool(self.snapshot and self.snapshot.rules.offered)
        if size == SMALL and hands > 1:
            return 3 * OWN_COLUMNS[SMALL]
        return max(hands * OWN_COLUMNS[size], 2 * SPOT_COLUMNS * side_bets)

    def _rows_for_player(self, own: list[int], size: Size) -> int:
        if draft := self.draft:
            return max(size.height + 3, len(draft.limits.side_bets) + 3, len(draft.spots))
        return rows_wanted(self.view, own, size) if self.view else size.height + 2

    def _player(self, area: Canvas, own: list[int], size: Size) -> None:
        view = self.view
        if self.draft:
            from cardhall.blackjack.screen.betting import draw_places

            draw_places(area.inset(1), self.draft, self.look)
        elif view is None or not view.seats[own[0]].hands[0].cards:
            self._slots(area, size)
            if view is None and (names := self._names())[1:]:
                area.centre(size.height, names[own[0]], self.look.theme.felt_print, bold=True)
        if view:
            spots = {place: self.name_of(place) for place in own}
            draw_spots(area.inset(1), view, spots, size, self.look)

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
        rows = 2 if self.caption and width(self.caption.text) > room else 1
        framed = area.height >= 4 + rows
        lines = list(_printed_rules(rules, look.words, room, framed))
        if self.view and (invented := self.view.invented):
            cards = " ".join(card.label + mark_of(card) for card in invented)
            named = wrap(look.words("blackjack_ui.invented", cards=cards), room - 6)
            lines = [*named, look.words("blackjack_ui.invented_why")][:2]
        text, used = area, min(2, area.height)
        if framed:
            wide = min(max(map(width, lines)) + 8, area.width)
            banner = area.area((area.width - wide) // 2, 0, wide, 4)
            text, used = banner.frame(blend(look.theme.felt, look.theme.felt_print, 0.55)), 4
        if self.caption:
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
