"""The piece of work that the kernel does on one core."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.coach.ramp import FLAT, Ramp
from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds.hands import Floats
from cardhall.core.cards import Card

# SplitMix64 (Steele, Lea and Flood, 2014), with Stafford's thirteenth mixer.
STRIDE, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB

SEATED, WAITING = range(2)
"""A round is one of waiting if a player who was seated would bet, and this one has yet to enter."""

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
    ramp: Ramp = FLAT
    """In units of the `bet`. A player who cannot cover it bets as many as they can."""


def no_sums() -> Floats:
    """By `SEATED` or `WAITING`, and count from `-FARTHEST`: rounds, their nets and squares."""
    return np.zeros((2, 2 * FARTHEST + 1, 3))


@lru_cache(maxsize=16)
def units_by_count(ramp: Ramp) -> Floats:
    """From `-FARTHEST`."""
    return np.array([ramp.units(count) for count in range(-FARTHEST, FARTHEST + 1)], float)


def fresh_shoe(rules: BlackjackRules) -> list[Card]:
    """The shoe before its first shuffle. The infinite deck is one deck, drawn with replacement."""
    return [*rules.deck] * (rules.decks or 1)
