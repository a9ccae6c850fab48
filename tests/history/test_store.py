import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from cardhall.errors import CardhallError
from cardhall.hall.hall import Hall
from cardhall.history import database
from cardhall.history.archive import EVERYTHING, Filter
from cardhall.history.database import Database, StoreError
from cardhall.history.ledger import TakenOver
from cardhall.history.statistics import keep_reviews, review_some, statistics
from cardhall.money import chips
from tests.support import DATA, audit, open_hall, play_out, preset


def sit(home, *tops, table="vegas-strip"):
    hall = open_hall(home, *tops)
    guest = hall.enter()
    return (
        hall.sit_alone(guest, preset(table) if isinstance(table, str) else table),
        guest.player,
        hall.archive(guest),
    )


def test_the_next_start_has_the_same_hand_and_shoe(home):
    first, player, _ = sit(home, "8s 6d 8h Tc 3d")
    first.ready(player, 25)
    first.move(player, "split")
    second, player, _ = sit(home)
    assert second.play.view(player) == first.play.view(player)
    assert (second.play.deal.cards, second.commitment) == (first.play.deal.cards, first.commitment)


def test_an_unfinished_hand_keeps_its_rules_when_the_preset_changes(home):
    first, player, _ = sit(home, "T 6 8 A 4")
    first.ready(player, 10)
    second, player, _ = sit(home, table=preset(dealer__soft_17="hit"))
    second.move(player, "stand")
    assert second.purse(player).balance == chips(1010)
    second.ready(player, 10)
    assert second.play.deal.rules.dealer.soft_17 == "hit"


def test_of_two_copies_only_the_later_can_play(home):
    first, player, _ = sit(home, "T T 9 7")
    first.ready(player, 100)
    second, _, _ = sit(home)
    with pytest.raises(TakenOver):
        first.move(player, "stand")
    second.move(player, "stand")
    with pytest.raises(TakenOver):
        first.move(player, "stand")
    assert (audit(home.database), second.purse(player).balance) == (1, chips(1100))


def test_a_top_up_is_recorded_and_only_given_to_the_broke(home):
    table, player, archive = sit(home, "T K 7 Q", table="five-card")
    table.start_again(player)
    play_out(table, player, 100)
    assert table.purse(player).balance == 0
    table.start_again(player)
    table.start_again(player)
    assert (table.purse(player).balance, audit(home.database)) == (chips(100), 1)
    assert statistics(archive, EVERYTHING).net == chips(-100)


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("query_only = 1", "cannot be written"), ("max_page_count = 1", "Free some disk space")],
)
def test_a_move_that_cannot_be_stored_is_not_made(home, pragma, message):
    table, player, archive = sit(home, "", table="match")
    play_out(table, player, 0)
    with archive.database.reading() as connection:
        connection.execute(f"PRAGMA {pragma}")
    with pytest.raises(StoreError, match=message):
        for _ in range(200):
            play_out(table, player, 0)
    stored = audit(home.database)
    assert table.play.number == stored + table.in_play
    connection.execute("PRAGMA query_only = 0")
    connection.execute("PRAGMA max_page_count = 100000")
    if table.in_play:
        table.move(player, "stand")
    else:
        play_out(table, player, 0)
    assert audit(home.database) == stored + 1


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (lambda path: sql(path, "UPDATE hands SET json = '{'"), "is damaged"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "from a newer Cardhall"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a Cardhall database"),
    ],
)
def test_a_database_that_cannot_be_read_is_left_as_it_is(run, home, harm, message):
    home.data.mkdir()
    shutil.copy(DATA / "store-1.db", home.database)
    harm(home.database)
    before = home.database.read_bytes()
    result = run("history")
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert home.database.read_bytes() == before


def test_a_data_folder_that_cannot_be_made_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CardhallError, match="set CARDHALL_HOME"):
        Database(tmp_path / "file" / "cardhall.db")


async def test_the_first_releases_database_opens_whole(run, home):
    home.data.mkdir()
    shutil.copy(DATA / "store-1.db", home.database)
    assert run("export").stdout == (DATA / "export-1.toml").read_text("utf-8")
    table, _, archive = sit(home)
    assert table.play.round.moves == ["split"]
    assert archive.balances()["five-card", True] == chips(100)
    assert audit(home.database) == len(run("history", "--json").stdout.splitlines()) == 4


def test_a_migration_is_all_or_nothing(home, monkeypatch):
    home.data.mkdir()
    shutil.copy(DATA / "store-1.db", home.database)
    step = "ALTER TABLE players ADD COLUMN motto TEXT"
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, f"{step}; {step}"])
    with pytest.raises(StoreError):
        Database(home.database)
    database.MIGRATIONS[-1] = step
    with Database(home.database).reading() as connection:
        assert connection.execute("SELECT motto FROM players").fetchall() == [(None,)]
    assert audit(home.database) == 4


def test_statistics_add_up_and_split_the_net(home):
    table, player, archive = sit(home, "A 9 K 7  T 9 T T  A 9 7 T  A 9 7 T  T 9 9 T  T 9 7 T")
    for _ in range(6):
        play_out(table, player, 20)
    keep_reviews(archive, review_some(archive, EVERYTHING, 60))
    total = statistics(archive, EVERYTHING)
    assert (total.hands, total.wins, total.pushes, total.losses) == (6, 2, 1, 3)
    assert (total.specials, total.bet, total.net) == ({"blackjack": 1}, chips(120), chips(-10))
    assert (total.longest_wins, total.longest_losses) == (2, 3)
    assert total.plot == [chips(n) for n in (1000, 1030, 1050, 1030, 1010, 1010, 990)]
    assert (str(total.habits[0].what), total.habits[0].times) == (
        "stands on soft 18 against a 9",
        2,
    )
    assert total.mistakes == -total.habits[0].cost == pytest.approx(-40 * 8.4, abs=25)
    assert total.edge == round(12_000 * preset().game.edge(preset().rules))
    assert total.edge + total.mistakes + total.luck == total.net
    assert statistics(archive, Filter(result="loss")).net == chips(-60)


def test_one_player_never_reads_anothers_hands(home):
    table, player, _ = sit(home, "A 9 K 7")
    play_out(table, player, 10)
    hall = Hall(Database(home.database))
    stranger = hall.archive(hall.enter("stranger"))
    assert (stranger.page(), list(stranger.stream()), stranger.balances()) == ([], [], {})
    with pytest.raises(CardhallError):
        stranger.record(table.play.results[0])


def test_looking_at_no_history_creates_nothing(run, home):
    assert [json.loads(line) for line in run("history", "--json").stdout.splitlines()] == []
    assert not home.data.exists()
