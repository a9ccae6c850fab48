"""Cuts a simulation into batches, shares them among the cores, and adds up what comes back."""

import math
import time
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from random import Random

import numpy as np

from cardhall.blackjack.coach.ramp import FLAT, Ramp
from cardhall.blackjack.counting import unseen
from cardhall.blackjack.counting.index_plays import Indices
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds.analysis import analyse
from cardhall.blackjack.odds.chart import chart_of
from cardhall.blackjack.odds.hands import Floats
from cardhall.blackjack.simulate.batch import WAITING, Batch, Progress, no_sums
from cardhall.blackjack.simulate.counted import counted
from cardhall.blackjack.simulate.estimate import Estimate, mean_of, spread_of
from cardhall.blackjack.simulate.kernel import KernelPlayer
from cardhall.blackjack.simulate.lab import ALONE, Conditions
from cardhall.blackjack.simulate.strategy import strategy_of
from cardhall.blackjack.simulate.tally import PARTS, Tally
from cardhall.core.jobs import usable_cores

# Batches and their seeds do not depend on the number of cores, so neither does the result.
BATCH_ROUNDS = 2**17
# A batch begins with a fresh shoe, so a short one would have too many rounds off the top.
_SHORTEST_BATCH = 2000

# Each sitting's net, and the sums by count.
_Played = tuple[Floats, Floats]


@dataclass(frozen=True)
class Mean:
    rounds: int
    ev: float
    """For one chip bet."""
    stderr: float | None
    """`None` after too few rounds."""
    sd: Estimate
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
        conditions: Conditions = ALONE,
        cores: int | None = None,
    ) -> None:
        """On every core, unless told otherwise.

        With a `system`, the player counts, and plays the chart and any `indices`.
        """
        analysis = analyse(rules, unseen(rules))
        self.strategy = self.chart = best = strategy_of(rules, analysis)
        if system or conditions.players > 1:
            chart = chart_of(rules, analysis)
            if system:
                self.strategy = counted(rules, best, chart, system, indices or Indices())
            if conditions.players > 1:
                self.chart = counted(rules, best, chart, None, Indices())
        self.exact = analysis.ev
        self.cores = cores or usable_cores()
        self.player = KernelPlayer(rules, self.strategy, self.chart, conditions)

    def mean(self, rounds: int, bet: int, seed: int, progress: Progress = _unwatched) -> Mean:
        """The net of a round, for a player who bets so many hundredths and never runs short."""
        started, total, squares, fourths = time.perf_counter(), 0.0, 0.0, 0.0
        for nets, _ in self._play(Batch(0, rounds, 1, bet, None), seed, progress):
            total += float(nets.sum())
            squares += float(np.square(nets, out=nets).sum())
            fourths += float(np.einsum("i,i", nets, nets))
        sd = spread_of(rounds, total, squares, fourths).times(1 / bet)
        ev, stderr = mean_of(rounds, total, squares).times(1 / bet)
        return Mean(rounds, ev, stderr, sd, time.perf_counter() - started)

    def tally(
        self,
        rounds: int,
        bet: int,
        seed: int | str,
        progress: Progress = _unwatched,
        ramp: Ramp = FLAT,
    ) -> Tally:
        """As `mean`, by the count before each round. It needs a `system`.

        It serves any ramp that enters and leaves as this one does.
        """
        started, parts = time.perf_counter(), np.stack([no_sums()] * PARTS)
        for place, (_, sums) in enumerate(
            self._play(Batch(0, rounds, 1, bet, None, ramp), seed, progress)
        ):
            parts[place % PARTS] += sums
        parts /= [1, bet, bet**2]
        return Tally(parts.sum(axis=1), time.perf_counter() - started, parts[:, WAITING])

    def sittings(self, whole: Batch, progress: Progress = _unwatched) -> Counter[int]:
        """How many sittings ended on each net."""
        ends: Counter[int] = Counter()
        for nets, _ in self._play(whole, whole.seed, progress):
            values, counts = np.unique(nets, return_counts=True)
            ends.update(dict(zip(map(int, values.tolist()), counts.tolist(), strict=True)))
        return ends

    def _play(self, whole: Batch, seed: int | str, progress: Progress) -> Iterator[_Played]:
        for nets, sums in self._in_order(_batches(whole, seed)):
            progress(len(nets) * whole.length)
            yield nets, sums

    def _in_order(self, batches: Iterator[Batch]) -> Iterator[_Played]:
        if self.cores == 1:
            # On the caller's thread, whose time a server charges to the guest.
            yield from map(self._one, batches)
            return
        running: deque[Future[_Played]] = deque()
        with ThreadPoolExecutor(self.cores) as pool:
            for batch in batches:
                running.append(pool.submit(self._one, batch))
                if len(running) > 2 * self.cores:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def _one(self, batch: Batch) -> _Played:
        return self.player.play(batch, sums := no_sums()), sums


def _batches(whole: Batch, seed: int | str) -> Iterator[Batch]:
    """Of one size, and where there are enough rounds, as many for each part of a tally."""
    # As text, because `Random` takes a number and its negative for the same seed.
    seeds, rounds = Random(str(seed)), whole.sittings * whole.length
    count = min(PARTS * math.ceil(rounds / PARTS / BATCH_ROUNDS), rounds // _SHORTEST_BATCH)
    count = max(1, min(count, whole.sittings))
    size, longer = divmod(whole.sittings, count)
    for place in range(count):
        yield whole._replace(seed=seeds.getrandbits(64), sittings=size + (place < longer))
