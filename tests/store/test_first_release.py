"""A folder that the first release wrote opens whole.

These tests use only what a player or a program can: commands, plain mode, the screen and ssh. The
files in tests/data/release-0.1.0/ never change.
"""

import csv
import json
import re
import tomllib

import pytest
from click.testing import CliRunner

from cardhall.cli import cardhall
from tests.released import EXPORTS, RELEASE, admit_players, copy_release, fixed_key
from tests.server.hosting import Server, open_table, press
from tests.terminal import CARDHALL, CTRL_C, DOWN, ESCAPE, LEFT, RIGHT, Terminal, environment


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDHALL_HOME", str(tmp_path / "hall"))
    return copy_release(tmp_path / "hall")


def released(name):
    return (EXPORTS / name).read_text("utf-8")


def assert_holds(new, old):
    """Everything in `old` is in `new`, which may have more keys and columns."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_holds(new[key], value)
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


def assert_same_table(new, old):
    assert new.startswith(old.splitlines()[0])
    assert_holds(*(list(csv.DictReader(text.splitlines())) for text in (new, old)))


def lines_of_json(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_replays(run, file, player):
    """The hand file is sound, and gives each seat what the released one says that it got."""
    assert run("replay", file, "--check").exit_code == 0
    hands = tomllib.loads(released(f"{player}.toml"))["hand"]
    replayed = lines_of_json(run("replay", file, "--json").stdout)
    assert [hand["net"] for hand in replayed] == [hand["net"] for hand in hands]


def play(preset, *answers):
    typed = "".join(f"{answer}\n" for answer in (*answers, "quit"))
    words = ["play", preset, "--plain"]
    result = CliRunner().invoke(cardhall, words, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def row(terminal, label):
    return terminal.wait_until(lambda: next((x for x in terminal.lines if label in x), None))


def test_every_hand_is_there(folder, run, tmp_path):
    listed = lines_of_json(run("history", "--json").stdout)
    assert_holds(listed, lines_of_json(released("local.jsonl")))
    assert_same_table(run("export", "--format", "csv").stdout, released("local.csv"))
    assert run("replay", "--check").exit_code == 0
    (tmp_path / "now.toml").write_bytes(run("export").stdout_bytes)
    assert_replays(run, tmp_path / "now.toml", "local")


@pytest.mark.parametrize("player", ["local", "ann", "bob"])
def test_an_export_replays_without_its_folder(run, player):
    assert_replays(run, EXPORTS / f"{player}.toml", player)


def test_a_backup_of_the_first_format_restores(run):
    assert run("restore", RELEASE.parent / "backup-1.zip").exit_code == 0
    assert_same_table(run("export", "--format", "csv").stdout, released("local.csv"))
    assert "950 chips" in play("friday")


def test_own_presets_keep_their_rules_and_bankrolls(folder, run):
    shown = tomllib.loads(run("preset", "show", "friday").stdout)
    assert_holds(shown, tomllib.loads(released("friday.toml")))
    assert "950 chips" in play("friday")
    # It started with 10, lost them, and was topped up.
    assert "10 chips" in play("pocket")


def test_the_blackjack_hand_goes_on_from_its_shoe_with_a_rebound_key(folder, run):
    said = play("vegas-strip", "k")
    assert "queen of hearts and 5 of diamonds" in said and "3 of spades" in said
    (hand,) = lines_of_json(run("history", "--json", "--last", 1).stdout)
    assert_holds(hand, {"cards": "Qh 3s 5d 3h 5d 7h", "net": -25, "balance": 950})


def test_the_dou_dizhu_hand_goes_on(folder):
    said = play("doudizhu", "jack")
    held = "3, 4, 5, 7, 8, 9, 10, jack, jack, queen, king, king, king, ace, ace, 2, 2, 2, red joker"
    assert held in said and "You play jack" in said


def test_the_screen_has_the_theme_the_keys_the_drills_and_the_review(folder):
    with Terminal([*CARDHALL, "play", "vegas-strip"], environment(folder), (120, 40)) as screen:
        press(screen, "", "小明 · hard 15", "", "k Stand")
        colours = {cell.bg for line in screen.screen.buffer.values() for cell in line.values()}
        assert "5a1226" in colours
        press(screen, ESCAPE, "enter play")
        assert "975" in row(screen, "Vegas Strip")
        press(screen, RIGHT, "Dou Dizhu Wild", "", "−12", LEFT, "Vegas Strip")
        press(screen, "d", "3/330", ESCAPE, "enter play")
        press(screen, "h", "−41.96", "", "Stands on hard 10 against a 6")
        screen.send(CTRL_C)
        assert screen.wait_for_exit() == 0
    for file in (RELEASE / "folder").rglob("*.toml"):
        assert (folder / file.relative_to(RELEASE / "folder")).read_bytes() == file.read_bytes()


def test_ssh_players_have_their_hands_settings_presets_and_bankrolls(folder, tmp_path, run):
    with Server(tmp_path, "--open") as server:
        admit_players(server)
        assert fixed_key("host").get_fingerprint() in server.output
        for name in ("ann", "bob"):
            table = server.run(name, command="export --format csv").stdout
            assert_same_table(table, released(f"{name}.csv"))
            (tmp_path / "now.toml").write_text(server.run(name, command="export").stdout)
            assert_replays(run, tmp_path / "now.toml", name)
        with server.connect("bob", (120, 40)) as bob:
            bob.wait_until(lambda: re.search(r"(?s)▸ Bob's Strip[^\n]*2,970.*pays 2:1", bob.text))
        with server.connect("ann", (120, 40)) as ann:
            press(ann, "", "Annie", DOWN * 4, "▸ Kitchen Table")
            open_table(ann)
            press(ann, "", "Kitchen Table", "", "690")
