"""Everything that a match writes to the store. Its chips are kept apart from every bankroll."""

import sqlite3
import time
from collections.abc import Sequence
from typing import Any

from cardhall.core.game import Deal, GameRound, Limits
from cardhall.core.games import game_of
from cardhall.core.money import MOST
from cardhall.settings.presets import Preset
from cardhall.store import rows
from cardhall.store.bankrolls import IN_MATCH
from cardhall.store.database import Database
from cardhall.store.ledger import Ledger, Paid, remove_tables
from cardhall.store.matches import Bets, MatchTerms, Pace, StoredTable
from cardhall.store.rows import Sitter, StoredHand


class MatchLedger(Ledger):
    """The records of one of a match's tables. With `table`, it takes a stored one over."""

    def __init__(self, database: Database, preset: Preset, table: int | None = None) -> None:
        self._stored = table
        super().__init__(database, preset.key + IN_MATCH, None)

    def save_bets(self, bets: Bets) -> None:
        with self.database.writing() as connection:
            self._check_claim(connection)
            text = rows.as_json(bets)
            connection.execute("UPDATE tables SET bets = ? WHERE id = ?", [text, self.id])

    def _open(self, connection: sqlite3.Connection, owner: int | None) -> None:
        if self._stored is None:
            super()._open(connection, owner)
        else:
            connection.execute(
                "UPDATE tables SET claim = ? WHERE id = ?", [self._claim, self._stored]
            )

    def _hold(self, connection: sqlite3.Connection, sitters: list[Sitter], deal: Deal[Any]) -> None:
        """No other table can stake these chips, and the bets are now in the hand."""
        connection.execute("UPDATE tables SET bets = NULL WHERE id = ?", [self.id])

    def _credit(
        self, connection: sqlite3.Connection, sitter: Sitter, net: int, limits: Limits | None
    ) -> int:
        whose = (
            "match_id = (SELECT match_id FROM tables WHERE id = :table)"
            " AND (player = :player OR (coalesce(player, :player) IS NULL AND name = :name))"
        )
        values = {"table": self.id, "player": sitter.player, "name": sitter.name}
        found = connection.execute(f"SELECT total FROM entrants WHERE {whose}", values)
        total: int = min(found.fetchone()[0] + net, MOST)
        update = f"UPDATE entrants SET total = :total WHERE {whose}"
        connection.execute(update, values | {"total": total})
        return total

    def _pay(
        self,
        connection: sqlite3.Connection,
        stored: StoredHand,
        deal: Deal[Any],
        hand: GameRound[Any],
    ) -> dict[int, Paid]:
        paid = super()._pay(connection, stored, deal, hand)
        connection.executemany(
            "UPDATE results SET match_id = (SELECT match_id FROM tables WHERE id = ?) WHERE id = ?",
            [(self.id, result) for result, _ in paid.values()],
        )
        if not game_of(deal.rules).deals_again(hand.view(0)):
            connection.execute("UPDATE tables SET played = played + 1 WHERE id = ?", [self.id])
        return paid


def save_match(
    database: Database, terms: MatchTerms, tables: Sequence[StoredTable], *, gathering: bool
) -> int:
    """A player has one match against bots at a time, so a new one gives up the last."""
    preset, host = terms.preset, terms.host.player
    with database.writing() as connection:
        match = connection.execute(
            "INSERT INTO matches"
            " (preset, built_in, rules, host, code, options, shared, started, gathering, rotation)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                *(preset.key, preset.built_in, rows.rules_id(connection, preset.rules), host),
                *(terms.code, terms.options, terms.shared, int(time.time()), gathering),
                rows.as_json(terms.rotation),
            ],
        ).lastrowid
        for table in tables:
            connection.execute(
                "UPDATE tables SET match_id = ?, played = 0 WHERE id = ?", [match, table.id]
            )
            connection.executemany(
                "INSERT INTO entrants (match_id, table_id, player, name, level, total)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (match, table.id, e.sitter.player, e.sitter.name, e.sitter.level, e.total)
                    for e in table.entrants
                ],
            )
        left = "SELECT id FROM matches WHERE gathering EXCEPT SELECT match_id FROM tables"
        connection.execute(f"DELETE FROM entrants WHERE match_id IN ({left})")
        connection.execute(f"DELETE FROM matches WHERE id IN ({left})")
        if not terms.shared:
            earlier = "SELECT id FROM matches WHERE host = ? AND NOT shared AND id != ?"
            remove_tables(connection, f"match_id IN ({earlier})", host, match)
    return match or 0


def save_pace(database: Database, match: int, pace: Pace) -> None:
    with database.writing() as connection:
        update = "UPDATE matches SET options = ?, paused = ? WHERE id = ?"
        connection.execute(update, [pace.options, pace.paused, match])
        connection.execute("UPDATE entrants SET with_bot = 0 WHERE match_id = ?", [match])
        connection.executemany(
            "UPDATE entrants SET with_bot = 1 WHERE match_id = ? AND player = ?",
            [(match, player) for player in pace.with_bots],
        )


def end_match(database: Database, match: int) -> None:
    with database.writing() as connection:
        connection.execute("UPDATE matches SET ended = ? WHERE id = ?", [int(time.time()), match])


def clear_old_matches(database: Database, seconds: float) -> None:
    """Remove the tables of shared matches that have ended, or have stood still for so long."""
    played = "SELECT match_id FROM results WHERE match_id IS NOT NULL AND time >= ?"
    old = f"SELECT id FROM matches WHERE shared AND (ended OR started < ? AND id NOT IN ({played}))"
    since = time.time() - seconds
    with database.writing() as connection:
        remove_tables(connection, f"match_id IN ({old})", since, since)
