"""How a player's last shared table was set up, so that it can be offered again."""

import time
from typing import NamedTuple

import msgspec

from cardhall.protocol.options import TableOptions
from cardhall.store import rows
from cardhall.store.database import Database
from cardhall.store.reader import Reader


class Setup(NamedTuple):
    preset: str
    options: TableOptions


def keep_setup(database: Database, player: int, setup: Setup) -> None:
    with database.writing() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO last_setups VALUES (?, ?, ?, ?)",
            [player, setup.preset, rows.as_json(setup.options), int(time.time())],
        )


def last_setup(store: Reader, player: int) -> Setup | None:
    """Of the table that they opened, or the match that they played in, whichever was later."""
    with store.reading_apart() as connection, rows.decoding():
        row = connection.execute(
            "SELECT preset, options, time, 0 FROM last_setups WHERE player = :player UNION ALL"
            " SELECT preset, options, started, matches.id FROM matches"
            " JOIN entrants ON match_id = matches.id WHERE player = :player AND shared"
            " AND NOT gathering ORDER BY 3 DESC, 4 DESC LIMIT 1",
            {"player": player},
        ).fetchone()
        return Setup(row[0], msgspec.json.decode(row[1], type=TableOptions)) if row else None
