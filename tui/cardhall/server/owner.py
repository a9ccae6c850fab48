"""The folder's owner comes into a running server's hall by a socket, and needs no SSH."""

import asyncio
import getpass
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from importlib.metadata import version

import msgspec

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.hall.connection import Connection
from cardhall.hall.guest import Guest
from cardhall.hall.hall import Hall
from cardhall.protocol import wire
from cardhall.protocol.client import HallClient
from cardhall.protocol.messages import Welcome
from cardhall.server.sockets import connected, listening
from cardhall.settings.folders import Home
from cardhall.settings.preferences import read_preferences
from cardhall.store.accounts import Accounts
from cardhall.store.archive import LOCAL_PLAYER
from cardhall.store.names import tidy

log = logging.getLogger(__package__)

ANSWER_SECONDS = 15


@asynccontextmanager
async def admitting_owner(home: Home, hall: Hall) -> AsyncIterator[None]:
    """The server's first message is its version, and the second the `Welcome`."""
    links: dict[wire.Link, asyncio.Task[None]] = {}

    async def attend(link: wire.Link) -> None:
        try:
            connection = Connection(hall, await asyncio.to_thread(_register, home, hall), home)
            link.receive = lambda data: connection.receive(wire.decode_asked(data))
            link.send(version("cardhall").encode())
            link.send(wire.encode(connection.welcome(lambda event: link.send(wire.encode(event)))))
            await link.closed
            connection.close(dropped=True)
        except CardhallError as error:
            log.warning("You could not be let in: %s", error)
        finally:
            link.close()
            del links[link]

    def arrive() -> wire.Link:
        link = wire.Link(lambda data: None)
        links[link] = asyncio.create_task(attend(link))
        return link

    with listening(home.owner_socket) as listener:
        server = await asyncio.get_running_loop().create_server(arrive, sock=listener)
        with closing(server):
            try:
                yield
            finally:
                for link in links:
                    link.close()


def _register(home: Home, hall: Hall) -> Guest:
    """By the name in their settings, or the one that they had here, or their user name."""
    account = Accounts(hall.database).with_identity(LOCAL_PLAYER)
    name = tidy(read_preferences(home.settings)[0].name) or (account and account.name)
    with suppress(KeyError, OSError):
        name = name or tidy(getpass.getuser())
    return hall.register(LOCAL_PLAYER, name or "Host")


async def join_server(home: Home) -> tuple[HallClient, wire.Link] | None:
    """`None` if no server is running in the folder."""
    try:
        connection = connected(home.owner_socket, ANSWER_SECONDS)
    except OSError:
        return None
    first: asyncio.Queue[bytes] = asyncio.Queue()
    link = wire.Link(first.put_nowait)
    link.closed.add_done_callback(lambda _: first.put_nowait(b""))
    await asyncio.get_running_loop().create_connection(lambda: link, sock=connection)
    welcome = None
    with suppress(TimeoutError, msgspec.DecodeError):
        async with asyncio.timeout(ANSWER_SECONDS):
            if await first.get() == version("cardhall").encode():
                welcome = wire.decode_event(await first.get())
    if not isinstance(welcome, Welcome):
        link.close()
        raise CardhallError(Phrase("host.no_answer", path=home.data))
    client = HallClient(welcome, lambda asked: link.send(wire.encode(asked)))
    link.receive = lambda data: client.receive(wire.decode_event(data))
    while not first.empty() and (data := first.get_nowait()):
        link.receive(data)
    link.closed.add_done_callback(lambda _: client.connection_lost())
    return client, link
