"""Renames or deletes a preset, with all that the store keeps under its name."""

import sqlite3
from contextlib import ExitStack

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.core.money import MOST
from cardhall.settings.presets import HOSTED, Presets
from cardhall.settings.renaming import FileChange
from cardhall.store.bankrolls import DELETED, IMPORTED, IN_MATCH, MOVED, OWN_RULES, record_top_up
from cardhall.store.database import Database

_BY_PLAYER = ("bankrolls", "top_ups", "results", "drills", "lessons")
_WHOSE = "preset = :old AND {0} = coalesce(:player, {0})"
_MATCHES = (
    "SELECT id FROM matches WHERE preset = :old AND NOT built_in AND host = coalesce(:player, host)"
)


def carry_out(database: Database, owner: int, change: FileChange, *, host: bool) -> None:
    """All of it happens, or none. The `host`'s presets have the server's players' hands too."""
    # The files go back if the transaction cannot be committed.
    with ExitStack() as files, database.writing() as connection:
        # The key's ending, and whose rows: alone, at the person's shared tables, as the host's.
        uses = [("", owner), (f"@{owner}", None), *[(HOSTED, None)] * host]
        for ending, player in uses if change.new != change.old else ():
            old = change.old + ending
            if ending:
                _refuse_shared(connection, old, change.old)
            # What is under a built-in name itself is the built-in preset's.
            stored = old + OWN_RULES * (old in Presets.built_in())
            if change.new is None:
                _retire(connection, stored, player, refuse=player is not None)
                continue
            new = change.new + ending
            # A preset whose file was removed by hand may have left chips under the new name.
            _refuse_shared(connection, new, change.new)
            _retire(connection, new, player, refuse=True)
            _move(connection, stored, new, player)
            _move(connection, stored + IMPORTED, new + IMPORTED, player)
            _move_matches(connection, old, new, player)
        files.enter_context(change.made())


def _refuse_shared(connection: sqlite3.Connection, key: str, name: str) -> None:
    if connection.execute(
        "SELECT 1 FROM tables LEFT JOIN matches ON matches.id = match_id"
        " WHERE owner IS NULL AND tables.preset IN (?, ?)"
        " AND (match_id IS NULL OR (shared AND ended IS NULL))",
        [key, key + IN_MATCH],
    ).fetchone():
        raise CardhallError(Phrase("files.at_shared_table", name=name))


def _retire(connection: sqlite3.Connection, key: str, player: int | None, *, refuse: bool) -> None:
    """Leave the name free. Unless that is refused, an unfinished hand stays to be finished."""
    values, name = {"old": key, "player": player}, key.partition("@")[0]
    tables = f"FROM tables WHERE {_WHOSE.format('owner')}"
    playing = connection.execute(f"SELECT owner {tables} AND unfinished IS NOT NULL", values)
    if (unfinished := set(playing)) and refuse:
        raise CardhallError(Phrase("files.hand_unfinished", name=name))
    known = (f"SELECT player FROM {t} WHERE {_WHOSE.format('player')}" for t in _BY_PLAYER)
    everyone = connection.execute(" UNION ".join([f"SELECT owner {tables}", *known]), values)
    for (one,) in set(everyone) - unfinished:
        finish = f"UPDATE shoes SET finished = 1 WHERE id IN (SELECT shoe {tables})"
        connection.execute(finish, {"old": key, "player": one})
        _move(connection, key, key.removesuffix(OWN_RULES) + DELETED, one)


def _move(connection: sqlite3.Connection, old: str, new: str, player: int | None) -> None:
    """A bankroll that has the new key already is added in, so it still agrees with its rows."""
    values, whose = {"old": old, "new": new, "player": player}, _WHOSE.format("player")
    pairs = connection.execute(
        "SELECT moved.rowid, player, there.start, moved.balance, there.balance"
        " FROM bankrolls AS moved JOIN bankrolls AS there USING (player, for_chips)"
        " WHERE moved.preset = :old AND there.preset = :new AND player = coalesce(:player, player)",
        values,
    )
    for row, owner, start, *balances in pairs.fetchall():
        if sum(balances) > MOST:
            record_top_up(connection, owner, new, MOST - sum(balances))
        connection.execute(
            "UPDATE bankrolls SET start = start + ?, balance = ? WHERE rowid = ?",
            [start, min(sum(balances), MOST), row],
        )
    for table in _BY_PLAYER:
        connection.execute(f"UPDATE OR REPLACE {table} SET preset = :new WHERE {whose}", values)
    connection.execute(
        f"UPDATE OR REPLACE tables SET preset = :new, claim = '{MOVED}'"
        f" WHERE {_WHOSE.format('owner')}",
        values,
    )


def _move_matches(connection: sqlite3.Connection, old: str, new: str, player: int | None) -> None:
    values = {"old": old, "new": new, "player": player}
    for table, also in (("results", ""), ("tables", f", claim = '{MOVED}'")):
        connection.execute(
            f"UPDATE {table} SET preset = :new || '{IN_MATCH}'{also}"
            f" WHERE match_id IN ({_MATCHES})",
            values,
        )
    connection.execute(f"UPDATE matches SET preset = :new WHERE id IN ({_MATCHES})", values)
