"""A shuffled shoe or deck, and the commitment that lets a player check it afterwards."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from cardhall.core.cards import Card, format_cards

SEEDED = "seeded-"
"""Starts the salt of a shoe whose order is no secret."""


@dataclass(frozen=True)
class Shoe:
    cards: tuple[Card, ...]
    salt: str
    """Secret until the shoe is finished, so that the commitment gives no card away."""

    @cached_property
    def commitment(self) -> str:
        return self._digest(format_cards(self.cards))

    def order_from(self, offset: int) -> list[Card]:
        """The cards as they come once `offset` have been dealt: the rest, then the discards.

        The salt shuffles the discards, so the commitment covers a shoe that runs out too.
        """
        places = sorted(range(offset), key=lambda place: self._digest(str(place)))
        return [*self.cards[offset:], *(self.cards[place] for place in places)]

    def gives(self, offset: int, cards: list[Card]) -> bool:
        """Whether these are the cards that come after `offset`."""
        if offset + len(cards) <= len(self.cards):
            return list(self.cards[offset : offset + len(cards)]) == cards
        return offset <= len(self.cards) and self.order_from(offset)[: len(cards)] == cards

    def _digest(self, text: str) -> str:
        return sha256(f"{self.salt} {text}".encode()).hexdigest()
