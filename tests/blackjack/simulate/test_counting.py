"""A counter in the simulator, and the figures of a ramp."""

import math
import tomllib
import tracemalloc
from itertools import combinations_with_replacement
from random import Random

import numpy as np
import pytest

from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.indices import indices
from cardhall.blackjack.ramp import FLAT, Ramp, read_ramp
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.simulate.batch import Batch, no_sums
from cardhall.blackjack.simulate.run import BATCH_ROUNDS, Simulator
from cardhall.blackjack.simulate.tally import Tally
from cardhall.blackjack.systems import HI_LO
from cardhall.settings.systems import load_system
from tests.blackjack.odds.tables import BUILT_IN, random_table
from tests.support import DATA

BET = 1000
DEFAULT = BlackjackRules()
RAMP = read_ramp("2:2,3:4,4:8,5:12")
ROUNDS = 20_000_000
REFERENCE = {
    row["count"]: row for row in tomllib.loads((DATA / "counting.toml").read_text())["count"]
}
# Schlesinger's Illustrious 18 for Hi-Lo, less insurance: the index, and the move from it up.
# From https://www.freeblackjack.games/card-counting/deviations/
ILLUSTRIOUS = {
    ("hard 16", "10"): (0, "stand"),
    ("hard 15", "10"): (4, "stand"),
    ("pair 10", "5"): (5, "split"),
    ("pair 10", "6"): (4, "split"),
    ("hard 10", "10"): (4, "double"),
    ("hard 12", "3"): (2, "stand"),
    ("hard 12", "2"): (3, "stand"),
    ("hard 11", "A"): (1, "double"),
    ("hard 9", "2"): (1, "double"),
    ("hard 10", "A"): (4, "double"),
    ("hard 9", "7"): (3, "double"),
    ("hard 16", "9"): (5, "stand"),
    ("hard 13", "2"): (-1, "stand"),
    ("hard 12", "4"): (0, "stand"),
    ("hard 12", "5"): (-2, "stand"),
    ("hard 12", "6"): (-1, "stand"),
    ("hard 13", "3"): (-2, "stand"),
}


def tally_of(rows):
    """From each count's rounds, mean and mean square."""
    sums = no_sums()
    for count, (rounds, mean, square) in rows.items():
        sums[count + FARTHEST] = rounds, rounds * mean, rounds * square
    return Tally(sums, 0)


KNOWN = tally_of(
    {c: (round(row["share"] * 1e9), row["ev"], row["mean_square"]) for c, row in REFERENCE.items()}
)


def test_the_results_by_count_and_what_the_indices_add():
    plain = Simulator(DEFAULT, system=HI_LO).tally(ROUNDS, BET, seed=1)
    found = plain.by_count(HI_LO, RAMP)
    assert list(found) == list(REFERENCE)
    misses = []
    for count, row in REFERENCE.items():
        rounds = row["share"] * ROUNDS
        # A count lasts for several rounds, so its share is noisier than a binomial one.
        assert found[count].share == pytest.approx(row["share"], rel=8 / math.sqrt(rounds))
        misses.append((found[count].ev - row["ev"]) / math.sqrt(row["mean_square"] / rounds))
    assert max(map(abs, misses)) < 3.5
    assert abs(sum(misses)) < 3 * math.sqrt(len(misses))
    assert plain.figures(RAMP).sd == pytest.approx(KNOWN.figures(RAMP).sd, rel=0.005)

    better = Simulator(DEFAULT, system=HI_LO, indices=indices(DEFAULT)).tally(ROUNDS, BET, seed=1)
    figures = better.figures(RAMP)
    assert figures.win > KNOWN.figures(RAMP).win + 3 * figures.win_error


def test_the_illustrious_18_come_out_within_1():
    found = indices(DEFAULT)
    plays = {(f"{p.cell.kind} {p.cell.row_name}", p.cell.up_name): p for p in found.plays}
    assert found.insurance == 3
    for situation, (index, move) in ILLUSTRIOUS.items():
        assert (plays[situation].at, plays[situation].above) == (pytest.approx(index, abs=1), move)


@pytest.mark.parametrize(
    ("table", "name"),
    [("vegas-strip", "hi-lo"), ("european", "ko"), (1, "zen"), (2, "hi-lo"), (3, "omega-2")],
)
def test_the_kernel_and_the_engine_agree_in_every_counted_round(table, name):
    deep = {"decks": 1, "penetration": 0.9, "insurance": True, "bonuses": ()}
    rules = BUILT_IN.get(table) or random_table(Random(table), **deep)
    system = load_system(name)
    start = system.start_with(rules.decks)
    ramp = Ramp(((start + 1, 2), (start + 3, 5)), leave_below=start - 2)
    batches = (
        Batch(1, sittings=1500, length=1, bet=BET, bankroll=None, ramp=ramp),
        Batch(2, sittings=40, length=20, bet=BET, bankroll=6 * BET, ramp=ramp),
    )

    def play(**options):
        player, sums = Simulator(rules, system=system, **options).player, no_sums()
        nets = [player.play(batch, lambda rounds: None, sums).tolist() for batch in batches]
        return nets, sums.tolist()

    found = indices(rules, system)
    kernel = play(indices=found)
    assert play(indices=found, compiled=False) == kernel
    assert play() != kernel
    assert {-5 * BET, -2 * BET, -BET, 0} <= set(kernel[0][0])


def test_a_seed_gives_one_tally_on_any_number_of_cores():
    results = []
    for cores in (1, 2, 3):
        simulator = Simulator(DEFAULT, system=HI_LO, indices=indices(DEFAULT), cores=cores)
        sittings = simulator.sittings(Batch(5, 4000, 99, BET, 30 * BET, RAMP))
        results.append((simulator.tally(7 * BATCH_ROUNDS + 5, BET, 5).sums.tolist(), sittings))
    assert results == results[:1] * 3


def test_memory_does_not_grow_with_the_counted_rounds():
    simulator = Simulator(DEFAULT, system=HI_LO, cores=2)
    tracemalloc.start()
    simulator.tally(40 * BATCH_ROUNDS, BET, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * BATCH_ROUNDS * np.dtype(float).itemsize


def test_a_ramp_applied_to_the_tally_gives_what_betting_it_gives():
    simulator, ramp = Simulator(DEFAULT, system=HI_LO), Ramp(RAMP.steps, leave_below=-1)
    figures = simulator.tally(200_000, BET, 3).figures(ramp)
    ends = simulator.sittings(Batch(3, 200_000, 1, BET, None, ramp))
    nets = np.repeat(list(ends), list(ends.values())) / BET
    assert (figures.win, figures.sd) == pytest.approx((nets.mean(), nets.std()))


def test_the_figures_of_a_game_that_can_be_worked_by_hand():
    tally = tally_of({-3: (100, -0.5, 1), 0: (200, -0.1, 1), 2: (100, 0.2, 1)})
    found = tally.figures(Ramp(((1, 3),), leave_below=0))
    variance = (200 + 9 * 100) / 400 - 0.1**2
    assert (found.win, found.average_bet, found.ev) == pytest.approx((0.1, 1.25, 0.08))
    assert (found.n0, found.score) == pytest.approx((variance / 0.01, 1e4 / variance))
    assert found.lifetime_ruin(10) == pytest.approx(math.exp(-2 / variance))
    losing = tally.figures(FLAT)
    assert (losing.n0, losing.score, losing.lifetime_ruin(10**6)) == (None, None, 1)


@pytest.mark.parametrize("leave_below", [None, 1])
def test_no_rising_ramp_beats_the_best(leave_below):
    every = (
        Ramp(tuple(zip(range(1, 8), bets, strict=True)), leave_below)
        for bets in combinations_with_replacement(range(1, 7), 7)
    )
    best = KNOWN.best_ramp(6, leave_below)
    assert best.top <= 6
    assert KNOWN.figures(best).score >= max(KNOWN.figures(ramp).score or 0 for ramp in every)


@pytest.mark.parametrize("most", [2, 5, 11, 16, 40])
def test_a_plot_has_every_round_in_the_rows_that_it_has_room_for(most):
    rows = KNOWN.plotted(most)
    assert len(rows) <= most
    assert sum(row.share for row in rows) == pytest.approx(1)
    assert sum(row.share * row.ev for row in rows) == pytest.approx(KNOWN.figures(FLAT).win)
    assert most < 11 or all(row.first == row.last for row in rows[1:-1])
