"""What a guest of the server can do about their own keys and password."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from cardhall.core.language import Phrase
from cardhall.store.accounts import PASSWORD, Accounts, Device
from cardhall.store.credentials import hash_password, new_password
from cardhall.store.database import Database
from cardhall.store.invitations import Invitations

CODE_MINUTES = 15


class ServerAddress(Struct, frozen=True):
    host: str
    port: int
    fingerprint: str = ""
    """Of the host key."""
    public: bool = False
    """The host has said that friends reach it there. Otherwise a forwarded port may lie between."""

    def command(self, user: str = "") -> str:
        return f"ssh -p {self.port} {user}{'@' * bool(user)}{self.host}"

    def how_to_connect(self, user: str) -> Phrase | str:
        return self.command(user) if self.public else Phrase("accounts.same_command", user=user)


class NewPassword(NamedTuple):
    """One that is shown first, and stored only once its player has it."""

    login: str
    password: str

    def __repr__(self) -> str:
        return f"NewPassword({self.login!r})"

    def notice(self, server: ServerAddress) -> Phrase:
        how = server.how_to_connect(self.login)
        return Phrase("accounts.password", login=self.login, password=self.password, command=how)


class Devices(Struct, frozen=True):
    database: Database
    player: int
    current: str
    """The id of the device that is in use."""
    address: str
    """Where that device is."""
    server: ServerAddress
    disconnect: Callable[[str, Phrase], object]
    """Ends the player's other connections from a device."""

    def listed(self) -> list[Device]:
        return Accounts(self.database).devices(self.player)

    async def add(self) -> Phrase:
        """Gives what to run on the new device."""
        expires = int(time.time()) + CODE_MINUTES * 60
        issue = partial(Invitations(self.database).issue, by_host=False, player=self.player)
        how = self.server.how_to_connect(await self.database.run(partial(issue, expires)))
        key = self.server.fingerprint
        return Phrase("accounts.device_code", command=how, minutes=CODE_MINUTES, fingerprint=key)

    async def remove(self, device: str) -> None:
        await self.database.run(partial(Accounts(self.database).remove_device, self.player, device))
        self.disconnect(device, Phrase("accounts.device_removed"))

    def propose_password(self) -> NewPassword:
        return NewPassword(Accounts(self.database).login_for(self.player), new_password())

    async def change_password(self, new: NewPassword) -> None:
        hashed, change = await hash_password(new.password), Accounts(self.database).change_password
        await self.database.run(partial(change, self.player, new.login, hashed, self.address))
        self.disconnect(PASSWORD, Phrase("accounts.password_changed"))
