import tracemalloc
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from cardhall.blackjack.simulate.batch import Batch
from cardhall.blackjack.simulate.run import BATCH_ROUNDS, Simulator
from cardhall.blackjack.simulate.sittings import Bar, Sittings
from tests.blackjack.odds.tables import BUILT_IN, random_table
from tests.blackjack.simulate.engine import EnginePlayer

# 4:3 does not pay this bet in whole hundredths.
BET = 1000


def both_ways(rules, *batches):
    """The batches' nets from the engine, then from the kernel. A seed sets every card."""
    simulator = Simulator(rules)
    for player in (EnginePlayer(rules, simulator.strategy), simulator.player):
        yield [player.play(batch).tolist() for batch in batches]


@pytest.mark.parametrize("seed", range(14))
def test_the_kernel_and_the_engine_agree_in_every_round(seed):
    rich = Batch(seed, sittings=1000, length=1, bet=BET, bankroll=None)
    short = Batch(seed, sittings=300, length=1, bet=BET, bankroll=BET * (1 + seed % 3))
    near_ruin = Batch(seed, sittings=30, length=20, bet=BET, bankroll=3 * BET)
    engine, kernel = both_ways(random_table(Random(seed)), rich, short, near_ruin)
    assert engine == kernel
    assert {-BET, BET} <= set(engine[0])


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_mean_agrees_with_the_edge_when_every_round_is_shuffled(name):
    rules = BUILT_IN[name]
    simulator = Simulator(replace(rules, shoe=replace(rules.shoe, penetration=0)))
    mean = simulator.mean(4_000_000, BET, seed=1)
    assert 0.0004 < mean.stderr < 0.0007
    assert abs(mean.ev - simulator.exact) < 3 * mean.stderr


def test_a_seed_gives_one_result_on_any_number_of_cores():
    rounds, results = 7 * BATCH_ROUNDS + 5, []
    for cores in (1, 2, 3):
        simulator, done = Simulator(BUILT_IN["european"], cores=cores), []
        mean = simulator.mean(rounds, BET, 5, done.append)
        results.append((mean.ev, mean.stderr, simulator.sittings(Batch(5, 4000, 99, BET, 9 * BET))))
        assert sum(done) == rounds
    assert results == results[:1] * 3
    assert simulator.mean(rounds, BET, -5).ev != mean.ev


def test_memory_does_not_grow_with_the_rounds():
    simulator = Simulator(BUILT_IN["classic"], cores=2)
    tracemalloc.start()
    simulator.mean(40 * BATCH_ROUNDS, 100, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * BATCH_ROUNDS * np.dtype(float).itemsize


def test_the_risk_of_ruin_is_that_of_a_random_walk():
    """A round for points wins or loses one, or ties, which gives the risk a closed form."""
    simulator = Simulator(BUILT_IN["match"])
    rounds = simulator.sittings(Batch(1, 1_000_000, 1, 100, None))
    win, lose = rounds[100] / rounds.total(), rounds[-100] / rounds.total()
    tie = 1 - win - lose
    plan = Batch(2, 200_000, 3, 100, 100)
    exact = lose * (1 + tie + tie**2) + win * lose**2
    assert Sittings(plan, simulator.sittings(plan)).ruin.value == pytest.approx(exact, abs=0.004)


def test_a_sitting_is_ruined_when_it_cannot_cover_the_bet():
    sittings = Sittings(Batch(0, 10, 5, 1000, 2000), {-2000: 1, -1500: 2, -1000: 3, 0: 1, 500: 3})
    assert (sittings.ruin, sittings.ahead, sittings.median) == (
        (0.3, None),
        (0.3, None),
        (-1000, None),
    )
    assert sittings.histogram() == [Bar(-2000, -1000, 3), Bar(-1000, 0, 3), Bar(0, 1000, 4)]


def test_a_ruin_that_never_came_up_is_not_called_impossible():
    ruin = Sittings(Batch(0, 100, 5, 1000, 9000), {0: 100}).ruin
    assert ruin == (0, pytest.approx(0.0135, abs=1e-4))


def test_a_freak_sitting_stretches_the_last_bar_and_no_other():
    ends = {0: 5000, 100: 4999, 99_900: 1}
    bars = Sittings(Batch(0, 10_000, 5, 100, None), ends).histogram()
    assert bars == [Bar(0, 100, 5000), Bar(100, 100_000, 5000)]
