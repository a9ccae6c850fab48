"""One page's stay. It outlasts its WebSocket for a while: phones lock, and change networks."""

import asyncio
import logging
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Meta, Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words
from cardhall.server.admission import Admission
from cardhall.server.context import ServerContext
from cardhall.server.limits import BYTE_SECONDS, CONGESTED, input_budget
from cardhall.server.play import ENTER, Play
from cardhall.session.session import BROWSER, TOUCH

log = logging.getLogger(__package__)

RETURN_SECONDS = 60
MESSAGE_SECONDS = 2e-4
"""What each message may cost this process."""

Cells = Annotated[int, Meta(ge=1, le=10_000)]
Short = Annotated[str, Meta(max_length=200)]


class Opening(Struct, frozen=True):
    """A page's first message. Later ones are keys, as bytes, or a new `size`."""

    page: Short
    """The same each time that one page connects."""
    size: tuple[Cells, Cells]
    language: Short = "en"
    touch: bool = False
    code: Short = ""
    login: Short = ""
    password: Short = ""


async def say_goodbye(socket: web.WebSocketResponse, text: str, *, again: bool = False) -> None:
    """With `again`, the page keeps trying to come back."""
    with suppress(ConnectionError, TimeoutError):
        async with asyncio.timeout(3):
            await socket.send_json({"said": text, "again": again})
            await socket.close()


class WebVisit:
    is_terminal = True

    def __init__(
        self, context: ServerContext, who: Admission, address: str, opening: Opening
    ) -> None:
        self.admission: Admission | None = who
        self.address, self.size = address, opening.size
        self.environ = {"TERM": "xterm-256color", "COLORTERM": "truecolor", BROWSER: "1"}
        self.environ["LANG"] = f"{opening.language}.UTF-8"
        if opening.touch:
            self.environ[TOUCH] = "1"
        self.play: Play | None = None
        self._context, self._loop = context, asyncio.get_running_loop()
        self._words = Words(opening.language, guest=True)
        self._socket: web.WebSocketResponse | None = None
        self._unsent = bytearray()
        self._has_output, self._opened = asyncio.Event(), asyncio.Event()
        self._ended: asyncio.Future[Phrase | None] = self._loop.create_future()
        self._keep_seat, self._again = True, False
        self._last_key = self._loop.time()
        self._giving_up: asyncio.TimerHandle | None = None
        self._budget = input_budget()
        self.task = asyncio.create_task(self._attend(who))

    @property
    def terminal(self) -> "WebVisit":
        return self

    @property
    def congested(self) -> bool:
        return self._socket is None or len(self._unsent) > CONGESTED

    @property
    def has_ended(self) -> bool:
        return self._ended.done()

    def write(self, text: str) -> None:
        self._unsent += text.encode(errors="replace")
        self._has_output.set()

    def closing_notice(self) -> Phrase:
        return self.play.closing_notice() if self.play else Phrase("ssh.closing")

    def disconnect(
        self, reason: Phrase | None, *, keep_seat: bool = True, again: bool = False
    ) -> None:
        if not self._ended.done():
            self._keep_seat, self._again = keep_seat, again
            self._ended.set_result(reason)

    async def carry(self, socket: web.WebSocketResponse, size: tuple[int, int]) -> None:
        """Until the socket closes, or another takes its place."""
        if self._giving_up:
            self._giving_up.cancel()
        returning, self._socket, self.size = self._opened.is_set(), socket, size
        if returning and self.play:
            self._unsent = bytearray(ENTER.encode())
            self.play.resized()
            self.play.redraw()
        sending = asyncio.create_task(self._send(socket))
        on_purpose = False
        try:
            await self._opened.wait()
            on_purpose = await self._read(socket)
        finally:
            sending.cancel()
            if self._socket is socket:
                self._socket = None
                wait = 0 if on_purpose else RETURN_SECONDS
                self._giving_up = self._loop.call_later(wait, self.disconnect, None)

    async def _send(self, socket: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):
            while self._socket is socket:
                self._has_output.clear()
                if unsent := bytes(self._unsent):
                    self._unsent.clear()
                    await socket.send_bytes(unsent)
                    if self.play:
                        self.play.drained()
                else:
                    await self._has_output.wait()

    async def _read(self, socket: web.WebSocketResponse) -> bool:
        """Says whether the page was closed, as opposed to losing its connection."""
        while True:
            message = await socket.receive()
            if message.type is WSMsgType.CLOSE:
                return message.data in (WSCloseCode.OK, WSCloseCode.GOING_AWAY)
            if socket.closed or self._socket is not socket or self.play is None:
                return False
            if message.type is WSMsgType.BINARY and message.data:
                self._last_key = self._loop.time()
                self.play.feed(message.data)
            elif message.type is WSMsgType.TEXT:
                try:
                    self.size = msgspec.json.decode(message.data, type=tuple[Cells, Cells])
                except msgspec.DecodeError:
                    self.disconnect(Phrase("web.bad_message"))
                else:
                    self.play.resized()
            elif message.type not in (WSMsgType.BINARY, WSMsgType.PING, WSMsgType.PONG):
                return False
            self._budget.spend(MESSAGE_SECONDS + BYTE_SECONDS * len(message.data))
            if wait := self._budget.wait:
                await asyncio.sleep(wait)

    async def _attend(self, who: Admission) -> None:
        context, said = self._context, ""
        context.connections[self] = self
        idle = asyncio.create_task(self._end_when_idle())
        try:
            async with context.visitors.visiting(who) as visitor:
                said = await self._play(visitor)
        except CardhallError as error:
            log.warning("%s failed: %s", self.address, error)
            said = error.say(self._words)
        except Exception:
            log.exception("%s failed", self.address)
            said = self._words("ssh.fault")
        finally:
            idle.cancel()
            self.disconnect(None)
            self._opened.set()
            del context.connections[self]
        log.info("%s closed its browser's connection", self.address)
        if socket := self._socket:
            await say_goodbye(socket, said, again=self._again)

    async def _play(self, who: Admission) -> str:
        """Gives the last thing to tell them."""
        play = Play(self._context, self, who)
        await play.open()
        self.play = play
        self._opened.set()
        ends: list[asyncio.Future[Any]] = [play.finished, self._ended]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        reason = self._ended.result() if self._ended.done() else None
        on_purpose = not (self._ended.done() or play.finished.result().error)
        self.disconnect(None)
        closed = await play.close(dropped=self._keep_seat and not on_purpose)
        words = closed.words if closed else self._words
        last_words = closed and (closed.error or closed.farewell)
        return words(reason) if reason else last_words or words("web.left")

    async def _end_when_idle(self) -> None:
        self.disconnect(await self._context.limits.until_idle(lambda: self._last_key))
