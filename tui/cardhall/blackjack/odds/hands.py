"""Every set of cards that is not bust. The player's hands and the dealer's are all among them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.engine.legality import FREE_DOUBLES
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds.position import most_cards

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
    return below_21 & (most_cards(rules) > SIZE) & ~wins_outright(rules)


def wins_outright(rules: BlackjackRules) -> Flags:
    payout = rules.payout
    by_size = payout.five_cards == "win" or payout.charlie != "none"
    wins: Flags = (most_cards(rules) <= SIZE) & by_size
    return wins | (showdown_totals(rules) == 21) if payout.twenty_one_wins else wins


def may_rescue(rules: BlackjackRules) -> Flags:
    return (showdown_totals(rules) < 21) & ~wins_outright(rules)


def doubles_free(rules: BlackjackRules) -> Flags:
    free: Flags = (SIZE == 2) & np.isin(POINTS, FREE_DOUBLES)
    return free & rules.player.free_doubles


def ups(rules: BlackjackRules) -> Ints:
    """Every hand that the dealer can show."""
    return np.flatnonzero(1 + rules.exposed == SIZE)


def orders(hands: Ints) -> Ints:
    """In how many orders each of these hands of one or two cards can be dealt."""
    values: Ints = np.count_nonzero(CARDS[hands, :10], axis=1)
    return values


def by_hard_total(hands: Ints) -> list[tuple[int, slice]]:
    """Each hard total among hands that are in order, with its place, from low to high."""
    edges = np.searchsorted(HARD[hands], np.arange(23)).tolist()
    return [(t, slice(edges[t], edges[t + 1])) for t in range(22) if edges[t] < edges[t + 1]]
