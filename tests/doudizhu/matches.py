"""Matches between bots, for the benchmarks. A player is a function from a view to a move."""

from functools import partial
from statistics import fmean, stdev

from cardhall.doudizhu.game import GAME
from tests.doudizhu.tables import played, shuffled


def bot(level):
    return partial(GAME.bot_move, level=level)


def benchmark_deal(number, **rules):
    """Training draws its deals from another generator, and nothing is tuned on these."""
    return shuffled(f"benchmark {number}", **rules)


def finish(round, players):
    while round.turn is not None:
        view = round.view(round.turn)
        round.apply(players[round.turn](view) if view.can_beat else "pass")
    return round


def play_out(number, landlord, peasants):
    """The landlord's score in a game without bidding: 2, doubled by bombs and not by a spring."""
    round = finish(played(benchmark_deal(number), "bid 3"), [landlord, peasants, peasants])
    return 2 * round.view(0).stake.bomb_factor * (1 if round.net[0] > 0 else -1)


def duplicate(player, opponent, deals):
    """For each deal, the score of the player's side as the landlord and as the peasants."""
    return [(play_out(n, player, opponent), -play_out(n, opponent, player)) for n in range(deals)]


def interval(samples):
    """The mean, and half the width of its 95% interval."""
    samples = list(samples)
    return fmean(samples), 1.96 * stdev(samples) / len(samples) ** 0.5
