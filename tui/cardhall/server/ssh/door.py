"""Listens for SSH clients, and counts them."""

import asyncio
import logging
from collections.abc import Mapping

from asyncssh import SSHKey, SSHServerConnectionOptions

from cardhall.core.language import Phrase
from cardhall.server.context import ServerContext
from cardhall.server.play import CLOSING_TIME
from cardhall.server.ssh.connection import CIPHERS, KEY_EXCHANGES, Connection
from cardhall.server.ssh.login import Login, Refusal
from cardhall.server.ssh.wire import LINGER, READ_SIZE, VERSION, Wire

log = logging.getLogger(__package__)

MOST_BEING_REFUSED = 50


class SshDoor:
    def __init__(self, context: ServerContext, key: SSHKey) -> None:
        self._context = context
        self._logins: dict[Wire, Login] = {}
        self._refused: set[Wire] = set()
        self._arriving: Login | Refusal | None = None
        self._options = SSHServerConnectionOptions(
            config=None,
            server_factory=lambda: self._arriving,
            server_host_keys=[key],
            server_version=VERSION,
            kex_algs=KEY_EXCHANGES,
            encryption_algs=CIPHERS,
            compression_algs=["none"],
            gss_host=None,
            x509_trusted_certs=None,
            host_based_auth=False,
            agent_forwarding=False,
            x11_forwarding=False,
            login_timeout=0,
            max_auth_tries=None,
            keepalive_interval=context.limits.keepalive,
            keepalive_count_max=3,
            line_editor=False,
            encoding=None,
            window=16 * READ_SIZE,
            max_pktsize=READ_SIZE,
        )

    def protocol(self) -> Wire:
        return Wire(self._arrive, self._depart)

    async def close(self, notices: Mapping[object, Phrase]) -> None:
        """`notices` say, for each visit, what becomes of its game."""
        for login in list(self._logins.values()):
            login.disconnect(notices.get(login.visit, Phrase("ssh.closing")))
        loop = asyncio.get_running_loop()
        deadline = loop.time() + CLOSING_TIME + LINGER
        visits = [login.visit.task for login in self._logins.values() if login.visit]
        while self._logins and loop.time() < deadline:
            await asyncio.sleep(0.02)
        for wire in [*self._logins, *self._refused]:
            wire.hang_up()
        await asyncio.gather(*filter(None, visits), asyncio.sleep(0))

    def _arrive(self, wire: Wire) -> None:
        limits = self._context.limits
        if (reason := self._context.crowd.refusal(wire.address)) is None:
            log.info("%s connected", wire.name)
            self._context.crowd[wire] = wire.address
            self._logins[wire] = self._arriving = Login(self._context, wire)
            wire.hang_up_in(limits.login, Phrase("ssh.too_slow", seconds=round(limits.login)))
        elif len(self._refused) < MOST_BEING_REFUSED:
            self._refused.add(wire)
            self._arriving = Refusal(wire, reason)
            # It can be told why only after its user has accepted the host key.
            wire.hang_up_in(limits.login, reason)
        else:
            wire.hang_up()
            return
        wire.accept(Connection(asyncio.get_running_loop(), self._options))
        self._arriving = None

    def _depart(self, wire: Wire) -> None:
        self._refused.discard(wire)
        self._logins.pop(wire, None)
        self._context.crowd.pop(wire, None)
