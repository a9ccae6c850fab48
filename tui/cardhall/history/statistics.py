"""Totals over a player's hands, and the reviews that split the result into edge, skill and luck."""

import time
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from cardhall.game import Review
from cardhall.games import game_named
from cardhall.history import rows
from cardhall.history.archive import Archive, Filter
from cardhall.language import Phrase
from cardhall.money import CHIP

PLOT_POINTS = 400


@dataclass(frozen=True)
class Habit:
    what: Phrase
    times: int
    cost: int


@dataclass
class Statistics:
    """Amounts are hundredths. Chips and scores are never added together."""

    hands: int = 0
    wins: int = 0
    pushes: int = 0
    losses: int = 0
    specials: Counter[str] = field(default_factory=Counter)
    """For each game played, its blackjacks or springs."""
    roles: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Wins and hands in each of the games' roles, by the key of its label."""
    bet: int = 0
    net: int = 0
    side_bet: int = 0
    side_net: int = 0
    """Side bets count in these two and in the plot, and in no other figure."""
    score: int = 0
    """The net of the hands played without chips."""
    longest_wins: int = 0
    longest_losses: int = 0
    streak: int = 0
    """Wins in a row at the end, or losses as a negative number. A push breaks neither."""
    plot: list[int] = field(default_factory=list)
    """One preset's bankroll or score over time; for several presets, the running net."""
    one_preset: bool = True
    reviewed: int = 0
    to_review: int = 0
    edge: int = 0
    mistakes: int = 0
    luck: int = 0
    """Over the reviewed hands, `edge + mistakes + luck` is their net."""
    habits: list[Habit] = field(default_factory=list)
    fresh_starts: int = 0
    adjusted: int = 0
    """What those added to bankrolls, or took from them. It is no part of `net`."""


def statistics(archive: Archive, which: Filter) -> Statistics:
    """Reads every hand that matches; safe on any thread."""
    where, values = which.where(archive.player)
    total = Statistics()
    balances, running, purses = array("q"), array("q", [0]), set()
    expected, reviewed_net = 0.0, 0
    with archive.database.reading_apart() as connection, rows.decoding():
        for (
            preset,
            game,
            bet,
            whole,
            balance,
            special,
            expects,
            side_bet,
            side_net,
        ) in connection.execute(
            "SELECT preset, game, bet, net, balance, special, expected, side_bet, side_net"
            f" FROM results WHERE {where} ORDER BY id",
            values,
        ):
            _count(total, bet, net := whole - side_net)
            total.side_bet += side_bet
            total.side_net += side_net
            total.specials[game] += special is not None
            purses.add((preset, bet > 0))
            if not balances:
                balances.append(balance - whole)
            balances.append(balance)
            running.append(total.net + total.side_net)
            if bet and expects is None:
                total.to_review += 1
            elif bet:
                total.reviewed += 1
                expected += expects
                reviewed_net += net
        for game in map(game_named, total.specials):
            if game.roles:
                query = f"SELECT summary, sum(net > 0), count(*) FROM results WHERE {where}"
                _count_roles(total, game.roles, connection.execute(f"{query} GROUP BY 1", values))
        habits = connection.execute(
            "SELECT habit, count(*), sum(cost) FROM results JOIN mistakes ON result = id"
            f" WHERE {where} GROUP BY habit ORDER BY 3 DESC",
            values,
        ).fetchall()
        total.habits = [Habit(rows.read_phrase(h), n, round(c * CHIP)) for h, n, c in habits]
        if which == Filter(which.preset, since=which.since, until=which.until):
            top_ups = f"SELECT count(*), coalesce(sum(amount), 0) FROM top_ups WHERE {where}"
            total.fresh_starts, total.adjusted = connection.execute(top_ups, values).fetchone()
    total.edge = round(expected * CHIP)
    total.mistakes = -round(sum(cost for *_, cost in habits) * CHIP)
    total.luck = reviewed_net - total.edge - total.mistakes
    total.one_preset = len(purses) <= 1
    points = balances if total.one_preset else running
    count = min(len(points), PLOT_POINTS)
    total.plot = [points[i * (len(points) - 1) // max(count - 1, 1)] for i in range(count)]
    return total


def _count_roles(
    total: Statistics, roles: Mapping[str, str], summaries: Iterable[tuple[str, int, int]]
) -> None:
    for summary, wins, hands in summaries:
        if role := roles.get(rows.read_phrase(summary).key):
            won, played = total.roles.get(role, (0, 0))
            total.roles[role] = won + wins, played + hands


def _count(total: Statistics, bet: int, net: int) -> None:
    total.hands += 1
    total.bet += bet
    if bet:
        total.net += net
    else:
        total.score += net
    if net > 0:
        total.wins += 1
        total.streak = max(total.streak, 0) + 1
        total.longest_wins = max(total.longest_wins, total.streak)
    elif net < 0:
        total.losses += 1
        total.streak = min(total.streak, 0) - 1
        total.longest_losses = max(total.longest_losses, -total.streak)
    else:
        total.pushes += 1


def review_some(archive: Archive, which: Filter, seconds: float) -> dict[int, Review]:
    """Review the newest hands for chips that have no review, for a while. Safe on any thread."""
    reviews, until = {}, time.monotonic() + seconds
    for entry, record in archive.stream(replace(which, unreviewed=True), newest_first=True):
        reviews[entry.id] = record.game.review(record.deal, record.moves, record.seat)
        if time.monotonic() > until:
            break
    return reviews


def keep_reviews(archive: Archive, reviews: dict[int, Review]) -> None:
    """Only the mistakes are kept: a replay works the other verdicts out again."""
    with archive.database.writing() as connection:
        for result, review in reviews.items():
            connection.execute(
                "UPDATE results SET expected = ? WHERE id = ?", [review.expected or 0, result]
            )
            connection.executemany(
                "INSERT OR REPLACE INTO mistakes VALUES (?, ?, ?, ?)",
                [
                    (result, verdict.index, rows.phrase_text(verdict.habit), verdict.cost)
                    for verdict in review.verdicts
                    if verdict.cost > 0 and verdict.habit
                ],
            )
