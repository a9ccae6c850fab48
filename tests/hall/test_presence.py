"""What people at a shared table are told of each other, and of what was done for them."""

from cardhall.protocol.commands import TakeSeat
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import BotChoice
from cardhall.protocol.snapshots import Status
from tests.hall.test_shared import NEVER, both_bet, gather, host, join
from tests.support import until, wager

NO_NATURALS = "9 " * 24


def states(player):
    return {member.who.name: member.state for member in player.now.company.members}


async def test_seats_show_who_is_ready_thinking_or_a_bot(home):
    _, ann, bo = await gather(home, "doudizhu", "")
    await ann.bet()
    assert states(bo) == {"Ann": "ready", "Bo": "here", "Jack": "bot"}
    await bo.bet()
    thinker = ann.now.hand.occupants[ann.now.hand.turn].name
    assert states(bo) == {"Ann": "here", "Bo": "here", "Jack": "bot", thinker: "thinking"}


async def test_nobody_seated_is_dealt_out_of_dou_dizhu(home):
    _, ann, bo = await gather(home, "doudizhu", "", betting=0.01)
    await ann.bet()
    await until(lambda: bo.now.in_play)
    assert bo.now.hand.own_seats


async def test_someone_too_slow_to_bet_is_told_and_then_not_waited_for(home):
    _, ann, bo = await gather(home, cards=NO_NATURALS, betting=0.01)
    for _ in range(2):
        assert not bo.now.away
        await ann.bet(10)
        await until(lambda: ann.now.status is Status.MOVING)
        await ann.move("stand")
    assert "you sit this hand out" in bo.notices and bo.now.away
    await ann.client.send(wager(10))
    assert ann.now.status is Status.MOVING
    await bo.send(TakeSeat())
    assert states(ann) == {"Ann": "thinking", "Bo": "here"}


async def test_someone_who_comes_back_is_told_what_was_played_for_them(home):
    hall, ann, bo = await gather(home, turn=0.01)
    await both_bet(ann, bo)
    hall.exit(ann.guest, dropped=True)
    await until(lambda: bo.now.status is Status.MOVING)
    assert states(bo)["Ann"] == "away"
    assert (await join(hall, "Ann")).notices == "Played for you: Stand"


async def test_a_watcher_sits_down_where_they_are(home):
    hall, ann, _ = await gather(home)
    cy = await join(hall, "Cy", watch=True)
    await cy.send(TakeSeat())
    assert (cy.now.status, ann.now.company.watchers) == (Status.BETTING, ())


async def test_the_opener_chooses_the_clocks_and_the_bots(home):
    hall, *_ = await gather(home, cards=NO_NATURALS)
    options = TableOptions(clocks=Clocks(betting=NEVER, turn=0.01), bots=BotChoice(2))
    cy = await host(hall, "Cy", options=options)
    await cy.bet(10)
    await until(lambda: cy.now.tally.rounds)
    assert [who.name for who in cy.now.hand.occupants] == ["Cy", "Jack", "Queenie"]
    assert list(hall.listings().values())[-1].options == options
