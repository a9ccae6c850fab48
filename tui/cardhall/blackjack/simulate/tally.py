"""The rounds of a simulation by their count, from which any ramp's figures follow."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.coach.ramp import Ramp
from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.odds.hands import Floats
from cardhall.blackjack.simulate.batch import units_by_count
from cardhall.blackjack.simulate.estimate import Estimate, mean_of

PARTS = 20
"""A count lasts for many rounds, so the errors of what goes by it come from separate shoes."""
# In standard errors: how far from 0 a win must be to have a sign, and to be divided by.
_CLEAR, _MEASURED = 3, 5
# With fewer rounds, the error of an edge is over 5%, which is more than the edge.
_FEWEST_AT_A_COUNT = 500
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
    share: Estimate
    ev: Estimate

    @property
    def bar(self) -> float:
        """The edge to draw: none where the rounds cannot support it."""
        return 0 if self.ev.error is None else self.ev.value


@dataclass(frozen=True)
class Figures:
    """In units, for a round dealt. One that is sat out has a bet of 0."""

    rounds: int
    win: Estimate
    sd: Estimate
    average_bet: Estimate

    @property
    def ev(self) -> Estimate:
        """For one chip bet."""
        bet = self.average_bet.value
        return self.win.times(1 / bet) if bet else Estimate(0.0, None)

    @property
    def sign(self) -> int:
        """Of the win; 0 where it is within the noise."""
        win, error = self.win
        if error is None or abs(win) <= _CLEAR * error:
            return 0
        return 1 if win > 0 else -1

    @property
    def _doubt(self) -> float | None:
        """The win's error as a share of it; `None` unless that is small and the game is won."""
        win, error = self.win
        return error / win if error and self.sign > 0 and win >= _MEASURED * error else None

    @property
    def n0(self) -> Estimate | None:
        """The rounds after which the expected win is one standard deviation."""
        if self._doubt is None:
            return None
        return Estimate(1, 2 * self._doubt).times((self.sd.value / self.win.value) ** 2)

    @property
    def score(self) -> Estimate | None:
        n0 = self.n0
        return n0.times(1e6 / n0.value**2) if n0 else None

    def lifetime_ruin(self, units: float) -> Estimate | None:
        """The chance that Brownian motion with this drift ever loses so many units.

        Its error is what a win that is one standard error lower would add.
        """
        if self.sign < 0:
            return Estimate(1.0, 0.0)
        if self._doubt is None:
            return None
        power = -2 * self.win.value * units / self.sd.value**2
        return Estimate(math.exp(power), math.exp(power * (1 - self._doubt)) - math.exp(power))


@dataclass(frozen=True)
class Tally:
    parts: Floats
    """By part, and count from `-FARTHEST`: the rounds, their nets and their squares, betting 1."""
    seconds: float
    waiting: Floats | float = 0
    """Those of `parts` in which the player was waiting to enter."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.parts + other.parts, self.seconds + other.seconds, self.waiting + other.waiting
        )

    @cached_property
    def sums(self) -> Floats:
        sums: Floats = self.parts.sum(axis=0)
        return sums

    @cached_property
    def rounds(self) -> int:
        return int(self.sums[:, 0].sum())

    def figures(self, ramp: Ramp) -> Figures:
        units = units_by_count(ramp)
        rounds, nets, squares = (self.parts - self.waiting).transpose(2, 0, 1)
        win = mean_of(self.rounds, float((nets @ units).sum()), float((squares @ units**2).sum()))
        square = self._for_a_round(squares @ units**2)
        if square.error is None:
            # The large bets may have yet to come up.
            win = Estimate(win.value, None)
        sd = math.sqrt(max(0.0, square.value - win.value**2))
        sd_error = square.times(0.5 / sd if sd else 0).error
        return Figures(self.rounds, win, Estimate(sd, sd_error), self._for_a_round(rounds @ units))

    def edge(self, first: int, last: int) -> Estimate:
        """Of the rounds from one count to another, for a bet of 1."""
        rounds, *nets = self.sums[first + FARTHEST : last + FARTHEST + 1].sum(axis=0).tolist()
        found = mean_of(rounds, *nets)
        return found if rounds >= _FEWEST_AT_A_COUNT else Estimate(found.value, None)

    def _for_a_round(self, totals: Floats) -> Estimate:
        """The mean of something, from its total in each part."""
        rounds, mean = self.parts[:, :, 0].sum(axis=1), float(totals.sum()) / self.rounds
        if (parts := int(np.count_nonzero(rounds))) < PARTS / 2:
            return Estimate(mean, None)
        spread = float(np.square(totals - mean * rounds).sum())
        return Estimate(mean, math.sqrt(spread * parts / (parts - 1)) / self.rounds)

    def by_count(self, system: System, ramp: Ramp) -> dict[int, CountRow]:
        """Each count that came up, to ±12 for each level of a balanced system.

        The last count either way takes in all beyond it, and lies beyond the ramp's steps.
        """
        level = math.ceil(max(map(abs, system.tags)))
        reach = _HI_LO_REACH * level if system.balanced else FARTHEST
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
            rounds = self.parts[:, first + FARTHEST : after + FARTHEST, 0].sum(axis=1)
            if rounds.any():
                lowest, highest = first == -FARTHEST, after > FARTHEST
                ends = came_up[0] if lowest else first, came_up[-1] if highest else after - 1
                opens = lowest and ends[0] < ends[1], highest and ends[0] < ends[1]
                rows.append(
                    CountRow(*ends, *opens, self._for_a_round(rounds), self.edge(first, after - 1))
                )
        return rows

    def best_ramp(self, spread: int, leave_below: int | None = None) -> Ramp:
        """The rising ramp of 1 to `spread` units with the highest SCORE over these rounds.

        Its bets are some multiple of each count's edge over its variance, rounded. None is raised
        below the first count that shows an edge. Score it on other rounds.
        """
        counts = np.arange(-FARTHEST, FARTHEST + 1)
        sums = (self.parts - self.waiting).sum(axis=0)
        played = (sums[:, 0] > 0) & (sums[:, 2] > 0) & (units_by_count(Ramp((), leave_below)) > 0)
        rounds, nets, squares = sums[played].T
        clear = (nets > _CLEAR * np.sqrt(squares)) & (rounds >= _FEWEST_AT_A_COUNT)
        ratios = _rising(nets, squares) * np.logical_or.accumulate(clear)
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
