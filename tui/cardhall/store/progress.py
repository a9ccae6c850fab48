"""How far a player has come in the course, and when what they missed comes back."""

from datetime import date
from typing import NamedTuple

from cardhall.store.archive import Archive

# The days from a miss to its first review, and from each review to the next.
INTERVALS = (1, 3, 7, 14, 30)


class Progress(NamedTuple):
    """How a player has done in the drills on one situation."""

    asked: int = 0
    missed: int = 0
    streak: int = 0
    due: int | None = None
    """The day of its next review, as `today` counts them."""
    reviews: int = 0
    """Those passed since it was last missed."""

    def is_due(self, day: int) -> bool:
        return self.due is not None and self.due <= day

    def after(self, right: bool, day: int) -> "Progress":
        """A right answer ahead of its day does not put a review off."""
        if not right:
            return Progress(self.asked + 1, self.missed + 1, 0, day + INTERVALS[0])
        due, reviews = self.due, self.reviews
        if self.is_due(day):
            reviews += 1
            due = day + INTERVALS[reviews] if reviews < len(INTERVALS) else None
        return Progress(self.asked + 1, self.missed, self.streak + 1, due, reviews)


class Mark(NamedTuple):
    best: int
    """The most right answers in one go at a lesson's drill."""
    passed: bool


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


def keep_drill(archive: Archive, preset: str, situation: str, progress: Progress) -> None:
    with archive.database.writing() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO drills VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [archive.player, preset, situation, *progress],
        )


def marks(archive: Archive, preset: str) -> dict[str, Mark]:
    with archive.database.reading() as connection:
        found = connection.execute(
            "SELECT lesson, best, passed FROM lessons WHERE player = ? AND preset = ?",
            [archive.player, preset],
        )
        return {lesson: Mark(best, bool(passed)) for lesson, best, passed in found}


def keep_mark(archive: Archive, preset: str, lesson: str, mark: Mark) -> None:
    """A worse go takes nothing away."""
    with archive.database.writing() as connection:
        connection.execute(
            "INSERT INTO lessons VALUES (?, ?, ?, ?, ?) ON CONFLICT (player, preset, lesson)"
            " DO UPDATE SET best = max(best, excluded.best), passed = max(passed, excluded.passed)",
            [archive.player, preset, lesson, *mark],
        )
