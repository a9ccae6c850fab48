import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cardhall.cli import cardhall
from tests.terminal import environment


@pytest.fixture
def simulate(tmp_path):
    def simulate(arguments):
        env = {"CARDHALL_HOME": str(tmp_path), "LC_ALL": "C"}
        return CliRunner().invoke(
            cardhall, f"simulate {arguments}", env=env, catch_exceptions=False
        )

    return simulate


def test_the_fields_of_a_flat_bet(simulate):
    result = simulate("european --rounds 500 --seed 3 --json")
    found = json.loads(result.stdout)
    hourly = [f"{name}_per_hour{end}" for name in ("win", "sd") for end in ("", "_stderr")]
    fields = ["rounds", "ev", "stderr", "seconds", "rounds_per_hour", *hourly]
    assert (list(found), result.stderr) == (fields, "")
    assert (found["rounds"], found["stderr"]) == (500, pytest.approx(1.1 / 500**0.5, rel=0.1))


def test_playing_a_hand_with_every_aid_does_not_load_numba(home):
    home.settings.parent.mkdir(parents=True, exist_ok=True)
    home.settings.write_text(
        '[aids]\nsystem = "ko"\ncount = true\njudge_bets = true\n'
        'coach = "always"\nstandard = "count"'
    )
    code = (
        "import atexit, sys, cardhall.ui.app, cardhall.blackjack.screen.game_ui;"
        "atexit.register(lambda: print('numba' in sys.modules));"
        "from cardhall.cli import main; main()"
    )
    said = subprocess.run(
        [sys.executable, "-c", code, "play", "vegas-strip", "--plain", "--seed", "1"],
        input="10\nstand\n",
        env=environment(home.config),
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout
    assert "follows the ramp" in said and "You lose" in said
    assert said.endswith("False\n")


def test_sittings(simulate):
    arguments = "european --rounds 50000 --seed 1 --bankroll 100 --bet 20 --sitting 50"
    found = json.loads(simulate(f"{arguments} --json").stdout)
    bars = found["histogram"]
    assert found["sittings"] == sum(bar["sittings"] for bar in bars) == 1000
    assert bars[0]["low"] == -100
    assert 0.4 < found["ruin"] < 0.6
    text = simulate(arguments).stdout
    assert "1,000 sittings of 50 rounds, betting 20 from a bankroll of 100" in text
    assert f"Risk of ruin  {100 * found['ruin']:.2f} ± 1.58%" in text
    assert text.count("≤ net <") == len(bars)


def test_a_game_for_points_has_sittings_and_no_ruin(simulate):
    text = simulate("classic --rounds 1000 --sitting 10").stdout
    assert "100 sittings of 10 rounds\n" in text
    assert "ruin" not in text


def test_a_few_rounds_give_no_mean_and_a_few_sittings_no_risk(simulate):
    found = json.loads(simulate("european --rounds 20 --bet 10 --json").stdout)
    assert (found["stderr"], found["ruin_stderr"]) == (None, None)
    text = simulate("european --rounds 20 --bet 10").stdout
    assert "too few rounds" in text and "too few to measure a risk" in text
    assert "±" not in text


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("vegas-strip --rounds 0", "--rounds must be from 1"),
        ("vegas-strip --rounds -5", "--rounds must be from 1"),
        ("vegas-strip --rounds 9 --sitting 0", "--sitting must be from 1"),
        ("vegas-strip --rounds 9 --bankroll 0", "--bankroll must be from 1"),
        ("vegas-strip --rounds 9 --sitting 10", "does not fit"),
        ("vegas-strip --rounds 9 --bet 12", "outside the table's limits"),
        ("vegas-strip --rounds 9 --bet 50 --bankroll 40", "cannot cover"),
        ("classic --rounds 9 --bet 10", "plays for points"),
        ("doudizhu --rounds 9", "this command is for blackjack"),
    ],
)
def test_bad_input_gets_one_line(simulate, arguments, reason):
    result = simulate(arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert reason in result.stderr
