"""Stored reviews: making them, and what they add up to."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from msgspec.structs import replace

from cardhall.core.game import Review
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP
from cardhall.core.record import HandRecord
from cardhall.protocol.progress import HandReview
from cardhall.store import rows
from cardhall.store.archive import MISTAKES, REVIEWED, Archive, Filter, HistoryEntry

# Each point of the trend has at least this many decisions.
TREND_POINTS, LEAST_DECISIONS = 20, 20
_BATCH = 200

KeepReviews = Callable[[list[HandReview]], object]


@dataclass(frozen=True)
class Habit:
    what: Phrase
    times: int
    cost: int


@dataclass
class Judged:
    """Over the reviewed hands. Amounts are hundredths, of hands for chips."""

    decisions: int = 0
    wrong: int = 0
    trend: list[float] = field(default_factory=list)
    """The accuracy over equal runs of decisions, the oldest first."""
    hands: int = 0
    edge: int = 0
    mistakes: int = 0
    luck: int = 0
    """`edge + mistakes + luck` is the hands' net."""
    more: int = 0
    """What perfect play would have expected beyond the player's standard."""
    habits: list[Habit] = field(default_factory=list)

    @property
    def accuracy(self) -> float:
        return 1 - self.wrong / self.decisions


def add_up_reviews(archive: Archive, which: Filter) -> Judged:
    where, values = which.where(archive)
    reviewed = f"WHERE {where} AND {REVIEWED}"
    with archive.database.reading_apart() as connection, rows.decoding():
        hands, net, expected, more = connection.execute(
            "SELECT count(*), total(net - side_net), total(expected), total(more)"
            f" FROM results {reviewed} AND bet",
            values,
        ).fetchone()
        habits = connection.execute(
            "SELECT habit, count(*), sum(mistakes.cost) FROM results JOIN mistakes ON result = id"
            f" {reviewed} AND bet GROUP BY habit ORDER BY 3 DESC",
            values,
        ).fetchall()
        counts = connection.execute(
            f"SELECT decisions, mistake_count FROM results {reviewed} AND decisions ORDER BY id",
            values,
        )
        so_far = list(accumulate(counts, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=(0, 0)))
        named = [Habit(rows.read_phrase(what), n, round(cost * CHIP)) for what, n, cost in habits]
    edge, mistakes = round(expected * CHIP), -round(sum(cost for *_, cost in habits) * CHIP)
    luck = round(net) - edge - mistakes
    decisions, wrong = so_far[-1]
    return Judged(
        decisions, wrong, _trend(so_far), hands, edge, mistakes, luck, round(more * CHIP), named
    )


def _trend(so_far: list[tuple[int, int]]) -> list[float]:
    """From the running counts of decisions and mistakes, after each hand."""
    hands = len(so_far) - 1
    points = min(so_far[-1][0] // LEAST_DECISIONS, TREND_POINTS, hands)
    marks = [so_far[point * hands // points] for point in range(points + 1)] if points > 1 else []
    return [1 - (end[1] - start[1]) / (end[0] - start[0]) for start, end in pairwise(marks)]


def review_some(archive: Archive, which: Filter, seconds: float) -> list[HandReview]:
    """Review the newest hands that have no review, for a while. Safe on any thread.

    A filter by mistakes lets every hand through here, since only its review can tell.
    """
    result = None if which.result == MISTAKES else which.result
    which = replace(which, unreviewed=True, result=result, habit=None, leak=None)
    reviews, until = [], time.monotonic() + seconds
    for entry, record in archive.stream(which, newest_first=True):
        reviews.append(_summed_up(entry.id, record.review(record.seat, archive.standard)))
        if time.monotonic() > until:
            break
    return reviews


def with_reviews(
    archive: Archive, hands: Iterable[tuple[HistoryEntry, HandRecord]], keep: KeepReviews | None
) -> Iterator[tuple[HistoryEntry, HandRecord]]:
    """The hands, each reviewed now if it has not been. `keep` is given the new reviews."""
    made = []
    for entry, record in hands:
        if entry.cost is None:
            review = _summed_up(entry.id, record.review(record.seat, archive.standard))
            entry = replace(entry, mistakes=review.mistakes, cost=review.cost)
            made += [review] if keep else []
        if keep and len(made) == _BATCH:
            keep(made)
            made = []
        yield entry, record
    if keep and made:
        keep(made)


def _summed_up(result: int, review: Review) -> HandReview:
    verdicts, mistakes = review.verdicts, review.mistakes
    habits = [(v.index, v.habit, v.leak, v.cost * v.worth) for v in mistakes if v.habit]
    more = sum(verdict.more for verdict in verdicts)
    return HandReview(result, review.expected or 0, len(verdicts), len(mistakes), more, habits)
