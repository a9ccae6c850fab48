"""Draws runs of cards: the player's own hand with the chosen cards raised, and those played."""

from collections.abc import Collection, Sequence
from itertools import accumulate

from cardhall.cards import JOKERS, Card
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import (
    INDEX,
    LARGE,
    MEDIUM,
    SMALL,
    Size,
    draw_card,
    draw_line,
    ink_of,
    line_width,
    mark_of,
    name_on,
    shaded,
    size_within,
)
from cardhall.ui.look import Look
from cardhall.ui.themes import blend

# Two cells for each of twenty cards is all that a phone has.
NARROW = Size(2, 2)
SHORT = Size(5, 4)
LEFT, MIDDLE, RIGHT = -1, 0, 1


def arranged(cards: Sequence[Card], look: Look) -> Sequence[Card]:
    """A hand that runs from low to high, the way round that the person likes."""
    return cards[::-1] if look.preferences.aids.high_first else cards


def hand_size(look: Look, table: Canvas, largest: Size) -> Size:
    """The same for any number of cards, so that the hand does not change as it is played."""
    size = size_within(look, largest)
    return NARROW if size == SMALL or table.width < size.width + 44 else size


def draw_hand(
    canvas: Canvas,
    cards: Sequence[Card],
    size: Size,
    look: Look,
    chosen: Collection[Card] = (),
    cursor: Card | None = None,
) -> None:
    """Takes one row more than a card: for cards to rise into, and for the cursor."""
    theme = look.theme
    if size == NARROW:
        steps = _narrow_steps(cards, canvas.width)
    else:
        steps = _steps(cards, size, canvas.width, {LARGE: 5, MEDIUM: 4}[size])
    places = accumulate(steps, initial=(canvas.width - sum(steps)) // 2)
    for place, (card, step, x) in enumerate(zip(cards, steps, places, strict=False)):
        raised = card in chosen
        y, face = 0 if raised else 1, blend(theme.card_face, "#ffe066", 0.45 * raised)
        if size == NARROW:
            face = shaded(theme) if place % 2 and not raised else face
            canvas.area(x, y, step, size.height).fill(face)
            for row, text in enumerate(_narrow_face(card, look)):
                canvas.text(x, y + row, text, ink_of(card, theme), face, bold=not row)
        else:
            covered = place < len(cards) - 1
            draw_card(canvas, x, y, card, size, theme, face=face, covered=covered, words=look.words)
        # A card that rises keeps the place where it was, so a second click lowers it again.
        canvas.area(x, 0, step, size.height + 1).spot(card)
        if card == cursor:
            row, arrow = (size.height, "▲") if raised else (0, "▼")
            canvas.text(x + (size != NARROW), row, arrow, theme.felt_print, bold=True)


def draw_run(area: Canvas, cards: Sequence[Card | None], size: Size, side: int, look: Look) -> None:
    """Cards against the left edge, the right, or in the middle; on a line, if they must be."""
    steps = _steps(cards, size, area.width, INDEX if cards[0] else 2)
    if size == SMALL or sum(steps) > area.width:
        wide = min(line_width(cards, look.words), area.width)
        line = area.area((area.width - wide) * (side + 1) // 2, 0, wide, area.height)
        draw_line(
            line, cards, look.theme, centred=side != LEFT and area.height == 1, words=look.words
        )
        return
    places = accumulate(steps, initial=(area.width - sum(steps)) * (side + 1) // 2)
    for place, (card, x) in enumerate(zip(cards, places, strict=False)):
        covered = place < len(cards) - 1
        whole = size if covered else Size(steps[-1], size.height)
        draw_card(area, x, 0, card, whole, look.theme, covered=covered, words=look.words)


def fans_within(cards: Sequence[Card], size: Size, room: int) -> bool:
    return sum(_steps(cards, size, room, INDEX)) <= room


def _steps(cards: Sequence[Card | None], size: Size, room: int, widest: int) -> list[int]:
    """The columns that show of each card. A ten and a joker need one more than the others."""
    # The last card shows whole, and a joker's name takes the width of a medium one.
    last = max(size.width, MEDIUM.width * any(c and c.rank in JOKERS for c in cards[-1:]))
    for step in range(widest, 1, -1):
        needs = (INDEX if card and card.rank in "T" + JOKERS else 2 for card in cards[:-1])
        steps = [*(max(step, need) for need in needs), last]
        if sum(steps) <= room:
            break
    return steps


def _narrow_steps(cards: Sequence[Card], room: int) -> list[int]:
    """Cards of one rank close up first. A ten always has a space on each side."""
    ranks = [card.rank for card in cards]
    for usual, last_of_rank in ((3, 3), (2, 2), (1, 2), (1, 1)):
        steps = [
            3
            if rank == "T"
            else max(usual if rank == after else last_of_rank, 1 + (after == "T" or rank in JOKERS))
            for rank, after in zip(ranks, [*ranks[1:], ""], strict=True)
        ]
        if sum(steps) <= room:
            break
    return steps


def _narrow_face(card: Card, look: Look) -> Sequence[str]:
    if card.rank not in JOKERS:
        return card.label, mark_of(card)
    name = name_on(card, look.words)
    return name if len(name) == NARROW.height else (card.rank, mark_of(card))
