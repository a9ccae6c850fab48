"""The SSH channel of one visit, as a terminal: its size, its variables, its keys and its output."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from asyncssh import SSHServerChannel, SSHServerSession

from cardhall.core.errors import CardhallError, plain
from cardhall.core.language import Phrase, Words, is_utf8, language_of, locale
from cardhall.server.keyboard import Keyboard
from cardhall.server.limits import CONGESTED
from cardhall.server.ssh.connection import round_trip
from cardhall.server.ssh.wire import MOST_UNSENT, Wire
from cardhall.ui.terminal import terminal_type

PASSED_ON = (*locale.VARIABLES, *terminal_type.VARIABLES)
MOST_VARIABLES = 100
MOST_VARIABLE_BYTES = 32 * 1024
MOST_INPUT = 64 * 1024
MOST_IMPORT = 1024 * 1024
CTRL_C = "\x03"


class Channel(SSHServerSession[bytes]):
    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.on_keys: Callable[[bytes], object] | None = None
        self.on_resize: Callable[[], object] = tuple
        self.on_drained: Callable[[], object] = tuple
        self.now = asyncio.get_running_loop().time
        self.last_input = self.now()
        self._paused = False
        self._drained = asyncio.Event()
        self._input = bytearray()
        self.most_input = MOST_INPUT
        self._input_over = asyncio.Event()

    @property
    def address(self) -> str:
        return self.wire.address

    @property
    def is_terminal(self) -> bool:
        return self._channel.get_terminal_type() is not None

    @property
    def size(self) -> tuple[int, int]:
        columns, rows, *_ = self._channel.get_terminal_size()
        return columns or 80, rows or 24

    @property
    def command(self) -> str | None:
        return self._channel.get_command()

    @property
    def environ(self) -> dict[str, str]:
        """What the client has said of its terminal and its language, and nothing else."""
        sent = self._channel.get_environment_bytes()
        values = {name: sent.get(name.encode(), b"").decode(errors="ignore") for name in PASSED_ON}
        values["TERM"] = self._channel.get_terminal_type() or ""
        return {name: plain(value[:64]) for name, value in values.items() if value}

    @property
    def is_dumb(self) -> bool:
        return terminal_type.is_dumb(self.environ)

    @property
    def locale_words(self) -> Words:
        """All is sent as UTF-8, of which a terminal in another encoding shows only English."""
        return Words(language_of(self.environ) if is_utf8(self.environ) else "en")

    @property
    def congested(self) -> bool:
        return self._paused or self.wire.congested

    def write(self, text: str, *, error: bool = False) -> None:
        """A terminal is in raw mode, and no line discipline stands in between."""
        data = (text.replace("\n", "\r\n") if self.is_terminal else text).encode(errors="replace")
        self.write_bytes(data, error=error)

    def write_bytes(self, data: bytes, *, error: bool = False) -> None:
        write: Callable[[bytes], None] = (
            self._channel.write_stderr if error else self._channel.write
        )
        with suppress(BrokenPipeError):
            write(data)
        if self._channel.get_write_buffer_size() > MOST_UNSENT:
            self.wire.hang_up(Phrase("ssh.stalled"))

    async def read_input(self) -> bytes | None:
        """A command's standard input, once it has ended; `None` as soon as it is too long."""
        await self._input_over.wait()
        return bytes(self._input) if len(self._input) <= self.most_input else None

    def pass_keys_to(self, take: Callable[[bytes], object]) -> None:
        """From those that were typed ahead."""
        self.on_keys = take
        if self._input:
            take(bytes(self._input))
        if self._input_over.is_set():
            take(b"")

    async def drain(self) -> None:
        while self.congested:
            self._drained.clear()
            await self._drained.wait()

    async def ask_for_enter(self, text: str) -> None:
        """Keys that were typed before the text was sent do not count."""
        keyboard = Keyboard()
        await round_trip(self._channel)
        self._input.clear()
        self.on_keys = keyboard.feed
        self.write(text, error=True)
        while True:
            while not keyboard.waiting:
                keyboard.woken.clear()
                await keyboard.woken.wait()
            press = keyboard.waiting.popleft()
            if press.text == CTRL_C:
                raise CardhallError(Phrase("accounts.password_declined"))
            if press.text in ("\r", "\n") and not press.pasted:
                self.on_keys = None
                return

    async def deliver(self, text: str) -> None:
        """Write to standard error, and wait until the client has it."""
        self.write(text, error=True)
        await round_trip(self._channel)

    def exit(self, status: int) -> None:
        self._channel.exit(status)

    def connection_made(self, chan: SSHServerChannel[bytes]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(CONGESTED)
        self.wire.on_read, self.wire.on_drained = self._check_variables, self._wake

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        if command.lower().split()[:1] == ["import"]:
            self.most_input = MOST_IMPORT
        return True

    def data_received(self, data: bytes, datatype: Any) -> None:
        self.last_input = self.now()
        if self.on_keys:
            self.on_keys(data)
        elif not self._input_over.is_set():
            self._input += data
            if len(self._input) > self.most_input:
                self._input_over.set()

    def eof_received(self) -> bool:
        """The channel stays open for output."""
        self._input_over.set()
        if self.on_keys:
            self.on_keys(b"")
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.on_resize()

    def pause_writing(self) -> None:
        self._paused = True

    def resume_writing(self) -> None:
        self._paused = False
        self._wake()

    def _wake(self) -> None:
        self._drained.set()
        self.on_drained()

    def _check_variables(self) -> None:
        """AsyncSSH keeps all that it is sent."""
        sent = self._channel.get_environment_bytes()
        if (
            len(sent) > MOST_VARIABLES
            or sum(map(len, [*sent, *sent.values()])) > MOST_VARIABLE_BYTES
        ):
            self.wire.hang_up(Phrase("ssh.too_many_variables"))
