"""Draws fans of cards: the player's own hand with the chosen cards raised, and all others."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from cardhall.core.cards import Card
from cardhall.doudizhu.screen.faces import Finish, strip_of
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import (
    INDEX,
    LARGE,
    MEDIUM,
    SMALL,
    Size,
    draw_line,
    line_width,
    size_within,
)
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.themes import blend

# The sizes between those of `card_art`.
NARROW, STUBBY, SHORT, TALL = Size(3, 2), Size(4, 3), Size(5, 4), Size(9, 6)
SIZES = (LARGE, TALL, MEDIUM, SHORT, STUBBY, NARROW, SMALL)
# The most columns that show of a covered card. A few cards in much room do not overlap.
_WIDEST = {LARGE: 6, TALL: 5, MEDIUM: 4}
THUMB = 4
"""The columns of a card that a thumb can choose."""

Cards = tuple[Card | None, ...]


def arranged(cards: Sequence[Card], look: Look, wild: str = "") -> Sequence[Card]:
    """A hand that runs from low to high, the way round that the person likes. Wild is highest."""
    if wild:
        cards = sorted(cards, key=lambda card: card.rank == wild)
    return cards[::-1] if look.preferences.aids.high_first else cards


def size_for(rows: int, look: Look) -> Size:
    """The largest cards that so many rows hold, and that the person wants."""
    most = max(size_within(look, LARGE), NARROW)
    return next((size for size in SIZES if size.height <= rows and size <= most), SMALL)


def hand_size(look: Look, table: Canvas) -> Size:
    """The same for any number of cards, so that the hand does not change as it is played."""
    if table.width >= 72 and table.height >= 29:
        return size_for(LARGE.height, look)
    if _has_two_rows(look, table):
        return size_for(SHORT.height, look)
    return size_for(min(max(table.height - 11, NARROW.height), 5 + (table.height > 22)), look)


def hand_rows(cards: Sequence[Card], look: Look, table: Canvas) -> list[Sequence[Card]]:
    """For a thumb, a long hand has two rows, parted between ranks if both then fit."""
    most = table.width // THUMB
    if len(cards) <= most or not _has_two_rows(look, table):
        return [cards]
    cuts = range(len(cards) - most, most + 1) or [len(cards) // 2]
    cut = min(cuts, key=lambda n: (cards[n - 1].rank == cards[n].rank, abs(2 * n - len(cards))))
    return [cards[:cut], cards[cut:]]


def _has_two_rows(look: Look, table: Canvas) -> bool:
    return look.large and table.width < 72 and table.height >= 18


def draw_hand_row(
    canvas: Canvas,
    cards: Sequence[Card],
    size: Size,
    look: Look,
    chosen: Collection[Card],
    cursor: Card | None,
    faces: Mapping[Card, Card],
) -> None:
    """It takes one line more than a card: for cards to rise into, and for the cursor.

    `faces` has what each card is drawn as.
    """
    theme, finish = look.theme, Finish.of(look)
    shown = tuple(faces[card] for card in cards)
    widths = _widths(shown, size, canvas.width, finish)
    left, lit = (canvas.width - sum(widths)) // 2, blend(theme.card_face, "#ffe066", 0.5)
    canvas.paste(left, 1, _fan(shown, size, canvas.width, theme.card_face, finish))
    places = accumulate(widths, initial=left)
    for place, (card, wide, x) in enumerate(zip(cards, widths, places, strict=False)):
        if raised := card in chosen:
            canvas.paste(x, 0, _strip(shown, widths, place, size, lit, finish))
            canvas.text(x, size.height, " " * wide, theme.felt, theme.felt)
        # A card that rises keeps the place where it was, so a second click lowers it again.
        canvas.area(x, 0, wide, size.height + 1).spot(card)
        if card == cursor:
            row, arrow = (size.height, "▲") if raised else (0, "▼")
            canvas.text(x + (wide > 1), row, arrow, theme.felt_print, bold=True)


def draw_run(
    area: Canvas,
    cards: Sequence[Card | None],
    size: Size,
    look: Look,
    *,
    middle: int | None = None,
    beaten: bool = False,
) -> None:
    """Cards as near to being centred on a column as they can be; on lines, if they must be."""
    if not cards:
        return
    theme, middle = look.theme, area.width // 2 if middle is None else middle
    face = blend(theme.card_face, theme.felt, 0.3 * (beaten and not look.few_colours))
    fan = None if size == SMALL else _fan(tuple(cards), size, area.width, face, Finish.of(look))
    wide = min(fan.width if fan else line_width(cards, look.words), area.width)
    x = min(max(middle - wide // 2, 0), area.width - wide)
    if fan and fan.width <= area.width:
        area.paste(x, 0, fan)
    else:
        draw_line(area.area(x, 0, wide, size.height), cards, theme, words=look.words)


def draw_backs(canvas: Canvas, x: int, y: int, count: int, look: Look) -> None:
    """A hidden hand on one line, a column for each card."""
    back = look.theme.card_back
    canvas.text(x, y, "▎" * count, blend(back, look.theme.card_face, 0.75), back)


@lru_cache(maxsize=512)
def _fan(cards: Cards, size: Size, room: int, face: str, finish: Finish) -> Canvas:
    widths = _widths(cards, size, room, finish)
    fan = Canvas(sum(widths), size.height, finish.theme.felt)
    for place, x in enumerate(accumulate(widths[:-1], initial=0)):
        fan.paste(x, 0, _strip(cards, widths, place, size, face, finish))
    return fan


def _strip(
    cards: Sequence[Card | None],
    widths: Sequence[int],
    place: int,
    size: Size,
    face: str,
    finish: Finish,
) -> Canvas:
    card, wide = cards[place], widths[place]
    whole = min(widths) >= size.width or (place == len(cards) - 1 and wide >= size.width)
    if place % 2 and card and widths[place - 1] + wide < 4:
        face = blend(face, finish.theme.spades, 0.1)
    return strip_of(card, Size(wide, size.height), face, finish, whole=whole)


@lru_cache(maxsize=512)
def _widths(cards: Cards, size: Size, room: int, finish: Finish) -> list[int]:
    """The columns that show of each card. They add up to more than the room only if they must."""
    least = [finish.least_width(card) for card in cards]
    in_full = [finish.width_in_full(card, size.height) for card in cards]
    for_thumb = finish.large and size >= SHORT
    widest = _WIDEST.get(size, THUMB if for_thumb else INDEX) if cards[0] else 2
    if cards[0] and 3 * len(cards) * size.width <= (3 if for_thumb else 2) * room:
        widest = size.width
    tries = [(step, in_full) for step in range(widest, 1, -1)]
    if for_thumb and widest >= THUMB:
        tries.insert(widest - THUMB + 1, (THUMB, least))
    for step, needs in [*tries, (2, least)]:
        widths = [max(step, need + 1) for need in needs]
        whole = max(size.width, needs[-1] + 1 + (size != NARROW))
        # The last card gives up its far side before the others lose their third column.
        gives_up = step == INDEX or (for_thumb and step == THUMB)
        for last in (whole, widths[-1]) if gives_up else (whole,):
            if sum(widths[:-1]) + last <= room:
                return [*widths[:-1], last]
    if cards[0] is None:
        spare = max(room - size.width - len(cards) + 1, 0)
        return [*(1 + (place < spare) for place in range(len(cards) - 1)), size.width]
    # Edges are given out while they last: each side of a ten, then between ranks, then within one.
    ranks = [card.rank if card else "" for card in cards]
    claims = sorted(
        (0 if "T" in (rank, before) else 1 if rank != before else 2, place)
        for place, (rank, before) in enumerate(zip(ranks, [ranks[0], *ranks], strict=False))
    )
    for claim, place in claims:
        least[place] += claim == 0 or sum(least) < room
    return least
