"""How the dealer's hand can end, and what standing against it returns.

A *return* counts the stake in: 2 for a win, 1 for a push, 0 for a loss. A bust hand returns
nothing, and a hand that stands returns 2 unless the dealer stops on a hand at least as good. So
no bust hand, the player's or the dealer's, is ever listed.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.hands import (
    BUST,
    CARDS,
    NATURAL,
    NEXT,
    SIZE,
    SOFT,
    Flags,
    Floats,
    Ints,
)
from cardhall.blackjack.odds.shoe import Composition
from cardhall.blackjack.rules import BlackjackRules, Dealer, Payout

# To the dealer, every total below 17 is the same; and five cards that win are above them all.
_LOW, _FIVE_CARDS = 16, 22
# Numbers of orderings stay below 2 ** 24, so this keeps them exactly in half the memory.
Tallies = NDArray[np.float32]


def strengths(rules: BlackjackRules) -> Ints:
    """What each of the player's hands counts as, from 16 to 22."""
    totals = np.maximum(hands.showdown_totals(rules), _LOW)
    return np.where(SIZE >= 5, _FIVE_CARDS, totals) if rules.payout.five_cards == "win" else totals


def ends_against(rules: BlackjackRules, strength: int, ups: tuple[int, ...]) -> tuple[Ints, Floats]:
    """The dealer's hands that bear on a strength, and what each adds to the player's return.

    The axes of that: the player's number of cards (if it breaks ties), dealer's hand and up card.
    """
    cards, worth = _ends(_dealer_rules(rules), strength)
    worth = worth[..., np.array(ups) - 1]
    matters = worth.any(axis=(0, 2))
    return cards[matters], np.ascontiguousarray(worth[:, matters], np.float64)


def finishes(rules: BlackjackRules, shoe: Composition, hand: int, up: int) -> dict[int, float]:
    """The weight of each total from 17 to 21, naturals apart, if the player stands."""
    rules = _dealer_rules(rules)
    strength = min(int(strengths(rules)[hand]), 21)
    ways = _ways(rules, *_chased(rules, strength, int(SIZE[hand])))[:, up - 1]
    ends = np.flatnonzero(ways)
    if rules.naturals:
        ends = ends[ends != NATURAL]
    weights = shoe.chance(CARDS[hand] + CARDS[ends]) * ways[ends]
    sums = np.bincount(hands.showdown_totals(rules)[ends], weights, minlength=22)
    return {total: float(sums[total]) for total in range(17, 22)}


def _dealer_rules(rules: BlackjackRules) -> BlackjackRules:
    """Only what the dealer's hand depends on, so that tables share the lists below."""
    return BlackjackRules(
        dealer=Dealer(soft_17=rules.dealer.soft_17, free_draw=rules.dealer.free_draw),
        payout=Payout(
            blackjack="3:2" if rules.naturals else "none",
            ties=rules.payout.ties,
            five_cards=rules.payout.five_cards,
        ),
    )


def _lead(rules: BlackjackRules, strength: int, size: int) -> Ints:
    """For each hand of the dealer's: 1 if the player's beats it, 0 for a push, and otherwise -1."""
    lead = np.sign(strength - hands.showdown_totals(rules))
    ties = rules.payout.ties
    tie = np.sign(size - SIZE) if ties == "more-cards" else -1 if ties == "dealer" else 0
    return np.where(lead == 0, tie, lead)


def _chased(rules: BlackjackRules, strength: int, size: int) -> tuple[int, int]:
    """As much of the player's hand as the dealer's drawing depends on."""
    if rules.dealer.free_draw == "never":
        return _LOW, 0
    return strength, size if rules.payout.ties == "more-cards" and _LOW < strength < 21 else 0


def _draws(rules: BlackjackRules, strength: int, size: int) -> Flags:
    points = hands.showdown_totals(rules)
    must = (points < 17) | ((points == 17) & SOFT & (rules.dealer.soft_17 == "hit"))
    may = (rules.dealer.free_draw == "always") | (SOFT & (rules.dealer.free_draw == "soft"))
    draws: Flags = must | (may & (points < 21) & (_lead(rules, strength, size) > 0))
    return draws


@lru_cache(maxsize=32)
def _ways(rules: BlackjackRules, strength: int, size: int) -> Tallies:
    """For each hand and up card, in how many orders the dealer can draw that hand and stop."""
    draws = _draws(rules, strength, size)[:, None]
    ways = np.zeros((BUST, 10), np.float32)
    ways[NEXT[0]] = np.eye(10)
    going_on = np.zeros((BUST + 1, 10), np.float32)
    for hard, layer in hands.by_hard_total(np.arange(BUST)):
        ways[layer] += going_on.take(hands.PREVIOUS[layer, :hard].T, axis=0).sum(axis=0)
        going_on[layer] = ways[layer] * draws[layer]
    return ways * ~draws


@lru_cache(maxsize=64)
def _ends(rules: BlackjackRules, strength: int) -> tuple[Ints, Tallies]:
    by_size = rules.payout.ties == "more-cards" and _LOW < strength < _FIVE_CARDS
    longest = SIZE[strengths(rules) == strength].max() if by_size else 0
    worth = np.zeros((longest + 1, BUST, 10), np.float32)
    if strength != _FIVE_CARDS:
        for size in range(longest + 1):
            ways = _ways(rules, *_chased(rules, strength, size))
            worth[size] = ways * (_lead(rules, strength, size) - 1)[:, None]
    worth[:, NEXT[0]] = 2 * np.eye(10)
    if rules.naturals:
        worth[:, NATURAL, (0, 9)] = -2
    matters = worth.any(axis=(0, 2))
    return CARDS[matters], worth[:, matters]
