"""A whole round from before the deal: the house edge, and the strategy that achieves it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardhall.blackjack import counting
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import surrender_comes_first
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.hands import CARD_VALUES, CARDS, HARD, NATURAL, Floats, Ints, hand_of
from cardhall.blackjack.odds.play import BestPlay, Tree, natural_value, surrender_value, unsplit
from cardhall.blackjack.odds.showdown import Showdown
from cardhall.blackjack.odds.split import Split, split

# The 55 exposed hands are taken a few at a time: it bounds the memory, and most have few ends.
_UPS_AT_ONCE = 11


class Part(NamedTuple):
    """The best play against some of the dealer's ups."""

    ups: Ints
    tree: Tree
    play: BestPlay
    """Unsplit hands. Its values have every move."""
    shares: Floats
    """By opening and up: what a value is multiplied by, for the values to add up over deals."""
    splits: dict[int, Split]

    @property
    def openings(self) -> Ints:
        return self.tree.hands[self.tree.openings]


class Analysis(NamedTuple):
    ev: float
    """Insurance is left out: off a fresh shoe, it never pays."""
    parts: list[Part]


def analyse(
    rules: BlackjackRules, counts: Sequence[float] | None, tens: Sequence[int] | None = None
) -> Analysis:
    """`counts` has the number of cards of each value; `None` is the infinite deck.

    `tens` has the number of each rank of ten, if that is not as in a fresh shoe.
    """
    ups, tens = hands.ups(rules).tolist(), tens or counting.unseen_tens(rules)
    parts = [
        _part(Showdown(rules, counts, tens, tuple(ups[first : first + _UPS_AT_ONCE]), 0))
        for first in range(0, len(ups), _UPS_AT_ONCE)
    ]
    best = (np.maximum.reduce(list(p.play.values.values()))[:, 0] * p.shares for p in parts)
    return Analysis(sum(float(weighted.sum()) for weighted in best), parts)


def _part(showdown: Showdown) -> Part:
    rules, tree, ups = showdown.rules, Tree(showdown, 0), np.array(showdown.ups)
    play = tree.play(showdown, *unsplit(showdown, tree))
    openings = tree.hands[tree.openings]
    cards = CARDS[openings]
    values = {move: weighted[:, 0] for move, weighted in play.values.items()}
    values[Move.SPLIT] = np.full((len(openings), len(ups)), -np.inf)
    pairs = [value for value in CARD_VALUES if hand_of([value, value]) in openings]
    splits = {pair: split(showdown, pair) for pair in pairs if rules.player.max_hands > 1}
    for pair, found in splits.items():
        values[Move.SPLIT][openings == hand_of([pair, pair])] = found.value
    # What the dealer's natural takes, whatever the moves.
    lost = showdown.dealt(cards) - showdown.played(cards)
    values = {move: weighted - lost for move, weighted in values.items()}
    values[Move.SURRENDER] = _surrender(showdown, cards)
    if rules.naturals:
        held = tree.holdings[tree.openings][openings == NATURAL]
        natural = natural_value(showdown, held, showdown.dealt(CARDS[NATURAL]))
        for move, weighted in values.items():
            weighted[openings == NATURAL] = natural if move is Move.STAND else -np.inf
    play = play._replace(values={move: weighted[:, None] for move, weighted in values.items()})
    shares = np.outer(_shares(showdown, tree) * hands.orders(openings), hands.orders(ups))
    return Part(ups, tree, play, shares, splits)


def _shares(showdown: Showdown, tree: Tree) -> Floats:
    shares: dict[int, float] = {}
    for low in CARD_VALUES:
        first = showdown.draws.first(low)
        for high in range(low, 11):
            shares |= showdown.draws.after(first, high)
    return tree.shares(shares)


def _surrender(showdown: Showdown, cards: Ints) -> Floats:
    rules, dealt = showdown.rules, showdown.dealt(cards)
    if rules.player.surrender == "none":
        return np.full_like(dealt, -np.inf)
    totals = HARD[list(showdown.ups)]
    first = [surrender_comes_first(rules, up) for up in totals.tolist()]
    later = surrender_value(showdown, cards) - (dealt - showdown.asked(cards))
    never = (totals == 1) & (rules.player.surrender == "early-ten")
    return np.where(never, -np.inf, np.where(first, -dealt / 2, later))
