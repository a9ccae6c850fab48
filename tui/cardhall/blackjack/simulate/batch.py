"""The piece of work that the engine and the compiled kernel both do, with the same result."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from cardhall.blackjack.odds.hands import Floats
from cardhall.blackjack.rules import BlackjackRules
from cardhall.cards import Card

# SplitMix64 (Steele, Lea and Flood, 2014), with Stafford's thirteenth mixer.
STRIDE, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB

Progress = Callable[[int], None]
"""Is told of each further number of rounds that are done."""


class Batch(NamedTuple):
    """Sittings one after another at one table, starting from a fresh shoe."""

    seed: int
    sittings: int
    length: int
    """Rounds in a sitting, unless the bankroll first falls below the bet."""
    bet: int
    """In hundredths, like the bankroll."""
    bankroll: int | None


class BatchPlayer(Protocol):
    def play(self, batch: Batch, progress: Progress) -> Floats:
        """Each sitting's net, in hundredths."""


def fresh_shoe(rules: BlackjackRules) -> list[Card]:
    """The shoe before its first shuffle. The infinite deck is one deck, drawn with replacement."""
    return [*rules.deck] * (rules.decks or 1)
