"""Small things that the store remembers besides hands: house edges, drills, the leaderboard."""

from typing import NamedTuple

from cardhall.game import Rules
from cardhall.history import rows
from cardhall.history.archive import Archive
from cardhall.history.database import Database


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
    """Hundredths won, with top-ups taken off."""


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


def leaderboard(database: Database, preset: str, size: int = 20) -> list[Standing]:
    """The named players who have won most at a preset."""
    with database.reading() as connection:
        found = connection.execute(
            "SELECT player, name, balance - start - (SELECT total(amount) FROM top_ups t"
            "   WHERE t.player = b.player AND t.preset = b.preset AND b.for_chips) AS net"
            " FROM bankrolls b JOIN players ON players.id = player"
            " WHERE preset = ? AND name != '' ORDER BY net DESC, player LIMIT ?",
            [preset, size],
        )
        return [Standing(player, name, int(net)) for player, name, net in found]
