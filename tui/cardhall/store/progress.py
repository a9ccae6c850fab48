"""How far a player has come in the course, and when what they missed comes back."""

from datetime import date

from cardhall.protocol.progress import Mark, Progress
from cardhall.store.archive import Archive


def today() -> int:
    return date.today().toordinal()


def due_today(archive: Archive) -> dict[str, int]:
    """How many situations are due, by the key of each preset that has any."""
    with archive.database.reading() as connection:
        query = "SELECT preset, count(*) FROM drills WHERE player = ? AND due <= ? GROUP BY 1"
        return dict(connection.execute(query, [archive.player, today()]))


def drill_progress(archive: Archive, preset: str) -> dict[str, Progress]:
    with archive.database.reading() as connection:
        found = connection.execute(
            "SELECT situation, asked, missed, streak, due, reviews FROM drills"
            " WHERE player = ? AND preset = ?",
            [archive.player, preset],
        )
        return {situation: Progress(*counts) for situation, *counts in found}


def marks(archive: Archive, preset: str) -> dict[str, Mark]:
    with archive.database.reading() as connection:
        found = connection.execute(
            "SELECT lesson, best, passed FROM lessons WHERE player = ? AND preset = ?",
            [archive.player, preset],
        )
        return {lesson: Mark(best, bool(passed)) for lesson, best, passed in found}
