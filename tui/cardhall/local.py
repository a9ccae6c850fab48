"""A hall in this process, joined to a front end with no socket and no encoding."""

from pathlib import Path
from random import Random

from cardhall.hall.connection import Connection
from cardhall.hall.hall import Hall
from cardhall.protocol.client import AnyTable, HallClient
from cardhall.settings.presets import Preset
from cardhall.store.database import Database


def client_of(connection: Connection) -> HallClient:
    client: HallClient = HallClient(
        connection.welcome(lambda event: client.receive(event)), connection.receive
    )
    return client


class PrivateTable:
    """One table in a hall of its own. It needs no event loop until it is played."""

    def __init__(self, preset: Preset, store: Path | None, rng: Random | None) -> None:
        self._hall = hall = Hall(Database(store), rng=rng)
        connection = Connection(hall, hall.register())
        client = client_of(connection)
        number = connection.seat(hall.sit_alone_now(connection.guest, preset))
        self.client: AnyTable = client.table_numbered(number)

    async def close(self) -> None:
        await self._hall.close()
        self._hall.database.close()
