"""The steps of migrations that SQL alone cannot take.

They read rows as they were stored, and use no game, so later changes cannot alter what they do.
"""

import json
import sqlite3
import zlib

from cardhall.core.money import MOST

# The built-in presets of database 3, with a checksum of the rules of those that database 1 had.
_BUILT_IN = {
    "atlantic-city": 0x2CF84F8A,
    "classic": 0x03DA8873,
    "double-deck": 0xF44612CF,
    "doudizhu": 0x340ED8AE,
    "duel": 0xFAC0718B,
    "european": 0xE2EFAD19,
    "five-card": 0xABE73078,
    "match": 0x589CDF6C,
    "single-deck": 0xA8A65DD3,
    "vegas-strip": 0x1D9D0D93,
    **dict.fromkeys(
        ("double-exposure", "doudizhu-grab", "downtown", "free-bet", "macau", "spanish-21")
    ),
}


def separate_own_rules(connection: sqlite3.Connection) -> None:
    """Database 1 kept the chips of a player's own `vegas-strip` under the built-in preset's key."""
    found = connection.execute(
        """SELECT owner, preset, json FROM tables AS played JOIN rules ON rules.id = rules
        WHERE owner IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM tables WHERE owner = played.owner AND preset = played.preset || '@own'
        ) AND (unfinished IS NOT NULL OR EXISTS (
            SELECT 1 FROM results JOIN hands ON hands.id = hand
            WHERE player = played.owner AND preset = played.preset AND hands.rules = played.rules
        ))"""
    )
    for player, preset, text in found.fetchall():
        rules = {k: v for k, v in json.loads(text).items() if k not in ("name", "description")}
        by_database_1 = rules.keys().isdisjoint({"side_bets", "bidding"})
        checksum = zlib.crc32(json.dumps(rules, sort_keys=True).encode())
        if by_database_1 and _BUILT_IN.get(preset, checksum) != checksum:
            for table in ("bankrolls", "top_ups", "results", "tables"):
                owner = "owner" if table == "tables" else "player"
                connection.execute(
                    f"UPDATE OR REPLACE {table} SET preset = preset || '@own'"
                    f" WHERE {owner} = ? AND preset = ?",
                    [player, preset],
                )


def cap_amounts(connection: sqlite3.Connection) -> None:
    """SQLite made a float of any balance past 64 bits. Such a balance becomes the most."""
    too_rich = "SELECT DISTINCT player, preset FROM results WHERE balance > ?"
    if not (overflowed := connection.execute(too_rich, [MOST]).fetchall()):
        return
    amounts = {
        "bankrolls": "balance",
        "results": "balance",
        "top_ups": "amount",
        "entrants": "total",
    }
    for table, column in amounts.items():
        connection.execute(
            f"UPDATE {table} SET {column} = max(min({column}, :most), -:most)"
            f" WHERE {column} NOT BETWEEN -:most AND :most",
            {"most": MOST},
        )
    for table, column in (("hands", "json"), ("tables", "unfinished")):
        stored = connection.execute(f"SELECT id, {column} FROM {table} WHERE {column} IS NOT NULL")
        for row, text in stored.fetchall():
            if max((hand := json.loads(text))["bankrolls"] or [0]) > MOST:
                hand["bankrolls"] = [min(amount, MOST) for amount in hand["bankrolls"]]
                update = f"UPDATE {table} SET {column} = ? WHERE id = ?"
                connection.execute(update, [json.dumps(hand), row])
    for player, preset in overflowed:
        _record_the_difference(connection, {"player": player, "preset": preset})


def _record_the_difference(connection: sqlite3.Connection, whose: dict[str, object]) -> None:
    """So that the bankroll equals its start, its top-ups and its results again."""
    where = "WHERE player = :player AND preset = :preset"
    parts = connection.execute(
        f"SELECT balance - start FROM bankrolls {where} AND for_chips"
        f" UNION ALL SELECT -net FROM results {where} AND bet AND match_id IS NULL"
        f" UNION ALL SELECT -amount FROM top_ups {where}",
        whose,
    )
    missing = sum(amount for (amount,) in parts)
    while amount := max(min(missing, MOST), -MOST):
        connection.execute(
            "INSERT INTO top_ups (player, preset, time, amount)"
            f" SELECT player, preset, max(time), :amount FROM results {where}",
            whose | {"amount": amount},
        )
        missing -= amount
