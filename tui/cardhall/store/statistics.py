"""Totals over a player's hands."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cardhall.core.games import game_named
from cardhall.store import rows
from cardhall.store.archive import REVIEWED, Archive, Filter
from cardhall.store.bankrolls import IMPORTED
from cardhall.store.reviews import Judged, add_up_reviews

PLOT_POINTS = 400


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
    to_review: int = 0
    judged: Judged = field(default_factory=Judged)
    fresh_starts: int = 0
    adjusted: int = 0
    """What those added to bankrolls, or took from them. It is no part of `net`."""


def statistics(archive: Archive, which: Filter) -> Statistics:
    """Reads every hand that matches; safe on any thread."""
    where, values = which.where(archive)
    total = Statistics(judged=add_up_reviews(archive, which))
    balances, running, purses = list[int](), [0], set()
    with archive.database.reading_apart() as connection, rows.decoding():
        found = connection.execute(
            f"SELECT preset, game, bet, net, balance, special, {REVIEWED}, side_bet, side_net"
            f" FROM results WHERE {where} ORDER BY id",
            values,
        )
        for preset, game, bet, whole, balance, special, reviewed, side_bet, side_net in found:
            _count(total, bet, whole - side_net)
            total.side_bet += side_bet
            total.side_net += side_net
            total.specials[game] += special is not None
            purses.add((preset, bet > 0))
            if not balances:
                balances.append(balance - whole)
            balances.append(balance)
            running.append(total.net + total.side_net)
            total.to_review += not reviewed
        for game in map(game_named, total.specials):
            if game.roles:
                query = f"SELECT summary, sum(net > 0), count(*) FROM results WHERE {where}"
                _count_roles(total, game.roles, connection.execute(f"{query} GROUP BY 1", values))
        if which == Filter(which.preset, since=which.since, until=which.until):
            found = connection.execute(f"SELECT amount FROM top_ups WHERE {where}", values)
            top_ups = [amount for (amount,) in found]
            total.fresh_starts, total.adjusted = len(top_ups), sum(top_ups)
    total.one_preset = len(purses) <= 1 and not any(key.endswith(IMPORTED) for key, _ in purses)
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
