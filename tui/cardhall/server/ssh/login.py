"""Who is at the other end. Whatever is not answered here, AsyncSSH refuses: forwarding, for one."""

import logging
import textwrap
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import cast

from asyncssh import SSHKey, SSHServer, SSHServerConnection
from asyncssh.auth import KbdIntChallenge, KbdIntResponse

from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.server.admission import Admission, PasswordOffer
from cardhall.server.context import ServerContext
from cardhall.server.key_lines import KeyLine
from cardhall.server.login_attempt import MOST_KEYS_TRIED, LoginAttempt
from cardhall.server.ssh.connection import Connection
from cardhall.server.ssh.visit import Visit
from cardhall.server.ssh.wire import Wire
from cardhall.store.accounts import PASSWORD
from cardhall.store.credentials import is_code, is_login
from cardhall.store.reader import StoreError

log = logging.getLogger(__package__)


class Login(SSHServer):
    """The user name may be a code, so it is never logged as it came."""

    def __init__(self, context: ServerContext, wire: Wire) -> None:
        self.wire = wire
        self.admission: Admission | None = None
        """Set only once a signature, a code or a password has been verified."""
        self.visit: Visit | None = None
        self._context = context
        self._attempt = LoginAttempt(context, wire.address)
        self._proved: Admission | PasswordOffer | None = None
        self._refused: dict[SSHKey, str] = {}
        self._advised = False
        self._wants_password = False
        self._password_was_wrong = False

    @property
    def address(self) -> str:
        return self.wire.address

    @property
    def terminal(self) -> Visit | None:
        return self.visit

    def closing_notice(self) -> Phrase:
        return self.visit.closing_notice() if self.visit else Phrase("ssh.closing")

    def disconnect(self, reason: Phrase, *, keep_seat: bool = True) -> None:
        if self.visit and self.visit.task:
            self.visit.end(reason, keep_seat=keep_seat)
        else:
            self.wire.hang_up(reason)

    def connection_made(self, conn: SSHServerConnection) -> None:
        self._ssh = cast(Connection, conn)
        self._ssh.on_signed = self._key_signed

    def connection_lost(self, exc: Exception | None) -> None:
        self._context.connections.pop(self.wire, None)
        why = f": {plain(str(exc))[:1000]}" if exc else ""
        if self.admission:
            log.info("%s disconnected%s", self.wire.name, why)
            return
        client = quoted(self._ssh.get_extra_info("client_version", ""), 80)
        refused = (f"{key.get_fingerprint()} ({reason})" for key, reason in self._refused.items())
        keys = ", ".join(refused) or "none"
        log.info(
            "%s did not log in%s; client %s; keys refused: %s", self.wire.name, why, client, keys
        )

    def begin_auth(self, username: str) -> bool:
        self._wants_password = is_login(username)
        return True

    def public_key_auth_supported(self) -> bool:
        """A client with more keys goes on to its password, or to the advice."""
        return len(self._refused) < MOST_KEYS_TRIED

    def validate_public_key(self, username: str, key: SSHKey) -> bool:
        """Anyone can offer anyone's public key, so this proves nothing yet."""
        with self._hanging_up_on_error():
            if refusal := self._attempt.key_refusal(username, key):
                self._refused[key] = refusal
                return False
            line = self._context.guest_list.line_for(key, self.wire.address)
            self._ssh.key_line = line or KeyLine(key, needs_touch=False)
            return True
        return False

    def kbdint_auth_supported(self) -> bool:
        """A client comes to this once it has run out of keys, or has given a wrong password."""
        return not self._advised and (self._password_was_wrong or not self._wants_password)

    async def get_kbdint_challenge(
        self, username: str, lang: str, submethods: str
    ) -> KbdIntChallenge:
        """Nothing is asked. A good code gets in, and anyone else gets advice.

        PuTTY shows a request that has no prompts, but not a banner that comes so late.
        """
        self._advised = True
        if await self._prove(self._attempt.by_code_alone(username)):
            return True
        if is_code(username):
            log.info("%s had its code refused", self.wire.name)
        with self._hanging_up_on_error():
            advice = self._attempt.advice(username, list(self._refused))
            return "", textwrap.fill(str(advice), 76, break_on_hyphens=False), "", []
        return False

    def validate_kbdint_response(self, username: str, responses: KbdIntResponse) -> bool:
        return False

    def password_auth_supported(self) -> bool:
        return self._wants_password

    async def validate_password(self, username: str, password: str) -> bool:
        if not (right := await self._prove(self._attempt.by_password(username, password))):
            self._password_was_wrong = True
            log.info("%s had its password refused", self.wire.name)
        return right

    def auth_completed(self) -> None:
        if isinstance(self._proved, Admission):
            self._admit(self._proved)

    def session_requested(self) -> Visit | bool:
        """One to a connection, so that the limits on connections count them too."""
        if self.visit or (entry := self._proved) is None:
            return False
        if isinstance(entry, PasswordOffer):
            entry = entry._replace(accept=partial(self._accept, entry))
        self.visit = Visit(self._context, self.wire, entry)
        return self.visit

    async def _accept(self, offer: PasswordOffer) -> Admission:
        self._admit(admission := await offer.accept())
        return admission

    def _admit(self, who: Admission) -> None:
        self.admission = who
        if not self._ssh.is_closed():
            self._context.connections[self.wire] = self
        device = "a password" if who.device == PASSWORD else who.device
        log.info("%s logged in as %s with %s", self.wire.name, quoted(who.name), device)

    async def _key_signed(self, username: str, key: SSHKey) -> bool:
        return await self._prove(self._attempt.by_signed_key(username, key))

    async def _prove(self, attempt: Awaitable[Admission | PasswordOffer | None]) -> bool:
        with self._hanging_up_on_error():
            self._proved = await attempt
            return self._proved is not None
        return False

    @contextmanager
    def _hanging_up_on_error(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            log.warning("%s failed: %s", self.wire.name, error)
            self.wire.hang_up(Phrase("accounts.store_failed"))
        except CardhallError as error:
            self.wire.hang_up(Phrase("files.reason", reason=str(error)))


class Refusal(SSHServer):
    """A connection for which there is no room. It is told so as soon as it tries to log in."""

    def __init__(self, wire: Wire, reason: Phrase) -> None:
        self._wire = wire
        self._reason = reason

    def begin_auth(self, username: str) -> bool:
        self._wire.hang_up(self._reason)
        return True
