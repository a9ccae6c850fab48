"""A counter among other players, who comes and goes, and judges the decks by eye."""

import json
import math
from random import Random

import numpy as np
import pytest

from cardhall.blackjack import counting
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.coach.indices import indices
from cardhall.blackjack.coach.ramp import Ramp
from cardhall.blackjack.counting.index_plays import Choice, Indices
from cardhall.blackjack.counting.systems import HI_LO, System, load_system
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.simulate.batch import WAITING, Batch, no_sums
from cardhall.blackjack.simulate.lab import Conditions
from cardhall.blackjack.simulate.run import Simulator
from tests.blackjack.odds.tables import random_table, table
from tests.blackjack.simulate.engine import EnginePlayer
from tests.blackjack.simulate.test_counting import BET, DEFAULT, RAMP


def restless_indices(rules, start):
    """Every hard total changes its move near the usual count, so a wrong count soon shows."""
    choices = Choice(Move.SURRENDER, False, start + 1), Choice(Move.STAND, False, start)
    cells = (cell for cell in strategy_chart(rules).cells if cell.total > 11)
    return Indices(
        insurance=start if rules.insures else None, choices=dict.fromkeys(cells, choices)
    )


@pytest.mark.parametrize(
    ("rules", "name", "conditions"),
    [
        (table(decks=2, surrender="early", face_down=True), "halves", Conditions(4, "half")),
        (table(decks=1, penetration=0.9, face_down=True), "hi-opt-2-aces", Conditions(7)),
        (table(decks=2, surrender="early-ten", hole_card="peek"), "red-7", Conditions(3)),
        *(
            (random_table(Random(n), decks=4, free_draw="never", bonuses=()), name, Conditions(*c))
            for n, name, c in ((1, "omega-2-aces", (2, "full")), (4, "zen", (5, "half")))
        ),
        (table(hole_card="exposed", rescue=True, pip_tens=False), "hi-lo", Conditions(3, "full")),
    ],
    ids=range(6),
)
def test_the_kernel_and_the_engine_agree_in_every_round(rules, name, conditions):
    system = load_system(name)
    start = system.start_with(rules.decks)
    found = restless_indices(rules, start)
    simulator = Simulator(rules, system=system, indices=found, conditions=conditions)
    ramp = Ramp(((start + 1, 2), (start + 3, 5)), leave_below=start - 1, enter_at=start + 1)
    batches = Batch(1, 400, 1, BET, None, ramp), Batch(2, 8, 15, BET, 4 * BET, ramp)

    def play(player):
        sums = no_sums()
        return [player.play(batch, sums).tolist() for batch in batches], sums.tolist()

    kernel = play(simulator.player)
    assert play(EnginePlayer(rules, simulator.strategy, simulator.chart, conditions)) == kernel
    assert np.any(kernel[1][WAITING]) or not rules.remembers


def test_a_tally_gives_what_entering_and_leaving_gives():
    simulator, ramp = Simulator(DEFAULT, system=HI_LO), Ramp(RAMP.steps, 0, enter_at=2)
    figures = simulator.tally(200_000, BET, 3, ramp=ramp).figures(ramp)
    ends = simulator.sittings(Batch(3, 200_000, 1, BET, None, ramp))
    nets = np.repeat(list(ends), list(ends.values())) / BET
    assert (figures.win.value, figures.sd.value) == pytest.approx((nets.mean(), nets.std()))
    at_once = simulator.tally(200_000, BET, 3)
    fewest, most = (at_once.figures(Ramp(RAMP.steps, at)).average_bet.value for at in (2, 0))
    assert fewest < figures.average_bet.value < most


@pytest.mark.parametrize(
    ("left", "counts"), [(90, (6, 6, 8)), (120, (5, 6, 4)), (10, (62, 12, 24))]
)
def test_the_decks_left_are_judged_to_the_nearest_whole_or_half(left, counts):
    ways = "exact", "full", "half"
    assert tuple(counting.count_after(DEFAULT, HI_LO, 12, 312 - left, w) for w in ways) == counts


def simulate(run, words):
    return json.loads(run("simulate", "vegas-strip", *words.split(), "--seed", 1, "--json").stdout)


def test_an_hour_is_in_chips_at_the_pace_of_so_many_players(run):
    """The paces are Jim Kilby's, as quoted at
    https://www.hypercasinos.com/why-casinos-change-the-size-of-blackjack-tables/
    """
    for players, pace in ((1, 209), (7, 52)):
        found = simulate(run, f"--rounds 50000 --ramp auto --bet 25 --players {players}")
        assert found["rounds_per_hour"] == pace
        for end in ("", "_stderr"):
            assert found[f"win_per_hour{end}"] == pytest.approx(25 * pace * found[f"win{end}"])
            assert found[f"sd_per_hour{end}"] == pytest.approx(
                25 * math.sqrt(pace) * found[f"sd{end}"]
            )
    flat = simulate(run, "--rounds 50000 --players 3 --rounds-per-hour 100")
    assert flat["win_per_hour"] == pytest.approx(1000 * flat["ev"])
    assert flat["sd_per_hour"] == pytest.approx(114, abs=2)
    assert simulate(run, "--rounds 10")["sd_per_hour_stderr"] is None


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("vegas-strip --players 8", "--players"),
        ("vegas-strip --rounds-per-hour 0", "--rounds-per-hour"),
        ("vegas-strip --enter-at 2", "goes with --leave-below"),
        ("vegas-strip --enter-at 0 --leave-below 2", "from that one up"),
        ("duel --players 2", "one seat"),
    ],
)
def test_conditions_that_cannot_be_are_refused(run, words, reason):
    result = run("simulate", *words.split(), "--rounds", 100)
    assert (result.exit_code, reason in result.stderr) == (2, True)


def test_halves_has_half_the_indices_of_its_double():
    halves = load_system("halves")
    doubled = System("", tuple(2 * tag for tag in halves.tags))
    one, two = (
        {(p.cell, p.above): p.at for p in indices(DEFAULT, s).plays[:15]} for s in (halves, doubled)
    )
    shared = one.keys() & two.keys()
    assert len(shared) > 10 and all(abs(2 * one[play] - two[play]) <= 1 for play in shared)
