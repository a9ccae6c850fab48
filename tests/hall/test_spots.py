"""Several spots and side bets, from the wager to the history."""

import json

import pytest

from cardhall.core.game import Spot
from cardhall.core.money import chips
from cardhall.formats.browse import StoredHands
from cardhall.hall.hall import Sharing
from cardhall.protocol.commands import PlaceWager, StartMatch
from cardhall.protocol.options import TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.snapshots import Status
from cardhall.store.archive import EVERYTHING, Filter
from cardhall.store.statistics import statistics
from tests.support import Player, audit, enter, open_hall, preset, sit

# The first spot has a coloured pair and loses; the second has no pair and wins.
CARDS = "8s Kh 9d 8c Qs Tc"
WAGER = (Spot(10, {"pairs": 5}), Spot(25, {"pairs": 1}))


async def two_spots(home, *moves):
    me = await sit(open_hall(home, CARDS), "downtown")
    await me.send(PlaceWager(WAGER))
    for move in moves:
        await me.move(move)
    return me


async def test_a_round_of_two_spots_is_one_result_and_is_remembered(home):
    me = await two_spots(home)
    assert (me.now.hand.own_seats, me.now.purse.balance) == ((0, 1), chips(959))
    assert [seat.side_bets["pairs"].payment.net for seat in me.now.view.seats] == [6000, -100]
    await me.move("stand")
    assert (me.now.status, me.now.view.decision.seat) == (Status.MOVING, 1)
    await me.move("stand")
    assert (me.now.tally.rounds, me.now.tally.net, me.now.purse.balance) == (1, 7400, chips(1074))
    assert (await sit(open_hall(home), "downtown")).now.purse.last_wager == WAGER
    assert audit(home.database) == 1


async def test_an_unfinished_round_resumes_with_its_spots_and_side_bets(home):
    before = await two_spots(home, "stand")
    me = await sit(open_hall(home), "downtown")
    assert me.now.view == before.now.view
    await me.move("stand")
    assert me.now.purse.balance == chips(1074)


async def test_statistics_and_filters_keep_side_bets_apart(home):
    me = await two_spots(home, "stand", "stand")
    total = statistics(me.archive, EVERYTHING)
    assert (total.wins, total.losses, total.bet, total.net) == (1, 1, chips(35), chips(15))
    assert (total.side_bet, total.side_net, total.plot[-1]) == (chips(6), chips(59), chips(1074))
    (lost,) = me.archive.page(Filter(result="loss"))
    assert (lost.result, lost.net) == ("loss", chips(50))
    assert not StoredHands(me.archive, EVERYTHING).move(later=False)


async def test_an_export_has_the_round_once_and_replays(home, run, tmp_path):
    await two_spots(home, "stand", "stand")
    (file := tmp_path / "hands.toml").write_text(run("export").stdout)
    assert run("replay", file, "--json").stdout == '{"hand": 1, "net": [50, 24]}\n'
    assert "owners = [1, 1]" in file.read_text()
    rows = [json.loads(line) for line in run("history", "--json").stdout.splitlines()]
    assert [(row["seat"], row["side_bet"], row["side_net"]) for row in rows] == [
        (2, 1, -1),
        (1, 5, 60),
    ]


async def test_spots_share_one_bankroll_and_cannot_stake_a_side_bets_winnings(home):
    me = await sit(open_hall(home, CARDS), preset("downtown", stakes__bankroll=50))
    await me.send(PlaceWager(WAGER))
    assert me.now.view.legal_moves == ["hit", "stand"]


@pytest.mark.parametrize(
    ("purse", "fitted"),
    [(41, WAGER), (40, (Spot(10), Spot(25))), (34, (Spot(10),)), (3, (Spot(10),))],
)
def test_a_wager_is_cut_down_to_the_bankroll(purse, fitted):
    downtown = preset("downtown")
    assert downtown.game.limits(downtown.rules).fit(WAGER, purse) == fitted


async def test_bots_give_way_to_spots(home):
    me = await sit(open_hall(home), "macau", seats=6)
    await me.send(PlaceWager((Spot(10),) * 3))
    assert (me.now.hand.own_seats, len(me.now.hand.occupants)) == ((0, 1, 2), 7)


async def shared(home, table, **options):
    hall = open_hall(home, "", sharing=Sharing())
    guest = enter(hall, "Ann")
    return hall, Player(hall, guest, await hall.open_table(guest, table, TableOptions(**options)))


async def join(hall, name):
    guest = enter(hall, name)
    return Player(hall, guest, await hall.join(guest, 1))


async def test_someone_who_sits_down_gets_one_of_anothers_extra_spots(home):
    hall, ann = await shared(home, preset("downtown", stakes__max_spots=7, shoe__face_down=True))
    bo = await join(hall, "Bo")
    assert "room for 6 spots" in await ann.refusal(PlaceWager((Spot(10),) * 7))
    await ann.send(PlaceWager((Spot(10, {"pairs": 1}),) * 6))
    assert bo.now.purse.limits.spots == 1
    cy = await join(hall, "Cy")
    await bo.bet(10)
    await cy.bet(10)
    assert [who.name for who in ann.now.hand.occupants] == ["Ann"] * 5 + ["Bo", "Cy"]
    assert "room for 5 spots" in ann.notices
    # A side bet's result would give face-down cards away.
    hidden = [
        s for s in [*bo.snapshots, bo.now] if s.view and None in s.view.seats[0].hands[0].cards
    ]
    assert {s.view.seats[0].side_bets["pairs"].payment for s in hidden} == {None}
    assert None not in ann.now.view.seats[4].hands[0].cards
    await hall.close()


async def test_a_match_counts_every_spot_and_side_bet(home):
    hall, ann = await shared(home, preset("downtown"), hands=1, bots=BotChoice(5))
    await ann.send(StartMatch())
    assert ann.now.purse.limits.spots == 2
    await ann.send(PlaceWager(WAGER))
    while ann.now.status is Status.MOVING:
        await ann.move("stand" if "stand" in ann.now.view.legal_moves else "decline")
    (mine,) = (rank for rank in ann.now.match.ranks if rank.who == ann.now.me)
    assert mine.total - chips(1000) == ann.now.tally.net == sum(e.net for e in ann.archive.page())
    assert len(ann.archive.page()) == 2
    await hall.close()
