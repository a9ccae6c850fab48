"""Sessions for tests, which can also reach the hall behind their client."""

import asyncio
import socket
from contextlib import suppress

from cardhall.hall.connection import Connection
from cardhall.local import client_of
from cardhall.protocol import messages as to
from cardhall.protocol import wire
from cardhall.protocol.client import HallClient
from cardhall.session.session import Session
from cardhall.store.archive import LOCAL_PLAYER
from tests.support import Player


class Visit(Session):
    """`live` is the hall itself. With `by_socket`, every message goes through a socket pair."""

    def __init__(
        self,
        hall,
        home,
        environ=None,
        *,
        identity=LOCAL_PLAYER,
        name="",
        by_socket=False,
        devices=None,
        **options,
    ):
        self.live, self.guest = hall, hall.register(identity, name)
        self.connection = Connection(hall, self.guest, home)
        self.connection.personal.device_manager = devices and devices(self.guest.person.id)
        client = self._socket_client() if by_socket else client_of(self.connection)
        served = identity != LOCAL_PLAYER
        options = {"served": served, "jobs": hall.jobs, "rng": hall.rng} | options
        super().__init__(client, hall.database.reader(), home, environ or {}, **options)

    async def at_rest(self):
        """Wait until the hall has done all that was asked, and the client has heard of it."""
        await self.hall.ask(to.SetHabits(self.habits))
        await self.live.at_rest()
        await self.hall.ask(to.SetHabits(self.habits))

    async def player_at(self, name):
        return Player(
            self.live, self.guest, await self.sit(await self.library.load(name)), self.at_rest
        )

    async def balances(self):
        """As the lobby shows them."""
        return {row.key: row.balance for row in await self.library.listings(self.archive)}

    def plug_in(self):
        """Join the socket's ends to the event loop, once there is one."""
        ours = wire.Link(lambda data: self._client.receive(wire.decode_event(data)))
        theirs = wire.Link(lambda data: self.connection.receive(wire.decode_asked(data)))
        for link, unsent in zip((ours, theirs), self._links, strict=True):
            for data in unsent:
                link.send(data)
        self._links = ours, theirs

        async def carry(link, end):
            await asyncio.get_running_loop().create_connection(lambda: link, sock=end)
            try:
                await link.closed
            finally:
                link.close()

        self._carrying = [*map(asyncio.create_task, map(carry, self._links, socket.socketpair()))]

    def _socket_client(self):
        self._links = Unsent(), Unsent()
        welcome = self.connection.welcome(lambda event: self._links[1].send(wire.encode(event)))
        self._client = HallClient(
            wire.decode_event(wire.encode(welcome)),
            lambda asked: self._links[0].send(wire.encode(asked)),
        )
        with suppress(RuntimeError):
            self.plug_in()
        return self._client

    @property
    def unplugged(self):
        return isinstance(self._links[0], Unsent)


class Unsent(list):
    send = list.append
