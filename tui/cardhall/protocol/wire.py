"""Messages as bytes, and the socket that carries them."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from functools import cache, reduce
from operator import or_
from pathlib import Path, PurePath
from typing import Any, cast

from msgspec import Struct, convert
from msgspec.json import Decoder, Encoder

from cardhall.core.game import AnyRules
from cardhall.core.games import game_named
from cardhall.core.language import Phrase
from cardhall.protocol.messages import Asked, Event, Request, TableChanged

# A peer that lets this much pile up unread is taken to have hung.
MOST_UNSENT = 32 * 2**20
_HEADER = 4


def _plain_data(value: object) -> object:
    """A phrase's values may be anything. A path stays one, so a guest is not shown its folders."""
    if isinstance(value, Phrase):
        return {"": value.key, **value.values}
    if isinstance(value, PurePath):
        return {"/": str(value).encode(errors="replace").decode()}
    return value.strerror if isinstance(value, OSError) and value.filename else str(value)


def _object(kind: object, data: Any) -> object:
    if kind is AnyRules:
        return convert(data, game_named(data["game"]).rules_type)
    if not isinstance(data, dict):
        return data
    if "/" in data:
        return Path(data["/"])
    return Phrase(data.pop(""), **{name: _object(None, value) for name, value in data.items()})


class _Heading(Struct):
    type: str
    game: str = ""


@cache
def _events_of(game: str) -> Decoder[Any]:
    """Only a table's snapshots depend on the game."""
    if game:
        kind = cast(Any, TableChanged)[game_named(game).rules_type, game_named(game).view_type]
    else:
        kind = reduce(or_, [each for each in Event.__subclasses__() if each is not TableChanged])
    return Decoder(kind, dec_hook=_object)


# JSON, because MessagePack has no room for a sum of winnings past 64 bits.
encode: Callable[[Asked | Event], bytes] = Encoder(enc_hook=_plain_data).encode
_HEADING = Decoder(_Heading)
_ASKED = Decoder(cast(Any, tuple)[int, reduce(or_, Request.__subclasses__())], dec_hook=_object)


def decode_event(data: bytes) -> Event:
    event: Event = _events_of(_HEADING.decode(data).game).decode(data)
    return event


def decode_asked(data: bytes) -> Asked:
    return Asked(*_ASKED.decode(data))


class Link(asyncio.Protocol):
    """Whole messages over a stream. Those sent in one turn of the loop leave in one write."""

    def __init__(self, receive: Callable[[bytes], object]) -> None:
        self.receive = receive
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self._transport: asyncio.Transport | None = None
        self._closing = False
        self._unread, self._unsent = bytearray(), bytearray()

    def send(self, data: bytes) -> None:
        if not self._unsent:
            self._loop.call_soon(self._flush, context=Context())
        self._unsent += len(data).to_bytes(_HEADER) + data

    def close(self) -> None:
        self._closing = True
        self._flush()
        if self._transport:
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.close() if self._closing else self._flush()

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.closed.done():
            self.closed.set_result(None)

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while len(unread) >= (end := _HEADER + int.from_bytes(unread[:_HEADER])):
            message = bytes(unread[_HEADER:end])
            del unread[:end]
            self.receive(message)

    def _flush(self) -> None:
        if self._transport is None:
            return
        unsent, self._unsent = self._unsent, bytearray()
        if self._transport.get_write_buffer_size() > MOST_UNSENT:
            self._transport.abort()
        elif not self._transport.is_closing():
            self._transport.write(unsent)
