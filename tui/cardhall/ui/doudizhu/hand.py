"""Draws the player's own hand, fanned, with the chosen cards raised."""

from collections.abc import Collection, Sequence

from cardhall.cards import Card
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import LARGE, MEDIUM, Size, draw_card, ink_of, mark_of, shaded
from cardhall.ui.themes import Theme, blend

# Two cells for each of twenty cards is all that a phone has.
NARROW = Size(2, 2)


def draw_hand(
    canvas: Canvas,
    cards: Sequence[Card],
    size: Size,
    theme: Theme,
    chosen: Collection[Card],
    cursor: Card | None,
) -> None:
    """Takes one row more than a card: for cards to rise into, and for the cursor."""
    under = max(len(cards) - 1, 1)
    widest = {LARGE: 5, MEDIUM: 4}.get(size, 3)
    step = max(min((canvas.width - size.width) // under, widest), 2)
    left = (canvas.width - size.width - step * (len(cards) - 1)) // 2
    for place, card in enumerate(cards):
        x, y, raised = left + step * place, 0 if card in chosen else 1, card in chosen
        face = blend(theme.card_face, "#ffe066", 0.45) if raised else theme.card_face
        if size == NARROW:
            face = shaded(theme) if step == 2 and place % 2 and not raised else face
            for row, text in enumerate((card.label, mark_of(card))):
                canvas.text(x, y + row, f"{text:2}", ink_of(card, theme), face, bold=not row)
        else:
            showing = step if place < len(cards) - 1 else None
            draw_overlapped(canvas, x, y, card, size, theme, showing, face)
        # A card that rises keeps the place where it was, so a second click lowers it again.
        canvas.area(x, 0, size.width, size.height + 1).spot(card)
        if card == cursor:
            row, arrow = (size.height, "▲") if raised else (0, "▼")
            canvas.text(x + (size != NARROW), row, arrow, theme.felt_print, bold=True)


def draw_overlapped(
    canvas: Canvas,
    x: int,
    y: int,
    card: Card | None,
    size: Size,
    theme: Theme,
    showing: int | None,
    face: str = "",
) -> None:
    """A card of which only `showing` columns will stay in sight."""
    area = draw_card(canvas, x, y, card, size, theme, face=face, covered=showing is not None)
    if showing == 2 and card and card.rank == "T":
        area.text(0, 1, "10 ", ink_of(card, theme), bold=True)
