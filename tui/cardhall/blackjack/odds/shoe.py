"""The chance that a shoe gives certain cards."""

from collections.abc import Sequence

import numpy as np

from cardhall.blackjack.odds.hands import Flags, Floats, Ints

# More than the player's longest hand, the dealer's, and the other cards of a split together.
_MOST_CARDS = 48
# A chance is a product of one factor for each column of a set of cards. Few hands differ within
# one of these groups of columns, so each group's product is worked out once and looked up.
_GROUPS = ((0, 1), (2, 3, 4), (5, 6, 7, 8, 9), (10,))
# So many chances at a time stay in the processor's cache.
_CHUNK = 12_000
# Among so few hands, it takes longer to find those that are alike than to work each one out.
_FEW = 40


class Composition:
    def __init__(self, counts: Sequence[float], *, infinite: bool) -> None:
        """`counts` has the number of cards of each value. An infinite shoe keeps those shares."""
        drawn = np.arange(_MOST_CARDS)
        self._steps = np.ones((11, _MOST_CARDS))
        size = sum(counts)
        if infinite:
            self._steps[:10] = np.array(counts)[:, None] / size
        else:
            self._steps[:10] = np.maximum(np.array(counts)[:, None] - drawn, 0) / size
            self._steps[10] = size / np.maximum(size - drawn, 1)
        self._factors = np.hstack([np.ones((11, 1)), self._steps.cumprod(axis=1)])

    def holds(self, cards: Ints) -> Flags:
        held: Flags = (cards[:, :10] <= np.count_nonzero(self._steps[:10], axis=1)).all(axis=1)
        return held

    def chance(self, cards: Ints) -> Floats:
        """For each set of cards, the chance that they come first, in one set order."""
        chances: Floats = self._factors[np.arange(11), cards].prod(axis=-1)
        return chances

    def chances_then(self, cards: Ints, values: Ints) -> Floats:
        """As `chance`, with a last axis for each row of one or two values that follow them."""
        chances = self.chance(cards)[..., None]
        for place, column in enumerate(values.T - 1):
            gone = cards[..., column] + place * (values[:, 0] == values[:, -1])
            chances = chances * self._steps[10, cards[..., 10:] + place] * self._steps[column, gone]
        return chances

    def chances_together(self, these: Ints, those: Ints, out: Floats) -> None:
        """Set each `out[i, j]` to `chance(these[i] + those[j])`."""
        tables = [self._table(group, these, those) for group in _GROUPS]
        step = _CHUNK // len(those)
        for start in range(0, len(these), step):
            first, second, *others = (
                t.take(rows[start : start + step], axis=0) for t, rows in tables
            )
            chances = np.multiply(first, second, out=out[start : start + step])
            for factor in others:
                chances *= factor

    def runs(self, value: int, longest: int) -> Floats:
        """The chance that the next 1 to `longest` cards are all of one value.

        The axes: how many of that value have gone, how many cards in all, and the run's length.
        """
        ahead = np.arange(_MOST_CARDS - longest)[:, None] + np.arange(longest)
        steps = self._steps[value - 1, ahead][:, None] * self._steps[10, ahead]
        runs: Floats = steps.cumprod(axis=-1)
        return runs

    def _table(self, group: tuple[int, ...], these: Ints, those: Ints) -> tuple[Floats, Ints]:
        """A group's product for each of `those`, and the row of it that each of `these` takes."""
        examples = rows = np.arange(len(these))
        if len(these) > _FEW:
            keys = these[:, group] @ _MOST_CARDS ** np.arange(len(group))
            _, examples, rows = np.unique(keys, return_index=True, return_inverse=True)
        table = np.ones((len(examples), len(those)))
        for column in group:
            counts = these[examples, column]
            gone = np.arange(counts.max() + 1)[:, None] + those[:, column]
            table *= self._factors[column].take(gone).take(counts, axis=0)
        return table, rows
