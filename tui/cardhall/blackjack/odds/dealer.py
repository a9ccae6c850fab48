"""How the dealer's hand can end, and what standing against it returns.

A *return* counts the stake in: 2 for a win, 1 for a push, 0 for a loss. A bust hand returns
nothing, and a hand that stands returns 2 unless the dealer stops on a hand at least as good. So
no bust hand, the player's or the dealer's, is ever listed, except a 22 that pushes.
"""

from functools import cache, lru_cache

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cardhall.blackjack.engine.rules import BlackjackRules, Payout
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.hands import (
    BUST,
    CARD,
    CARDS,
    HARD,
    NATURAL,
    SIZE,
    SOFT,
    Flags,
    Floats,
    Ints,
)
from cardhall.blackjack.odds.shoe import Composition

# To the dealer, every total below 17 is the same; and a hand that wins outright is above all.
_LOW, _OUTRIGHT = 16, 22
# Numbers of orderings stay below 2 ** 24, so this keeps them exactly in half the memory.
Tallies = NDArray[np.float32]


def strengths(rules: BlackjackRules) -> Ints:
    """What each of the player's hands counts as, from 16 to 22."""
    totals = np.maximum(hands.showdown_totals(rules), _LOW)
    return np.where(hands.wins_outright(rules), _OUTRIGHT, totals)


def ends_against(
    rules: BlackjackRules, strength: int, ups: tuple[int, ...], *, wins: bool
) -> tuple[Ints, Floats]:
    """The dealer's hands that bear on a strength, and what each adds to the player's return.

    The axes of that: the player's number of cards (if it breaks ties), dealer's hand and up.
    With `wins`, the ups come a second time, for what it adds to the chance of a win.
    """
    ends = _small_ends if len(ups) == 1 else _large_ends
    places, worth = ends(dealer_rules(rules), strength, ups, wins)
    return _end_cards(rules)[places], np.ascontiguousarray(worth, np.float64)


def finishes(rules: BlackjackRules, shoe: Composition, hand: int, up: int) -> dict[int, float]:
    """The weight of each total from 17 to 21, naturals apart, if the player stands.

    Where 22 pushes, it is there too.
    """
    strength = min(int(strengths(rules)[hand]), 21)
    rules = dealer_rules(rules)
    column = np.searchsorted(hands.ups(rules), up)
    ways = _ways(rules, *chased(rules, strength, int(SIZE[hand])))[:, column]
    ends = np.flatnonzero(ways)
    if rules.naturals:
        ends = ends[ends != NATURAL]
    weights = shoe.chance(CARDS[hand] + _end_cards(rules)[ends]) * ways[ends]
    totals = np.append(hands.showdown_totals(rules), 22)[np.minimum(ends, BUST)]
    sums = np.bincount(totals, weights, minlength=23)
    return {total: float(sums[total]) for total in range(17, 22 + rules.dealer.pushes_on_22)}


def may_be_natural(rules: BlackjackRules, ups: tuple[int, ...]) -> Flags:
    part: Flags = (CARDS[list(ups)] <= CARDS[NATURAL]).all(axis=1)
    return part & rules.naturals


def must_draw(rules: BlackjackRules) -> Flags:
    points = hands.showdown_totals(rules)
    must: Flags = (points < 17) | ((points == 17) & SOFT & (rules.dealer.soft_17 == "hit"))
    return must


def may_chase(rules: BlackjackRules) -> Flags:
    """Whether the dealer draws to each hand, if the player's beats it."""
    may = (rules.dealer.free_draw == "always") | (SOFT & (rules.dealer.free_draw == "soft"))
    return may & (hands.showdown_totals(rules) < 21)


def dealer_rules(rules: BlackjackRules) -> BlackjackRules:
    """Only what the dealer's hand depends on, so that tables share the lists below."""
    return BlackjackRules(
        dealer=replace(rules.dealer, hole_card="exposed" if rules.exposed else "peek"),
        payout=Payout(
            blackjack="3:2" if rules.naturals else "none",
            ties=rules.payout.ties,
            five_cards=rules.payout.five_cards,
        ),
    )


@cache
def _twenty_twos() -> tuple[Ints, Ints, Ints]:
    """`CARDS` and then the dealer's hands of 22; each hand one card short, and which it makes."""
    short = np.flatnonzero((HARD >= 12) & (HARD <= 16))
    found, made = np.unique(CARDS[short] + CARD[21 - HARD[short]], axis=0, return_inverse=True)
    return np.vstack([CARDS, found]), short, BUST + made.ravel()


def _end_cards(rules: BlackjackRules) -> Ints:
    return _twenty_twos()[0] if rules.dealer.pushes_on_22 else CARDS


def _lead(rules: BlackjackRules, strength: int, size: int) -> Ints:
    """For each hand of the dealer's: 1 if the player's beats it, 0 for a push, and otherwise -1."""
    lead = np.sign(strength - hands.showdown_totals(rules))
    ties = rules.payout.ties
    tie = np.sign(size - SIZE) if ties == "more-cards" else -1 if ties == "dealer" else 0
    return np.where(lead == 0, tie, lead)


def chased(rules: BlackjackRules, strength: int, size: int) -> tuple[int, int]:
    """As much of the player's hand as the dealer's drawing depends on."""
    if rules.dealer.free_draw == "never":
        return _LOW, 0
    return strength, size if rules.payout.ties == "more-cards" and _LOW < strength < 21 else 0


def draws(rules: BlackjackRules, strength: int, size: int) -> Flags:
    return must_draw(rules) | (may_chase(rules) & (_lead(rules, strength, size) > 0))


@lru_cache(maxsize=32)
def _ways(rules: BlackjackRules, strength: int, size: int) -> Tallies:
    """For each of `_end_cards` and each up, in how many orders the dealer can draw it and stop."""
    drawing, ups = draws(rules, strength, size)[:, None], hands.ups(rules)
    ways = np.zeros((len(_end_cards(rules)), len(ups)), np.float32)
    ways[ups] = np.eye(len(ups))
    going_on = np.zeros((BUST + 1, len(ups)), np.float32)
    for hard, layer in hands.by_hard_total(np.arange(BUST)):
        ways[layer] += going_on.take(hands.PREVIOUS[layer, :hard].T, axis=0).sum(axis=0)
        going_on[layer] = ways[layer] * drawing[layer]
    ways[:BUST] *= ~drawing
    if rules.dealer.pushes_on_22:
        _, short, made = _twenty_twos()
        np.add.at(ways, made, going_on[short])
    return ways


def _ends(
    rules: BlackjackRules, strength: int, ups: tuple[int, ...], wins: bool
) -> tuple[Ints, Tallies]:
    by_size = rules.payout.ties == "more-cards" and _LOW < strength < _OUTRIGHT
    longest = SIZE[strengths(rules) == strength].max() if by_size else 0
    columns, count = np.searchsorted(hands.ups(rules), ups), len(_end_cards(rules))
    worth = np.zeros((longest + 1, count, 1 + wins, len(ups)), np.float32)
    # The dealer's 22s come last, and push.
    lead = np.zeros((count, 1), np.float32)
    for size in range(longest + 1 if strength != _OUTRIGHT else 0):
        ways = _ways(rules, *chased(rules, strength, size)).take(columns, axis=1)
        lead[:BUST, 0] = _lead(rules, strength, size)
        worth[size, :, 0] = ways * (lead - 1)
        if wins:
            worth[size, :, 1] = ways * np.maximum(lead - 1, -1)
    for kind, won in enumerate((2, 1)[: 1 + wins]):
        worth[:, NATURAL, kind, may_be_natural(rules, ups)] = -won
        worth[:, ups, kind, range(len(ups))] += won
    worth = worth.reshape(longest + 1, count, -1)
    matters = np.asarray(worth.any(axis=(0, 2)))
    # Against an exposed hand that is sure to win, no end would be left.
    matters[ups[0]] = True
    return np.flatnonzero(matters), worth[:, matters]


# Those of a decision are a tenth of the size of those of a whole analysis.
_small_ends, _large_ends = lru_cache(maxsize=256)(_ends), lru_cache(maxsize=16)(_ends)
