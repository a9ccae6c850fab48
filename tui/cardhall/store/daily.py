"""Each day's challenges, and how people did. None of it is in anyone's history or export."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import msgspec
from msgspec import Struct

from cardhall.core.game import DailyHand
from cardhall.core.language import Phrase
from cardhall.store import rows
from cardhall.store.database import Database
from cardhall.store.leaderboard import LeaderboardRow
from cardhall.store.ledger import TakenOver
from cardhall.store.reader import Reader

_FINISHED = (
    "FROM daily_hands JOIN daily_deals USING (day, game) {where}"
    " GROUP BY day, game, player HAVING count(score) = max(hands)"
)


class DailyPlay(NamedTuple):
    """One player's part in one hand."""

    moves: list[str]
    score: int | None
    """`None` until it is over."""


class Daily(Struct, frozen=True):
    """One game's challenge on one day."""

    database: Reader
    day: date
    game: str

    def hands(self) -> list[DailyHand]:
        """There are none until someone has sat down to them."""
        with self.database.reading() as connection, rows.decoding():
            row = connection.execute(
                "SELECT json FROM daily_deals WHERE day = ? AND game = ?", self._key
            ).fetchone()
            return msgspec.json.decode(row[0], type=list[DailyHand]) if row else []

    def offer(self, database: Database, hands: Sequence[DailyHand]) -> None:
        """The first hands to be offered stand."""
        with database.writing() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO daily_deals VALUES (?, ?, ?, ?)",
                [*self._key, len(hands), rows.as_json(hands)],
            )

    def attempts(self, player: int) -> list[DailyPlay]:
        with self.database.reading() as connection, rows.decoding():
            found = connection.execute(
                "SELECT moves, score FROM daily_hands"
                " WHERE day = ? AND game = ? AND player = ? ORDER BY number",
                [*self._key, player],
            )
            return [DailyPlay(msgspec.json.decode(moves), score) for moves, score in found]

    def save(self, database: Database, player: int, number: int, attempt: DailyPlay) -> None:
        """A move is never taken back, so of two windows the one that is behind is refused."""
        with database.writing() as connection:
            for before in self.attempts(player)[number : number + 1]:
                if before.moves != attempt.moves[: min(len(before.moves), len(attempt.moves) - 1)]:
                    raise TakenOver(Phrase("hall.taken_over"))
            connection.execute(
                "INSERT OR REPLACE INTO daily_hands VALUES (?, ?, ?, ?, ?, ?)",
                [*self._key, player, number, rows.as_json(attempt.moves), attempt.score],
            )

    def ranking(self) -> list[LeaderboardRow]:
        """Those who have finished, the best first."""
        finished = _FINISHED.format(where="WHERE day = ? AND game = ?")
        with self.database.reading() as connection:
            found = connection.execute(
                "SELECT player, name, total FROM players"
                f" JOIN (SELECT player, sum(score) AS total {finished}) ON player = id"
                " ORDER BY total DESC, name",
                self._key,
            )
            return [LeaderboardRow(*row) for row in found]

    @property
    def _key(self) -> tuple[str, str]:
        return self.day.isoformat(), self.game


def streak(database: Reader, player: int, today: date) -> int:
    """Days in a row with a finished challenge. Today does not break it until it is over."""
    with database.reading() as connection:
        finished = _FINISHED.format(where="WHERE player = ?")
        days = {day for (day,) in connection.execute(f"SELECT day {finished}", [player])}
    last = today if today.isoformat() in days else today - timedelta(1)
    return next(n for n in range(len(days) + 1) if (last - timedelta(n)).isoformat() not in days)
