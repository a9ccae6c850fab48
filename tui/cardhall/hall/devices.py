"""What a guest of the server can do about their own keys and password."""

import time
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from cardhall.history.accounts import PASSWORD, Accounts, Device
from cardhall.history.credentials import hash_password, new_password
from cardhall.history.database import Database
from cardhall.history.invitations import Invitations
from cardhall.language import Phrase

CODE_MINUTES = 15


class ServerAddress(Struct, frozen=True):
    host: str
    port: int

    def command(self, user: str = "") -> str:
        return f"ssh -p {self.port} {user}{'@' * bool(user)}{self.host}"

    def password_notice(self, login: str, password: str) -> Phrase:
        command = self.command(login)
        return Phrase("accounts.password", login=login, password=password, command=command)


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
        command = self.server.command(await self.database.run(partial(issue, expires)))
        return Phrase("accounts.device_code", command=command, minutes=CODE_MINUTES)

    async def remove(self, device: str) -> None:
        await self.database.run(partial(Accounts(self.database).remove_device, self.player, device))
        self.disconnect(device, Phrase("accounts.device_removed"))

    async def change_password(self) -> Phrase:
        """Gives the new one, and how to use it."""
        password = new_password()
        hashed, change = await hash_password(password), Accounts(self.database).change_password
        login = await self.database.run(partial(change, self.player, hashed, self.address))
        self.disconnect(PASSWORD, Phrase("accounts.password_changed"))
        return self.server.password_notice(login, password)
