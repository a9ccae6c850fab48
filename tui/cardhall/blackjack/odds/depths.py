"""How often a decision is made at each count, and what the true count then really is.

The count of the other cards seen is taken to be normally distributed, over the values that the
running count can have.
"""

import numpy as np

from cardhall.blackjack import counting
from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds.hands import Floats
from cardhall.blackjack.odds.tilted import tag_variance

COUNTS = np.arange(-FARTHEST, FARTHEST + 1)
# For one player and the dealer.
_CARDS_A_ROUND = 5.4
_DEVIATIONS = 5


class Depths:
    """The rounds of a shoe, from its first to the cut card."""

    def __init__(self, rules: BlackjackRules, system: System, tilts: Floats) -> None:
        decks, self._deck = rules.decks or 1, len(rules.deck)
        self._size = size = decks * self._deck
        self._deck_tags = counting.deck_total(rules, system)
        self._start = None if system.balanced else system.start_with(decks)
        self._tilts = tilts
        depths = np.arange(0, max(size * rules.shoe.penetration, 1), _CARDS_A_ROUND)
        self._depths = np.round(depths).astype(int)[:, None]
        self._variance = tag_variance(rules, system)
        # Tags such as -2, 0 and 2 leave gaps among the running counts.
        halves = [round(2 * system.tag(card)) for card in rules.deck]
        self._base, self._step = halves[0] / 2, np.gcd.reduce(np.diff(halves)) / 2

    def weights(self, cards: int, tags: float) -> Floats:
        """By count and tilted shoe, for a decision with so many cards out and their tags' sum.

        A row adds up to the chance of its count. Its entries interpolate among the shoes.
        """
        size, rest = self._size, self._size - cards
        depths = self._depths[self._depths[:, 0] < rest - 1]
        own_excess = tags - self._deck_tags * cards / self._deck
        mean = depths * (self._deck_tags / self._deck - own_excess / rest)
        deviation = np.sqrt(self._variance * depths * (rest - depths) / (rest - 1)) + 1e-3
        reach = int(_DEVIATIONS * deviation.max() / self._step) + 1
        seen = depths + cards
        nearest = np.round((mean + tags - self._base * seen) / self._step)
        running = self._base * seen + self._step * (nearest + np.arange(-reach, reach + 1))
        squares = ((running - tags - mean) / deviation) ** 2
        chances = np.exp((squares.min(axis=1, keepdims=True) - squares) / 2)
        chances /= chances.sum(axis=1, keepdims=True) * len(depths)
        excess = running * self._deck - self._deck_tags * seen
        counts = excess // (size - seen) if self._start is None else self._start + running
        # The tilt of the whole shoe that has this true count once the cards are out.
        tilt = 52 * (excess / (size - seen) * rest / self._deck - own_excess) / size
        place = (tilt - self._tilts[0]) / (self._tilts[1] - self._tilts[0])
        lower = np.clip(np.floor(place).astype(int), 0, len(self._tilts) - 2)
        rows = np.clip(np.floor(counts).astype(int), -FARTHEST, FARTHEST) + FARTHEST
        weights = np.zeros((len(COUNTS), len(self._tilts)))
        np.add.at(weights, (rows, lower), chances * (lower + 1 - place))
        np.add.at(weights, (rows, lower + 1), chances * (place - lower))
        return weights
