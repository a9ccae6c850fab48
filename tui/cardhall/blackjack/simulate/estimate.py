"""A simulated figure with its standard error."""

import math
from typing import NamedTuple

FEWEST = 30
"""With fewer rounds or sittings, their spread says little about the error."""


class Estimate(NamedTuple):
    value: float
    error: float | None
    """`None` where there were too few rounds to tell."""

    def times(self, factor: float) -> "Estimate":
        return Estimate(factor * self.value, None if self.error is None else factor * self.error)


def mean_of(count: float, total: float, squares: float) -> Estimate:
    if count < FEWEST:
        return Estimate(total / count if count else 0.0, None)
    spread = max(0.0, squares - total**2 / count)
    return Estimate(total / count, math.sqrt(spread / (count - 1) / count))


def spread_of(count: float, total: float, squares: float, fourths: float) -> Estimate:
    """The standard deviation, of something whose mean is small beside it."""
    square = mean_of(count, squares, fourths)
    spread = math.sqrt(max(0.0, square.value - (total / count) ** 2))
    return Estimate(spread, square.times(0.5 / spread if spread else 0).error)


def share_of(some: int, count: int) -> Estimate:
    """The error is Agresti and Coull's, which is not 0 for what has yet to happen."""
    likely = (some + 2) / (count + 4)
    error = math.sqrt(likely * (1 - likely) / (count + 4))
    return Estimate(some / count, error if count >= FEWEST else None)
