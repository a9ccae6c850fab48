"""The socket by which `cardhall host` reaches the server: a line of JSON each way."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words
from cardhall.protocol.accounts import Moderation
from cardhall.server.sockets import connected, listening
from cardhall.settings.folders import Home

ANSWER_SECONDS = 15

Action = Literal["invite", "who", "players", "say"] | Moderation
Row = dict[str, Any]


class Order(Struct, frozen=True):
    action: Action
    text: str = ""
    """A player's name, or what to say."""
    seconds: int = 0
    """For which an invitation lasts."""
    returning: bool = False
    """The invitation is for a player who has been here before."""
    language: str = "en"
    friend_language: str = ""


class Answer(Struct, frozen=True):
    rows: list[Row]
    error: str = ""


def socket_path(home: Home) -> Path:
    return home.owner_socket.with_name("socket")


def ask(home: Home, order: Order) -> list[Row]:
    try:
        with connected(socket_path(home), ANSWER_SECONDS) as client:
            client.sendall(msgspec.json.encode(order) + b"\n")
            with client.makefile("rb") as stream:
                answer = msgspec.json.decode(stream.readline(), type=Answer)
    except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
        raise CardhallError(Phrase("host.no_server", path=home.data)) from None
    except PermissionError:
        raise CardhallError(Phrase("host.not_owner", path=home.data)) from None
    except (OSError, msgspec.DecodeError):
        raise CardhallError(Phrase("host.no_answer", path=home.data)) from None
    if answer.error:
        raise CardhallError(*answer.error.splitlines())
    return answer.rows


@asynccontextmanager
async def taking_orders(
    home: Home, carry_out: Callable[[Order], Awaitable[list[Row]]]
) -> AsyncIterator[None]:
    async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, ValueError, msgspec.DecodeError):
            async with asyncio.timeout(ANSWER_SECONDS):
                line = await reader.readline()
            order = msgspec.json.decode(line, type=Order)
            try:
                answer = Answer(await carry_out(order))
            except CardhallError as error:
                answer = Answer([], error.say(Words(order.language)))
            writer.write(msgspec.json.encode(answer) + b"\n")
            await writer.drain()

    with (
        listening(socket_path(home)) as listener,
        closing(await asyncio.start_server(attend, sock=listener)),
    ):
        yield
