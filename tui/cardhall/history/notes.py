"""Small things that the store remembers besides hands: house edges, drills, the leaderboard."""

from typing import NamedTuple

from cardhall.game import Rules
from cardhall.history import rows
from cardhall.history.archive import Archive
from cardhall.history.bankrolls import bankroll_key, ranked_rules
from cardhall.history.database import Database
from cardhall.settings.presets import Preset


class Progress(NamedTuple):
    """How a player has done in the drills on one situation."""

    asked: int = 0
    missed: int = 0
    streak: int = 0

    def after(self, right: bool) -> "Progress":
        return Progress(self.asked + 1, self.missed + (not right), self.streak + 1 if right else 0)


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


def drill_progress(archive: Archive, preset: str) -> dict[str, Progress]:
    with archive.database.reading() as connection:
        found = connection.execute(
            "SELECT situation, asked, missed, streak FROM drills WHERE player = ? AND preset = ?",
            [archive.player, preset],
        )
        return {situation: Progress(*counts) for situation, *counts in found}


def keep_drill(archive: Archive, preset: str, situation: str, progress: Progress) -> None:
    with archive.database.writing() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO drills VALUES (?, ?, ?, ?, ?, ?)",
            [archive.player, preset, situation, *progress],
        )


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
