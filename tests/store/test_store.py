import json
import os
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path, PureWindowsPath

import pytest
from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.game import Standard
from cardhall.core.money import chips
from cardhall.formats.hand_file import HandFile
from cardhall.hall.hall import Hall
from cardhall.protocol.commands import MakeMove, StartAgain
from cardhall.protocol.snapshots import Status
from cardhall.settings.presets import Preset
from cardhall.store import database, ledger
from cardhall.store.archive import EVERYTHING, Archive, Filter
from cardhall.store.database import Database, file_uri
from cardhall.store.folder_lock import shared_use
from cardhall.store.reader import StoreError
from cardhall.store.reviews import review_some
from cardhall.store.statistics import statistics
from tests.support import DATA, audit, keep_reviews, open_hall, preset, sit, store_hands, wager


async def test_the_next_start_has_the_same_hand_and_shoe(home):
    first = await sit(open_hall(home, "8s 6d 8h Tc 3d"))
    await first.bet(25)
    await first.move("split")
    second = await sit(open_hall(home))
    assert (second.now.view, second.now.shoe) == (first.now.view, first.now.shoe)


async def test_an_unfinished_hand_keeps_its_rules_when_the_preset_changes(home):
    await (await sit(open_hall(home, "T 6 8 A 4"), Preset("mine", preset().rules))).bet(10)
    me = await sit(open_hall(home), Preset("mine", preset(dealer__soft_17="hit").rules))
    await me.move("stand")
    assert me.now.purse.balance == chips(1010)
    await me.bet(10)
    assert me.now.view.rules.dealer.soft_17 == "hit"


async def test_of_two_copies_only_the_later_can_play(home):
    first = await sit(open_hall(home, "T T 9 7"))
    await first.bet(100)
    second = await sit(open_hall(home))
    assert "another window" in await first.refusal(MakeMove("stand"))
    await second.move("stand")
    assert await first.refusal(MakeMove("stand"))
    assert first.now.status is Status.CLOSED
    assert (audit(home.database), second.now.purse.balance) == (1, chips(1100))


async def test_a_top_up_is_recorded_and_only_given_to_the_broke(home):
    me = await sit(open_hall(home, "T K 7 Q"), "five-card")
    await me.send(StartAgain())
    await me.play_out(100)
    assert me.now.purse.balance == 0
    await me.send(StartAgain())
    await me.send(StartAgain())
    assert (me.now.purse.balance, audit(home.database)) == (chips(100), 1)
    assert statistics(me.archive, EVERYTHING).net == chips(-100)


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("query_only = 1", "cannot be written"), ("max_page_count = 1", "Free some disk space")],
)
async def test_a_move_that_cannot_be_stored_is_not_made(home, pragma, message):
    me = await sit(open_hall(home, ""), "match")
    await me.play_out(0)
    with me.archive.database.writing() as connection:
        pass
    connection.execute(f"PRAGMA {pragma}")
    for _ in range(400):
        said = await me.refusal(MakeMove("stand") if me.now.in_play else wager()) or me.notices
        if said:
            break
    stored = audit(home.database)
    assert (message in said, me.now.hand.number) == (True, stored + me.now.in_play)
    connection.execute("PRAGMA query_only = 0")
    connection.execute("PRAGMA max_page_count = 100000")
    await (me.move("stand") if me.now.in_play else me.play_out(0))
    assert audit(home.database) == stored + 1


async def test_an_unread_export_does_not_keep_the_log_growing(home, monkeypatch):
    monkeypatch.setattr(database, "LOG_BYTES", 100_000)
    me = await sit(open_hall(home, ""), "match")
    with me.archive.database.writing() as connection:
        connection.execute("PRAGMA wal_autocheckpoint = 20")
    log = Path(f"{home.database}-wal")

    async def play(hands):
        for _ in range(hands):
            await me.play_out(0)

    await play(2)
    export = me.archive.stream()
    next(export)
    await play(40)
    assert (log.stat().st_size < 200_000, len(list(export))) == (True, 1)

    with closing(sqlite3.connect(home.database)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM results").fetchone()
        await play(40)
        assert log.stat().st_size > 1_000_000
    await play(5)
    assert log.stat().st_size < 200_000


@pytest.mark.parametrize("newest_first", [False, True])
async def test_a_stream_gives_each_hand_once_across_its_batches(home, monkeypatch, newest_first):
    monkeypatch.setattr("cardhall.store.archive._BATCH", 3)
    store_hands(home, "", [0] * 8, "match")
    archive = (await sit(open_hall(home))).archive
    for last, ids in ((None, range(1, 9)), (6, range(3, 9))):
        found = [entry.id for entry, _ in archive.stream(last=last, newest_first=newest_first)]
        assert found == sorted(ids, reverse=newest_first)


def test_a_copy_without_a_write_ahead_log_gets_one(home, tmp_path):
    store_hands(home, "", [10])
    sql(home.database, f"VACUUM INTO '{tmp_path / 'copy.db'}'")
    with closing(Database(tmp_path / "copy.db")) as copy, copy.reading() as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\home\ann #1\c.db"), "file:////nas/home/ann%20%231/c.db"),
        (PureWindowsPath(r"C:\Users\ann\c.db"), "file:///C:/Users/ann/c.db"),
    ],
)
def test_a_windows_path_is_spelled_without_a_host(path, uri):
    assert file_uri(path) == uri


def test_sqlite_opens_a_path_spelled_as_a_share(tmp_path):
    sqlite3.connect(f"file:///{tmp_path}/c.db", uri=True).execute("CREATE TABLE t (x)")
    assert (tmp_path / "c.db").exists()


@pytest.mark.parametrize(
    ("zone", "moment"),
    [
        ("America/Santiago", "2026-04-04T23:30:00-04:00"),
        ("America/Santiago", "2026-04-04T23:30:00-03:00"),
        ("America/Santiago", "2026-09-06T01:00:00-03:00"),
        ("America/Havana", "2026-11-01T00:00:00-04:00"),
        ("America/Havana", "2026-11-01T00:30:00-05:00"),
        ("America/Nuuk", "2026-03-28T22:59:59-02:00"),
        ("UTC", "1970-01-01T00:00:05+00:00"),
        ("America/Santiago", "1969-12-31T21:00:05-03:00"),
    ],
)
def test_a_hand_is_in_the_filter_of_its_own_day_alone(home, run, monkeypatch, zone, moment):
    played = datetime.fromisoformat(moment)
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    with monkeypatch.context() as clock:
        clock.setattr(ledger.time, "time", played.timestamp)
        store_hands(home, "", [10])
    days = [played.date() + timedelta(offset) for offset in (-1, 0, 1)]
    found = [run("history", "--json", "--since", day, "--until", day).stdout for day in days]
    assert [moment in text for text in found] == [False, True, False]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (
            lambda path: sql(path, "UPDATE hands SET json = '{'"),
            "Nothing was changed: keep the file",
        ),
        (lambda path: sql(path, "DROP TABLE shoes"), "Nothing was changed: keep the file"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "from a newer Cardhall"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a Cardhall database"),
    ],
)
def test_a_database_that_cannot_be_read_is_left_as_it_is(run, home, harm, message):
    home.data.mkdir()
    shutil.copy(DATA / "store-1.db", home.database)
    Database(home.database).close()
    harm(home.database)
    before = home.database.read_bytes()
    result = run("history")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert home.database.read_bytes() == before


def test_an_sqlite_that_is_too_old_is_named(run, home, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    assert "needs 3.28 or later" in run("history").stderr


def test_every_commit_reaches_the_disk(home):
    with Database(home.database).writing() as connection:
        assert connection.execute("PRAGMA synchronous").fetchone() == (2,), "FULL"


@pytest.mark.parametrize("exists", [False, True])
def test_the_folder_and_the_database_are_private(home, exists):
    umask = os.umask(0o022)
    try:
        if exists:
            home.data.mkdir()
            shutil.copyfile(DATA / "store-3.db", home.database)
        with shared_use(home), closing(Database(home.database)):
            files = [home.data, *home.data.glob("cardhall.db*")]
            assert [file.stat().st_mode & 0o077 for file in files] == [0] * 4
    finally:
        os.umask(umask)


def test_a_data_folder_that_cannot_be_made_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CardhallError, match="set CARDHALL_HOME"):
        Database(tmp_path / "file" / "cardhall.db")


async def test_the_first_releases_database_opens_whole(run, home, tmp_path):
    home.data.mkdir()
    shutil.copy(DATA / "store-1.db", home.database)
    files = HandFile(tmp_path, content=run("export").stdout_bytes), HandFile(DATA / "export-1.toml")
    now, then = ([file.check(n + 1)[0] for n in range(len(file))] for file in files)
    assert now == then
    me = await sit(open_hall(home))
    assert me.moves == ["split"]
    assert me.archive.balances()["five-card", True] == chips(100)
    assert audit(home.database) == len(run("history", "--json").stdout.splitlines()) == 4


def test_an_older_database_that_cannot_be_written_can_still_be_read(run, home, monkeypatch):
    home.data.mkdir()
    shutil.copy(DATA / "store-1.db", home.database)
    monkeypatch.setattr(database, "file_uri", lambda path: f"{file_uri(path)}?mode=ro")
    assert len(run("history", "--json").stdout.splitlines()) == 4
    refused = pytest.raises(StoreError, match="cannot be written")
    with closing(Database(home.database)) as store, refused, store.writing() as connection:
        connection.execute("DELETE FROM drills")
    assert home.database.read_bytes() == (DATA / "store-1.db").read_bytes()


def test_a_migration_is_all_or_nothing(home, monkeypatch):
    home.data.mkdir()
    shutil.copy(DATA / "store-1.db", home.database)
    step = "ALTER TABLE players ADD COLUMN motto TEXT DEFAULT 'a; b'"
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, (step, step)])
    with pytest.raises(StoreError):
        Database(home.database)
    database.MIGRATIONS[-1] = (step,)
    with Database(home.database).reading() as connection:
        assert connection.execute("SELECT motto FROM players").fetchall() == [("a; b",)]
    assert audit(home.database) == 4


async def test_statistics_add_up_and_split_the_net(home):
    store_hands(home, "A 9 K 7  T 9 T T  A 9 7 T  A 9 7 T  T 9 9 T  T 9 7 T", [20] * 6)
    archive = (await sit(open_hall(home))).archive
    keep_reviews(archive, review_some(archive, EVERYTHING, 60))
    total = statistics(archive, EVERYTHING)
    assert (total.hands, total.wins, total.pushes, total.losses) == (6, 2, 1, 3)
    assert (total.specials, total.bet, total.net) == ({"blackjack": 1}, chips(120), chips(-10))
    assert (total.longest_wins, total.longest_losses) == (2, 3)
    assert total.plot == [chips(n) for n in (1000, 1030, 1050, 1030, 1010, 1010, 990)]
    judged, (habit,) = total.judged, total.judged.habits
    assert (str(habit.what), habit.times) == ("stands on soft 18 against a 9", 2)
    assert judged.mistakes == -habit.cost == pytest.approx(-40 * 8.4, abs=25)
    assert judged.edge == round(12_000 * preset().game.edge(preset().rules))
    assert judged.edge + judged.mistakes + judged.luck == total.net
    assert (judged.decisions, judged.accuracy) == (5, 0.6)
    for which in (Filter(result="mistakes"), Filter(habit=habit.what)):
        assert [(entry.id, entry.mistakes) for entry in archive.page(which)] == [(4, 1), (3, 1)]
    assert statistics(archive, Filter(result="loss")).net == chips(-60)


async def test_reviews_by_another_standard_are_made_again(home):
    # Sixteen in three cards is a hit by the chart, and a stand with these cards.
    store_hands(home, "4 K 5 7 7 5", [(100, "hit hit")])
    archive = (await sit(open_hall(home))).archive
    for kind, mistakes in (("perfect", 1), ("chart", 0)):
        archive = replace(archive, standard=Standard(kind))
        before = statistics(archive, EVERYTHING)
        assert (before.to_review, before.judged.habits, archive.page()[0].mistakes) == (1, [], 0)
        keep_reviews(archive, review_some(archive, Filter(result="mistakes"), 60))
        judged = statistics(archive, EVERYTHING).judged
        assert (judged.wrong, len(judged.habits), judged.more > 0) == (
            mistakes,
            mistakes,
            not mistakes,
        )


def test_one_player_never_reads_anothers_hands(home):
    store_hands(home, "A 9 K 7", [10])
    hall = Hall(Database(home.database))
    stranger = Archive(hall.database, hall.register("stranger").person.id)
    assert (stranger.page(), list(stranger.stream()), stranger.balances()) == ([], [], {})
    with pytest.raises(CardhallError):
        stranger.record(1)


def test_looking_at_no_history_creates_nothing(run, home):
    assert [json.loads(line) for line in run("history", "--json").stdout.splitlines()] == []
    assert not home.data.exists()
