"""The rounds of a simulation by their count, from which any ramp's figures follow."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.odds.hands import Floats
from cardhall.blackjack.ramp import Ramp
from cardhall.blackjack.simulate.batch import units_by_count
from cardhall.blackjack.systems import System

_HI_LO_REACH = 12
_SCALES = 2000


class CountRow(NamedTuple):
    at: int
    share: float
    ev: float
    stderr: float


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

    def by_count(self, low: int, high: int) -> list[CountRow]:
        """Each count that came up. `low` and `high` take in all beyond them."""
        sums = np.zeros_like(self.sums)
        np.add.at(sums, np.clip(np.arange(len(sums)), low + FARTHEST, high + FARTHEST), self.sums)
        return [
            CountRow(at, n / self.rounds, net / n, math.sqrt(square) / n)
            for at, (n, net, square) in enumerate(sums.tolist(), -FARTHEST)
            if n
        ]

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


def usual_ends(system: System, ramp: Ramp) -> tuple[int, int]:
    """The counts worth a row: ±12 for each level of a balanced system, and every step of a ramp."""
    reach = _HI_LO_REACH * max(map(abs, system.tags)) if system.balanced else FARTHEST
    steps = [at for at, _ in ramp.steps] + ([] if ramp.leave_below is None else [ramp.leave_below])
    low, high = min([-reach, *(at - 1 for at in steps)]), max([reach, *steps])
    return max(low, -FARTHEST), min(high, FARTHEST)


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
