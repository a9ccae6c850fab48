"""Matches, with friends and against bots."""

import asyncio
import shutil
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from cardhall.core.game import Limits
from cardhall.core.money import chips
from cardhall.hall.hall import Sharing
from cardhall.hall.match_dealer import match_bet
from cardhall.protocol.commands import Leave, MakeMove, Say, StartAgain, StartMatch
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.snapshots import Status
from cardhall.store.archive import Filter
from cardhall.store.leaderboard import leaderboard
from cardhall.store.matches import match_results
from tests.hall.test_shared import NEVER, both_bet, host, join
from tests.support import Player, audit, enter, open_hall, preset, until, wager

# For two seats: the first gets 20 and the second 16, against 17.
FIRST_WINS = "T 9 7 K 7 T " * 4
EIGHT = "Ann Bo Cy Di Ed Flo Gus Hal"


async def gather(home, names="Ann Bo", table="vegas-strip", cards=FIRST_WINS, hands=2, **clocks):
    slow = Clocks(**dict.fromkeys(("betting", "turn", "seat"), NEVER) | clocks)
    hall, (first, *others) = open_hall(home, cards, sharing=Sharing()), names.split()
    options = TableOptions(clocks=slow, bots=BotChoice(level="easy"), hands=hands)
    opener = await host(hall, first, table, options=options)
    return hall, opener, *[await join(hall, name) for name in others]


def standings(player):
    return [(rank.place, rank.who.name, rank.total // 100) for rank in player.now.match.ranks]


async def play(hall, *players, bet=0):
    """To the end of the match: each stands, or plays as the normal bot would."""
    for _ in range(500):
        if all(player.now.match.phase == "over" for player in players):
            return
        for player in players:
            if player.now.status is Status.BETTING:
                await player.bet(bet)
            elif player.now.status is Status.MOVING:
                game, view = preset(player.now.preset).game, player.now.view
                move = game.stand_in_move(view)
                await player.move("stand" if move == "hit" else move)
        await hall.at_rest()
    raise AssertionError([(player.now.status, player.now.match) for player in players])


async def test_a_match_from_gathering_to_a_winner_and_a_rematch(home):
    hall, ann, bo = await gather(home)
    assert "no hand for you" in await bo.refusal(wager(10))
    assert "Waiting for Ann" in await bo.refusal(StartMatch())
    await ann.send(StartMatch())
    cy = await join(hall, "Cy")
    assert (cy.now.status, "has begun" in cy.notices) == (Status.WATCHING, True)
    assert hall.listings()[1].played == 0
    orders = []
    for bets in ((100, 10), (10, 20)):
        await ann.bet(bets[0])
        await bo.bet(bets[1])
        orders.append([who.name for who in ann.now.hand.occupants])
        for name in orders[-1]:
            await {"Ann": ann, "Bo": bo}[name].move("stand")
    assert orders == [["Ann", "Bo"], ["Bo", "Ann"]]
    assert (bo.now.match.phase, standings(bo)) == ("over", [(1, "Ann", 1090), (2, "Bo", 1010)])
    assert ann.archive.balances() == {} and audit(home.database) == 2
    assert leaderboard(hall.database, preset(), shared=True) == []

    (result,) = match_results(bo.archive)
    assert result.ended and [e.sitter.name for e in result.entrants] == ["Ann", "Bo"]
    hands = bo.archive.page(Filter(match=result.id))
    assert [bo.archive.record(hand.id).play().net for hand in hands] == [
        [chips(20), chips(-10)],
        [chips(100), chips(-10)],
    ]

    await bo.send(StartMatch())
    assert [member.state for member in ann.now.company.members] == ["here", "ready"]
    await ann.send(StartMatch())
    assert (bo.now.status, standings(bo)) == (Status.BETTING, [(1, "Ann", 1000), (1, "Bo", 1000)])


async def test_a_bet_shows_only_after_those_before_it(home):
    _, ann, bo, cy = await gather(home, "Ann Bo Cy")
    await ann.send(StartMatch())
    await bo.bet(50)
    assert [rank.bet for rank in cy.now.match.ranks] == [None, None, None]
    await ann.bet(20)
    assert [rank.bet for rank in cy.now.match.ranks] == [20, 50, None]


async def test_more_people_than_seats_share_one_ranking(home):
    hall, *people = await gather(home, EIGHT, cards="", hands=1)
    ann, hal = people[0], people[7]
    await ann.send(StartMatch())
    await ann.send(Say("good luck"))
    await play(hall, *people, bet=10)
    assert [who.name for who in hal.now.hand.occupants] == ["Hal"]
    assert standings(ann) == standings(hal) and len(standings(hal)) == 8
    assert [line.said for line in hal.now.company.chat] == ["Ann: good luck"]


async def test_a_table_whose_people_have_left_does_not_hold_the_match_up(home):
    hall, *people = await gather(home, EIGHT, cards="", hands=1)
    await people[0].send(StartMatch())
    await people[7].send(Leave())
    await play(hall, *people[:7], bet=10)
    assert people[7].archive.page() and people[0].now.match.phase == "over"


async def test_a_match_survives_a_restart_in_the_middle_of_a_hand(home):
    hall, ann, bo = await gather(home)
    await ann.send(StartMatch())
    await ann.bet(100)
    await bo.bet(10)
    await ann.move("stand")
    cards = bo.now.view.showing
    for player in (ann, bo):
        hall.exit(player.guest, dropped=True)
    await hall.close()

    hall = open_hall(home, "", sharing=Sharing())
    await hall.resume_shared_matches()
    assert hall.kept_seat(enter(hall, "Bo")) == 1
    ann, bo = await join(hall, "Ann"), await join(hall, "Bo")
    assert [rank.bet for rank in bo.now.match.ranks] == [100, 10]
    assert (bo.now.status, bo.now.view.showing) == (Status.MOVING, cards)
    await bo.move("stand")
    assert (standings(ann), ann.now.match.played) == ([(1, "Ann", 1100), (2, "Bo", 990)], 1)


async def test_a_match_stored_by_database_2_goes_on(home, monkeypatch):
    monkeypatch.setattr("cardhall.hall.match.SEAT_KEPT", float("inf"))
    home.data.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).parents[1] / "data" / "store-2.db", home.database)
    hall = open_hall(home, "", sharing=Sharing())
    await hall.resume_shared_matches()
    ann, bo = await join(hall, "Ann"), await join(hall, "Bo")
    await play(hall, ann, bo)
    assert standings(ann) == [(1, "Ann", 1090), (2, "Bo", 1010)]


async def test_someone_who_leaves_as_the_match_starts_is_still_in_it(home):
    hall, ann, bo, cy = await gather(home, "Ann Bo Cy", "doudizhu", "", hands=1, betting=0.01)
    await hall.at_rest()
    writes, run = [], hall.database.run
    hall.database.run = lambda write, **how: writes.append(write) or run(write, **how)
    with hall.database.writing():
        starting = asyncio.create_task(ann.client.send(StartMatch()))
        await until(lambda: writes)
        hall.exit(cy.guest)
    assert await starting is None
    await ann.bet()
    await until(lambda: bo.now.in_play)
    assert [who.name for who in bo.now.hand.occupants] == ["Ann", "Bo", "Cy"]


@pytest.mark.parametrize("seed", range(3))
async def test_a_match_ends_and_adds_up_though_the_store_keeps_failing(home, monkeypatch, seed):
    monkeypatch.setattr("cardhall.hall.table.RETRY_SECONDS", 0.001)
    hall, *people = await gather(home, EIGHT, cards="", hands=3)
    await people[0].send(StartMatch())
    rng, run = Random(seed), hall.database.run

    async def failing(write, **how):
        if rng.random() < 0.3:
            raise hall.database.error("read_only", why="a test")
        return await run(write, **how)

    monkeypatch.setattr(hall.database, "run", failing)
    async with asyncio.timeout(30):
        while people[0].now.match.phase != "over":
            for player in people:
                if (now := player.now).status is Status.BETTING:
                    await player.client.send(wager(10))
                elif now.status is Status.MOVING:
                    await player.client.send(MakeMove(preset().game.stand_in_move(now.view)))
            await asyncio.sleep(0)
    totals = {rank.who.name: rank.total for rank in people[0].now.match.ranks}
    for player in people:
        hands = player.archive.page()
        assert len(hands) == 3
        assert totals[player.guest.person.name] == chips(1000) + sum(hand.net for hand in hands)


async def test_someone_who_has_dropped_bets_the_least_and_is_told(home):
    hall, ann, bo = await gather(home, betting=0.01)
    await ann.send(StartMatch())
    hall.exit(bo.guest, dropped=True)
    await ann.bet(100)
    await until(lambda: ann.now.status is Status.MOVING)
    assert (await join(hall, "Bo")).notices == "Played for you: a bet of 10"


async def test_a_latecomer_does_not_change_the_result(home):
    hall, ann, bo = await gather(home, cards="T T T 7 7 T " * 2, hands=1)
    await ann.send(StartMatch())
    await play(hall, ann, bo, bet=30)
    cy = await join(hall, "Cy")
    assert standings(cy) == [(1, "Ann", 970), (1, "Bo", 970)]
    for player in (ann, bo, cy):
        await player.send(StartMatch())
    assert [total for *_, total in standings(ann)] == [1000] * 3


async def test_a_bet_stands_through_leaving_and_a_restart(home):
    hall, ann, bo, _ = await gather(home, "Ann Bo Cy")
    await ann.send(StartMatch())
    await ann.bet(20)
    await bo.bet(50)
    await ann.send(Leave())
    assert "stands" in await (await join(hall, "Ann")).refusal(wager(100))
    await hall.close()
    hall = open_hall(home, "", sharing=Sharing())
    await hall.resume_shared_matches()
    ann = await join(hall, "Ann")
    assert "stands" in await ann.refusal(wager(100))
    assert [rank.bet for rank in ann.now.match.ranks] == [20, 50, None]


async def test_a_match_goes_on_when_one_is_out_of_chips_and_the_other_has_dropped(home):
    hall = open_hall(home, "T T 9 7 K T", sharing=Sharing())
    options, rules = TableOptions(clocks=Clocks(0.01, 0.01), hands=3), preset(stakes__bankroll=100)
    guest = enter(hall, "Ann")
    ann = Player(hall, guest, await hall.open_table(guest, rules, options))
    bo = await join(hall, "Bo")
    await ann.send(StartMatch())
    await ann.bet(100)
    hall.exit(bo.guest, dropped=True)
    await until(lambda: ann.now.match.phase == "over")
    assert (standings(ann)[1], len(bo.archive.page())) == ((2, "Ann", 0), 3)


async def test_a_match_that_has_not_begun_survives_a_restart(home):
    hall, *_ = await gather(home)
    await hall.at_rest()
    await hall.close()
    hall = open_hall(home, FIRST_WINS, sharing=Sharing())
    await hall.resume_shared_matches()
    assert hall.kept_seat(enter(hall, "Bo")) == 1
    ann, bo = await join(hall, "Ann"), await join(hall, "Bo")
    await ann.send(StartMatch())
    await play(hall, ann, bo, bet=10)
    assert [result.ended for result in match_results(bo.archive)] == [True]


async def test_a_long_match_that_is_still_being_played_survives_a_restart(home):
    hall, ann, bo = await gather(home)
    await ann.send(StartMatch())
    await both_bet(ann, bo)
    for player in (ann, bo):
        await player.move("stand")
    with hall.database.writing() as connection:
        connection.execute("UPDATE matches SET started = started - 86400")
    hall = open_hall(home, "", sharing=Sharing())
    await hall.resume_shared_matches()
    assert (await join(hall, "Bo")).now.match.played == 1


@pytest.mark.parametrize("aids", [False, True])
@pytest.mark.parametrize("table", ["vegas-strip", "doudizhu"])
async def test_one_rule_about_aids_holds_at_every_table(home, table, aids):
    hall, usual = open_hall(home, "", sharing=Sharing()), TableOptions(hands=3)
    people = [await host(hall, "Ann", table, options=replace(usual, aids=True) if aids else usual)]
    people += [await join(hall, name) for name in ("Bo", "Cy", "Di")]
    await people[0].send(StartMatch())
    for player in [each for each in people if each.now.status is Status.BETTING]:
        await player.bet(10 * (table == "vegas-strip"))
    assert [player.now.no_advice is None for player in people] == [aids] * 4


async def test_nobody_is_given_more_chips(home):
    _, ann, bo = await gather(home)
    await ann.send(StartMatch())
    assert "nobody gets more chips" in await bo.refusal(StartAgain())


async def test_a_match_against_bots_waits_in_the_store(home):
    hall = open_hall(home, "")
    guest, options = enter(hall), TableOptions(bots=BotChoice(2), hands=3)
    player = Player(hall, guest, await hall.match_alone(guest, preset(), options))
    await player.play_out(10)
    before = standings(player)
    await player.send(Leave())
    player = Player(hall, guest, await hall.resume_match(guest))
    assert (standings(player), player.now.match.played, player.now.company) == (before, 1, None)
    await play(hall, player, bet=10)
    assert hall.unfinished_match(guest) is None and len(player.archive.page()) == 3


@pytest.mark.parametrize(
    ("own", "rival", "left", "bet"),
    [
        (1100, (1000, 50), 5, 50),
        (1100, (1000, 50), 1, 90),
        (900, (1000, 50), 9, 10),
        (900, (1000, 50), 1, 160),
        (900, (2000, None), 1, 500),
        (35, (2000, None), 1, 30),
    ],
)
def test_a_bot_bets_for_first_place(own, rival, left, bet):
    assert match_bet(Limits(10, 500, 10, 1000), own, [(20, 10), rival], left, 10) == bet
