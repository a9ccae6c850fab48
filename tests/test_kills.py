"""`kill -9` at random moments loses nothing.

The long run: `KILLS=200 pytest tests/test_kills.py -s`.
"""

import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from random import Random

import pytest

from tests.server.hosting import ANSWER, Server, join_table, open_table, play_until, press
from tests.support import audit, save, store_hands
from tests.terminal import CARDHALL, DOWN, ENTER, NO_PAUSES, Terminal, environment

KILLS = int(os.environ.get("KILLS", 3))
# Each of these starts a server or a worker, which takes far longer.
SLOW_KILLS = 1 + KILLS // 10
MOVES = [ENTER, ENTER, *"hhssdpyn"]


def count(database, rows):
    with closing(sqlite3.connect(database)) as store:
        return store.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def read_for(seconds, *terminals):
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        for terminal in terminals:
            terminal.read(0.002)


def join_the_match(terminal):
    terminal.wait_for("enter play")
    terminal.send("n")
    terminal.wait_for("Go on at", "Start the match")
    terminal.send(ENTER)
    terminal.wait_for("Standings")


@pytest.mark.parametrize(
    ("command", "more_keys", "stored"),
    [
        ("play five-card", [], "bet > 0"),
        ("play downtown", ["+", "-", "b5", "b5"], "side_bet > 0"),
        ("", [], "match_id IS NOT NULL"),
    ],
    ids=["plain bets", "side bets", "matches"],
)
def test_at_home_the_books_balance(run, home, command, more_keys, stored):
    save(home.settings, NO_PAUSES)
    rng, unfinished, hands = Random(1), 0, 0
    for _ in range(KILLS):
        with Terminal([*CARDHALL, *command.split()], environment(home.config)) as terminal:
            terminal.wait_for("esc back") if command else join_the_match(terminal)
            # However slow the machine, a hand of this kind is stored before the first kill.
            deadline = time.monotonic() + 60
            while not count(home.database, f"results WHERE {stored}"):
                assert time.monotonic() < deadline, terminal.text
                terminal.send("".join([*more_keys, ENTER, "ns"]))
                terminal.read(0.05)
            terminal.send("".join(rng.choices([*MOVES, *more_keys], k=300)))
            read_for(rng.uniform(0.05, 0.5), terminal)
        before, hands = hands, audit(home.database)
        assert hands >= before
        unfinished += count(home.database, "tables WHERE unfinished IS NOT NULL")
    print(f"{KILLS} kills, {unfinished} in mid-hand; {hands} hands balance")
    assert run("replay", "--check").exit_code == 0


def is_being_written(database):
    with closing(sqlite3.connect(database, timeout=0)) as store:
        try:
            store.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def test_an_import_adds_all_its_hands_or_none(run, home, tmp_path):
    store_hands(home, "T 9 K 7", [10])
    rng, hands, cut_short = Random(1), 1, 0
    for bet in range(10, 10 + SLOW_KILLS):
        hand = f'[[hand]]\npreset = "european"\nbets = [{bet}]\nplayer = "T K"\ndealer = "9 8"\n'
        file = save(tmp_path / "hands.toml", "format = 1\n" + f'{hand}moves = ["stand"]\n' * 1000)
        with subprocess.Popen([*CARDHALL, "import", file], stdout=subprocess.DEVNULL) as importing:
            # Opening the store also takes the lock, but only for a moment.
            busy = 0
            while busy < 5 and importing.poll() is None:
                busy = busy + 1 if is_being_written(home.database) else 0
                time.sleep(0.002)
            time.sleep(rng.uniform(0, 0.05))
            importing.kill()
        found = audit(home.database)
        assert found in (hands, hands + 1000)
        cut_short += found == hands
        assert run("import", file).exit_code == 0
        hands += 1000
        assert audit(home.database) == hands
    print(f"{SLOW_KILLS} kills, {cut_short} before the import was done")


@pytest.mark.parametrize("seed", range(SLOW_KILLS))
def test_play_goes_on_at_a_table_whose_worker_dies(tmp_path, seed):
    rng = Random(seed)
    with (
        Server(tmp_path, "--open") as server,
        server.connect("ann") as ann,
        server.connect("bob") as bob,
    ):
        open_table(ann)
        join_table(bob)
        for terminal in (ann, bob):
            terminal.send("".join(rng.choices(MOVES, k=100)))
        read_for(rng.uniform(0.05, 0.5), ann, bob)
        os.kill(int(server.wait_for(r"as process (\d+)")[1]), signal.SIGKILL)
        server.wait_for(r"(?s)has died.*as process")
        for terminal in (ann, bob):
            terminal.screen.reset()
        hands = audit(database := server.home / "cardhall.db")
        deadline = time.monotonic() + 60
        while audit(database) < hands + 2:
            assert time.monotonic() < deadline, ann.text
            for terminal in (ann, bob):
                terminal.send(ENTER + "ns")
            read_for(0.1, ann, bob)
        for terminal in (ann, bob):
            terminal.wait_for("Round")
    assert "Traceback" not in server.output


@pytest.mark.parametrize("seed", range(SLOW_KILLS))
def test_a_paused_match_outlives_its_server(tmp_path, seed):
    at = f"Hand {1 + seed % 3} of 3"
    with Server(tmp_path, "--open") as server:
        with server.connect("ann") as ann, server.connect("bob") as bob:
            press(bob, "", "enter play")
            press(ann, "", "enter play", DOWN + "t", "o open", "o", "▸ Dou Dizhu")
            press(ann, ENTER, "Who may come", DOWN + " ", "3 hands", ENTER, "Press enter to start")
            press(bob, "", "opened Dou Dizhu", ANSWER, "Waiting for")
            press(ann, "", "bob", ENTER, "Hand 1 of 3")
            play_until(at, ann, bob)
            press(ann, "z", "Paused")
            ann.settle()
            # Between hands there are no cards to come back to.
            rows = slice(0) if "Deal" in ann.lines[-2] else slice(-7, -3)
            cards = ann.lines[rows]
            server.process.kill()
            server.process.wait()
        server.start()
        with server.connect("ann") as ann, server.connect("bob") as bob:
            press(bob, "", "Paused")
            press(ann, "", "Paused", "", at)
            ann.wait_until(lambda: ann.lines[rows] == cards)
            ann.send("z")
            play_until("Match over", ann, bob)
    # A deal that nobody bids on is stored too.
    assert audit(server.home / "cardhall.db") >= 3 and "Traceback" not in server.output
