"""The chance that a shoe gives certain cards."""

from collections.abc import Sequence

import numpy as np

from cardhall.blackjack.odds.hands import Flags, Floats, Ints

_MOST_CARDS = 64
# A chance is a product of one factor for each column of a set of cards. Few hands differ within
# one of these groups of columns, so each group's product is worked out once and looked up.
_GROUPS = ((0, 1), (2, 3, 4), (5, 6, 7, 8, 9), (10,))
# So many chances at a time stay in the processor's cache, and keep each matrix product below the
# size at which OpenBLAS wakes its other threads.
_CHUNK = 24_000


class Shoe:
    def __init__(self, counts: Sequence[int] | None) -> None:
        """`counts` has the number of cards of each value; `None` is the infinite deck."""
        drawn = np.arange(_MOST_CARDS)
        steps = np.ones((11, 1 + _MOST_CARDS))
        if counts is None:
            steps[:10, 1:] = np.array([1] * 9 + [4])[:, None] / 13
        else:
            size = sum(counts)
            steps[:10, 1:] = np.maximum(np.array(counts)[:, None] - drawn, 0) / size
            steps[10, 1:] = size / np.maximum(size - drawn, 1)
        self._factors = steps.cumprod(axis=1)

    def chance(self, cards: Ints) -> Floats:
        """For each set of cards, the chance that they come first, in one set order."""
        chances: Floats = self._factors[np.arange(11), cards].prod(axis=-1)
        return chances

    def holds(self, cards: Ints) -> Flags:
        most = np.count_nonzero(self._factors[:10], axis=1) - 1
        held: Flags = (cards[..., :10] <= most).all(axis=-1)
        return held

    def expect(self, out: Ints, ends: Ints, worth: Floats, kinds: Ints) -> Floats:
        """For each `i`, the sum over `j` of `chance(out[i] + ends[j]) * worth[kinds[i], j]`."""
        order = np.argsort(kinds, kind="stable")
        edges = np.searchsorted(kinds[order], np.arange(len(worth) + 1)).tolist()
        (first, first_rows), *others = (self._table(g, out[order], ends) for g in _GROUPS)
        sums = np.empty((len(out), worth.shape[-1]))
        step = max(1, _CHUNK // len(ends))
        for kind, weights in enumerate(worth):
            for start in range(edges[kind], edges[kind + 1], step):
                chunk = slice(start, min(start + step, edges[kind + 1]))
                chances = first.take(first_rows[chunk], axis=0)
                for table, rows in others:
                    chances *= table.take(rows[chunk], axis=0)
                sums[order[chunk]] = chances @ weights
        return sums

    def _table(self, group: tuple[int, ...], out: Ints, ends: Ints) -> tuple[Floats, Ints]:
        """A group's product for each of `ends`, and the row of it that each of `out` takes."""
        keys = out[:, group] @ _MOST_CARDS ** np.arange(len(group))
        _, examples, rows = np.unique(keys, return_index=True, return_inverse=True)
        table = np.ones((len(examples), len(ends)))
        for column in group:
            counts = out[examples, column]
            factors = self._factors[column].take(
                np.arange(counts.max() + 1)[:, None] + ends[:, column]
            )
            table *= factors.take(counts, axis=0)
        return table, rows
