"""A `HallClient`, through a socket: what it is told, and what the hall does not let it do."""

import asyncio

import pytest
from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.hall.hall import Sharing
from cardhall.protocol import messages as to
from cardhall.protocol.commands import Say
from cardhall.protocol.options import TableOptions
from cardhall.protocol.progress import HandReview
from cardhall.protocol.snapshots import Status
from cardhall.settings.presets import Preset
from tests.support import Player, enter, open_hall, preset, sit, until, wager
from tests.visiting import Visit

NATURALS = "A 9 K 7 " * 5


def visit(home, cards=NATURALS):
    hall = open_hall(home, cards, sharing=Sharing())
    return Visit(hall, home, identity="bo", name="Bo", by_socket=True)


def listen(bo):
    events, send = [], bo.guest.tell
    bo.guest.tell = lambda event: events.append(event) or send(event)
    return events


async def test_each_result_and_line_of_chat_is_sent_once_and_the_client_keeps_them(home):
    bo = visit(home)
    table = await bo.hall.go_to(to.OpenTable(preset(), TableOptions()))
    me, events = Player(bo.live, bo.guest, table, bo.at_rest), listen(bo)
    for number in range(3):
        await me.bet(10)
        await me.send(Say(f"line {number}"))
    sent = [s for event in events if isinstance(event, to.TableChanged) for s in event.snapshots]
    assert (sum(len(s.tally.latest) for s in sent), sum(len(s.company.chat) for s in sent)) == (
        3,
        3,
    )
    assert [result.number for result in me.now.tally.latest] == [3, 2, 1]
    assert [line.text for line in me.now.company.chat] == ["line 0", "line 1", "line 2"]


async def test_a_command_that_its_sender_gives_up_on_is_still_carried_out(home):
    me = await visit(home, "T 9 9 8").player_at("vegas-strip")
    me.client.check_rules = None
    sending = asyncio.create_task(me.client.send(wager(10)))
    await asyncio.sleep(0)
    sending.cancel()
    await until(lambda: me.now.status is Status.MOVING)


async def test_presence_goes_out_as_changes_and_no_more_often_than_its_interval(home, monkeypatch):
    monkeypatch.setattr("cardhall.hall.presence.INTERVAL", 0.2)
    bo = visit(home)
    await until(lambda: bo.hall.people)
    events, others = listen(bo), []
    for name in ("Ann", "Cy", "Di"):
        others.append(enter(bo.live, name))
    await until(lambda: len(bo.hall.people) == 4)
    bo.live.exit(others[0])
    await until(lambda: len(bo.hall.people) == 3)
    assert [[one and one.name for one in event.people.values()] for event in events] == [
        ["Ann", "Cy", "Di"],
        [None],
    ]


async def test_a_client_has_no_say_in_the_hosts_rules_or_the_built_in_ones(home):
    bo, generous = visit(home), preset(payout__blackjack="100:1").rules
    bo.live.host_files.presets = {"friday@host": Preset("friday@host", preset().rules)}
    hosted = await bo.hall.go_to(to.Sit(Preset("friday@host", generous)))
    assert hosted.preset.rules == preset().rules
    await bo.hall.go_to(to.OpenTable(replace(preset(), rules=generous), TableOptions()))
    (listing,) = bo.live.listings().values()
    assert not listing.preset.for_everyone


async def test_a_client_cannot_write_to_anothers_hands_or_to_the_store_at_all(home):
    bo = visit(home)
    ann = await sit(bo.live, name="Ann")
    await ann.bet(10)
    await bo.hall.ask(to.SaveReviews("chart", [HandReview(1, 0, 1, 1, 0, [])]))
    assert ann.archive.page()[0].mistakes == 0
    with pytest.raises(CardhallError, match="cannot do that"):
        await bo.hall.ask(to.AddDevice())
    with pytest.raises(CardhallError, match="cannot be written"), bo.store.reading() as connection:
        connection.execute("DELETE FROM results")
