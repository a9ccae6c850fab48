"""Draws a player's hands, with their totals, stakes and results."""

from collections.abc import Mapping

from cardhall.blackjack.engine.view import BlackjackView, HandView, SeatView
from cardhall.blackjack.screen.stakes import draw_chip_stack, draw_side_bets, draw_stake
from cardhall.core.money import CHIP
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import (
    INDEX,
    LARGE,
    MEDIUM,
    SLIM,
    SMALL,
    Size,
    draw_fan,
    draw_line,
)
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import first_that_fits
from cardhall.ui.drawing.themes import blend, ink_on

LEAST_COLUMNS = 9
# With several spots, a hand is drawn as cards only if it can have this many columns.
SPOT_COLUMNS = 13


def total_in_words(hand: HandView, look: Look) -> str:
    points, soft = hand.total
    if not points:
        return ""
    if hand.natural:
        return look.words("blackjack_ui.total.natural")
    if None in hand.cards:
        return look.words("blackjack_ui.shows", points="A" if points == 11 and soft else points)
    kind = "bust" if points > 21 else "soft" if soft else "hard"
    return look.words(f"blackjack_ui.total.{kind}", points=points)


def rows_wanted(view: BlackjackView, places: list[int], size: Size) -> int:
    hands = sum(len(view.seats[place].hands) for place in places)
    if size == SMALL and hands > 1:
        return max(hands + sum(bool(view.seats[place].side_bets) for place in places), 3)
    return size.height + 2 + bool(view.rules.offered or places[1:])


def draw_spots(
    canvas: Canvas, view: BlackjackView, names: Mapping[int, str], size: Size, look: Look
) -> None:
    """One person's seats: side by side, or with one-line cards a row for each hand."""
    places = list(names)
    counts = [len(view.seats[place].hands) for place in places]
    if size == SMALL and sum(counts) > 1:
        _draw_rows(canvas, view, places, look)
        return
    all_fit = not places[1:] or sum(counts) * SPOT_COLUMNS <= canvas.width + 1
    shares, x = counts if all_fit else [1] * len(places), 0
    for place, count, share in zip(places, counts, shares, strict=True):
        area = canvas.area(x, 0, (canvas.width + 1) * share // sum(shares) - 1, canvas.height)
        for y in range(canvas.height if x else 0):
            canvas.text(x - 1, y, "│", blend(look.theme.felt, look.theme.felt_print, 0.25))
        x += area.width + 1
        used = size.height + 2
        if all_fit or count * SPOT_COLUMNS <= area.width + 1:
            _draw_seat(area, view, place, names[place], size, look)
        else:
            used = max(used, 2 * count)
            _draw_stack(area.area(0, used - 2 * count, area.width, 2 * count), view, place, look)
        draw_side_bets(area.below(used), view, place, look)


def _draw_seat(
    canvas: Canvas, view: BlackjackView, place: int, name: str, size: Size, look: Look
) -> None:
    seat, theme = view.seats[place], look.theme
    split, alone = len(seat.hands) > 1, len(view.mine) < 2
    if size == MEDIUM and sum(_needs(seat, size)) > canvas.width + 1:
        size = SLIM
    for number, (hand, area) in enumerate(
        zip(seat.hands, _columns(canvas, seat, size), strict=True)
    ):
        draw_fan(area.area(0, 0, area.width, size.height), hand.cards, size, theme)
        total = total_in_words(hand, look)
        label = total if split else " · ".join(filter(None, (name, total)))
        marked = (split or not alone) and _is_asked(view, place, number)
        text = first_that_fits(area.width - marked, label, total, str(hand.total.points))
        draw_label(area.below(size.height), text, marked, look)
        draw_stake(area.below(size.height + 1), view, seat, number, look)
    left = (canvas.width - (size.width + 1) * max(len(seat.hands[0].cards), 2)) // 2 - 10
    if size == LARGE and not split and not view.rules.for_points and left >= 0:
        draw_chip_stack(canvas.area(left, 0, 6, size.height), seat.staked // CHIP, look)


def _draw_stack(canvas: Canvas, view: BlackjackView, place: int, look: Look) -> None:
    """Split hands in a narrow column: the total and one-line cards, with the stake below."""
    seat = view.seats[place]
    for number, hand in enumerate(seat.hands):
        total = "?" if None in hand.cards else str(hand.total.points)
        draw_label(canvas.area(0, 2 * number, 3, 1), total, _is_asked(view, place, number), look)
        cards = canvas.area(4, 2 * number, canvas.width - 4, 2)
        draw_line(cards.area(0, 0, cards.width, 1), hand.cards, look.theme, centred=False)
        draw_stake(cards.area(0, 1, min(cards.width, 11), 1), view, seat, number, look)


def _draw_rows(canvas: Canvas, view: BlackjackView, places: list[int], look: Look) -> None:
    """Without the room, side bets are left out, and then the hands farthest from the turn."""
    beside = rows_wanted(view, places, SMALL) <= canvas.height
    rows: list[tuple[int, int | None]] = []
    for place in places:
        rows += [(place, number) for number in range(len(view.seats[place].hands))]
        rows += [(place, None)] * (beside and bool(view.seats[place].side_bets))
    asked = next((y for y, row in enumerate(rows) if _is_asked(view, *row)), 0)
    top = max(min(asked - canvas.height // 2, len(rows) - canvas.height), 0)
    wide = min(canvas.width, 56)
    canvas = canvas.area((canvas.width - wide) // 2, 0, wide, canvas.height)
    for y, (place, number) in enumerate(rows[top : top + canvas.height]):
        line, seat = canvas.area(0, y, canvas.width, 1), view.seats[place]
        if number is None:
            draw_side_bets(line, view, place, look)
            continue
        if places[1:] and not (number and y):
            line.text(0, 0, str(places.index(place) + 1), look.theme.felt_print)
        hand, asked_now = seat.hands[number], _is_asked(view, place, number)
        x, end = 2 * bool(places[1:]), line.width * 3 // 4
        total = total_in_words(hand, look)
        text = first_that_fits(9 - asked_now, total, str(hand.total.points)) if total else ""
        draw_label(line.area(x, 0, 9, 1), text, asked_now, look)
        draw_line(line.area(x + 10, 0, end - x - 10, 1), hand.cards, look.theme, centred=False)
        draw_stake(line.area(end, 0, line.width - end, 1), view, seat, number, look)


def _is_asked(view: BlackjackView, place: int, number: int | None) -> bool:
    return view.decision is not None and view.decision[:2] == (place, number)


def _needs(seat: SeatView, size: Size) -> list[int]:
    """The columns that each hand takes at its most overlapped, with a gap."""
    return [max(size.width + INDEX * (len(h.cards) - 1), LEAST_COLUMNS) + 1 for h in seat.hands]


def _columns(canvas: Canvas, seat: SeatView, size: Size) -> list[Canvas]:
    """If the hands do not all fit, the longest give way, and are drawn with one-line cards."""
    widths = _needs(seat, size)
    while sum(widths) > canvas.width + 1 and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1
    share = (canvas.width + 1 - sum(widths)) // len(widths)
    x = (canvas.width + 1 - sum(widths) - share * len(widths)) // 2
    return [
        canvas.area(x + sum(widths[:n]) + share * n, 0, wide + share - 1, canvas.height)
        for n, wide in enumerate(widths)
    ]


def draw_label(area: Canvas, text: str, marked: bool, look: Look, *, own: bool = True) -> None:
    theme = look.theme
    if marked:
        text = first_that_fits(area.width, f" ▸ {text} ", f"▸{text}")
        area.centre(0, text, ink_on(theme.accent), theme.accent, bold=True)
    else:
        area.centre(0, text, theme.felt_print if own else theme.felt_text, bold=own)
