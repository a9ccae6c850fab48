"""A hand of cards and its total."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct, field

from cardhall.core.cards import RANKS, Card

VALUES = {rank: min(place, 10) for place, rank in enumerate(RANKS, 1)}


class Move(StrEnum):
    HIT = "hit"
    STAND = "stand"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    INSURE = "insure"
    EVEN_MONEY = "even-money"
    DECLINE = "decline"


class Total(NamedTuple):
    points: int
    soft: bool
    """An ace is counting as 11."""


def total(cards: Iterable[Card]) -> Total:
    values = [VALUES[card.rank] for card in cards]
    hard = sum(values)
    return Total(hard + 10, True) if hard <= 11 and 1 in values else Total(hard, False)


class Hand(Struct):
    """One of a seat's hands, or the dealer's."""

    stake: int = 0
    """The player's own chips."""
    cards: list[Card] = field(default_factory=list)
    split: bool = False
    ended_by: Move | None = None
    """The move that leaves the hand with no more decisions."""
    doubled: bool = False
    house_stake: int = 0
    """Paid like the player's own if the hand wins. It costs nothing otherwise."""

    @property
    def total(self) -> Total:
        return total(self.cards)

    @property
    def bust(self) -> bool:
        return self.total.points > 21

    @property
    def two_card_21(self) -> bool:
        """A natural, at a table that has them."""
        return len(self.cards) == 2 and not self.split and self.total.points == 21

    @property
    def five_cards(self) -> bool:
        return len(self.cards) >= 5 and not self.bust

    @property
    def split_ace(self) -> bool:
        return self.split and self.cards[0].rank == "A"
