"""Ranks in playing order. Suits never count, so cards are spelled as a string of ranks."""

import re
import unicodedata
from collections.abc import Iterable
from functools import reduce

from cardhall.core.cards import JOKERS, SUITS, Card
from cardhall.core.language import Phrase

RANKS = "3456789TJQKA2BR"
ACE, TWO, BLACK_JOKER, RED_JOKER = 11, 12, 13, 14
PACK = "".join(rank * 4 for rank in RANKS[:BLACK_JOKER]) + RANKS[BLACK_JOKER:]
"""All 54 cards."""

_GAPS = re.compile(r"[\s,]+")


def in_order(ranks: Iterable[str]) -> str:
    return "".join(sorted(ranks, key=RANKS.index))


def read_ranks(text: str) -> str | None:
    """Ranks in any order and case, with 10 for T, put in order; `None` if they are not ranks."""
    ranks = _GAPS.sub("", unicodedata.normalize("NFKC", text).upper().replace("10", "T"))
    return None if ranks.strip(RANKS) else in_order(ranks)


def tally(cards: str) -> list[int]:
    """How many of each rank."""
    return [cards.count(rank) for rank in RANKS]


def without(cards: str, gone: str) -> str:
    """The cards that are left. Any of `gone` that is not there is ignored."""
    for rank in gone:
        cards = cards.replace(rank, "", 1)
    return cards


def ranks_of(cards: Iterable[Card]) -> str:
    return in_order(card.rank for card in cards)


def fanned(cards: Iterable[Card]) -> tuple[Card, ...]:
    """Cards from low to high."""
    return tuple(sorted(cards, key=lambda card: (RANKS.index(card.rank), SUITS.find(card.suit))))


def spelled(ranks: str) -> Phrase:
    """Ranks with spaces between, 10 for a ten, and the jokers by name, last."""
    return with_jokers(" ".join(Card(rank).label for rank in ranks if rank not in JOKERS), ranks)


def with_jokers(usual: str, ranks: str) -> Phrase:
    """The text for the usual cards, and then the names of any jokers among the ranks."""
    jokers = "".join(joker for joker in JOKERS if joker in ranks)
    parts = [Phrase("doudizhu.cards.usual", cards=usual)] if usual or not jokers else []
    parts += [Phrase(f"doudizhu.cards.{jokers}")] if jokers else []
    return reduce(lambda some, more: Phrase("doudizhu.cards.beside", some=some, more=more), parts)
