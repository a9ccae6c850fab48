"""What a table sends tells no more than the table shows."""

import asyncio

from cardhall.core.money import chips
from cardhall.protocol.commands import (
    MakeMove,
)
from cardhall.protocol.snapshots import Status
from cardhall.protocol.wire import encode
from tests.support import open_hall, sit


async def test_there_is_a_snapshot_for_each_event_and_none_gives_the_rest_away(home):
    me = await sit(open_hall(home, "As 9d Kh 7c"))
    assert me.now.hand is None
    await me.bet(10)
    *dealing, turned, result = me.client.receive()
    assert [s.view.cards_out for s in dealing] == [1, 2, 3, 4]
    assert {(s.status, s.purse.balance, s.tally.rounds) for s in (*dealing, turned)} == {
        (Status.WAITING, chips(990), 0)
    }
    hole = encode(turned.view.dealer.cards[1])
    assert [hole in encode(s) for s in (*dealing, turned)] == [False] * 4 + [True]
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
