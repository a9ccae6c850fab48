"""One TCP connection, beneath SSH: it is read a little at a time, and its output is bounded."""

import asyncio
import logging
import socket
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from asyncssh import DISC_BY_APPLICATION, SSHServerConnection

from cardhall.core.language import Phrase
from cardhall.server.limits import BYTE_SECONDS, CONGESTED, input_budget
from cardhall.server.metering import charged_to

log = logging.getLogger(__package__)

VERSION = "Cardhall"
READ_SIZE = 4096
MOST_UNSENT = 1024 * 1024
LINGER = 3.0
# This client gets no disconnect message: it would not show the reason, and would exit with 0.
DROPBEAR = "SSH-2.0-dropbear"


class Wire(asyncio.BufferedProtocol):
    """`arrive` is told of the connection, and must then `accept` it or `hang_up`."""

    def __init__(self, arrive: Callable[["Wire"], None], depart: Callable[["Wire"], None]) -> None:
        self.address = ""
        self.name = ""
        """For the log."""
        self.ssh: SSHServerConnection | None = None
        self.congested = False
        self.on_read: Callable[[], object] = tuple
        self.on_drained: Callable[[], object] = tuple
        self._arrive, self._depart = arrive, depart
        self._buffer = bytearray(READ_SIZE)
        self._budget = input_budget()
        self._context = charged_to(self._budget)
        self._deadline: asyncio.TimerHandle | None = None
        self._loop = asyncio.get_running_loop()

    def accept(self, ssh: SSHServerConnection) -> None:
        self.ssh = ssh
        ssh.connection_made(self._transport)

    def hang_up(self, reason: Phrase | None = None) -> None:
        if reason and self.ssh:
            log.info("%s cut off: %s", self.name, reason)
            if not self._is_dropbear:
                self.ssh.disconnect(DISC_BY_APPLICATION, str(reason))
            elif self._is_logging_in:
                self.ssh.send_auth_banner(f"{reason}\n")
            # A reset would discard the reason, if the system has yet to send it.
            if not (self._is_dropbear or self._transport.get_write_buffer_size()):
                self._reset_on_close(False)
        self._transport.abort()

    def wait_on_client(self) -> None:
        """For a long transfer. A client whose output is blocked may answer no keepalive.

        It may also hold exit status 0 and output that it has not passed on. OpenSSH drops that
        output if the connection closes, and reports a failure only if the connection was reset.
        """
        if self.ssh:
            self.ssh.set_keepalive(0)
        self._reset_on_close(True)

    def channel_closed(self) -> None:
        # Dropbear, if it was the last to close the channel, exits only once another packet comes.
        if self.ssh and self._is_dropbear:
            self.ssh.send_debug("")
        self.hang_up_in(LINGER)

    @property
    def _is_dropbear(self) -> bool:
        return bool(self.ssh and DROPBEAR in self.ssh.get_extra_info("client_version", ""))

    @property
    def _is_logging_in(self) -> bool:
        assert self.ssh is not None
        info = self.ssh.get_extra_info
        return bool(info("send_cipher")) and info("username") is None

    def _reset_on_close(self, reset: bool) -> None:
        linger = struct.pack("HH" if sys.platform == "win32" else "ii", reset, 0)
        with suppress(OSError):
            connection = self._transport.get_extra_info("socket")
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)

    def hang_up_in(self, seconds: float | None, reason: Phrase | None = None) -> None:
        """In place of any earlier deadline. `None` is never."""
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None
        if seconds is not None and not self._transport.is_closing():
            self._deadline = self._loop.call_later(seconds, self.hang_up, reason)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.set_write_buffer_limits(CONGESTED)
        self.address, port = (transport.get_extra_info("peername") or ("0.0.0.0", 0))[:2]
        self.name = f"{self.address} port {port}"
        self._arrive(self)

    def get_buffer(self, sizehint: int) -> bytearray:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        start = time.thread_time()
        if self.ssh:
            self._context.run(self.ssh.data_received, bytes(self._buffer[:nbytes]))
            self.on_read()
        self._budget.spend(time.thread_time() - start + nbytes * BYTE_SECONDS)
        # AsyncSSH answers requests whether or not its answers are being read.
        if self._transport.get_write_buffer_size() > MOST_UNSENT:
            self.hang_up(Phrase("ssh.stalled"))
        elif wait := self._budget.wait:
            self._transport.pause_reading()
            self._loop.call_later(wait, self._transport.resume_reading)

    def pause_writing(self) -> None:
        self.congested = True

    def resume_writing(self) -> None:
        self.congested = False
        self.on_drained()

    def connection_lost(self, exc: Exception | None) -> None:
        self.hang_up_in(None)
        if self.ssh:
            self.ssh.connection_lost(exc)
        self._depart(self)
