"""Draws the places on the felt where a wager's chips go."""

from cardhall.blackjack.screen.stakes import draw_chip_stack, initials
from cardhall.core.language import named
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import first_that_fits, width
from cardhall.ui.drawing.themes import blend, ink_on
from cardhall.ui.widgets.pending_wager import PendingWager, Place

WIDEST_BOX, NARROWEST_BOX = 28, 12


def draw_places(canvas: Canvas, draft: PendingWager, look: Look) -> None:
    """A box for each spot; or where boxes do not fit, a row."""
    count, kinds = len(draft.spots), ("", *draft.limits.side_bets)
    wide = min((canvas.width + 1) // count - 1, WIDEST_BOX)
    if wide >= NARROWEST_BOX and canvas.height >= len(kinds) + 2:
        left = (canvas.width + 1 - count * (wide + 1)) // 2
        for spot in range(count):
            _box(canvas.area(left + spot * (wide + 1), 0, wide, canvas.height), draft, spot, look)
        return
    top, wide = max(draft.chosen.spot - canvas.height + 1, 0), (canvas.width - 1) // len(kinds)
    for y, spot in enumerate(range(top, count)):
        canvas.text(0, y, str(spot + 1), look.theme.felt_print)
        for n, kind in enumerate(kinds):
            _place(canvas.area(2 + n * wide, y, wide - 1, 1), draft, Place(spot, kind), look)


def _box(area: Canvas, draft: PendingWager, spot: int, look: Look) -> None:
    theme, kinds = look.theme, ("", *draft.limits.side_bets)
    chosen = spot == draft.chosen.spot
    area.spot(Place(spot))
    inside = area.frame(theme.accent if chosen else blend(theme.felt, theme.felt_print, 0.55))
    if draft.spots[1:]:
        title = look.words("table.spot", number=spot + 1)
        area.inset(1).centre(0, f" {title} ", theme.felt_text, bold=chosen)
    stack = inside.height - len(kinds)
    chips = inside.area((inside.width - 6) // 2, 0, 6, stack - (stack > 2))
    draw_chip_stack(chips, draft.spots[spot].bet, look)
    for y, kind in enumerate(kinds, stack):
        _place(inside.area(0, y, inside.width, 1), draft, Place(spot, kind), look)


def _place(area: Canvas, draft: PendingWager, place: Place, look: Look) -> None:
    theme, amount, chosen = look.theme, draft.amount_on(place), place == draft.chosen
    side_bet = draft.limits.side_bets.get(place.side_bet)
    name = look.words(named(side_bet.name) if side_bet else "table.bet")
    area.spot(place)
    area.fill(theme.accent if chosen else blend(theme.felt, "#000000", 0.2))
    ink = ink_on(theme.accent) if chosen else theme.felt_text if amount else theme.felt_print
    area.text(0, 0, "▸" * chosen, ink)
    area = area.area(1, 0, area.width - 1 - (area.width > 14), 1)
    figure = f"◉{amount:,}" if amount else "○"
    area.right(0, figure, ink, bold=True)
    room = area.width - width(figure) - 1
    area.text(0, 0, first_that_fits(room, name, initials(name), ""), ink, bold=chosen)
