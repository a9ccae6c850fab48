"""Codes that let one device in, once: as a new player, or as one who is here already."""

import secrets
import sqlite3
import time

from msgspec import Struct

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.store.accounts import (
    PASSWORD,
    Account,
    add_key,
    has_played,
    holder_of,
    login_for,
    numbered,
    remove_devices,
    set_password,
)
from cardhall.store.credentials import code_digest, new_code
from cardhall.store.database import Database
from cardhall.store.names import give_name

RANDOM_START = "invited:"
_FIND = "SELECT player, name, by_host FROM invitations WHERE digest = ? AND expires > ?"


class Invitation(Struct, frozen=True):
    name: str
    language: str
    """Empty leaves it to the friend's browser or terminal."""


class Joined(Struct, frozen=True):
    account: Account
    unnamed: bool
    """Their name was made up for them."""
    removed: list[str]
    """The devices that they had lost, if the host has let them back in."""


class Invitations(Struct, frozen=True):
    database: Database

    def issue(
        self,
        expires: int,
        *,
        by_host: bool,
        name: str = "",
        player: int | None = None,
        language: str = "",
    ) -> str:
        """A code for a `player` takes the place of any earlier one from the same source."""
        code = new_code()
        with self.database.writing() as connection:
            connection.execute(
                "DELETE FROM invitations WHERE expires <= ? OR (player = ? AND by_host = ?)",
                [time.time(), player, by_host],
            )
            connection.execute(
                "INSERT INTO invitations VALUES (?, ?, ?, ?, ?, ?)",
                [code_digest(code), player, name, by_host, expires, language],
            )
        return code

    def read(self, code: str) -> Invitation | None:
        """`None` unless the code is good. Nothing is spent."""
        with self.database.reading() as connection:
            found = connection.execute(
                "SELECT coalesce(players.name, invitations.name), language FROM invitations"
                " LEFT JOIN players ON id = player WHERE digest = ? AND expires > ?",
                [code_digest(code), time.time()],
            )
            return next((Invitation(*row) for row in found), None)

    def login_for(self, code: str) -> str:
        """The login name that the code would give. Nothing is stored."""
        with self.database.reading() as connection:
            player, name, _ = _find(connection, code)
            return login_for(
                connection, player, numbered(connection, player).name if player else name
            )

    def spend_on_key(self, code: str, fingerprint: str, address: str) -> Joined:
        """If it raises, the code is not spent. A key that is a player's stays that player's."""
        with self.database.writing() as connection:
            player, name, by_host = _take(connection, code)
            holder, removed = holder_of(connection, fingerprint)
            if holder and holder.banned:
                raise CardhallError(Phrase("accounts.banned"))
            lost = remove_devices(connection, player, fingerprint) if player and by_host else []
            present = holder.id if holder and not removed else None
            if player is None:
                player = present or _new_player(connection, None if holder else fingerprint)
            elif present not in (None, player) and has_played(connection, present):
                raise CardhallError(Phrase("accounts.key_in_use"))
            if player != present:
                add_key(connection, player, fingerprint, address)
            return _join(connection, player, name, by_host, lost)

    def spend_on_password(self, code: str, login: str, hashed: str, address: str) -> Joined:
        with self.database.writing() as connection:
            player, name, by_host = _take(connection, code)
            lost = remove_devices(connection, player, PASSWORD) if player and by_host else []
            player = player or _new_player(connection, None)
            set_password(connection, player, login, hashed, address)
            return _join(connection, player, name, by_host, lost)


def _find(connection: sqlite3.Connection, code: str) -> tuple[int | None, str, bool]:
    if (row := connection.execute(_FIND, [code_digest(code), time.time()]).fetchone()) is None:
        raise CardhallError(Phrase("accounts.bad_code"))
    return row[0], row[1], bool(row[2])


def _take(connection: sqlite3.Connection, code: str) -> tuple[int | None, str, bool]:
    found = _find(connection, code)
    connection.execute("DELETE FROM invitations WHERE digest = ?", [code_digest(code)])
    return found


def _new_player(connection: sqlite3.Connection, fingerprint: str | None) -> int:
    identity = fingerprint or RANDOM_START + secrets.token_hex(32)
    added = connection.execute("INSERT INTO players (identity, name) VALUES (?, '')", [identity])
    assert added.lastrowid is not None
    return added.lastrowid


def _join(
    connection: sqlite3.Connection, player: int, name: str, by_host: bool, lost: list[str]
) -> Joined:
    account = numbered(connection, player)
    if account.banned:
        raise CardhallError(Phrase("accounts.banned"))
    if by_host:
        connection.execute("UPDATE players SET invited = 1 WHERE id = ?", [player])
    if not account.name:
        give_name(connection, player, name or f"Player {player}")
    return Joined(numbered(connection, player), not (account.name or name), lost)
