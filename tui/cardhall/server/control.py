"""The socket by which `cardhall host` reaches the server: a line of JSON each way.

It lies in a folder that only its owner can enter.
"""

import asyncio
import logging
import os
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import msgspec
from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words
from cardhall.settings.folders import Home

log = logging.getLogger(__package__)

# In bytes, on the system that allows the least.
LONGEST_PATH = 100
ANSWER_SECONDS = 15

Action = Literal["invite", "who", "players", "say", "mute", "unmute", "kick", "ban", "unban"]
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


class Answer(Struct, frozen=True):
    rows: list[Row]
    error: str = ""


def socket_path(home: Home) -> Path:
    return home.data / "control" / "socket"


def ask(home: Home, order: Order) -> list[Row]:
    try:
        with _new_socket() as client:
            client.settimeout(ANSWER_SECONDS)
            with _short_name(socket_path(home)) as name:
                client.connect(name)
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
) -> AsyncIterator[bool]:
    """Gives whether there is a socket: players are served without one.

    The caller holds the folder's lock, so a socket that is there already is a dead server's.
    """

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

    path = socket_path(home)
    try:
        listener = _bound(path)
    except (OSError, CardhallError) as error:
        log.warning("`cardhall host` cannot be used, for want of %s: %s", path, error)
        listener = None
    if listener is None:
        yield False
        return
    try:
        with closing(await asyncio.start_server(attend, sock=listener)):
            yield True
    finally:
        with suppress(OSError):
            path.unlink()
            path.parent.rmdir()


def _bound(path: Path) -> socket.socket:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.parent.chmod(0o700)
    path.unlink(missing_ok=True)
    listener = _new_socket()
    try:
        with _short_name(path) as name:
            listener.bind(name)
        path.chmod(0o600)
    except OSError:
        listener.close()
        raise
    return listener


def _new_socket() -> socket.socket:
    if sys.platform == "win32":
        raise CardhallError(Phrase("host.no_sockets"))
    return socket.socket(socket.AF_UNIX)


@contextmanager
def _short_name(path: Path) -> Iterator[str]:
    """A path that is too long for a socket is reached through a link to its folder."""
    if len(os.fsencode(path)) <= LONGEST_PATH:
        yield str(path)
        return
    # TMPDIR may be a long path too.
    with TemporaryDirectory(prefix="cardhall-", dir="/tmp") as scratch:
        (link := Path(scratch, "folder")).symlink_to(path.parent.absolute())
        yield str(link / path.name)
