"""Cuts a simulation into batches, shares them among the cores, and adds up what comes back."""

import math
import os
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

import numpy as np

from cardhall.blackjack.counting import unseen
from cardhall.blackjack.index_plays import Indices
from cardhall.blackjack.odds.analysis import analyse
from cardhall.blackjack.odds.chart import chart_of
from cardhall.blackjack.odds.hands import Floats
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.simulate.batch import Batch, BatchPlayer, Progress, no_sums
from cardhall.blackjack.simulate.counted import counted
from cardhall.blackjack.simulate.engine import EnginePlayer
from cardhall.blackjack.simulate.strategy import strategy_of
from cardhall.blackjack.simulate.tally import Tally
from cardhall.blackjack.systems import System

# Batches and their seeds do not depend on the number of cores, so neither does the result.
BATCH_ROUNDS = 2**17

# Each sitting's net, and the sums by count.
_Played = tuple[Floats, Floats]


@dataclass(frozen=True)
class Mean:
    rounds: int
    ev: float
    """For one chip bet."""
    stderr: float | None
    """`None` after a single round."""
    seconds: float


def _unwatched(rounds: int) -> None:
    pass


class Simulator:
    def __init__(
        self,
        rules: BlackjackRules,
        *,
        system: System | None = None,
        indices: Indices | None = None,
        cores: int | None = None,
        compiled: bool = True,
    ) -> None:
        """Compiled if Numba is installed, and then on every core, unless told otherwise.

        With a `system`, the player counts, and plays the chart and any `indices`.
        """
        analysis = analyse(rules, unseen(rules))
        strategy = strategy_of(rules, analysis)
        if system:
            chart = chart_of(rules, analysis)
            strategy = counted(rules, strategy, chart, system, indices or Indices())
        self.exact = analysis.ev
        self.compiled = compiled and has_numba()
        self.cores = (cores or _cores()) if self.compiled else 1
        self.player: BatchPlayer = EnginePlayer(rules, strategy)
        if self.compiled:
            from cardhall.blackjack.simulate.kernel import KernelPlayer

            self.player = KernelPlayer(rules, strategy)

    def mean(self, rounds: int, bet: int, seed: int, progress: Progress = _unwatched) -> Mean:
        """The net of a round, for a player who bets so many hundredths and never runs short."""
        started, total, squares = time.perf_counter(), 0.0, 0.0
        for nets, _ in self._play(Batch(seed, rounds, 1, bet, None), progress):
            total += float(nets.sum())
            squares += float(np.square(nets, out=nets).sum())
        spread = max(0.0, squares - total**2 / rounds)
        stderr = math.sqrt(spread / (rounds - 1) / rounds) / bet if rounds > 1 else None
        return Mean(rounds, total / rounds / bet, stderr, time.perf_counter() - started)

    def tally(self, rounds: int, bet: int, seed: int, progress: Progress = _unwatched) -> Tally:
        """As `mean`, by the count before each round. It needs a `system`."""
        started, whole = time.perf_counter(), Batch(seed, rounds, 1, bet, None)
        sums = sum((sums for _, sums in self._play(whole, progress)), no_sums())
        return Tally(sums / [1, bet, bet**2], time.perf_counter() - started)

    def sittings(self, whole: Batch, progress: Progress = _unwatched) -> Counter[int]:
        """How many sittings ended on each net."""
        ends: Counter[int] = Counter()
        for nets, _ in self._play(whole, progress):
            values, counts = np.unique(nets, return_counts=True)
            ends.update(dict(zip(map(int, values.tolist()), counts.tolist(), strict=True)))
        return ends

    def _play(self, whole: Batch, progress: Progress) -> Iterator[_Played]:
        batches = _batches(whole)
        if self.cores == 1:
            yield from (self._one(batch, progress) for batch in batches)
            return
        running: deque[Future[_Played]] = deque()

        def oldest() -> _Played:
            nets, sums = running.popleft().result()
            progress(len(nets) * whole.length)
            return nets, sums

        with ThreadPoolExecutor(self.cores) as pool:
            for batch in batches:
                running.append(pool.submit(self._one, batch, _unwatched))
                if len(running) > 2 * self.cores:
                    yield oldest()
            while running:
                yield oldest()

    def _one(self, batch: Batch, progress: Progress) -> _Played:
        return self.player.play(batch, progress, sums := no_sums()), sums


def _batches(whole: Batch) -> Iterator[Batch]:
    # As text, because `Random` takes a number and its negative for the same seed.
    seeds = Random(str(whole.seed))
    step = max(1, BATCH_ROUNDS // whole.length)
    for done in range(0, whole.sittings, step):
        yield whole._replace(seed=seeds.getrandbits(64), sittings=min(step, whole.sittings - done))


def has_numba() -> bool:
    try:
        import numba  # noqa: F401
    except ImportError:
        return False
    return True


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
