"""Which cards of a hand the player has picked up."""

from collections.abc import Sequence

from cardhall.core.cards import DECK, Card, format_cards
from cardhall.doudizhu.engine.ranks import fanned, ranks_of

RANK_KEYS = {key: key.upper() for key in "23456789tjqkabr"} | {"0": "T"}


def told_apart(hand: Sequence[Card]) -> list[Card]:
    """A hand file may leave suits out, and cards that are to be chosen among need them."""
    cards = list(hand)
    for place, card in enumerate(cards):
        spare = (other for other in DECK if other.rank == card.rank and other not in cards)
        cards[place] = card if card.suit else next(spare, card)
    return cards


class Selection:
    """Kept in the order chosen, so that Backspace undoes the last."""

    def __init__(self) -> None:
        self.hand: Sequence[Card] = ()
        self.cards: list[Card] = []
        self.cursor: Card | None = None
        self._suited = True
        self._before_sweep: list[Card] = []

    @property
    def ranks(self) -> str:
        return ranks_of(self.cards)

    @property
    def move(self) -> str:
        """With suits where the hand has them, so that these very cards leave."""
        return format_cards(self.cards) if self._suited else self.ranks

    def follow(self, given: Sequence[Card]) -> None:
        """Cards stay chosen for as long as they are held."""
        self.hand = hand = told_apart(given)
        self._suited = list(given) == hand
        self.cards = [card for card in self.cards if card in hand]
        if self.cursor not in hand:
            self.cursor = None

    def add_rank(self, rank: str) -> bool:
        card = next((c for c in fanned(self.hand) if c.rank == rank and c not in self.cards), None)
        if card:
            self.cards.append(card)
        return card is not None

    def choose(self, ranks: str) -> None:
        self.cards = []
        for rank in ranks:
            self.add_rank(rank)

    def move_cursor(self, step: int) -> None:
        if self.hand:
            place = self.hand.index(self.cursor) + step if self.cursor else min(step, 0)
            self.cursor = self.hand[place % len(self.hand)]

    def sweep(self, first: Card, last: Card, *, starting: bool = True) -> None:
        """Raise every card from one to the other; or lower them, if the first was raised."""
        if starting:
            self._before_sweep = list(self.cards)
        if first not in self.hand or last not in self.hand:
            return
        low, high = sorted((self.hand.index(first), self.hand.index(last)))
        run = self.hand[low : high + 1]
        kept = [card for card in self._before_sweep if card not in run]
        self.cards = kept if first in self._before_sweep else [*kept, *run]
