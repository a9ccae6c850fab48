"""Small things that the store remembers besides hands: house edges and the leaderboard."""

from typing import NamedTuple

from cardhall.game import Rules
from cardhall.history import rows
from cardhall.history.bankrolls import bankroll_key, ranked_rules
from cardhall.history.database import Database
from cardhall.settings.presets import Preset


class Standing(NamedTuple):
    player: int
    name: str
    net: int
    """Hundredths won."""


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


def leaderboard(
    database: Database, preset: Preset, size: int = 20, *, shared: bool = False
) -> list[Standing]:
    """The named players who have won most under a preset's rules. Reads all its hands.

    With `shared`, in hands that had other people in them; otherwise in those that had none.
    """
    same = ranked_rules(database, preset)
    with database.reading_apart() as connection:
        found = connection.execute(
            "SELECT player, name, sum(net) FROM players"
            " CROSS JOIN results ON player = players.id AND preset = ? AND shared = ?"
            f" JOIN hands ON hands.id = hand WHERE name != '' AND rules IN ({same})"
            " GROUP BY players.id ORDER BY 3 DESC, player LIMIT ?",
            [bankroll_key(preset), shared, size],
        )
        return [Standing(*row) for row in found]
