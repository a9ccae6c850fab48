"""Every set of cards that is not bust. The player's hands and the dealer's are all among them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.rules import BlackjackRules

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

CARD_VALUES = range(1, 11)
# A set of cards is a row of 11 numbers: how many it has of each value, then how many in all.
CARD: Ints = np.hstack([np.eye(10, dtype=np.int64), np.ones((10, 1), np.int64)])
# Five bits to a value, so that adding two keys joins two sets.
_KEY: Ints = 32 ** np.arange(10)


def _all_hands() -> Ints:
    hands = np.zeros((1, 11), np.int64)
    for value in CARD_VALUES:
        hands = np.concatenate([hands + n * CARD[value - 1] for n in range(21 // value + 1)])
        hands = hands[hands[:, :10] @ CARD_VALUES <= 21]
    return hands[np.argsort(hands[:, :10] @ CARD_VALUES, kind="stable")]


# From low hard totals to high, so the hand of no cards is number 0.
CARDS = _all_hands()
SIZE: Ints = CARDS[:, 10]
HARD: Ints = CARDS[:, :10] @ CARD_VALUES
SOFT: Flags = (CARDS[:, 0] > 0) & (HARD <= 11)
POINTS: Ints = HARD + 10 * SOFT
BUST = len(CARDS)


def _neighbours(step: int, exists: Flags) -> Ints:
    keys = CARDS[:, :10] @ _KEY
    order = np.argsort(keys)
    found = np.full((BUST, 10), BUST)
    found[exists] = order[np.searchsorted(keys[order], (keys[:, None] + step * _KEY)[exists])]
    return found


# The hand with one card of each value more, or less; `BUST` where there is no such hand.
NEXT = _neighbours(1, HARD[:, None] + CARD_VALUES <= 21)
PREVIOUS = _neighbours(-1, CARDS[:, :10] > 0)


def hand_of(values: Iterable[int]) -> int:
    hand = 0
    for value in values:
        hand = int(NEXT[hand, value - 1])
    return hand


NATURAL = hand_of((1, 10))


def showdown_totals(rules: BlackjackRules) -> Ints:
    return np.where(SIZE >= 5, 21, POINTS) if rules.payout.five_cards == "twenty-one" else POINTS


def may_draw(rules: BlackjackRules) -> Flags:
    """Whether each hand has a decision, naturals and split aces apart."""
    below_21: Flags = (POINTS < 21) | (SOFT & rules.player.hit_soft_21)
    return below_21 if rules.payout.five_cards == "none" else below_21 & (SIZE < 5)


def by_hard_total(hands: Ints) -> list[tuple[int, slice]]:
    """Each hard total among hands that are in order, with its place, from low to high."""
    edges = np.searchsorted(HARD[hands], np.arange(23)).tolist()
    return [(t, slice(edges[t], edges[t + 1])) for t in range(22) if edges[t] < edges[t + 1]]
