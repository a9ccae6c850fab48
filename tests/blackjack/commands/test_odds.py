import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cardhall.cli import cardhall
from cardhall.core.cards import format_cards, parse_cards
from tests.blackjack.odds.tables import BUILT_IN, all_but
from tests.support import save


@pytest.fixture
def run(tmp_path):
    def run(*arguments, color=False, **env):
        env = {"CARDHALL_HOME": str(tmp_path), "LC_ALL": "C", "NO_COLOR": "", "TERM": "xterm"} | env
        return CliRunner().invoke(cardhall, arguments, env=env, color=color, catch_exceptions=False)

    return run


def leaving(cards):
    return format_cards(all_but(BUILT_IN["single-deck"], parse_cards(cards)))


def test_odds_as_json_lists_the_legal_moves_only(run):
    found = json.loads(run("odds", "vegas-strip", "--hand", "10♥ 6", "--up", "K", "--json").stdout)
    assert found["best"] == "surrender"
    assert set(found["values"]) == {"hit", "stand", "double", "surrender"}
    assert "insurance" not in found


def test_offers_before_the_peek_stand_outside_the_values(run, tmp_path):
    (preset := tmp_path / "early.toml").write_text('player.surrender = "early"')
    found = json.loads(run("odds", str(preset), "--hand", "T 6", "--up", "A", "--json").stdout)
    natural = 95 / 309
    assert set(found["values"]) == {"hit", "stand", "double"}
    assert found["insurance"] == pytest.approx((3 * natural - 1) / 2)
    stays = (1 - natural) * found["values"]["hit"] - natural
    assert found["early_surrender"] == pytest.approx({"surrender": -0.5, "decline": stays})
    text = run("odds", str(preset), "--hand", "T 6", "--up", "A").stdout
    assert "▸ Surrender  −50.00%  best" in text
    assert "Decline insurance: it is worth −3.88%" in text


@pytest.mark.parametrize(
    ("preset", "hand", "up", "value"),
    [
        ("vegas-strip", "A K", "T", 1.5),
        ("european", "A K", "T", 1.5 * (1 - 23 / 309)),
        ("single-deck", "A K", "5", 1.2),
    ],
)
def test_a_natural_can_only_stand(run, preset, hand, up, value):
    found = json.loads(run("odds", preset, "--hand", hand, "--up", up, "--json").stdout)
    assert found["values"] == pytest.approx({"stand": value})


def test_a_tiny_shoe_that_cannot_run_out_has_its_odds(run):
    arguments = ["--hand", "T 6", "--up", "6", "--seen", leaving("T 6 6 5 5 5 5"), "--json"]
    found = json.loads(run("odds", "single-deck", *arguments).stdout)
    assert found["values"] == {"hit": 0, "stand": -1, "double": 0}


@pytest.mark.parametrize(
    ("preset", "hand", "up", "seen", "reason"),
    [
        ("vegas-strip", "T", "5", "", "two cards or more"),
        ("vegas-strip", "T 6", "", "", "--up takes one card"),
        ("vegas-strip", "T 6", "5 5", "", "--up takes one card"),
        ("vegas-strip", "T 6 K", "5", "", "bust, at 26"),
        ("vegas-strip", "T 6", "5", "4 \x1b[2J", '--seen: "[2J" is not a card'),
        ("vegas-strip", "T R", "5", "", "no jokers"),
        ("five-card", "A A 2 2 3 3", "5", "", "ends at 5"),
        ("single-deck", "5 5", "5", "5 5", "5 copies of 5"),
        ("single-deck", "K K", "K", "K K", "5 copies of K"),
        ("single-deck", "T T", "K", "T " * 14, "17 ten-value cards"),
        ("single-deck", "As 5", "As", "", "2 copies of As"),
        ("single-deck", "T 6", "5", leaving("T 6 5"), "0 cards unseen"),
        ("single-deck", "9 9", "A", leaving("9 9 A T T J J Q"), "gives the dealer a blackjack"),
        ("double-exposure", "T 6", "5", "", 'takes two, such as "K 6"'),
        ("double-exposure", "T 6", "K A", "", "ends the round"),
        ("spanish-21", "Th 6", "5", "", "10"),
        ("doudizhu", "T 6", "5", "", "this command is for blackjack"),
    ],
    ids=lambda value: value[:20],
)
def test_an_impossible_question_gets_one_line(run, preset, hand, up, seen, reason):
    result = run("odds", preset, "--hand", hand, "--up", up, "--seen", seen, "--json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert reason in result.stderr


def test_a_shoe_that_runs_out_goes_on_with_the_cards_seen(run):
    asked = "--hand", "T 8", "--up", "T", "--seen", leaving("T 8 T 9"), "--json"
    found = json.loads(run("odds", "single-deck", *asked).stdout)
    # The dealer has 19. Of the 48 discards, four push and eight win.
    assert found["values"]["hit"] == pytest.approx((8 - 36) / 48)


def test_edge(run):
    ev = json.loads(run("edge", "european", "--json").stdout)["ev"]
    assert f"House edge: {-ev:.4%}" in run("edge", "european").stdout
    assert "House edge: 0.759" in run("edge", "double-exposure").stdout
    assert "Player's edge: 0.52" in run("edge", "five-card").stdout
    assert "the dealer gains 42.46 points" in run("edge", "classic").stdout


def test_edge_gives_each_side_bet(run):
    found = json.loads(run("edge", "downtown", "--json").stdout)
    # Of the 311 other cards, 5 are the same, 6 are of its colour, and 12 are of the other.
    assert found["side_bets"]["pairs"] == pytest.approx((5 * 26 + 6 * 13 + 12 * 7) / 311 - 1)
    text = run("edge", "downtown").stdout
    assert "Perfect Pairs · House edge: 6.1093%\n  Perfect pair   25:1  1.6077%\n" in text


def test_an_exposed_hole_card(run):
    text = run("odds", "double-exposure", "--hand", "T 9", "--up", "K Q").stdout
    assert "against the dealer's K Q" in text
    assert "▸ Hit" in text
    grids = json.loads(run("chart", "double-exposure", "--json").stdout)
    assert (grids["hard"]["19"]["hard 20"], grids["hard"]["19"]["soft 18"]) == ("H", "S")
    assert max(map(len, run("chart", "double-exposure").stdout.splitlines())) <= 80


@pytest.mark.parametrize("command", ["edge", "chart"])
def test_another_games_preset_is_refused(run, command):
    assert run(command, "doudizhu").exit_code == 2


def test_chart(run):
    grids = json.loads(run("chart", "vegas-strip", "--json").stdout)
    assert (grids["hard"]["16"]["A"], grids["soft"]["18"]["3"]) == ("Rh", "Ds")
    assert set(grids["pair"]["A"].values()) == {"P"}
    text = run("chart", "vegas-strip").stdout
    assert "   18  S   Ds  Ds  Ds  Ds  S   S   H   H   H" in text
    assert " Ds  Double, or else stand\n" in text
    assert max(map(len, text.splitlines())) <= 80


def test_colour_is_for_terminals_that_want_it(run):
    assert "\x1b[" in run("chart", "vegas-strip", color=True).stdout
    assert "\x1b" not in run("chart", "vegas-strip").stdout
    assert "\x1b" not in run("chart", "vegas-strip", color=True, NO_COLOR="1").stdout


def test_the_commands_load_neither_textual_nor_numpy_to_begin_with():
    code = (
        "import sys, cardhall.blackjack.commands.odds, cardhall.blackjack.commands.simulate;"
        "sys.exit(bool({'textual', 'numpy', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_output_and_errors_follow_the_language_setting_and_json_does_not(run, tmp_path):
    save(tmp_path / "settings.toml", 'language = "zh"\ntheme = 3')
    assert "庄家" in run("edge", "european").output
    assert "没有" in run("edge", "nowhere").output
    assert run("odds", "european", "--hand", "T 6", "--up", "5", "--json").output.isascii()
