"""A player's mistakes by kind, and their accuracy week by week. Each game is counted apart."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from cardhall.core.language import Phrase
from cardhall.store import rows
from cardhall.store.archive import REVIEWED, Archive, Filter

_MONDAY = "date(time, 'unixepoch', 'localtime', 'weekday 0', '-6 days')"


class Leak(NamedTuple):
    name: str
    """The key of its message."""
    times: int
    cost: float
    """For 100 hands."""
    habits: list[tuple[Phrase, int]]
    """With how often each was seen, the costliest first."""
    latest: tuple[int, int]
    """The id of its latest hand, and the place of the mistake among the moves."""


class Week(NamedTuple):
    monday: date
    hands: int
    accuracy: float
    cost: float
    """For 100 hands."""


class Leaks(NamedTuple):
    game: str
    for_chips: bool
    """Otherwise costs are points."""
    hands: int
    leaks: list[Leak]
    """The costliest first."""
    weeks: list[Week]
    """Those with decisions, the latest first."""


def leaks(archive: Archive, which: Filter) -> list[Leaks]:
    """Over the reviewed hands that match, the most played game first. Safe on any thread."""
    where, values = which.where(archive)
    reviewed = f"WHERE {where} AND {REVIEWED}"
    with archive.database.reading_apart() as connection, rows.decoding():
        weeks = connection.execute(
            f"SELECT game, bet > 0, {_MONDAY}, count(*), sum(decisions), sum(mistake_count),"
            f" total(cost) FROM results {reviewed} GROUP BY 1, 2, 3 ORDER BY 3 DESC",
            values,
        ).fetchall()
        # SQLite takes `number` from the row that has the greatest id.
        habits = connection.execute(
            "SELECT game, bet > 0, leak, habit, count(*), total(mistakes.cost), max(id), number"
            f" FROM results JOIN mistakes ON result = id {reviewed} AND leak != ''"
            " GROUP BY 1, 2, 3, 4 ORDER BY 6 DESC",
            values,
        ).fetchall()
        played = Counter[tuple[str, bool]]()
        for game, for_chips, _, hands, *_ in weeks:
            played[game, bool(for_chips)] += hands
        return [
            Leaks(
                *kind,
                hands,
                _by_leak([row[2:] for row in habits if row[:2] == kind], hands),
                [_week(*row[2:]) for row in weeks if row[:2] == kind and row[4]],
            )
            for kind, hands in played.most_common()
        ]


def _week(monday: str, hands: int, decisions: int, wrong: int, cost: float) -> Week:
    return Week(date.fromisoformat(monday), hands, 1 - wrong / decisions, 100 * cost / hands)


def _by_leak(habits: list[tuple[str, str, int, float, int, int]], hands: int) -> list[Leak]:
    found: dict[str, Leak] = {}
    for name, habit, times, cost, result, place in habits:
        so_far = found.get(name, Leak(name, 0, 0, [], (0, 0)))
        found[name] = Leak(
            name,
            so_far.times + times,
            so_far.cost + 100 * cost / hands,
            [*so_far.habits, (rows.read_phrase(habit), times)],
            max(so_far.latest, (result, place)),
        )
    return sorted(found.values(), key=lambda leak: -leak.cost)
