"""A counter in the simulator, and the figures of a ramp."""

import math
import tomllib
import tracemalloc
from itertools import combinations_with_replacement
from random import Random

import numpy as np
import pytest

from cardhall.blackjack.coach.indices import indices
from cardhall.blackjack.coach.ramp import FLAT, Ramp, own_ramp, read_ramp
from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.counting.systems import HI_LO, load_system
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.simulate.batch import SEATED, Batch, no_sums
from cardhall.blackjack.simulate.run import BATCH_ROUNDS, Simulator
from cardhall.blackjack.simulate.tally import PARTS, Tally
from tests.blackjack.odds.tables import BUILT_IN, random_table
from tests.blackjack.simulate.engine import EnginePlayer
from tests.support import DATA, preset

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
    sums = no_sums()[SEATED]
    for count, (rounds, mean, square) in rows.items():
        sums[count + FARTHEST] = rounds, rounds * mean, rounds * square
    return Tally(np.stack([sums / PARTS] * PARTS), 0)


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
        assert found[count].share.value == pytest.approx(row["share"], rel=8 / math.sqrt(rounds))
        misses.append((found[count].ev.value - row["ev"]) / math.sqrt(row["mean_square"] / rounds))
    assert max(map(abs, misses)) < 3.5
    assert abs(sum(misses)) < 3 * math.sqrt(len(misses))
    assert plain.figures(RAMP).sd.value == pytest.approx(KNOWN.figures(RAMP).sd.value, rel=0.005)

    better = Simulator(DEFAULT, system=HI_LO, indices=indices(DEFAULT)).tally(ROUNDS, BET, seed=1)
    figures = better.figures(RAMP)
    assert figures.win.value > KNOWN.figures(RAMP).win.value + 3 * figures.win.error


def test_the_illustrious_18_come_out_within_1():
    found = indices(DEFAULT)
    plays = {(f"{p.cell.kind} {p.cell.row_name}", p.cell.up_name): p for p in found.plays}
    assert found.insurance == 3
    for situation, (index, move) in ILLUSTRIOUS.items():
        assert (plays[situation].at, plays[situation].above) == (pytest.approx(index, abs=1), move)


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("vegas-strip", "hi-lo"),
        ("european", "ko"),
        ("spanish-21", "hi-lo"),
        (1, "zen"),
        (2, "hi-lo"),
        (3, "omega-2"),
    ],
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

    def play(player):
        sums = no_sums()
        return [player.play(batch, sums).tolist() for batch in batches], sums.tolist()

    simulator = Simulator(rules, system=system, indices=indices(rules, system))
    kernel = play(simulator.player)
    assert play(EnginePlayer(rules, simulator.strategy)) == kernel
    assert play(Simulator(rules, system=system).player) != kernel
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
    simulator, ramp = Simulator(DEFAULT, system=HI_LO), Ramp(RAMP.steps, -1).held(DEFAULT, 80)
    figures = simulator.tally(200_000, BET, 3).figures(ramp)
    ends = simulator.sittings(Batch(3, 200_000, 1, BET, None, ramp))
    nets = np.repeat(list(ends), list(ends.values())) / BET
    assert (figures.win.value, figures.sd.value) == pytest.approx((nets.mean(), nets.std()))


def test_the_figures_of_a_game_that_can_be_worked_by_hand():
    tally = tally_of({-3: (10_000, -0.5, 1), 0: (20_000, -0.1, 1), 2: (10_000, 0.2, 1)})
    found = tally.figures(Ramp(((1, 3),), leave_below=0))
    variance = (200 + 9 * 100) / 400 - 0.1**2
    error = math.sqrt(variance / 39_999)
    assert found.win == pytest.approx((0.1, error))
    assert (found.average_bet.value, found.ev.value) == pytest.approx((1.25, 0.08))
    assert found.n0 == pytest.approx((variance / 0.01, variance / 0.01 * 20 * error))
    assert found.score == pytest.approx((1e4 / variance, 1e4 / variance * 20 * error))
    assert found.lifetime_ruin(10).value == pytest.approx(math.exp(-2 / variance))
    losing = tally.figures(FLAT)
    assert (losing.n0, losing.score, losing.lifetime_ruin(10**6)) == (None, None, (1, 0))


def test_each_error_is_the_spread_of_its_figure_from_seed_to_seed():
    simulator = Simulator(DEFAULT, system=HI_LO)
    runs = []
    for seed in range(60):
        tally = simulator.tally(60_000, BET, seed)
        found, row = tally.figures(RAMP), tally.by_count(HI_LO, RAMP)[2]
        runs.append([found.win, found.sd, found.average_bet, found.ev, row.share, row.ev])
    values, errors = np.array(runs).T
    assert values.std(axis=1) == pytest.approx(errors.mean(axis=1), rel=0.3)


def test_the_best_ramp_raises_no_bet_at_a_count_that_was_only_lucky():
    rows = {-1: (20_000, -0.01, 1.3), 0: (27_000, 0.012, 1.3), 1: (12_000, 0.01, 1.3)}
    assert tally_of(rows).best_ramp(12) == FLAT
    assert tally_of(rows | {4: (20_000, 0.04, 1.3)}).best_ramp(12).steps[0][0] == 4


@pytest.mark.parametrize("table", ["vegas-strip", "double-deck"])
@pytest.mark.parametrize("name", ["ko", "zen"])
def test_a_system_s_own_ramp_bets_about_as_often_as_hi_lo_s_and_only_with_an_edge(table, name):
    rules, found = BUILT_IN[table], []
    for system in (HI_LO, load_system(name)):
        tally, ramp = (
            Simulator(rules, system=system).tally(2_000_000, BET, 1),
            own_ramp(rules, system),
        )
        found.append(tally.figures(ramp).average_bet.value)
    assert own_ramp(rules, HI_LO) == RAMP
    assert found[1] == pytest.approx(found[0], rel=0.15)
    assert tally.edge(ramp.steps[0][0], ramp.steps[1][0] - 1).value > 0


def test_a_system_s_own_ramp_waits_longer_where_the_house_takes_more():
    rules = BUILT_IN["single-deck"]
    tally = Simulator(rules, system=HI_LO).tally(6_000_000, BET, 1)
    assert str(own_ramp(rules, HI_LO)) == "4:2,5:4,6:8,7:12"
    assert tally.edge(2, 2).value < 0 < tally.edge(4, 4).value


def test_a_ramp_bets_only_what_the_table_takes():
    rules = preset(stakes__min=15, stakes__max=95, stakes__step=20).rules
    held = RAMP.held(rules, 15)
    assert [15 * held.units(count) for count in range(1, 7)] == pytest.approx(
        [15, 35, 55, 95, 95, 95]
    )
    assert read_ramp(str(held)).held(rules, 15) == held


@pytest.mark.parametrize("leave_below", [None, 1])
def test_no_rising_ramp_beats_the_best(leave_below):
    every = (
        Ramp(tuple(zip(range(1, 8), bets, strict=True)), leave_below)
        for bets in combinations_with_replacement(range(1, 7), 7)
    )
    best = KNOWN.best_ramp(6, leave_below)
    assert best.top <= 6
    assert KNOWN.figures(best).score >= max(filter(None, (KNOWN.figures(r).score for r in every)))


@pytest.mark.parametrize("most", [2, 5, 11, 16, 40])
def test_a_plot_has_every_round_in_the_rows_that_it_has_room_for(most):
    rows = KNOWN.plotted(most)
    assert len(rows) <= most
    assert sum(row.share.value for row in rows) == pytest.approx(1)
    assert sum(r.share.value * r.ev.value for r in rows) == pytest.approx(
        KNOWN.figures(FLAT).win.value
    )
    assert most < 11 or all(row.first == row.last for row in rows[1:-1])
