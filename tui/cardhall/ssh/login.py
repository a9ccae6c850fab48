"""Who is at the other end. Whatever is not answered here, AsyncSSH refuses: forwarding, for one."""

import logging
from hashlib import sha256
from typing import cast

from asyncssh import SSHKey, SSHServer, SSHServerConnection

from cardhall.errors import plain, quoted
from cardhall.language import Phrase
from cardhall.settings.folders import Home
from cardhall.ssh.connection import Connection
from cardhall.ssh.context import ServerContext
from cardhall.ssh.visit import Visit, Visitor
from cardhall.ssh.wire import Wire

log = logging.getLogger(__package__)

MOST_KEYS = 20


class Login(SSHServer):
    def __init__(self, context: ServerContext, wire: Wire) -> None:
        self.wire = wire
        self.key: SSHKey | None = None
        """Set only once its signature has been verified."""
        self.visit: Visit | None = None
        self._context = context
        self._refused: list[str] = []
        self._tries = 0
        self._advised = False

    def connection_made(self, conn: SSHServerConnection) -> None:
        self._ssh = cast(Connection, conn)

    def connection_lost(self, exc: Exception | None) -> None:
        why = f": {plain(str(exc))[:1000]}" if exc else ""
        if self.key:
            log.info("%s disconnected%s", self.wire.name, why)
            return
        client = quoted(self._ssh.get_extra_info("client_version", ""), 80)
        keys = ", ".join(self._refused) or "none"
        log.info(
            "%s did not log in%s; client %s; keys refused: %s", self.wire.name, why, client, keys
        )

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: SSHKey) -> bool:
        """Anyone can offer anyone's public key, so this proves nothing yet."""
        self._tries += 1
        if self._tries > MOST_KEYS:
            self.wire.hang_up(Phrase("ssh.too_many_keys"))
            return False
        guests, address = self._context.guest_list, self.wire.address
        guests.reread()
        self._ssh.key_line = line = guests.line_for(key, address)
        if line is None:
            self._refused.append(f"{key.get_fingerprint()} ({guests.refusal(key, address)})")
        return line is not None

    def auth_completed(self) -> None:
        # AsyncSSH checks a signature straight after asking about its key, with nothing between.
        assert self._ssh.key_line is not None
        self.key = self._ssh.key_line.key
        user = quoted(self._ssh.get_extra_info("username"))
        log.info("%s logged in as %s with %s", self.wire.name, user, self.key.get_fingerprint())

    def kbdint_auth_supported(self) -> bool:
        """A client comes to this once it has run out of keys. It gets advice, and never gets in."""
        return not self._advised

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._advised = True
        advice = Phrase("ssh.key_refused" if self._refused else "ssh.no_key")
        self._ssh.send_auth_banner(f"{advice}\n")
        return False

    def session_requested(self) -> Visit | bool:
        """One to a connection, so that the limits on connections count them too."""
        if self.visit or self.key is None:
            return False
        home = Home.at(self._context.players / sha256(self.key.public_data).hexdigest())
        visitor = Visitor(self.key.get_fingerprint(), self._ssh.get_extra_info("username"), home)
        self.visit = Visit(self._context, self.wire, visitor)
        return self.visit


class Refusal(SSHServer):
    """A connection for which there is no room. It is told so as soon as it tries to log in."""

    def __init__(self, wire: Wire, reason: Phrase) -> None:
        self._wire = wire
        self._reason = reason

    def begin_auth(self, username: str) -> bool:
        self._wire.hang_up(self._reason)
        return True
