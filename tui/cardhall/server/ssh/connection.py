"""AsyncSSH's connection, corrected where it would turn an ordinary client away.

Its private attributes are used only here. tests/server/test_clients.py checks what is assumed.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import cast

from asyncssh import DataType, Error, SSHKey, SSHServerChannel, SSHServerConnection
from asyncssh.kex import get_default_kex_algs
from asyncssh.packet import Boolean, SSHPacket, String
from asyncssh.saslprep import saslprep

from cardhall.server.key_lines import KeyLine

# Dropbear sends its first key exchange packet on the guess that Curve25519 leads this list. Other
# clients choose by their own order. Larger groups and RSA cost far more to answer than to ask for.
KEY_EXCHANGES = [
    *(
        name.decode()
        for family in (b"curve25519", b"mlkem", b"sntrup", b"curve448", b"ecdh")
        for name in get_default_kex_algs()
        if name.startswith(family)
    ),
    "diffie-hellman-group14-sha256",
    "diffie-hellman-group16-sha512",
]
# Most clients take ChaCha20 if they can, at three times the cost for each packet. So it is offered
# only to a client that has none of these.
CIPHERS = "aes*-gcm@openssh.com,aes*-ctr"
CHACHA = b"chacha20-poly1305@openssh.com"
# A few clients list their algorithms only after the server has.
OFFER_WAIT = 0.5
LONGEST_OFFER = 35_000


async def round_trip(channel: SSHServerChannel[bytes]) -> None:
    """Wait until the client has taken in what was sent before, or the channel has closed."""
    with suppress(Error, OSError):
        await channel._make_request(b"keepalive@openssh.com")


class Connection(SSHServerConnection):
    key_line: KeyLine | None = None
    """The line that admits the key last offered."""
    on_signed: Callable[[str, SSHKey], Awaitable[bool]]
    """Decides on a user name and a key, once the key's signature has been verified."""
    _opening: bytes | None = b""
    """What the client has sent, until its list of algorithms is complete."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._offer_timer = asyncio.get_running_loop().call_later(OFFER_WAIT, self._negotiate)

    def connection_lost(self, exc: Exception | None = None) -> None:
        self._negotiate()
        super().connection_lost(exc)

    def data_received(self, data: bytes, datatype: DataType = None) -> None:
        if self._opening is None:
            super().data_received(data, datatype)
            return
        self._opening += data
        packet = self._opening.partition(b"\n")[2]
        if len(packet) >= 4 + int.from_bytes(packet[:4]) or len(self._opening) > LONGEST_OFFER:
            self._negotiate()

    def _negotiate(self) -> None:
        self._offer_timer.cancel()
        opening, self._opening = self._opening, None
        if opening:
            if CHACHA in opening and not any(cipher in opening for cipher in self._enc_algs):
                self._enc_algs = [CHACHA]
            super().data_received(opening)

    def choose_server_host_key(self, peer_host_key_algs: Sequence[bytes]) -> bool:
        """A guessed packet counts only if both sides prefer the same algorithms (RFC 4253, 7).

        AsyncSSH takes it whenever it knows the guessed one, and then fails on the client's second.
        """
        guessed = self._client_kexinit[-5]
        if guessed and self._kex:
            chosen = self._kex.algorithm, *peer_host_key_algs[:1]
            self._ignore_first_kex |= chosen != (
                self._kex_algs[0],
                next(iter(self._server_host_keys)),
            )
        return super().choose_server_host_key(peer_host_key_algs)

    async def _finish_userauth(self, begin_auth: bool, method: bytes, packet: SSHPacket) -> None:
        """A password with an arrow key in it is only wrong. AsyncSSH would end the connection."""
        if method == b"password":
            changing, typed = packet.get_boolean(), packet.get_string()
            try:
                saslprep(typed.decode())
            except ValueError:
                typed = b""
            packet = SSHPacket(Boolean(changing) + String(typed) + packet.get_remaining_payload())
        await super()._finish_userauth(begin_auth, method, packet)

    def get_key_option(self, option: str, default: object = None) -> object:
        """AsyncSSH knows nothing of the key's line, and asks here what a security key must do."""
        if self.key_line and option == "no-touch-required":
            return not self.key_line.needs_touch
        if self.key_line and option == "verify-required":
            return self.key_line.needs_verification
        return super().get_key_option(option, default)

    async def validate_public_key(
        self, username: str, alg: bytes, key_data: bytes, msg: bytes, signature: bytes
    ) -> bool:
        """With no `msg`, the client is only asking whether the key would do."""
        if not await super().validate_public_key(username, alg, key_data, msg, signature):
            return False
        # AsyncSSH checks a signature straight after asking about its key, with nothing between.
        return not msg or await self.on_signed(username, cast(KeyLine, self.key_line).key)
