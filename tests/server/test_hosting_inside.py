"""A host's requests from the screen, as the hall decides them."""

import asyncio

import pytest
from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.hall.connection import Connection
from cardhall.local import client_of
from cardhall.protocol import messages as to
from cardhall.protocol.commands import Say
from cardhall.protocol.options import TableOptions
from tests.support import preset, until

FRIDAY = replace(preset(stakes__bankroll=700), key="friday")


def inside(server, story):
    """The story gets the owner's client, Ann's and Bo's, on the server's own loop."""

    async def visit():
        guests = [server.hall.register(), *(server.hall.register(n, n) for n in ("Ann", "Bo"))]
        await story(*(client_of(Connection(server.hall, guest)) for guest in guests))

    asyncio.run_coroutine_threadsafe(visit(), server.loop).result(60)


def test_only_a_host_may_ask_and_only_the_owner_makes_hosts(serve):
    server = serve()

    async def story(owner, ann, bo):
        async def refused(client, why, *requests):
            for request in requests:
                with pytest.raises(CardhallError, match=why):
                    await client.ask(request)

        acts = ("mute", "unmute", "kick", "ban", "unban", "promote", "demote")
        hosts_only = [to.InviteFriend("Cy"), to.OfferPreset(FRIDAY)]
        hosts_only += [to.Moderate(bo.me.id, act) for act in acts]
        await refused(ann, "Only a host", *hosts_only)
        assert (await asyncio.to_thread(server.rows, "promote", "ann"))[0]["name"] == "Ann"
        await until(lambda: ann.host)
        invite = await ann.ask(to.InviteFriend("Cy"))
        assert invite.server.how_to_connect(invite.code).startswith(f"ssh -p {server.port} join-")
        await ann.ask(to.Moderate(bo.me.id, "mute"))
        await refused(bo, "muted", to.SayInLobby("hello"))
        above = to.Moderate(owner.me.id, "ban"), to.Moderate(bo.me.id, "promote")
        await refused(ann, "owner", *above, to.Moderate(ann.me.id, "mute"))
        await owner.ask(to.Moderate(ann.me.id, "demote"))
        await refused(ann, "Only a host", *hosts_only)

    inside(server, story)


def test_a_ban_takes_a_players_chat_from_every_screen(serve):
    server = serve()

    async def story(owner, ann, bo):
        own = await ann.go_to(to.OpenTable(preset().without_files(), TableOptions()))
        for client, table in ((bo, await bo.go_to(to.Join(1))), (ann, own)):
            await client.ask(to.SayInLobby("hello"))
            await table.send(Say("hello"))
        await owner.ask(to.Moderate(bo.me.id, "ban"))
        await own.send(Say("bye"))
        late = await owner.go_to(to.Join(1, watch=True))
        for table in (own, late):
            latest = [*table.receive(), *table.receive()][-1]
            assert [line.said for line in latest.company.chat] == ["Ann: hello", "Ann: bye"]
        assert [line.name for line in (*ann.chat, *server.hall.chat.lines)] == ["Ann", "Ann"]

    inside(server, story)


def test_an_offered_preset_reaches_everyone_and_replaces_nobody_elses(serve):
    server = serve()

    async def story(owner, ann, bo):
        for client in (ann, bo):
            await owner.ask(to.Moderate(client.me.id, "promote"))
        for _ in range(2):
            await ann.ask(to.OfferPreset(FRIDAY))
        await until(lambda: bo.host_files.presets)
        assert bo.host_files.presets["friday@host"].rules == FRIDAY.rules
        for key in ("friday", "classic", "../x"):
            with pytest.raises(CardhallError, match=key):
                await bo.ask(to.OfferPreset(replace(FRIDAY, key=key)))

    inside(server, story)
