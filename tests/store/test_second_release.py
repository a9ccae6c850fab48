"""A folder that commit 67f9ed7 wrote opens whole. The files that it left never change."""

import json
import sqlite3
import time
import tomllib
from contextlib import closing
from datetime import date

import pytest

from cardhall.hall.hall import Sharing
from cardhall.protocol.progress import Mark
from cardhall.session.daily import DailyDeals
from cardhall.store.matches import match_results
from cardhall.store.progress import marks
from tests.released import SECOND_RELEASE, admit_players, copy_release
from tests.server.hosting import Server
from tests.store.test_first_release import assert_holds, assert_same_table, lines_of_json, play
from tests.support import Player, audit, open_hall, save
from tests.visiting import Visit

EXPORTS = SECOND_RELEASE / "exports"


@pytest.fixture(params=["folder", "backup"])
def folder(request, home, run):
    if request.param == "folder":
        return copy_release(home.data, SECOND_RELEASE)
    assert run("restore", SECOND_RELEASE / "backup.zip").exit_code == 0
    return home.data


def released(name):
    return (EXPORTS / name).read_text("utf-8")


def released_nets():
    return [hand["net"] for hand in tomllib.loads(released("local.toml"))["hand"]]


def test_every_hand_is_there_and_gives_what_it_paid(folder, run, home):
    listed = lines_of_json(run("history", "--json").stdout)
    assert_holds(listed, lines_of_json(released("local.jsonl")))
    assert_same_table(run("export", "--format", "csv").stdout, released("local.csv"))
    for file in (EXPORTS / "local.toml", save(folder / "now.toml", run("export").stdout)):
        assert run("replay", file, "--check").exit_code == 0
        replayed = lines_of_json(run("replay", file, "--json").stdout)
        assert [hand["net"] for hand in replayed] == released_nets()
    assert audit(home.database) == 11


def test_shared_lines_keep_their_rules(run):
    lines = released("local.lines").split()
    nets = [json.loads(run("replay", line, "--json").stdout)["net"] for line in lines]
    assert nets[:6] == released_nets()[:6]


def test_chips_and_an_unfinished_hand_outlive_a_change_to_a_built_in_preset(folder, run):
    assert "1,020 chips" in play("double-exposure")
    assert "1,040 chips" in play("european")
    play("downtown", "k")
    (hand,) = lines_of_json(run("history", "--json", "--last", 1).stdout)
    assert_holds(hand, {"cards": "Ts 9d 9h 8c", "net": 25, "balance": 1025})


async def test_settings_progress_and_the_match_against_bots_are_there(folder, home):
    me = Visit(open_hall(home), home, {})
    assert (me.settings_fault, me.system.name) == (None, "Halves, doubled")
    assert (me.preferences.aids.ramp, me.preferences.keys_for("history")) == ("2:2,6:8", ["g"])
    assert marks(me.archive, "vegas-strip") == {"hard": Mark(11, True)}
    assert DailyDeals(me.archive, date(2026, 12, 30)).listings()[0].scores == [-697]
    now = Player(me.live, me.guest, await me.live.resume_match(me.guest)).now
    assert (now.match.played, now.purse.balance, now.no_advice) == (1, 101_000, None)


async def test_a_finished_match_stands_and_an_unfinished_one_goes_on(folder, home, monkeypatch):
    with closing(sqlite3.connect(home.database)) as store:
        (then,) = store.execute("SELECT max(time) FROM results").fetchone()
        identities = [who for (who,) in store.execute("SELECT identity FROM players ORDER BY id")]
    monkeypatch.setattr(time, "time", lambda: then + 60)
    hall = open_hall(home, sharing=Sharing())
    await hall.resume_shared_matches()
    guest = hall.register(identities[1], "Ann")
    ann = Player(hall, guest, await hall.join(guest, hall.kept_seat(guest)))
    assert [(rank.total, rank.bet) for rank in ann.now.match.ranks] == [(105_000, 20), (99_000, 30)]
    finished = match_results(ann.archive)[1]
    assert (finished.ended, [e.total for e in finished.entrants]) == (True, [105_000, 99_000])


def test_keys_passwords_codes_and_bans_hold(tmp_path, run):
    copy_release(tmp_path / "hall", SECOND_RELEASE)
    with Server(tmp_path) as server:
        admit_players(server)
        assert server.run("ann", command="export").stdout.count("[[hand]]") == 4
        dana = server.run(None, command="export", user="dana-5", password="abcd-efgh-jkmn-pqrs")
        flo = server.run("cy", command="export", user="join-zfut-wan9-hzdq-65r9-3z94")
        assert (dana.returncode, flo.returncode) == (0, 0)
        players = [(row["name"], row["banned"]) for row in server.rows("players")]
    names = ["Ann", "Bob", "Eve", "Dana", "D\u0430na 2", "Flo"]
    assert players == [(name, name == "Eve") for name in names]
