"""What a number of sittings came to: the risk of ruin, and a histogram."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from cardhall.blackjack.simulate.batch import Batch
from cardhall.blackjack.simulate.estimate import FEWEST, Estimate, share_of

_MOST_BARS = 16
# So that one freak sitting does not squeeze all the others into a few bars.
_TAIL = 0.001


class Bar(NamedTuple):
    low: int
    high: int
    """In hundredths."""
    sittings: int


@dataclass(frozen=True)
class Sittings:
    plan: Batch
    ends: Mapping[int, int]
    """How many sittings ended on each net."""

    @property
    def ruin(self) -> Estimate:
        """The share that ended unable to cover the bet."""
        _, sittings, _, bet, bankroll, _ = self.plan
        if bankroll is None:
            return Estimate(0.0, 0.0)
        return share_of(sum(n for net, n in self.ends.items() if bankroll + net < bet), sittings)

    @property
    def ahead(self) -> Estimate:
        return share_of(sum(n for net, n in self.ends.items() if net > 0), self.plan.sittings)

    @property
    def median(self) -> Estimate:
        """Its error reaches the nets that lie one standard error of its rank away."""
        middle, reach = self.quantile(0.5), 0.5 / math.sqrt(self.plan.sittings)
        error = max(self.quantile(0.5 + reach) - middle, middle - self.quantile(0.5 - reach))
        return Estimate(middle, error if self.plan.sittings >= FEWEST else None)

    def quantile(self, share: float) -> int:
        """The least net that at least this share of the sittings did not exceed."""
        passed = 0
        for net in sorted(self.ends):
            passed += self.ends[net]
            if passed >= share * self.plan.sittings:
                break
        return net

    def histogram(self) -> list[Bar]:
        """Bars a round number of bets wide, each from `low` up to `high`, which it excludes.

        The first and last bars are stretched to take in the rare sittings beyond them.
        """
        least, most = self.quantile(_TAIL), self.quantile(1 - _TAIL)
        widths = (self.plan.bet * step * 10**power for power in count() for step in (1, 2, 5))
        width = next(w for w in widths if most // w - least // w < _MOST_BARS)
        first, last = least // width, most // width
        heights: Counter[int] = Counter()
        for net, sittings in self.ends.items():
            heights[min(max(net // width, first), last)] += sittings
        edges = [place * width for place in range(first, last + 2)]
        edges[0] = min(self.ends) // width * width
        if self.plan.bankroll is not None:
            edges[0] = max(edges[0], -self.plan.bankroll)
        edges[-1] = (max(self.ends) // width + 1) * width
        return [Bar(edges[i], edges[i + 1], heights[first + i]) for i in range(last + 1 - first)]
