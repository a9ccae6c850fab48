"""Who has logged in, and who is connected now."""

from base64 import b64decode
from collections.abc import Awaitable, Callable, Iterator
from typing import NamedTuple, Protocol

from msgspec import Struct

from cardhall.core.language import Phrase
from cardhall.protocol.accounts import NewPassword
from cardhall.server.guesses import network_of
from cardhall.server.keys import GuestList
from cardhall.server.limits import ConnectionLimits
from cardhall.store.accounts import KEY_START, Account


class Admission(Struct, frozen=True):
    identity: str
    device: str
    """The key's fingerprint, or `PASSWORD`."""
    name: str
    """To show until the player's settings give one."""
    invited: bool = False
    unnamed: bool = False
    """They have just come by an invitation that gave them no name."""

    @classmethod
    def of(cls, account: Account, device: str) -> "Admission":
        return cls(account.identity, device, account.name, account.invited)

    @property
    def folder(self) -> str:
        """The name of the player's folder: their identity, in hex."""
        if self.identity.startswith(KEY_START):
            return b64decode(self.identity.removeprefix(KEY_START) + "=").hex()
        return bytes.fromhex(self.identity.partition(":")[2]).hex()

    def holds(self, guest_list: GuestList, address: str) -> bool:
        """The devices of a player who came by the list get in only while the list has them."""
        keys = self.device, self.identity
        return self.invited or any(guest_list.lists(key, address) for key in keys)


class PasswordOffer(NamedTuple):
    """For a good code that came with no key. Nothing is stored or spent until it is accepted."""

    password: NewPassword
    accept: Callable[[], Awaitable[Admission]]
    language: str


class Connected(Protocol):
    admission: Admission | None

    @property
    def address(self) -> str: ...

    @property
    def terminal(self) -> object: ...

    def closing_notice(self) -> Phrase: ...

    def disconnect(self, reason: Phrase, *, keep_seat: bool = True) -> None: ...


class Connections(dict[object, Connected]):
    """Those that have logged in."""

    def of(self, identity: str, device: str | None = None) -> Iterator[Connected]:
        for connected in list(self.values()):
            who = connected.admission
            if who and who.identity == identity and device in (None, who.device):
                yield connected


class Crowd(dict[object, str]):
    """The address of each connection, at any door, whether or not it has logged in."""

    def __init__(self, limits: ConnectionLimits) -> None:
        self._limits = limits

    def refusal(self, address: str) -> Phrase | None:
        """Why there is no room for one more."""
        if len(self) >= self._limits.connections:
            return Phrase("ssh.full")
        network, most = network_of(address), self._limits.per_address
        if sum(network_of(other) == network for other in self.values()) >= most:
            return Phrase("ssh.too_many_here", count=most)
        return None
