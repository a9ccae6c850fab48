"""A server's players: their keys and passwords, and who is invited, muted or banned.

A player's identity is the fingerprint of the key that they first came with, or else is random. That
first key is theirs without a row in `devices`, so the players of release 0.1.0 need none.
"""

import re
import sqlite3
import time
from typing import Literal

from msgspec import Struct

from cardhall.errors import CardhallError
from cardhall.history.archive import LOCAL_PLAYER
from cardhall.history.database import Database
from cardhall.language import Phrase

KEY_START = "SHA256:"
PASSWORD = "password"
"""Stands for a player's password, where a key would have its fingerprint."""
MOST_KEYS = 10


class Account(Struct, frozen=True):
    id: int
    identity: str
    name: str
    invited: bool
    """The host has let them in, so they need no key on the list."""
    muted: bool
    banned: bool


class Device(Struct, frozen=True):
    id: str
    """A key's fingerprint, or `PASSWORD`."""
    added: int | None = None
    address: str = ""
    """From which it was added."""
    login: str = ""
    """The user name that goes with a password."""


class Accounts(Struct, frozen=True):
    database: Database

    def everyone(self) -> list[Account]:
        with self.database.reading() as connection:
            return _accounts(connection, "identity != ?", LOCAL_PLAYER)

    def with_identity(self, identity: str) -> Account | None:
        with self.database.reading() as connection:
            return next(iter(_accounts(connection, "identity = ?", identity)), None)

    def with_key(self, fingerprint: str) -> tuple[Account | None, bool]:
        """Whose the key is, and whether they have removed it."""
        with self.database.reading() as connection:
            return holder_of(connection, fingerprint)

    def with_login(self, login: str) -> tuple[Account, str] | None:
        """With the hash of the password."""
        with self.database.reading() as connection:
            find = "SELECT player, hash FROM passwords WHERE login = ?"
            row = connection.execute(find, [login.lower()]).fetchone()
            return (numbered(connection, row[0]), row[1]) if row else None

    def devices(self, player: int) -> list[Device]:
        with self.database.reading() as connection:
            return _devices(connection, player)

    def remove_device(self, player: int, device: str) -> None:
        """Any code that the player has asked for goes too: that device may have seen it."""
        with self.database.writing() as connection:
            ids = [other.id for other in _devices(connection, player)]
            if device not in ids:
                return
            if ids == [device]:
                raise CardhallError(Phrase("accounts.last_device"))
            connection.execute("DELETE FROM invitations WHERE player = ?", [player])
            if device == PASSWORD:
                connection.execute("DELETE FROM passwords WHERE player = ?", [player])
            else:
                mark = "INSERT OR REPLACE INTO devices VALUES (?, ?, NULL, '', 1)"
                connection.execute(mark, [device, player])

    def change_password(self, player: int, hashed: str, address: str) -> str:
        """Gives the login name. Any code that the player has asked for goes too."""
        with self.database.writing() as connection:
            connection.execute("DELETE FROM invitations WHERE player = ?", [player])
            return set_password(connection, player, hashed, address)

    def mark(self, player: int, flag: Literal["muted", "banned"], value: bool) -> None:
        with self.database.writing() as connection:
            connection.execute(f"UPDATE players SET {flag} = ? WHERE id = ?", [value, player])


def numbered(connection: sqlite3.Connection, player: int) -> Account:
    return _accounts(connection, "id = ?", player)[0]


def holder_of(connection: sqlite3.Connection, fingerprint: str) -> tuple[Account | None, bool]:
    find = "SELECT player, removed FROM devices WHERE fingerprint = ?"
    if row := connection.execute(find, [fingerprint]).fetchone():
        return numbered(connection, row[0]), bool(row[1])
    return next(iter(_accounts(connection, "identity = ?", fingerprint)), None), False


def add_key(connection: sqlite3.Connection, player: int, fingerprint: str, address: str) -> None:
    if len({device.id for device in _devices(connection, player)} - {PASSWORD}) >= MOST_KEYS:
        raise CardhallError(Phrase("accounts.too_many_devices", count=MOST_KEYS))
    connection.execute(
        "INSERT OR REPLACE INTO devices VALUES (?, ?, ?, ?, 0)",
        [fingerprint, player, int(time.time()), address],
    )


def set_password(connection: sqlite3.Connection, player: int, hashed: str, address: str) -> str:
    """Gives the login name, which stays the same when the player is renamed."""
    letters = re.sub("[^a-z]", "", numbered(connection, player).name.lower())[:8]
    connection.execute(
        "INSERT INTO passwords VALUES (?, ?, ?, ?, ?) ON CONFLICT (player) DO UPDATE"
        " SET hash = excluded.hash, added = excluded.added, address = excluded.address",
        [player, f"{letters or 'player'}-{player}", hashed, int(time.time()), address],
    )
    find = "SELECT login FROM passwords WHERE player = ?"
    return str(connection.execute(find, [player]).fetchone()[0])


def _accounts(connection: sqlite3.Connection, where: str, value: object) -> list[Account]:
    found = connection.execute(
        f"SELECT id, identity, name, invited, muted, banned FROM players WHERE {where} ORDER BY id",
        [value],
    )
    return [Account(n, who, name, bool(i), bool(m), bool(b)) for n, who, name, i, m, b in found]


def _devices(connection: sqlite3.Connection, player: int) -> list[Device]:
    first = connection.execute(
        "SELECT identity FROM players WHERE id = ? AND identity LIKE ? || '%'"
        " AND identity NOT IN (SELECT fingerprint FROM devices)",
        [player, KEY_START],
    ).fetchall()
    added = connection.execute(
        "SELECT fingerprint, added, address, '' FROM devices WHERE player = :player AND NOT removed"
        " UNION ALL SELECT :password, added, address, login FROM passwords WHERE player = :player"
        " ORDER BY added",
        {"player": player, "password": PASSWORD},
    ).fetchall()
    return [Device(*row) for row in first + added]
