"""How the dealer's hand can end, and what standing against it returns.

A *return* counts the stake in: 2 for a win, 1 for a push, 0 for a loss. A bust hand returns
nothing, and a hand that stands returns 2 unless the dealer stops on a hand at least as good. So
no bust hand, the player's or the dealer's, is ever listed.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.hands import (
    BUST,
    CARD,
    CARDS,
    NATURAL,
    NEXT,
    SIZE,
    SOFT,
    Flags,
    Floats,
    Ints,
)
from cardhall.blackjack.odds.shoe import Shoe
from cardhall.blackjack.rules import BlackjackRules, Dealer, Payout

ALL_UPS = tuple(hands.CARD_VALUES)
# To the dealer, every total below 17 is the same; and five cards that win are above them all.
_LOW, _FIVE_CARDS = 16, 22
_MOST_CARDS = 21


class _Ends(NamedTuple):
    """The dealer's hands that matter against one total."""

    cards: Ints
    worth: NDArray[np.floating]
    """By the player's number of cards (where that breaks ties), dealer's hand and up card."""


class Showdown:
    """The dealer, with these up cards, about to draw from a shoe that still holds the up card."""

    def __init__(self, rules: BlackjackRules, shoe: Shoe, ups: tuple[int, ...]) -> None:
        self.rules = rules
        self.shoe = shoe
        self.ups = ups
        self._dealer = _dealer_rules(rules)
        self._totals = np.maximum(hands.showdown_totals(rules), _LOW)
        if rules.payout.five_cards == "win":
            self._totals[SIZE >= 5] = _FIVE_CARDS

    def dealt(self, out: Ints) -> Floats:
        """The chance of the cards `out`, and then of each up card."""
        return self.shoe.chance(out[..., None, :] + CARD[np.array(self.ups) - 1])

    def natural(self, out: Ints) -> Floats:
        """The part of `dealt` in which the dealer has a natural."""
        possible = [self.rules.naturals and up in (1, 10) for up in self.ups]
        return self.shoe.chance(out + CARDS[NATURAL])[..., None] * possible

    def played(self, out: Ints) -> Floats:
        """The part of `dealt` in which the player gets to play."""
        return self.dealt(out) - self.natural(out) if self.rules.peeks else self.dealt(out)

    def standing(self, held: Ints, out: Ints) -> Floats:
        """The weighted return of standing on each hand, when the cards `out` have been dealt."""
        returns = np.empty((len(held), len(self.ups)))
        totals = self._totals[held]
        for total in np.flatnonzero(np.bincount(totals)).tolist():
            rows = np.flatnonzero(totals == total)
            cards, worth = _ends_against(self._dealer, total, self.ups)
            sizes = np.minimum(SIZE[held[rows]], len(worth) - 1)
            returns[rows] = self.shoe.expect(out[rows], cards, worth, sizes)
        return returns

    def finishes(self, hand: int) -> dict[int, Floats]:
        """The weight of each total from 17 to 21, naturals apart, if the player stands."""
        total = min(int(self._totals[hand]), 21)
        ways = _ways(self._dealer, *_chased(self._dealer, total, int(SIZE[hand])))
        ways = ways[:, np.array(self.ups) - 1]
        ends = np.flatnonzero(ways.any(axis=1))
        if self.rules.naturals:
            ends = ends[ends != NATURAL]
        weights = self.shoe.chance(CARDS[hand] + CARDS[ends])[:, None] * ways[ends]
        totals = hands.showdown_totals(self.rules)[ends]
        return {total: weights[totals == total].sum(axis=0) for total in range(17, 22)}


def _dealer_rules(rules: BlackjackRules) -> BlackjackRules:
    """The rules without all that the dealer's hand does not depend on, so that tables share."""
    return BlackjackRules(
        dealer=Dealer(soft_17=rules.dealer.soft_17, free_draw=rules.dealer.free_draw),
        payout=Payout(
            blackjack="3:2" if rules.naturals else "none",
            ties=rules.payout.ties,
            five_cards=rules.payout.five_cards,
        ),
    )


def _lead(rules: BlackjackRules, total: int, size: int) -> Ints:
    """For each hand of the dealer's: 1 if the player's beats it, 0 for a push, and otherwise -1."""
    lead = np.sign(total - hands.showdown_totals(rules))
    ties = rules.payout.ties
    tie = np.sign(size - SIZE) if ties == "more-cards" else -1 if ties == "dealer" else 0
    return np.where(lead == 0, tie, lead)


def _chased(rules: BlackjackRules, total: int, size: int) -> tuple[int, int]:
    """As much of the player's hand as the dealer's drawing depends on."""
    if rules.dealer.free_draw == "never":
        return _LOW, 0
    return total, size if rules.payout.ties == "more-cards" and _LOW < total < 21 else 0


def _draws(rules: BlackjackRules, total: int, size: int) -> Flags:
    points = hands.showdown_totals(rules)
    must = (points < 17) | ((points == 17) & SOFT & (rules.dealer.soft_17 == "hit"))
    may = (rules.dealer.free_draw == "always") | (SOFT & (rules.dealer.free_draw == "soft"))
    draws: Flags = must | (may & (points < 21) & (_lead(rules, total, size) > 0))
    return draws


@lru_cache(maxsize=32)
def _ways(rules: BlackjackRules, total: int, size: int) -> Floats:
    """For each hand and up card, in how many orders the dealer can draw that hand and stop."""
    draws = _draws(rules, total, size)[:, None]
    ways = np.zeros((BUST, 10))
    ways[NEXT[0]] = np.eye(10)
    going_on = np.zeros((BUST + 1, 10))
    for hard, layer in hands.by_hard_total(np.arange(BUST)):
        ways[layer] += going_on.take(hands.PREVIOUS[layer, :hard].T, axis=0).sum(axis=0)
        going_on[layer] = ways[layer] * draws[layer]
    return ways * ~draws


@lru_cache(maxsize=21)
def _ends(rules: BlackjackRules, total: int) -> _Ends:
    by_size = rules.payout.ties == "more-cards" and _LOW < total < _FIVE_CARDS
    worth = np.zeros((_MOST_CARDS + 1 if by_size else 1, BUST, 10), np.float32)
    if total != _FIVE_CARDS:
        for size in range(len(worth)):
            ways = _ways(rules, *_chased(rules, total, size))
            worth[size] = ways * (_lead(rules, total, size) - 1)[:, None]
    worth[:, NEXT[0]] = 2 * np.eye(10)
    if rules.naturals:
        worth[:, NATURAL, (0, 9)] = -2
    matters = worth.any(axis=(0, 2))
    # Whole numbers below 2 ** 24, so single precision keeps them exactly in half the memory.
    return _Ends(CARDS[matters], worth[:, matters])


def _ends_against(rules: BlackjackRules, total: int, ups: tuple[int, ...]) -> tuple[Ints, Floats]:
    cards, worth = _ends(rules, total)
    worth = worth[..., np.array(ups) - 1]
    matters = worth.any(axis=(0, 2))
    return cards[matters], np.ascontiguousarray(worth[:, matters], np.float64)
