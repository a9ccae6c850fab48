"""What a guest of the server can do about their own keys and password."""

import time
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from cardhall.core.language import Phrase
from cardhall.protocol.accounts import CODE_MINUTES, Invite, NewPassword, ServerAddress
from cardhall.store.accounts import PASSWORD, Accounts
from cardhall.store.credentials import hash_password, new_password
from cardhall.store.database import Database
from cardhall.store.invitations import Invitations


class DeviceManager(Struct, frozen=True):
    database: Database
    player: int
    current: str
    """The id of the device that is in use."""
    address: str
    """Where that device is."""
    server: ServerAddress
    disconnect: Callable[[str, Phrase], object]
    """Ends the player's other connections from a device."""

    async def add(self) -> Invite:
        expires = int(time.time()) + CODE_MINUTES * 60
        issue = partial(Invitations(self.database).issue, by_host=False, player=self.player)
        return Invite(await self.database.run(partial(issue, expires)), self.server)

    async def remove(self, device: str) -> None:
        await self.database.run(partial(Accounts(self.database).remove_device, self.player, device))
        self.disconnect(device, Phrase("accounts.device_removed"))

    def propose_password(self) -> NewPassword:
        return NewPassword(Accounts(self.database).login_for(self.player), new_password())

    async def change_password(self, new: NewPassword) -> None:
        hashed, change = await hash_password(new.password), Accounts(self.database).change_password
        await self.database.run(partial(change, self.player, new.login, hashed, self.address))
        self.disconnect(PASSWORD, Phrase("accounts.password_changed"))
