"""Cards, their spelling, and shuffling."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter
from random import Random
from typing import NamedTuple

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase

RANKS = "A23456789TJQK"
JOKERS = "BR"
SUITS = "shdc"
WILD = "*"
"""Takes the place of a wild card's suit where it is shown. No pack or file has it."""
SYMBOLS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣", WILD: "✦", "": ""}


class Card(NamedTuple):
    """A rank from `RANKS` or `JOKERS`, and a suit from `SUITS` where it is known."""

    rank: str
    suit: str = ""

    def __str__(self) -> str:
        return self.rank + self.suit

    @property
    def label(self) -> str:
        """The rank as it is printed on the card."""
        return "10" if self.rank == "T" else self.rank


class Seeded(Random):
    """Shuffles that anyone can repeat. A hand from one is never ranked."""


UNKNOWN = Card("?")
"""In a remembered hand, a card that was never shown."""

DECK = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)

_SUIT_SPELLINGS = {"s": "S♠♤", "h": "H♥♡", "d": "D♦♢", "c": "C♣♧", "": [""]}
_SPELLINGS = {
    rank + mark: Card("T" if rank == "10" else rank, suit)
    for rank in [*RANKS, "10"]
    for suit, marks in _SUIT_SPELLINGS.items()
    for mark in marks
} | {joker: Card(joker) for joker in JOKERS}
# The variation selectors follow a suit that was picked from an emoji keyboard.
_GAPS = re.compile(r"[\s,、;/+\ufe0e\ufe0f-]+")
_CARD = f"(?:10|[{RANKS}])[{''.join(map(''.join, _SUIT_SPELLINGS.values()))}]?|[{JOKERS}]"


def parse_cards(text: str) -> list[Card]:
    """Read cards such as "As, 10♥ k" or "A7"."""
    cards = []
    for word in _GAPS.split(unicodedata.normalize("NFKC", text)):
        if card := _SPELLINGS.get(word.upper()):
            cards.append(card)
        elif "".join(joined := re.findall(_CARD, word.upper())) == word.upper():
            cards += (_SPELLINGS[spelling] for spelling in joined)
        else:
            raise CardhallError(Phrase("cards.unknown", found=quoted(word)))
    return cards


def parse_remembered(text: str) -> list[Card]:
    """As `parse_cards`, with "?" for a card that was never shown."""
    pieces = unicodedata.normalize("NFKC", text).split(UNKNOWN.rank)
    return [card for piece in pieces for card in (UNKNOWN, *parse_cards(piece))][1:]


def known(cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if card != UNKNOWN]


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join(card.rank + card.suit for card in cards)


def shuffled(cards: Iterable[Card], rng: Random) -> list[Card]:
    pack = list(cards)
    rng.shuffle(pack)
    return pack


def check_copies(cards: Sequence[Card], decks: int | None, *, jokers: bool = False) -> None:
    """Refuse cards that cannot all come from so many decks. `None` is an endless supply."""
    for rank, count in Counter(map(attrgetter("rank"), known(cards))).items():
        if rank in JOKERS and not jokers:
            raise CardhallError(Phrase("cards.no_jokers"))
        if decks is not None and count > (most := decks * (1 if rank in JOKERS else len(SUITS))):
            raise CardhallError(Phrase("cards.too_many", card=rank, count=count, most=most))
    for card, count in Counter(filter(attrgetter("suit"), cards)).items():
        if decks is not None and count > decks:
            raise CardhallError(Phrase("cards.too_many", card=str(card), count=count, most=decks))
