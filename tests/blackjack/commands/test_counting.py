"""`cardhall indices`, and `cardhall simulate` with a count."""

import json
import math

import pytest

from cardhall.blackjack.coach import indices
from cardhall.blackjack.coach.ramp import FLAT, read_ramp, read_spread
from cardhall.blackjack.simulate.tally import Tally

RAMP = "2:2,3:4,4:8,5:12"
TAGS = "tags = { A = -1, 2 = 1, 3 = 1, 4 = 1, 5 = 1, 6 = 1, 7 = 0, 8 = 0, 9 = 0, T = -1 }"


@pytest.fixture
def simulate(run):
    def simulate(options, rounds=200_000):
        words = f"simulate vegas-strip --rounds {rounds} --seed 1 --json {options}".split()
        return json.loads(run(*words).stdout)

    return simulate


def test_the_indices_are_worked_out_once_and_a_damaged_cache_is_replaced(run, home, monkeypatch):
    found = json.loads(run("indices", "vegas-strip", "--json").stdout)
    twelve = next(p for p in found["plays"] if (p["hand"], p["up"]) == ("hard 12", "3"))
    assert list(found) == ["insurance", "plays"]
    assert twelve == {
        "hand": "hard 12",
        "up": "3",
        "index": 2,
        "above": "stand",
        "below": "hit",
        "gain": pytest.approx(0.00004, rel=0.3),
    }
    gains = [play["gain"] for play in found["plays"]]
    assert gains == sorted(gains, reverse=True)

    [kept] = home.cache.iterdir()
    kept.write_text("[1,")
    assert json.loads(run("indices", "vegas-strip", "--json").stdout) == found
    monkeypatch.setattr(indices, "indices", lambda *_: pytest.fail("worked out again"))
    assert json.loads(run("indices", "vegas-strip", "--json").stdout) == found
    text = run("indices", "vegas-strip").stdout
    assert "Insurance +3 Insure Decline" in " ".join(text.split())
    assert f"{len(gains) - 19} more plays" in text
    assert "more plays" not in run("indices", "vegas-strip", "--all").stdout


def test_the_fields_of_a_ramp(simulate):
    found = simulate(f"--ramp {RAMP} --indices --bankroll 5000 --bet 10", rounds=2_000_000)
    win, sd, rows = found["win"], found["sd"], found["by_count"]
    bets = [{2: 2, 3: 4, 4: 8}.get(row["count"], 12 if row["count"] > 4 else 1) for row in rows]
    weighted = [(row["share"] * bet, row["ev"]) for row, bet in zip(rows, bets, strict=True)]
    assert (found["rounds"], found["ramp"], found["sittings"]) == (2_000_000, RAMP, 20_000)
    assert [row["count"] for row in rows] == list(range(-12, 13))
    assert found["average_bet"] == pytest.approx(sum(bet for bet, _ in weighted))
    assert win == pytest.approx(sum(bet * ev for bet, ev in weighted))
    assert found["ev"] == pytest.approx(win / found["average_bet"])
    assert (found["n0"], found["score"]) == pytest.approx(((sd / win) ** 2, 1e6 * (win / sd) ** 2))
    assert found["lifetime_ruin"] == pytest.approx(math.exp(-2 * win * 500 / sd**2))


def test_a_losing_game_has_no_score(simulate):
    found = simulate("--ramp=-200:50,-1:1", rounds=1_000_000)
    assert (found["n0"], found["score"], found["lifetime_ruin"]) == (None, None, 1)


def test_sitting_out_changes_the_bets_and_not_the_cards(simulate):
    every, some = simulate("--ramp flat"), simulate("--leave-below -1")
    assert every["by_count"] == some["by_count"]
    played = sum(row["share"] for row in some["by_count"] if row["count"] >= -1)
    assert (every["average_bet"], some["average_bet"]) == pytest.approx((1, played))


@pytest.mark.parametrize("seed", range(1, 7))
def test_few_rounds_give_no_score_and_raise_no_bet_at_a_losing_count(simulate, seed):
    found = simulate(f"--ramp {RAMP} --seed {seed}", rounds=100_000)
    assert (found["n0"], found["score"], found["lifetime_ruin"]) == (None, None, None)
    assert found["win_stderr"] == pytest.approx(0.009, rel=0.2)
    best = simulate(f"--ramp best --seed {seed}", rounds=100_000)["ramp"]
    assert read_ramp(best).units(0) == 1


def test_the_best_ramp_is_scored_on_rounds_that_did_not_choose_it(simulate, monkeypatch):
    chosen_on, best_ramp = [], Tally.best_ramp
    monkeypatch.setattr(Tally, "best_ramp", lambda t, *a: chosen_on.append(t) or best_ramp(t, *a))
    best = simulate("--ramp best --spread 1-12", rounds=4_000_000)
    assert best["score"] == simulate(f"--ramp={best['ramp']}", rounds=4_000_000)["score"] > 0
    [choosing] = chosen_on
    same_seed = simulate("--ramp flat", rounds=choosing.rounds)
    assert same_seed["win"] != pytest.approx(choosing.figures(FLAT).win.value)


def test_bets_are_held_to_the_table_s_limit(simulate, run):
    over, within = (
        simulate(f"--ramp {r} --bet 100 --bankroll 9000") for r in (RAMP, "2:2,3:4,4:5")
    )
    assert over | {"seconds": 0} == within | {"seconds": 0}
    assert simulate("--ramp best --bet 250", rounds=4_000_000)["ramp"].endswith(":2")
    text = run("simulate", "vegas-strip", "--ramp", RAMP, "--bet", 75, "--rounds", 5000).stdout
    assert "betting 75–500" in text and "held to this table's limit of 500" in text


@pytest.mark.parametrize(
    "typed", ["+1:2,+2:4,3+:8", "1:2x 2:4x >=3:8x", "TC +1 = 2; TC +2 = 4; ≥3 = 8"]
)
def test_a_ramp_as_people_type_it(typed):
    assert str(read_ramp(typed)) == "1:2,2:4,3:8"


@pytest.mark.parametrize("typed", ["12", "1-12", "1:12", "1 to 12", "１～１２", "12x", "$10–$120"])
def test_a_spread_as_people_type_it(typed):
    assert read_spread(typed) == 12


def test_auto_is_the_system_s_own_ramp(simulate):
    assert simulate("--ramp auto")["ramp"] == RAMP
    assert simulate("--ramp auto --system ko")["ramp"] == "0:2,3:4,5:8,8:12"


def test_the_text_has_a_plot_and_promises_nothing(run):
    text = run("simulate", "vegas-strip", "--ramp", RAMP, "--rounds", 100_000).stdout
    assert "█│" in text and "│█" in text
    assert "They promise nobody any money." in " ".join(text.split())


def test_a_system_is_named_or_given_as_a_file(simulate, home):
    home.systems.mkdir(parents=True)
    (home.systems / "mine.toml").write_text(TAGS)
    usual = simulate("--system hi-lo")["by_count"]
    assert simulate("--system mine")["by_count"] == usual
    assert simulate(f"--system {home.systems / 'mine.toml'}")["by_count"] == usual
    assert max(simulate("--system KO")["by_count"], key=lambda row: row["share"])["count"] == -20


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("simulate vegas-strip --ramp 2-4", f'a ramp looks like "{RAMP}"'),
        ("simulate vegas-strip --ramp 2:0", "the bet is not from 1 to 1,000"),
        ("simulate vegas-strip --ramp 2:2,2:3", "the count 2 has two bets"),
        ("simulate vegas-strip --ramp 999:2", "the count is not from -250 to 250"),
        ("simulate vegas-strip --ramp 2:2 --spread 4", "--ramp best --spread 12"),
        ("simulate vegas-strip --ramp best --spread 0", "write 12, or 1-12"),
        ("simulate vegas-strip --ramp best --spread 2-5", "write 12, or 1-12"),
        ("simulate vegas-strip --leave-below 999", "such as --leave-below -1"),
        ("simulate classic --ramp 2:2", "plays for points"),
        ("simulate endless --indices", "infinite deck"),
        ("indices endless", "infinite deck"),
        ("indices vegas-strip --system hilu", "the systems are halves, hi-lo"),
        ("indices vegas-strip --system broken", TAGS),
        ("indices doudizhu", "this command is for blackjack"),
    ],
)
def test_bad_input_is_told_what_is_good(run, home, arguments, reason):
    for folder in (home.presets, home.systems):
        folder.mkdir(parents=True)
    (home.presets / "endless.toml").write_text('shoe.decks = "infinite"')
    (home.systems / "broken.toml").write_text("tags = { A = 0.5 }")
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr
