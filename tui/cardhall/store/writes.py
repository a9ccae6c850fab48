"""What the hall stores for a player away from a table."""

from collections.abc import Iterable

from cardhall.core.errors import CardhallError, plain
from cardhall.core.game import Rules
from cardhall.core.language import Phrase
from cardhall.core.money import chips
from cardhall.core.record import LONGEST_NOTE
from cardhall.protocol.progress import HandReview, Mark, Progress
from cardhall.settings.presets import Preset
from cardhall.store import rows
from cardhall.store.bankrolls import CHIPS, add_chips, bankroll_key
from cardhall.store.database import Database
from cardhall.store.results import searchable


def reset_bankroll(database: Database, player: int, preset: Preset) -> None:
    """Bring a bankroll to the starting amount, up or down, and record the difference."""
    if (limits := preset.game.limits(preset.rules)) is None:
        return
    start, whose = chips(limits.bankroll), (player, bankroll_key(preset))
    with database.writing() as connection:
        found = connection.execute(f"SELECT balance, held_by FROM bankrolls WHERE {CHIPS}", whose)
        balance, held_by = found.fetchone() or (start, None)
        if held_by is not None:
            raise CardhallError(Phrase("lobby.staked"))
        if balance != start:
            add_chips(connection, *whose, start - balance)


def keep_drill(
    database: Database, player: int, preset: str, situation: str, progress: Progress
) -> None:
    with database.writing() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO drills VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [player, preset, situation, *progress],
        )


def keep_mark(database: Database, player: int, preset: str, lesson: str, mark: Mark) -> None:
    """A worse go takes nothing away."""
    with database.writing() as connection:
        connection.execute(
            "INSERT INTO lessons VALUES (?, ?, ?, ?, ?) ON CONFLICT (player, preset, lesson)"
            " DO UPDATE SET best = max(best, excluded.best), passed = max(passed, excluded.passed)",
            [player, preset, lesson, *mark],
        )


def keep_edge(database: Database, rules: Rules, edge: float) -> None:
    with database.writing() as connection:
        number = rows.rules_id(connection, rules)
        connection.execute("UPDATE rules SET edge = ? WHERE id = ?", [edge, number])


def keep_reviews(
    database: Database, player: int, standard: str, reviews: Iterable[HandReview]
) -> None:
    """Only those of the player's own hands."""
    with database.writing() as connection:
        for review in reviews:
            result, *totals, _ = review
            if not connection.execute(
                "UPDATE results SET standard = ?, expected = ?, decisions = ?, mistake_count = ?,"
                " more = ?, cost = ? WHERE id = ? AND player = ?",
                [standard, *totals, review.cost, result, player],
            ).rowcount:
                continue
            connection.execute("DELETE FROM mistakes WHERE result = ?", [result])
            connection.executemany(
                "INSERT INTO mistakes (result, number, habit, leak, cost) VALUES (?, ?, ?, ?, ?)",
                [(result, n, rows.phrase_text(what), *rest) for n, what, *rest in review.habits],
            )


def keep_note(database: Database, player: int, result: int, note: str, star: bool) -> None:
    """On each of the player's spots in that round."""
    note = plain(note).strip()[:LONGEST_NOTE]
    with database.writing() as connection:
        connection.execute(
            "UPDATE results SET note = ?, note_words = ?, star = ? WHERE +player = ?"
            " AND hand = (SELECT hand FROM results WHERE id = ? AND player = ?)",
            [note, searchable(note), star, player, result, player],
        )
