"""Draws as much of one card as shows in a fan, with a gap that parts it from its neighbour."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from cardhall.core.cards import JOKERS, WILD, Card
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import (
    COURT,
    LARGE,
    MEDIUM,
    Size,
    draw_picture,
    face_of,
    ink_of,
    mark_of,
)
from cardhall.ui.drawing.look import Look
from cardhall.ui.drawing.text import width
from cardhall.ui.drawing.themes import Theme, blend, ink_on

# From this height, the first row is a card's top edge.
TOPPED = 3


class Finish(NamedTuple):
    """All that a card's picture takes from a `Look`, in a form that a cache can keep."""

    theme: Theme
    outlined: bool
    """Lines stand in for the block characters and shades that the terminal may not have."""
    jokers: tuple[str, ...]
    large: bool

    @classmethod
    def of(cls, look: Look) -> "Finish":
        names = tuple(look.words(f"cards.joker.{rank}") for rank in JOKERS)
        return cls(look.theme, look.ascii or look.few_colours, names, look.large)

    def name(self, card: Card) -> str:
        return self.jokers[JOKERS.index(card.rank)] if card.rank in JOKERS else card.label

    def rows(self, height: int) -> int:
        """Those that can be printed on."""
        return height if height < TOPPED else height - 1 - (self.outlined and height > TOPPED)

    def least_width(self, card: Card | None) -> int:
        """The columns that tell its rank."""
        if card is None:
            return 0
        return width(self.name(card)[0] if card.rank in JOKERS else card.label)

    def width_in_full(self, card: Card | None, height: int) -> int:
        """The same, with a joker's whole name: down the card where it fits, or else across."""
        name = self.name(card) if card and card.rank in JOKERS else ""
        return width(name) if len(name) > self.rows(height) else self.least_width(card)


def marked(cards: Iterable[Card], wild: str) -> list[Card]:
    """For drawing only: each card of the wild rank has a star for its suit, and a tinted face."""
    return [Card(wild, WILD) if card.rank == wild else card for card in cards]


@lru_cache(maxsize=2048)
def strip_of(card: Card | None, size: Size, face: str, finish: Finish, *, whole: bool) -> Canvas:
    """`None` is a card face down. One that has room for no more than its rank has no edge."""
    theme = finish.theme
    strip, edged = Canvas(*size, theme.felt), size.width > finish.least_width(card)
    face = face_of(card, face) if card else theme.card_back
    shadow = blend(theme.felt, "#000000", 0.25)
    if size.height >= TOPPED and finish.outlined:
        # The sides of the outline that fall outside the strip are not drawn.
        columns, rows = size.width + (not edged) + (not whole), finish.rows(size.height) + 2
        inside = strip.area(edged - 1, 0, columns, rows).frame(theme.felt_text)
    else:
        body = strip.below(size.height >= TOPPED)
        strip.text(0, 0, "▗" * edged + "▄" * size.width, face)
        edge = ("│", theme.spades, face) if finish.outlined else ("▌", shadow, face)
        for y in range(body.height):
            body.text(0, y, *edge)
        inside = body.area(edged, 0, size.width - edged, body.height)
    inside.fill(face)
    if card is None:
        for y in range(inside.height * (size.height >= TOPPED)):
            pattern = ("◆◇" * size.width)[y % 2 :][: max(inside.width - whole, 1)]
            inside.text(0, y, pattern, blend(face, ink_on(face), 0.45))
        return strip
    ink = ink_of(card, theme)
    for y, line in enumerate(_index(card, finish, inside)):
        inside.text(0, y, line, ink, bold=not y or card.rank in JOKERS)
    if whole and inside.height >= TOPPED:
        _far_corner(
            inside.area(0, 0, inside.width - (not finish.outlined), inside.height), card, ink
        )
    if whole and size.height >= LARGE.height:
        draw_picture(strip, card, ink, face)
    elif size.height >= (MEDIUM.height + 1 if whole else LARGE.height) and card.rank not in JOKERS:
        emblem = COURT.get(card.rank, mark_of(card))
        inside.text((inside.width - 1) // 2, inside.height // 2, emblem, ink)
    return strip


def _index(card: Card, finish: Finish, inside: Canvas) -> list[str]:
    """The lines down its left side. A joker's letter is its key, of no use to a thumb."""
    name, mark = finish.name(card), mark_of(card)
    if card.rank not in JOKERS:
        return [name, mark]
    letter = "" if finish.large else card.rank
    if len(name) <= inside.height:
        return [*name, *[""] * (inside.height - len(name) - 1), letter]
    if width(name) <= inside.width:
        return [name, letter or mark]
    if finish.large and name.isascii() and inside.width >= 3:
        return [re.sub("[AEIOU]", "", name), mark]
    return [card.rank if name.isascii() else name[0], *mark * inside.height]


def _far_corner(inside: Canvas, card: Card, ink: str) -> None:
    if card.rank in JOKERS:
        inside.right(inside.height - 1, mark_of(card), ink)
        return
    inside.right(inside.height - 1, card.label, ink, bold=True)
    if inside.height > TOPPED:
        inside.right(inside.height - 2, mark_of(card), ink)
