"""The rounds of a simulation by their count, from which any ramp's figures follow."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.odds.hands import Floats
from cardhall.blackjack.ramp import Ramp
from cardhall.blackjack.simulate.batch import units_by_count
from cardhall.blackjack.systems import System

_HI_LO_REACH = 12
# A plot's end rows hold at least this share of the rounds, and this many if there are enough.
_RARE, _FEW_ROUNDS = 0.002, 2000
_MOST_GATHERED = 0.05
_SCALES = 2000


class CountRow(NamedTuple):
    """The rounds at one count, or at several in a row."""

    first: int
    last: int
    open_below: bool
    open_above: bool
    """It gathers all the counts at that end."""
    share: float
    ev: float


@dataclass(frozen=True)
class Figures:
    """In units, for a round dealt. One that is sat out has a bet of 0."""

    rounds: int
    win: float
    sd: float
    average_bet: float

    @property
    def win_error(self) -> float | None:
        return self.sd / math.sqrt(self.rounds - 1) if self.rounds > 1 else None

    @property
    def ev(self) -> float:
        """For one chip bet."""
        return self.win / self.average_bet if self.average_bet else 0.0

    @property
    def stderr(self) -> float | None:
        error = self.win_error
        return error / self.average_bet if error is not None and self.average_bet else None

    @property
    def n0(self) -> float | None:
        """The rounds after which the expected win is one standard deviation."""
        return (self.sd / self.win) ** 2 if self.win > 0 and self.sd else None

    @property
    def score(self) -> float | None:
        return 1e6 / self.n0 if self.n0 else None

    def lifetime_ruin(self, units: float) -> float:
        """The chance that Brownian motion with this drift ever loses so many units."""
        if not self.sd:
            return float(self.win < 0)
        return math.exp(-2 * max(self.win, 0) * units / self.sd**2)


@dataclass(frozen=True)
class Tally:
    sums: Floats
    """For each count from `-FARTHEST`: the rounds, their nets and their squares, betting 1."""
    seconds: float

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.sums + other.sums, self.seconds + other.seconds)

    @property
    def rounds(self) -> int:
        return int(self.sums[:, 0].sum())

    def figures(self, ramp: Ramp) -> Figures:
        units, (rounds, nets, squares) = units_by_count(ramp), self.sums.T / self.rounds
        win = float(units @ nets)
        variance = max(0.0, float(units**2 @ squares) - win**2)
        return Figures(self.rounds, win, math.sqrt(variance), float(units @ rounds))

    def by_count(self, system: System, ramp: Ramp) -> dict[int, CountRow]:
        """Each count that came up, to ±12 for each level of a balanced system.

        The last count either way takes in all beyond it, and lies beyond the ramp's steps.
        """
        reach = _HI_LO_REACH * max(map(abs, system.tags)) if system.balanced else FARTHEST
        changes = (np.flatnonzero(np.diff(units_by_count(ramp))) - FARTHEST).tolist()
        low, high = min([-reach, *changes]), max([reach, *(count + 1 for count in changes)])
        return {max(row.first, low): row for row in self._rows(range(low + 1, high + 1))}

    def plotted(self, most: int) -> list[CountRow]:
        """At most so many rows of equal width, with the rare counts gathered at each end."""
        passed = self.sums[:, 0].cumsum()
        rare = min(max(_RARE * self.rounds, _FEW_ROUNDS), self.rounds / 20)
        low, high = (np.searchsorted(passed, [rare, self.rounds - rare]) - FARTHEST).tolist()
        # One more count at an end is gathered, while that is a small share, to keep rows narrow.
        while high - low >= most:
            below, above = passed[low + 1 + FARTHEST], self.rounds - passed[high - 2 + FARTHEST]
            if min(below, above) > _MOST_GATHERED * self.rounds:
                break
            low, high = (low + 1, high) if below < above else (low, high - 1)
        step = next(s for s in range(1, len(passed)) if high // s - low // s < most)
        return self._rows(range(low // step * step + step, high + 1, step))

    def _rows(self, edges: range) -> list[CountRow]:
        """A row starts at each of the `edges`, and one more has the counts below them."""
        came_up = (np.flatnonzero(self.sums[:, 0]) - FARTHEST).tolist()
        rows = []
        for first, after in pairwise([-FARTHEST, *edges, FARTHEST + 1]):
            rounds, net, _ = self.sums[first + FARTHEST : after + FARTHEST].sum(axis=0).tolist()
            if rounds:
                lowest, highest = first == -FARTHEST, after > FARTHEST
                ends = came_up[0] if lowest else first, came_up[-1] if highest else after - 1
                opens = lowest and ends[0] < ends[1], highest and ends[0] < ends[1]
                rows.append(CountRow(*ends, *opens, rounds / self.rounds, net / rounds))
        return rows

    def best_ramp(self, spread: int, leave_below: int | None = None) -> Ramp:
        """The rising ramp of 1 to `spread` units with the highest SCORE over these rounds.

        Its bets are some multiple of each count's edge over its variance, rounded.
        """
        counts = np.arange(-FARTHEST, FARTHEST + 1)
        played = (self.sums[:, 2] > 0) & (units_by_count(Ramp((), leave_below)) > 0)
        _, nets, squares = self.sums[played].T
        ratios = _rising(nets, squares)
        if not (ratios > 0).any():
            return Ramp((), leave_below)
        scales = np.geomspace(0.5 / ratios.max(), spread / ratios[ratios > 0].min(), _SCALES)
        bets = np.clip(np.round(np.outer(scales, ratios)), 1, spread)
        wins = bets @ nets
        merits = wins / np.sqrt(bets**2 @ squares) if wins.max() > 0 else wins
        best = bets[merits.argmax()].astype(int)
        rises = np.diff(best, prepend=1) > 0
        steps = zip(counts[played][rises].tolist(), best[rises].tolist(), strict=True)
        return Ramp(tuple(steps), leave_below)


def _rising(nets: Floats, squares: Floats) -> Floats:
    """Each net over its square, with neighbours pooled until the ratios never fall."""
    pools: list[tuple[float, float, int]] = []
    for net, square in zip(nets.tolist(), squares.tolist(), strict=True):
        pool = net, square, 1
        while pools and pools[-1][0] / pools[-1][1] > pool[0] / pool[1]:
            last = pools.pop()
            pool = last[0] + pool[0], last[1] + pool[1], last[2] + pool[2]
        pools.append(pool)
    return np.array([net / square for net, square, size in pools for _ in range(size)])
