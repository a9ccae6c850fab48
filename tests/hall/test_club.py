"""Taking turns, a table's pace, showing a hand, and the standings that matches leave."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import date, timedelta
from itertools import combinations, pairwise
from random import Random

import pytest
from click.testing import CliRunner

from cardhall.cli import cardhall
from cardhall.core.cards import Seeded
from cardhall.hall.hall import Hall, Sharing
from cardhall.hall.rotation import plan_rotation
from cardhall.protocol.commands import (
    HandToBot,
    MakeMove,
    Pause,
    SetClocks,
    ShowHand,
    StartMatch,
    TakeSeat,
)
from cardhall.protocol.options import NO_CLOCK, Clocks, TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.snapshots import Status
from cardhall.store.database import Database
from cardhall.store.setups import last_setup
from cardhall.store.standings import read_standings
from tests.hall import test_shared
from tests.hall.test_match import gather, standings
from tests.hall.test_shared import both_bet, host, join
from tests.released import SECOND_RELEASE, copy_release
from tests.support import Player, enter, open_hall, preset


async def play_until(done, hall, *players):
    """Each bids 3 at once, so that no deal is passed. Gives the names in each hand."""
    hands = {}
    for _ in range(2000):
        for player in players:
            if (now := player.now).hand:
                hands[now.hand.shoe.commitment] = [who.name for who in now.hand.occupants]
                assert now.hand.own_seats or not now.in_play or not any(now.view.hands)
            if done():
                return list(hands.values())
            if now.status is Status.BETTING:
                await player.bet()
            elif now.status is Status.MOVING:
                bidding, game = now.view.landlord is None, preset("doudizhu").game
                await player.move("bid 3" if bidding else game.bot_move(now.view, "easy"))
        await hall.at_rest()
    raise AssertionError([player.now.status for player in players])


@pytest.mark.parametrize("wanted", [3, 10])
@pytest.mark.parametrize("people", [4, 5, 6, 7, 9, 24])
def test_all_play_equally_often_and_meet_evenly(people, wanted):
    rounds = plan_rotation(people, 3, wanted)
    playing = [{person for table in tables for person in table} for tables in rounds]
    assert wanted <= len(rounds) < wanted + people
    assert {len(each) for each in playing} == {people - people % 3}
    assert len(set(Counter(person for each in playing for person in each).values())) == 1
    assert all(len(one | other) == people for one, other in pairwise(playing))
    met = Counter(pair for r in rounds for table in r for pair in combinations(sorted(table), 2))
    counts = [met[pair] for pair in combinations(range(people), 2)]
    assert max(counts) - min(counts) <= (1 if people < 6 else 2)


@pytest.mark.parametrize(("names", "rounds", "each"), [("A B C D", 4, 3), ("A B C D E F", 3, 3)])
async def test_people_rotate_through_a_match_with_no_bot(home, names, rounds, each):
    hall, *people = await gather(home, names, "doudizhu", "", hands=3)
    assert people[0].now.match.hands == hall.listings()[1].hands == rounds
    await people[0].send(StartMatch())
    hands = await play_until(lambda: people[0].now.match.phase == "over", hall, *people)
    assert Counter(name for hand in hands for name in hand) == dict.fromkeys(names.split(), each)
    for player in people:
        total = {name: total for _, name, total in standings(player)}[player.now.me.name]
        assert total * 100 == sum(hand.net for hand in player.archive.page())
        assert len(player.now.company.members) == len(people)


async def test_bots_fill_a_table_if_the_opener_asks(home):
    hall, options = open_hall(home, "", sharing=Sharing()), TableOptions(bots=BotChoice(1), hands=3)
    ann = await host(hall, "Ann", "doudizhu", options=options)
    others = [await join(hall, name) for name in ("Bo", "Cy", "Di")]
    await ann.send(StartMatch())
    assert len(ann.now.match.ranks) == 6
    assert {player.now.status for player in (ann, *others)} == {Status.BETTING}


async def test_people_take_turns_outside_a_match_too(home):
    hall, *people = await test_shared.gather(home, "doudizhu", "")
    people += [await join(hall, name) for name in ("Cy", "Di")]
    await play_until(lambda: sum(p.now.tally.rounds for p in people) == 12, hall, *people)
    assert [player.now.tally.rounds for player in people] == [3] * 4


async def test_the_opener_and_a_host_set_the_pace_and_nobody_else(home):
    hall, ann, bo = await test_shared.gather(home)
    await both_bet(ann, bo)
    for command in (Pause(True), SetClocks(Clocks(turn=NO_CLOCK)), HandToBot(ann.now.me.id)):
        assert "only Ann or a host" in await bo.refusal(command)
    await ann.send(Pause(True))
    assert "paused" in await ann.refusal(MakeMove("stand")) and not bo.now.company.deadline
    watcher = await join(hall, "Mum", watch=True)
    watcher.guest.host = True
    await watcher.send(Pause(False))
    assert bo.now.company.deadline
    await watcher.send(SetClocks(Clocks(turn=NO_CLOCK)))
    assert not bo.now.company.deadline and "turned the clock off" in bo.notices
    assert await ann.refusal(SetClocks(Clocks(turn=-1)))


async def test_with_no_clock_a_bot_is_handed_the_seat_until_its_player_is_back(home):
    hall, ann, bo = await gather(home, turn=NO_CLOCK)
    await ann.send(StartMatch())
    await both_bet(ann, bo)
    await ann.move("stand")
    assert (bo.now.status, bo.now.company.deadline) == (Status.MOVING, None)
    await ann.send(HandToBot(bo.now.me.id))
    assert (ann.now.match.played, bo.now.own_state) == (1, "with_bot")
    await bo.send(TakeSeat())
    assert (bo.now.own_state, "Played for you" in bo.notices) == ("here", True)
    await hall.close()


async def test_a_hand_that_is_shown_has_nothing_else_of_its_shoe(home):
    hall, ann, bo = await test_shared.gather(home, cards="T 9 7 K 7 T " * 3)
    cy = await join(hall, "Cy", watch=True)
    assert "no finished hand" in await ann.refusal(ShowHand())
    for _ in range(2):
        await both_bet(ann, bo)
        await ann.move("stand")
        await bo.move("stand")
    await both_bet(ann, bo)
    own = bo.archive.page()[0].id
    assert "no finished hand" in await ann.refusal(ShowHand(own))
    for player, command in ((cy, ShowHand()), (bo, ShowHand(own))):
        await player.send(command)
        assert ann.now.company.showing.by == player.now.me
        record = hall.hand_shown_to(cy.guest)
        assert (len(record.deal.cards), record.deal.seen, record.proof) == (6, (), None)
        assert record.play().net == [1000, -1000]


async def ann_beats_bo(hall):
    ann = await host(hall, "Ann", options=TableOptions(bots=BotChoice(3), hands=1))
    bo = await join(hall, "Bo", max(hall.listings()))
    await ann.send(StartMatch())
    await both_bet(ann, bo)
    while movers := [who for who in (ann, bo) if who.now.status is Status.MOVING]:
        await movers[0].move(preset().game.stand_in_move(movers[0].now.view))
    assert ann.now.match.phase == "over"
    return ann, bo


async def test_a_match_leaves_standings_without_its_bots_and_a_set_up(home):
    hall = open_hall(home, "T 9 T T T 9 K 8 K K K T", sharing=Sharing())
    ann, bo = await ann_beats_bo(hall)
    blackjack, _ = read_standings(hall.database, date.today())
    first, second = blackjack.month.players
    assert [(one.name, one.matches, one.wins) for one in (first, second)] == [
        ("Ann", 1, 1),
        ("Bo", 1, 0),
    ]
    assert first.rating > 1000 > second.rating
    assert blackjack.ever.record(bo.now.me.id, ann.now.me.id) == (0, 1, 0)
    later, _ = read_standings(hall.database, date.today() + timedelta(40))
    assert (later.month.players, later.ever) == ([], blackjack.ever)
    assert last_setup(hall.database, bo.now.me.id).options.bots.seats == 3


async def test_a_seeded_match_counts_for_nothing(home):
    hall = Hall(Database(home.database), rng=Seeded(3), sharing=Sharing())
    await ann_beats_bo(hall)
    assert read_standings(hall.database, date.today())[0].ever.players == []


async def test_alone_a_rank_moves_against_bots_whose_ratings_are_fixed(home):
    hall = Hall(Database(home.database), rng=Random(1))
    guest, options = enter(hall), TableOptions(bots=BotChoice(level="easy"), hands=1)
    me = Player(hall, guest, await hall.match_alone(guest, preset("doudizhu"), options))
    await play_until(lambda: me.now.match.phase == "over", hall, me)

    def rating(level, total):
        with hall.database.writing() as store:
            store.execute("UPDATE entrants SET level = ? WHERE player IS NULL", [level])
            store.execute("UPDATE entrants SET total = ? WHERE player", [total])
        _, found = read_standings(hall.database, date.today())
        assert found.ever.players == []
        return found.solo[0].rating

    won, lost = 10**6, -(10**6)
    assert rating("easy", lost) < rating("expert", lost) < 1000
    assert 1000 < rating("easy", won) < rating("expert", won)


def test_matches_that_the_last_release_stored_count(tmp_path):
    folder = copy_release(tmp_path / "hall", SECOND_RELEASE)
    # They were played with a seed, to be repeatable.
    with closing(sqlite3.connect(folder / "cardhall.db")) as store, store:
        store.execute("UPDATE shoes SET salt = replace(salt, 'seeded-', '')")
    runner = CliRunner(env={"CARDHALL_HOME": str(folder)})
    blackjack = runner.invoke(cardhall, ["host", "results", "--json"]).stdout.splitlines()[0]
    ann, bob = json.loads(blackjack)["all_time"]
    assert (ann["name"], ann["matches"], ann["wins"], bob["wins"]) == ("Ann", 1, 1, 0)
    assert ann["against"] == [{"id": bob["id"], "ahead": 1, "behind": 0, "level": 0}]
    assert "1. Ann  2. Bob" in runner.invoke(cardhall, ["host", "results"]).stdout
