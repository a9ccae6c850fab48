"""A whole round from before the deal: the house edge, and the strategy that achieves it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardhall.blackjack.hand import Move
from cardhall.blackjack.legality import surrender_comes_first
from cardhall.blackjack.odds.hands import CARD_VALUES, CARDS, NATURAL, Floats, Ints, hand_of
from cardhall.blackjack.odds.play import (
    BestPlay,
    Tree,
    natural_value,
    play_unsplit,
    surrender_value,
)
from cardhall.blackjack.odds.shoe import Composition
from cardhall.blackjack.odds.showdown import Showdown
from cardhall.blackjack.odds.split import Split, split
from cardhall.blackjack.rules import BlackjackRules


@dataclass(frozen=True)
class Analysis:
    ev: float
    """Insurance is left out: off a fresh shoe, it never pays."""
    tree: Tree
    play: BestPlay
    """Unsplit hands. Its values have every move, and add up over hands."""
    splits: dict[int, Split]

    @property
    def openings(self) -> Ints:
        return self.tree.hands[self.tree.openings]


def analyse(rules: BlackjackRules, counts: Sequence[int] | None) -> Analysis:
    """`counts` has the number of cards of each value; `None` is the infinite deck."""
    showdown = Showdown(rules, Composition(counts), tuple(CARD_VALUES), 0)
    tree = Tree(showdown, 0)
    play = play_unsplit(showdown, tree)
    openings = tree.hands[tree.openings]
    cards = CARDS[openings]
    values = play.values | {Move.SPLIT: np.full((len(openings), 10), -np.inf)}
    pairs = [value for value in CARD_VALUES if hand_of([value, value]) in openings]
    splits = {pair: split(showdown, pair) for pair in pairs if rules.player.max_hands > 1}
    for pair, found in splits.items():
        values[Move.SPLIT][openings == hand_of([pair, pair])] = found.value
    # What the peek takes before any move is made.
    lost = showdown.dealt(cards) - showdown.played(cards)
    values = {move: weighted - lost for move, weighted in values.items()}
    values[Move.SURRENDER] = _surrender(showdown, cards, lost)
    if rules.naturals:
        for move, weighted in values.items():
            natural = natural_value(showdown) if move is Move.STAND else -np.inf
            weighted[openings == NATURAL] = natural
    orders = np.where(cards[:, :10].max(axis=1) == 2, 1, 2)[:, None]
    values = {move: weighted * orders for move, weighted in values.items()}
    ev = float(np.maximum.reduce(list(values.values())).sum())
    return Analysis(ev, tree, BestPlay(values, play.hits), splits)


def _surrender(showdown: Showdown, cards: Ints, lost: Floats) -> Floats:
    if showdown.rules.player.surrender == "none":
        return np.full_like(lost, -np.inf)
    first = [surrender_comes_first(showdown.rules, up) for up in showdown.ups]
    return np.where(first, -showdown.dealt(cards) / 2, surrender_value(showdown, cards) - lost)
