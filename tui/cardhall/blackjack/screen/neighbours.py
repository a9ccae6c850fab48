"""Seats the other players round the felt, in the order of play, and draws each of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardhall.blackjack.engine.view import BlackjackView, SeatView
from cardhall.blackjack.screen.hands import draw_label
from cardhall.core.money import format_change, format_chips
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import (
    INDEX,
    LARGE,
    MEDIUM,
    SLIM,
    SMALL,
    Size,
    draw_fan,
    draw_slot,
)
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import first_that_fits, fit, width
from cardhall.ui.widgets.felt import draw_badge

MOST_ON_A_SIDE = 3
SEAT_ROWS = MEDIUM.height + 2
# The columns that a seat with one-line cards wants.
LINE_COLUMNS = 10


class Seating(NamedTuple):
    """Places in the view. The player's row holds those that fit; the rest go up the sides."""

    left: Sequence[int]
    before: Sequence[int]
    after: Sequence[int]
    right: Sequence[int]

    @classmethod
    def around(cls, own: Sequence[int], count: int, in_row: int) -> "Seating":
        earlier, later = range(own[0]), range(own[-1] + 1, count)
        before = min(len(earlier), max(in_row - len(later), in_row // 2))
        after, cut = min(len(later), in_row - before), len(earlier) - before
        return cls(earlier[:cut], earlier[cut:], later[:after], later[after:])

    @property
    def above(self) -> list[int]:
        return [*self.left, *self.right]

    def in_row(self, row: Canvas, own_columns: int) -> tuple[Canvas, dict[int, Canvas]]:
        """The player's part of the row, and each neighbour's. Rows to spare bend it to an arc."""
        others = [*self.before, *self.after]
        each = min(row.width // (len(others) + 1), (row.width - own_columns) // max(len(others), 1))
        own = row.width - each * len(others)
        spare, areas = max(row.height - SEAT_ROWS, 0), {}
        for n, place in enumerate(others):
            x = n * each + own * (place in self.after)
            off_centre = abs(2 * x + each - row.width) / row.width
            y = round(spare * min(1.3 - 1.8 * off_centre**2, 1))
            areas[place] = row.area(x, max(y, 0), each, row.height)
        return row.area(each * len(self.before), 0, own, row.height), areas

    def up_the_sides(self, area: Canvas, columns: int) -> Iterator[tuple[int, Canvas]]:
        """Where one side is full, the seats go on round the table."""
        ring = [*self.right, *self.left]
        turn = max(min(len(self.right), MOST_ON_A_SIDE), len(ring) - MOST_ON_A_SIDE)
        for x, upwards in ((area.width - columns, ring[:turn]), (0, ring[turn:][::-1])):
            rows = min(area.height // max(len(upwards), 1), SEAT_ROWS + 1)
            for n, place in enumerate(upwards, 1):
                yield place, area.area(x, area.height - n * rows, columns, rows)

    def in_lines(self, band: Canvas) -> Iterator[tuple[int, Canvas]]:
        """For a table that has no sides to spare: two rows for each line of seats."""
        above = self.above
        across = -(-len(above) // max(band.height // 2, 1))
        wide = band.width // max(across, 2)
        for n, place in enumerate(above):
            line, column = divmod(n, across)
            x = band.width - wide if across == 1 and place in self.right else column * wide
            yield place, band.area(x, 2 * line, wide, 2)


def draw_neighbour(
    area: Canvas, view: BlackjackView | None, place: int, name: str, size: Size, look: Look
) -> None:
    """Cards, then the name and total, then the chips. Without a view, the seat awaits a deal."""
    tall = size != SMALL and area.height > MEDIUM.height
    size = (MEDIUM if size == LARGE else SLIM) if tall else SMALL
    cards, words = area.area(0, 0, area.width - (not tall), size.height), area.below(size.height)
    if view is None:
        draw_slot(cards, (area.width - size.width) // 2, 0, size, look.theme)
        words.centre(0, name, look.theme.felt_text)
        return
    seat = view.seats[place]
    _draw_hands(cards, seat, size, look)
    totals = "/".join("?" if None in h.cards else str(h.total.points or "") for h in seat.hands)
    turn = view.decision is not None and view.decision.seat == place
    amount, room = _amount(view, seat), area.width - turn
    if words.height > 1 and seat.net is not None:
        draw_badge(words, 1, amount, seat.net, look)
    elif words.height > 1:
        words.centre(1, amount, look.theme.felt_print)
    elif width(f"{name} {totals} {amount}") <= room:
        totals += f" {amount}"
    short = fit(name, max(room - len(totals) - 1, 4))
    label = first_that_fits(room, f"{name} {totals}", f"{short} {totals}", name)
    draw_label(words, label.strip(), turn, look, own=False)


def _amount(view: BlackjackView, seat: SeatView) -> str:
    if seat.net is not None:
        return format_change(seat.net) if seat.net else "±0"
    return "" if view.rules.for_points else f"◉{format_chips(seat.staked)}"


def _draw_hands(area: Canvas, seat: SeatView, size: Size, look: Look) -> None:
    """Cards overlap, to keep seats apart. Split hands get a line each, or a part of one."""
    count, cards = len(seat.hands), sum(len(hand.cards) for hand in seat.hands)
    if count == 1:
        wide = area.width if size == SMALL else size.width + INDEX * (cards - 1)
        if size != SMALL and wide - size.width + SLIM.width > area.width:
            wide = 2 * SMALL.width + 1
        draw_fan(area.inset(max(area.width - wide, 0) // 2), seat.hands[0].cards, size, look.theme)
        return
    x = 0
    for number, hand in enumerate(seat.hands):
        if count <= area.height:
            part = area.area(0, area.height - count + number, area.width, 1)
        else:
            part = area.area(x, 0, (area.width - count + 1) * len(hand.cards) // cards, area.height)
            x += part.width + 1
        draw_fan(part, hand.cards, SMALL, look.theme)
