"""The seam: what goes through a client is plain data, and tells no more than the table shows."""

import asyncio

import msgspec
import pytest

from cardhall.core.game import Spot
from cardhall.core.money import chips
from cardhall.protocol.commands import (
    Autoplay,
    Command,
    Leave,
    MakeMove,
    PlaceWager,
    Refresh,
    Say,
    StartAgain,
)
from cardhall.protocol.snapshots import Notice, Snapshot, Status
from cardhall.store.rows import phrase_text, read_phrase
from tests.hall.test_shared import both_bet, gather
from tests.support import open_hall, preset, sit, wager


def as_bytes(value):
    return msgspec.msgpack.encode(value, enc_hook=phrase_text)


def through_bytes(value, kind):
    return msgspec.msgpack.decode(as_bytes(value), type=kind, dec_hook=lambda _, t: read_phrase(t))


@pytest.mark.parametrize(
    "command",
    [
        wager(),
        PlaceWager((Spot(10, {"pair": 5}), Spot(25))),
        MakeMove("hit"),
        Autoplay(True),
        StartAgain(),
        Say("你好"),
        Refresh(),
        Leave(),
    ],
)
def test_a_command_goes_through_bytes_and_back(command):
    assert through_bytes(command, Command) == command


@pytest.mark.parametrize(("table", "bet"), [("double-deck", 25), ("classic", 0), ("doudizhu", 0)])
async def test_every_snapshot_of_a_hand_goes_through_bytes_and_back(home, table, bet):
    _, ann, bo = await gather(home, table, "")
    game = preset(table).game
    await ann.send(Say("hello"))
    refusal = await ann.client.send(MakeMove("nothing"))
    await both_bet(ann, bo, bet)
    while movers := [who for who in (ann, bo) if who.now.status is Status.MOVING]:
        await movers[0].move(game.bot_move(movers[0].now.view, game.bot_levels[0]))
    kind = Snapshot[game.rules_type, type(ann.now.view)]
    assert ann.now.tally.rounds == 1
    assert [through_bytes(snapshot, kind) for snapshot in ann.snapshots] == ann.snapshots
    assert through_bytes(refusal, Notice) == refusal


async def test_there_is_a_snapshot_for_each_event_and_none_gives_the_rest_away(home):
    me = await sit(open_hall(home, "As 9d Kh 7c"))
    assert me.now.hand is None
    await me.bet(10)
    *dealing, turned, result = me.client.receive()
    assert [s.view.cards_out for s in dealing] == [1, 2, 3, 4]
    assert {(s.status, s.purse.balance, s.tally.rounds) for s in (*dealing, turned)} == {
        (Status.WAITING, chips(990), 0)
    }
    hole = as_bytes(turned.view.dealer.cards[1])
    assert [hole in as_bytes(s) for s in (*dealing, turned)] == [False] * 4 + [True]
    assert (result.status, result.purse.balance) == (Status.BETTING, chips(1015))
    assert me.client.receive() == []


async def test_one_move_sent_twice_at_once_is_made_once(home):
    me = await sit(open_hall(home, "2 9 3 7 2 2"))
    await me.bet(10)
    answers = await asyncio.gather(*(me.client.send(MakeMove("hit")) for _ in range(2)))
    assert ([answer and answer.kind for answer in answers], me.moves) == (
        [None, "refusal"],
        ["hit"],
    )


async def test_a_command_that_its_sender_gives_up_on_is_still_carried_out(home):
    me = await sit(open_hall(home, "T 9 9 8"))
    sending = asyncio.create_task(me.client.send(wager(10)))
    await asyncio.sleep(0)
    sending.cancel()
    async with asyncio.timeout(20):
        while me.now.status is not Status.MOVING:
            await me.client.changed()
    await me.move("stand")
    assert me.now.purse.balance == chips(1010)
