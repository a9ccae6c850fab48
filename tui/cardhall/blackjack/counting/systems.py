"""Counting systems: what each card adds to the count."""

from msgspec import Struct

from cardhall.blackjack.engine.hand import VALUES
from cardhall.core.cards import Card


class System(Struct, frozen=True):
    name: str
    tags: tuple[int, ...]
    """Of each value, aces first."""
    start: tuple[int, ...] = ()
    """The running count of a fresh shoe of 1 to 8 decks. Only an unbalanced system has any."""

    @property
    def balanced(self) -> bool:
        return not self.start

    def tag(self, card: Card) -> int:
        return self.tags[VALUES[card.rank] - 1]

    def start_with(self, decks: int) -> int:
        return self.start[decks - 1] if self.start else 0


HI_LO = System("Hi-Lo", (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1))
"""For when no file can be read. A test holds it equal to config/systems/hi-lo.toml."""
