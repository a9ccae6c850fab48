import csv
import io
import json
import resource
import sqlite3
import subprocess
import time
import tomllib
from contextlib import closing
from datetime import date, timedelta
from hashlib import sha256

import pytest
import tomli_w

from tests.support import DATA, preset, store_hands
from tests.terminal import CARDHALL

HAND = """format = 1
[[hand]]
preset = "vegas-strip"
bets = [10]
cards = "T 6 8 A 4"
moves = ["stand"]
net = [10]
"""


@pytest.fixture
def replay(run, tmp_path):
    def replay(content, flag="--check"):
        path = tmp_path / "hands.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("replay", path, flag)

    return replay


@pytest.fixture
def played(home):
    """A blackjack, a lost double and a push; then a hand under a changed, oddly named preset."""
    hands = [25, (25, "double"), 25]
    store_hands(home, "A 9 K 7  5 T 6 T 2  T 9 9 T", hands, preset(stakes__max=600), name="=cmd|x")
    store_hands(
        home, "T 6 8 A 4", [10], preset(dealer__soft_17="hit", name="@SUM(1)"), name="=cmd|x"
    )


@pytest.mark.parametrize(
    "content",
    [
        HAND.replace("\n", "\r\n").encode("utf-16"),
        HAND.replace("[10]", '["10"]').replace("stand", " STAND "),
        HAND.replace("[10]", "10.0").replace("vegas-strip", "Vegas-Strip"),
        HAND.replace("T 6 8 A 4", "10♠, 6h,8D a 4 K K").replace("format = 1", 'format = "1"'),
    ],
)
def test_a_hand_file_is_read_as_leniently_as_a_preset(replay, content):
    assert replay(content).exit_code == 0
    assert replay(content, "--json").stdout == '{"hand": 1, "net": [10]}\n'


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        (
            '"stand"',
            '"split"',
            1,
            'hand 1: move 1, "split": only two cards of equal value can split',
        ),
        ('"stand"', '"stnad"', 1, 'hand 1: move 1, "stnad": "stnad" is not a move'),
        ('"stand"', "", 1, "hand 1: too few moves"),
        ("net = [10]", "net = [15]", 1, "hand 1: net: the file says [15], but the hand gives [10]"),
        ("moves", "move", 1, 'hand 1: move: unknown key; did you mean "moves"?'),
        ("A 4", "A X", 1, 'hand 1: cards: "X" is not a card'),
        ("A 4", "A" + " As" * 7, 1, "7 copies of As, and the game has only 6"),
        ("bets = [10]", "bets = [10.5]", 1, "hand 1: bets: found 10.5"),
        ("bets = [10]", "bets = [10]\nbankrolls = [5]", 1, "cannot cover a bet of 10"),
        ("bets = [10]", "bets = [10]\nbankrolls = []", 1, "bankrolls needs one item for each bet"),
        ("net = [10]", f'seen = "{"T" * 25}"', 1, "hand 1: seen: there are 25 copies of T"),
        ('preset = "vegas-strip"', "", 1, "hand 1: preset: this key is missing; it takes the name"),
        ('"vegas-strip"', "3", 1, "hand 1: preset: found 3"),
        ("net = [10]", "Bets = [20]", 1, "hand 1: bets: this key is set twice"),
        ("net = [10]", 'commitment = "abc"', 1, 'hand 1: commitment: found "abc"'),
        ("net = [10]", f'commitment = "{"0" * 64}"', 1, "hand 1: offset: this key is missing"),
        ("net = [10]", '[[shoe]]\nslat = ""', 2, "hands.toml:8: shoe[1].slat: unknown key"),
        ("net = [10]", "seat = 0", 1, "hand 1: seat: found 0"),
        ("net = [10]", "seat = 2", 1, "hand 1: seat: found 2"),
        ("net = [10]", 'names = ["Ann", "Bo"]', 1, "hand 1: names: found 2 items"),
        ("format = 1", "format = 2\n]]]", 2, "format 2 is from a newer Cardhall"),
        ("[[hand]]", "[hand]", 2, "double brackets"),
        ("[[hand]]", "[presets.spare]\nshoe.dekcs = 1\n[[hand]]", 2, "presets.spare.shoe.dekcs"),
    ],
)
def test_errors_name_the_hand_and_the_move(replay, old, new, status, message):
    result = replay(HAND.replace(old, new))
    assert (result.exit_code, message in result.stderr) == (status, True), result.stderr


def test_one_bad_hand_does_not_stop_the_rest(replay):
    bad = HAND.replace("vegas-strip", "nowhere")
    result = replay(
        bad + HAND.removeprefix("format = 1").replace("net = [10]", "net = [0]"), "--json"
    )
    first, second = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, list(first), second) == (
        1,
        ["hand", "error"],
        {"hand": 2, "net": [10]},
    )


def test_a_file_over_100_mb_is_refused_unread(run, tmp_path):
    with (tmp_path / "big.toml").open("wb") as file:
        file.truncate(100_000_001)
    assert "over 100 MB" in run("replay", tmp_path / "big.toml", "--check").stderr


def test_an_export_checks_out_on_another_machine(played, run, replay, monkeypatch, tmp_path):
    exported = run("export").stdout
    monkeypatch.setenv("CARDHALL_HOME", str(tmp_path / "elsewhere"))
    assert "3 hands verified, 1 from shoes that are not yet revealed" in replay(exported).stdout
    nets = [json.loads(line)["net"] for line in replay(exported, "--json").stdout.splitlines()]
    assert nets == [[37.5], [-50], [0], [-10]]


def test_only_a_finished_shoe_is_revealed(played, run):
    file = tomllib.loads(run("export").stdout)
    (shoe,) = file["shoe"]
    assert sha256(f"{shoe['salt']} {shoe['cards']}".encode()).hexdigest() == shoe["commitment"]
    assert [hand["commitment"] == shoe["commitment"] for hand in file["hand"]] == [True] * 3 + [
        False
    ]
    assert len(file["hand"][-1]["cards"].split()) == 5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('salt = "', 'salt = "0', "not the one that its commitment promised"),
        ("offset = 4", "offset = 5", "not those"),
    ],
)
def test_a_tampered_shuffle_fails_the_check(played, run, replay, old, new, message):
    result = replay(run("export").stdout.replace(old, new))
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("options", "nets"),
    [
        ("", [-10, 0, -50, 37.5]),
        ("--last 2", [-10, 0]),
        ("--result loss --last 1", [-10]),
        ("--result blackjack", [37.5]),
        ("--move double", [-50]),
        ("--preset european", []),
        (f"--since {date.today() - timedelta(2)} --until 9999-12-31", [-10, 0, -50, 37.5]),
        ("--until 2001-01-01", []),
    ],
)
def test_history_and_export_take_the_same_filters(played, run, options, nets):
    listed = run("history", "--json", *options.split()).stdout.splitlines()
    assert [json.loads(line)["net"] for line in listed] == nets
    rows = csv.DictReader(io.StringIO(run("export", "--format", "csv", *options.split()).stdout))
    assert [float(row["net"]) for row in rows] == nets[::-1]


def test_names_stay_text_in_a_spreadsheet(played, run):
    *_, row = csv.DictReader(io.StringIO(run("export", "--format", "csv").stdout))
    assert (row["player"], row["table"], row["net"]) == ("'=cmd|x", "'@SUM(1)", "-10")


@pytest.mark.parametrize(
    "command", [["export"], ["replay", DATA / "blackjack-hands.toml", "--json"]]
)
def test_a_closed_pipe_is_no_error(played, command):
    with subprocess.Popen(
        [*CARDHALL, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"bets": [0] * 5}, "bets: found 5 items"),
        ({"bets": [0]}, "bets: found 1 items"),
        ({"names": list("ABCD")}, "names: found 4 items"),
        ({"bankrolls": [5, 5, 5]}, "bankrolls: this table plays without chips"),
    ],
)
def test_a_list_must_fit_the_seats(replay, keys, message):
    cards = " ".join("A23456789TJQK" * 4 + "BR")
    hand = {"preset": "doudizhu", "cards": cards, "bids": [0, 0, 0]}
    assert replay(tomli_w.dumps({"hand": [hand]})).exit_code == 0
    result = replay(tomli_w.dumps({"hand": [hand | keys]}))
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("seconds", "zone"), [(0, "America/New_York"), (9, "Africa/Monrovia"), (4e10, "UTC")]
)
def test_an_export_checks_out_whatever_the_clock_and_the_bankroll(
    home, run, replay, monkeypatch, seconds, zone
):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    table = preset(description=".a" * 150)
    store_hands(home, "A 9 K 7", [25], table)
    with closing(sqlite3.connect(home.database)) as store, store:
        store.execute("UPDATE bankrolls SET balance = ?", [10**18 + 50])
    store_hands(home, "", [25], table)
    with closing(sqlite3.connect(home.database)) as store, store:
        store.execute("UPDATE results SET time = ?", [int(seconds)])
    exported = run("export").stdout
    assert "bankrolls = [1e+16]" in exported
    assert replay(exported).exit_code == 0


@pytest.mark.parametrize("filler", ["# 🂡" + " " * 1000, "[[hand]]"], ids=["text", "tables"])
def test_a_file_too_large_for_the_memory_gets_a_message(tmp_path, filler):
    path = tmp_path / "hands.toml"
    path.write_text(HAND + f"{filler}\n" * (10_000_000 // len(filler)))
    result = subprocess.run(
        [*CARDHALL, "replay", path, "--check"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (64_000_000,) * 2),
    )
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert result.stderr.startswith(f"{path}: there is not enough memory")


def test_a_byte_order_mark_is_added_only_when_asked_for(played, run):
    csv_bytes = run("export", "--format", "csv").stdout_bytes
    assert csv_bytes.startswith(b"id,")
    assert run("export", "--format", "csv", "--bom").stdout_bytes == b"\xef\xbb\xbf" + csv_bytes
    assert run("export", "--bom").exit_code == 2
