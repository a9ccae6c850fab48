"""A server's players: their keys and passwords, and who is invited, muted or banned.

A player's identity is the fingerprint of the key that they first came with, or else is random. That
first key is theirs without a row in `devices`, so the players of release 0.1.0 need none.
"""

import re
import secrets
import sqlite3
import time
from itertools import count
from typing import Literal

from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.store.archive import LOCAL_PLAYER
from cardhall.store.database import Database
from cardhall.store.reader import Reader

KEY_START = "SHA256:"
BROWSER_START = "browser:"
"""A browser's fingerprint is this, and the SHA-256 of its token in hex."""
PASSWORD = "password"
"""Stands for a player's password, where a key would have its fingerprint."""
MOST_KEYS = 10
# Not the host's: whoever has found a lost key must not be able to cancel its owner's way back.
_CANCEL_OWN_CODES = "DELETE FROM invitations WHERE player = ? AND NOT by_host"


class Account(Struct, frozen=True):
    id: int
    identity: str
    name: str
    invited: bool
    """The host has let them in, so they need no key on the list."""
    muted: bool
    banned: bool
    host: bool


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
        return players_of(self.database)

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

    def remove_device(self, player: int, device: str) -> None:
        """Any code that the player has asked for goes too: that device may have seen it."""
        with self.database.writing() as connection:
            ids = [other.id for other in _devices(connection, player)]
            if device not in ids:
                return
            if ids == [device]:
                raise CardhallError(Phrase("accounts.last_device"))
            connection.execute(_CANCEL_OWN_CODES, [player])
            _remove(connection, player, device)

    def login_for(self, player: int) -> str:
        with self.database.reading() as connection:
            return login_for(connection, player, numbered(connection, player).name)

    def change_password(self, player: int, login: str, hashed: str, address: str) -> None:
        """Any code that the player has asked for goes too."""
        with self.database.writing() as connection:
            connection.execute(_CANCEL_OWN_CODES, [player])
            set_password(connection, player, login, hashed, address)

    def forget_unused(self, accounts: list[Account]) -> list[Account]:
        """Delete those of them who have never played, and give them."""
        with self.database.reading() as connection:
            unplayed = [one for one in accounts if not has_played(connection, one.id)]
        if not unplayed:
            return []
        with self.database.writing() as connection:
            connection.execute("DELETE FROM invitations WHERE expires <= ?", [time.time()])
            forgotten = [account for account in unplayed if _forget(connection, account.id)]
            connection.execute(
                "DELETE FROM shoes WHERE id NOT IN"
                " (SELECT shoe FROM hands UNION SELECT shoe FROM tables WHERE shoe IS NOT NULL)"
            )
        return forgotten

    def mark(self, player: int, flag: Literal["muted", "banned", "promoted"], value: bool) -> None:
        with self.database.writing() as connection:
            connection.execute(f"UPDATE players SET {flag} = ? WHERE id = ?", [value, player])


def add_device(database: Database, player: int, fingerprint: str, address: str) -> None:
    with database.writing() as connection:
        holder, removed = holder_of(connection, fingerprint)
        if holder and not removed and holder.id != player:
            raise CardhallError(Phrase("accounts.key_in_use"))
        add_key(connection, player, fingerprint, address)


def players_of(store: Reader) -> list[Account]:
    """Everyone but the folder's owner."""
    with store.reading() as connection:
        return _accounts(connection, "identity != ?", LOCAL_PLAYER)


def devices_of(store: Reader, player: int) -> list[Device]:
    with store.reading() as connection:
        return _devices(connection, player)


def numbered(connection: sqlite3.Connection, player: int) -> Account:
    return _accounts(connection, "id = ?", player)[0]


def holder_of(connection: sqlite3.Connection, fingerprint: str) -> tuple[Account | None, bool]:
    find = "SELECT player, removed FROM devices WHERE fingerprint = ?"
    if row := connection.execute(find, [fingerprint]).fetchone():
        return numbered(connection, row[0]), bool(row[1])
    return next(iter(_accounts(connection, "identity = ?", fingerprint)), None), False


def has_played(connection: sqlite3.Connection, player: int | None) -> bool:
    return any(
        connection.execute(f"SELECT 1 FROM {table} WHERE player = ? LIMIT 1", [player]).fetchall()
        for table in ("results", "bankrolls", "entrants", "daily_hands", "drills", "lessons")
    )


def add_key(connection: sqlite3.Connection, player: int, fingerprint: str, address: str) -> None:
    if (
        len({device.id for device in _devices(connection, player)} - {PASSWORD, fingerprint})
        >= MOST_KEYS
    ):
        raise CardhallError(Phrase("accounts.too_many_devices", count=MOST_KEYS))
    connection.execute(
        "INSERT OR REPLACE INTO devices VALUES (?, ?, ?, ?, 0)",
        [fingerprint, player, int(time.time()), address],
    )


def remove_devices(connection: sqlite3.Connection, player: int, kept: str) -> list[str]:
    """All but one, and the codes that they asked for. Gives those that were removed."""
    removed = [device.id for device in _devices(connection, player) if device.id != kept]
    for device in removed:
        _remove(connection, player, device)
    connection.execute(_CANCEL_OWN_CODES, [player])
    return removed


def login_for(connection: sqlite3.Connection, player: int | None, name: str) -> str:
    """The player's login name, which stays the same when they are renamed, or else a free one."""
    logins: dict[int | None, str] = dict(connection.execute("SELECT player, login FROM passwords"))
    letters = re.sub("[^a-z]", "", name.lower())[:8] or "player"
    fresh = (f"{letters}-{number}" for number in count(1000 + secrets.randbelow(9000)))
    return logins.get(player) or next(login for login in fresh if login not in logins.values())


def set_password(
    connection: sqlite3.Connection, player: int, login: str, hashed: str, address: str
) -> None:
    find = "SELECT 1 FROM passwords WHERE login = ? AND player != ?"
    if connection.execute(find, [login, player]).fetchall():
        raise CardhallError(Phrase("accounts.login_taken"))
    connection.execute(
        "INSERT OR REPLACE INTO passwords VALUES (?, ?, ?, ?, ?)",
        [player, login, hashed, int(time.time()), address],
    )


def _forget(connection: sqlite3.Connection, player: int) -> bool:
    """Anything else that refers to the player keeps them, and so does a mark of the host's."""
    connection.execute("SAVEPOINT forgetting")
    try:
        connection.execute("DELETE FROM tables WHERE owner = ? AND unfinished IS NULL", [player])
        delete = "DELETE FROM players WHERE id = ? AND NOT (invited OR muted OR banned OR promoted)"
        forgotten = bool(connection.execute(delete, [player]).rowcount)
    except sqlite3.IntegrityError:
        forgotten = False
    if not forgotten:
        connection.execute("ROLLBACK TO forgetting")
    connection.execute("RELEASE forgetting")
    return forgotten


def _remove(connection: sqlite3.Connection, player: int, device: str) -> None:
    if device == PASSWORD:
        connection.execute("DELETE FROM passwords WHERE player = ?", [player])
    else:
        mark = "INSERT OR REPLACE INTO devices VALUES (?, ?, NULL, '', 1)"
        connection.execute(mark, [device, player])


def _accounts(connection: sqlite3.Connection, where: str, value: object) -> list[Account]:
    found = connection.execute(
        "SELECT id, identity, name, invited, muted, banned, promoted"
        f" FROM players WHERE {where} ORDER BY id",
        [value],
    )
    return [Account(n, who, name, *map(bool, marks)) for n, who, name, *marks in found]


def _devices(connection: sqlite3.Connection, player: int) -> list[Device]:
    first = connection.execute(
        "SELECT identity FROM players WHERE id = ?"
        " AND (identity LIKE ? || '%' OR identity LIKE ? || '%')"
        " AND identity NOT IN (SELECT fingerprint FROM devices)",
        [player, KEY_START, BROWSER_START],
    ).fetchall()
    added = connection.execute(
        "SELECT fingerprint, added, address, '' FROM devices WHERE player = :player AND NOT removed"
        " UNION ALL SELECT :password, added, address, login FROM passwords WHERE player = :player"
        " ORDER BY added",
        {"player": player, "password": PASSWORD},
    ).fetchall()
    return [Device(*row) for row in first + added]
