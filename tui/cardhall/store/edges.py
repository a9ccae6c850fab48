"""House edges that have been worked out, kept beside their rules."""

from cardhall.core.game import Rules
from cardhall.store import rows
from cardhall.store.database import Database


def known_edge(database: Database, rules: Rules) -> float | None:
    with database.reading() as connection:
        found = connection.execute(
            "SELECT edge FROM rules WHERE json = ?", [rows.rules_text(rules)]
        )
        return next((edge for (edge,) in found), None)


def keep_edge(database: Database, rules: Rules, edge: float) -> None:
    with database.writing() as connection:
        number = rows.rules_id(connection, rules)
        connection.execute("UPDATE rules SET edge = ? WHERE id = ?", [edge, number])
