import json
import sys

import pytest
from click.testing import CliRunner

from cardhall.cli import cardhall


@pytest.fixture
def simulate(tmp_path):
    def simulate(arguments):
        env = {"CARDHALL_HOME": str(tmp_path), "LC_ALL": "C"}
        return CliRunner().invoke(
            cardhall, f"simulate {arguments}", env=env, catch_exceptions=False
        )

    return simulate


def test_without_numba_it_gives_the_same_result_and_says_how_to_go_faster(simulate, monkeypatch):
    fast = simulate("european --rounds 500 --seed 3 --json")
    monkeypatch.setitem(sys.modules, "numba", None)
    slow = simulate("european --rounds 500 --seed 3 --json")
    assert (fast.stderr, slow.stderr.endswith(" numba\n")) == ("", True)
    fast, slow = json.loads(fast.stdout), json.loads(slow.stdout)
    assert list(fast) == ["rounds", "ev", "stderr", "seconds"]
    assert fast | {"seconds": 0} == slow | {"seconds": 0}
    assert (fast["rounds"], fast["stderr"]) == (500, pytest.approx(1.1 / 500**0.5, rel=0.1))


def test_sittings(simulate):
    arguments = "european --rounds 50000 --seed 1 --bankroll 100 --bet 20 --sitting 50"
    found = json.loads(simulate(f"{arguments} --json").stdout)
    bars = found["histogram"]
    assert found["sittings"] == sum(bar["sittings"] for bar in bars) == 1000
    assert bars[0]["low"] == -100
    assert 0.4 < found["ruin"] < 0.6
    text = simulate(arguments).stdout
    assert "1,000 sittings of 50 rounds, betting 20 from a bankroll of 100" in text
    assert f"Risk of ruin  {found['ruin']:.2%}" in text
    assert text.count("≤ net <") == len(bars)


def test_a_game_for_points_has_sittings_and_no_ruin(simulate):
    text = simulate("classic --rounds 1000 --sitting 10").stdout
    assert "100 sittings of 10 rounds\n" in text
    assert "ruin" not in text


def test_one_round_has_no_standard_error(simulate):
    assert json.loads(simulate("classic --rounds 1 --json").stdout)["stderr"] is None
    assert "standard error" not in simulate("classic --rounds 1").stdout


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
