"""Draws cards: on one line, as small cards, and as large ones with pips."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cardhall.core.cards import JOKERS, SYMBOLS, WILD, Card
from cardhall.core.language import Words
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import width
from cardhall.ui.drawing.themes import Theme, blend, ink_on


class Size(NamedTuple):
    width: int
    height: int


SMALL, SLIM, MEDIUM, LARGE = Size(3, 1), Size(5, 5), Size(7, 5), Size(13, 9)
# The strip of a covered card that still shows its rank: the edge, and room for "10".
INDEX = 3

# For each rank: the rows of the pips in the two side columns, and in the middle one.
_PIPS = {
    "A": ("", "4"),
    "2": ("", "26"),
    "3": ("", "246"),
    "4": ("26", ""),
    "5": ("26", "4"),
    "6": ("246", ""),
    "7": ("246", "3"),
    "8": ("246", "35"),
    "9": ("1357", "4"),
    "T": ("1357", "26"),
}
COURT = {"J": "♞", "Q": "♛", "K": "♚"}
_JESTER = ("●╮●╭●", " ╰┴╯ ", " (☺) ")
_ENGLISH = Words()


def size_within(look: Look, largest: Size) -> Size:
    """The size that the person asked for, if there is room for it."""
    wanted = {"small": SMALL, "medium": MEDIUM}.get(look.preferences.display.card_size, LARGE)
    return min(wanted, largest)


def ink_of(card: Card, theme: Theme) -> str:
    inks = {"h": theme.hearts, "d": theme.diamonds, "c": theme.clubs}
    return theme.hearts if card.rank == "R" else inks.get(card.suit, theme.spades)


def face_of(card: Card, face: str) -> str:
    """A wild card is tinted."""
    return blend(face, "#a050ff", 0.3) if card.suit == WILD else face


def mark_of(card: Card) -> str:
    return {"B": "☆", "R": "★"}.get(card.rank) or SYMBOLS[card.suit]


def name_on(card: Card, words: Words) -> str:
    """What is printed in its corner."""
    return words(f"cards.joker.{card.rank}") if card.rank in JOKERS else card.label


def brief_name(card: Card, words: Words, room: int) -> str:
    """In so many cells. A ten takes two in any case, and so does a joker in Chinese."""
    if card.rank not in JOKERS:
        return card.label + mark_of(card) * (room > 1)
    name, mark = name_on(card, words), mark_of(card)
    sign = card.rank if name.isascii() else name[0]
    return next((n for n in (name + mark, name, sign + mark) if width(n) <= room), sign)


def draw_card(
    canvas: Canvas,
    x: int,
    y: int,
    card: Card | None,
    size: Size,
    theme: Theme,
    *,
    covered: bool = False,
    words: Words = _ENGLISH,
) -> None:
    """`None` is a card face down. A `covered` one shows only its left side."""
    name = name_on(card, words) if card else ""
    canvas.paste(x, y, _card(card, name, size, theme, covered))


@lru_cache(maxsize=512)
def _card(card: Card | None, name: str, size: Size, theme: Theme, covered: bool) -> Canvas:
    face = theme.card_face
    area = Canvas(*size, face)
    if card is None:
        _back(area, theme)
    elif size.height == 1:
        name = (name.ljust(size.width - 1) + mark_of(card)).ljust(size.width)
        area.text(0, 0, name, ink_of(card, theme), face, bold=True)
    elif card.rank in JOKERS:
        _joker(area, card, name, ink_of(card, theme), face, covered)
    else:
        _face(area, card, ink_of(card, theme), face, covered)
    return area


def draw_slot(canvas: Canvas, x: int, y: int, size: Size, theme: Theme) -> None:
    """The place on the cloth where a card will go."""
    if size != SMALL:
        canvas.area(x, y, *size).frame(blend(theme.felt, theme.felt_print, 0.35))


def draw_fan(
    canvas: Canvas,
    cards: Sequence[Card | None],
    size: Size,
    theme: Theme,
    *,
    edge_on: int = -1,
    words: Words = _ENGLISH,
) -> None:
    """Centre cards in an area, overlapping or shrinking them as far as it takes to show them all.

    The card at `edge_on` is drawn in the middle of being turned over.
    """
    under = len(cards) - 1
    sizes = (s for s in (LARGE, MEDIUM, SLIM) if s <= size)
    fitting = [s for s in sizes if s.width + INDEX * under <= canvas.width]
    if not fitting:
        rows = -(-len(cards) * SMALL.width // max(canvas.width, 1))
        draw_line(canvas.below(max((canvas.height - rows) // 2, 0)), cards, theme, words=words)
        return
    size = fitting[0]
    step = min(size.width + 1, (canvas.width - size.width) // max(under, 1))
    if under and step <= size.width:
        step = min(step, max(size.width - 3, INDEX))
    left, top = (canvas.width - size.width - step * under) // 2, canvas.height - size.height
    for place, card in enumerate(cards):
        x = left + step * place
        if place == edge_on:
            draw_card(canvas, x + size.width // 2 - 1, top, None, Size(3, size.height), theme)
        else:
            covered = step <= size.width // 2 + 1 and place < under
            draw_card(canvas, x, top, card, size, theme, covered=covered, words=words)


def draw_line(
    canvas: Canvas,
    cards: Sequence[Card | None],
    theme: Theme,
    *,
    centred: bool = True,
    words: Words = _ENGLISH,
) -> None:
    """One-line cards, on as many rows as there are. When cramped they lose gaps, then suits."""
    for wide, gap in ((3, 1), (3, 0), (2, 0), (1, 0)):
        rows = _in_rows([(card, _on_a_line(card, wide, gap, words)) for card in cards], gap, canvas)
        if len(rows) <= max(canvas.height, 1):
            break
    # Cards that touch have no edges, so every other one is darker.
    shaded = blend(theme.card_face, theme.spades, 0.13)
    for y, row in enumerate(rows):
        x = (canvas.width - sum(width(name) + gap for _, name in row) + gap) // 2 * centred
        for place, (card, name) in enumerate(row):
            if card:
                face = shaded if place % 2 and not gap else theme.card_face
                canvas.text(x, y, name, ink_of(card, theme), face_of(card, face), bold=True)
            else:
                draw_card(canvas, x, y, None, Size(wide, 1), theme)
            x += width(name) + gap


def line_width(cards: Sequence[Card | None], words: Words) -> int:
    """What `draw_line` takes where there is room."""
    return sum(width(_on_a_line(card, SMALL.width, 1, words)) + 1 for card in cards) - 1


def _on_a_line(card: Card | None, wide: int, gap: int, words: Words) -> str:
    if card is None:
        return " " * wide
    if card.rank in JOKERS:
        name = brief_name(card, words, 6 if gap else wide)
        return name + " " * (wide - width(name))
    if card.rank == "T" and not gap:
        # A suit or a space keeps it from running into the digits beside it.
        return card.label + (mark_of(card) or " ") if wide > 1 else f" {card.label} "
    if gap:
        return (card.label.ljust(wide - 1) + mark_of(card)).ljust(wide)
    return brief_name(card, words, wide).ljust(wide)


def _in_rows(
    named: Sequence[tuple[Card | None, str]], gap: int, canvas: Canvas
) -> list[list[tuple[Card | None, str]]]:
    rows: list[list[tuple[Card | None, str]]] = []
    x = 0
    for card, name in named:
        if not rows or x + width(name) > canvas.width:
            rows.append([])
            x = 0
        rows[-1].append((card, name))
        x += width(name) + gap
    return rows


def _face(area: Canvas, card: Card, ink: str, face: str, covered: bool) -> None:
    area.frame(blend(face, "#000000", 0.38))
    mark, label, bottom = mark_of(card), card.label, area.height - 2
    area.text(1, 1, label, ink, bold=True)
    if covered or area.height < MEDIUM.height:
        area.text(1, 2, mark, ink)
        return
    area.text(area.width - 1 - len(label), bottom, label, ink, bold=True)
    if area.height >= LARGE.height:
        draw_picture(area, card, ink, face)
    elif card.rank in COURT:
        area.text(area.width // 2, 2, COURT[card.rank], ink)
        area.text(area.width - 2, 1, mark, ink)
        area.text(1, bottom, mark, ink)
    else:
        area.text(area.width // 2, 2, mark, ink)


def _joker(area: Canvas, card: Card, name: str, ink: str, face: str, covered: bool) -> None:
    """Its name runs down the edge where it fits, and otherwise across. The letter is its key."""
    inside, mark = area.frame(blend(face, ink, 0.6)), mark_of(card)
    lines = list(name) if len(name) <= inside.height else [mark, name]
    if inside.height > len(lines):
        inside.text(0, inside.height - 1, card.rank, blend(face, ink, 0.7))
    for y, line in enumerate(lines):
        inside.text(0, y, line, ink, bold=True)
    if covered:
        return
    if area.height >= LARGE.height:
        draw_picture(area, card, ink, face)
    if inside.height > 2 or mark not in lines:
        inside.right(inside.height - 1, mark, ink)


def draw_picture(area: Canvas, card: Card, ink: str, face: str) -> None:
    """The middle of a large card."""
    mark, court = mark_of(card), COURT.get(card.rank)
    if card.rank not in _PIPS:
        picture = area.area(3 if court else 4, 2, 7, 5)
        picture.fill(blend(face, "#e0b040", 0.22))
        rows = (f"{mark:<5}", f"  {court}  ", f"{mark:>5}") if court else _JESTER
        for y, row in enumerate(rows, 1):
            picture.text(1, y, row, ink, bold=True)
        picture.frame(blend(face, ink, 0.7))
        return
    sides, middle = _PIPS[card.rank]
    for x, column in ((4, sides), (8, sides), (6, middle)):
        for row in column:
            area.text(x, int(row), mark or "•", ink)
    if card.rank == "A":
        area.area(4, 3, 5, 3).frame(blend(face, ink, 0.45))


def _back(area: Canvas, theme: Theme) -> None:
    trim = blend(theme.card_back, ink_on(theme.card_back), 0.8)
    pattern = blend(theme.card_back, trim, 0.55)
    area.fill(theme.card_back)
    inside = area.frame(trim) if area.height > 1 else area
    for y in range(inside.height):
        inside.text(0, y, ("◆◇" * inside.width)[y % 2 :], pattern if area.height > 1 else trim)
