"""Wild cards and no shuffle at the hall's tables."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from cardhall.doudizhu.engine.plays import PASS
from cardhall.protocol.commands import Leave, StartMatch
from cardhall.protocol.snapshots import Status
from cardhall.settings.presets import Presets
from cardhall.store.archive import Archive
from cardhall.store.bankrolls import bankroll_key
from cardhall.store.database import Database
from tests.hall.test_match import gather
from tests.released import SECOND_RELEASE, copy_release
from tests.support import Player, audit, open_hall, preset, save, sit


async def play(done, hall, *players):
    """Each says yes to every question, and then uses as many wild cards as it can."""
    while not done():
        for player in players:
            if (now := player.now).status is Status.BETTING:
                await player.bet()
            elif now.status is Status.MOVING and not done():
                moves = now.view.legal_moves()[::-1]
                await player.move(max(moves, key=lambda move: (move != PASS, move.count("("))))
        await hall.at_rest()


@pytest.mark.parametrize("table", ["doudizhu-wild", "doudizhu-no-shuffle"])
async def test_a_match_is_played_and_each_deal_is_the_one_that_was_sealed(home, run, table):
    hall, *people = await gather(home, "Ann Bo Cy", table, "", hands=2)
    await people[0].send(StartMatch())
    await play(lambda: people[0].now.match.phase == "over", hall, *people)
    views = [now.view for player in people for now in player.snapshots if now.view]
    assert all(bool(v.wild) == (v.landlord is not None and "wild" in table) for v in views)
    assert audit(home.database) == 2
    record = people[0].archive.record(people[0].archive.page()[0].id)
    assert record.proof.shoe.commitment == record.proof.commitment
    assert list(record.proof.shoe.cards) == list(record.deal.cards)
    assert any("(" in move for move in record.moves) == ("wild" in table)


async def test_an_unfinished_game_keeps_its_wild_rank_and_its_stand_ins(home):
    def stood_in():
        view = player.now.view
        return view and any(turn.play and turn.play.stand_ins for turn in view.history)

    hall = open_hall(home, "")
    player = await sit(hall, "doudizhu-wild", level="easy")
    await play(stood_in, hall, player)
    before = player.now.view
    await player.send(Leave())
    again = Player(hall, player.guest, await hall.sit_alone(player.guest, preset("doudizhu-wild")))
    assert before.phase == "playing" and again.now.view == before


def test_a_daily_hand_keeps_its_wild_rank():
    table = preset("doudizhu-wild")
    for hand in table.game.daily_hands(table.rules, Random(1)):
        round = table.game.start(hand.deal(table.rules))
        list(map(round.apply, hand.opening))
        assert round.view(hand.seat).wild == hand.cards[-1]


def test_a_players_older_preset_of_the_same_name_keeps_its_score(home):
    copy_release(home.data, SECOND_RELEASE)
    with closing(sqlite3.connect(home.database)) as store, store:
        for table in ("bankrolls", "results", "tables"):
            store.execute(
                f"UPDATE {table} SET preset = 'doudizhu-wild' WHERE preset = 'doudizhu-grab'"
            )
    save(home.presets / "doudizhu-wild.toml", 'extends = "doudizhu-grab"')
    with closing(Database(home.database)) as database:
        scores = Archive(database, 1).balances()
    assert scores[bankroll_key(Presets(home.presets).load("doudizhu-wild")), False] == -800
    assert ("doudizhu-wild", False) not in scores
