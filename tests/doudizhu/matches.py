"""Matches between bots, for the benchmarks. A player is a function from a view to a move."""

from functools import partial
from statistics import fmean, stdev

from cardhall.doudizhu.game import GAME
from cardhall.money import CHIP
from tests.doudizhu.tables import played, shuffled


def bot(level):
    return partial(GAME.bot_move, level=level)


def benchmark_deal(number):
    """Training draws its deals from another generator, and nothing is tuned on these."""
    return shuffled(f"benchmark {number}")


def finish(round, players):
    while round.turn is not None:
        round.apply(players[round.turn](round.view(round.turn)))
    return round


def play_out(number, landlord, peasants):
    """A game without bidding: the first seat is the landlord, at a stake of 1."""
    round = played(benchmark_deal(number), "bid 1", "bid 0", "bid 0")
    return finish(round, [landlord, peasants, peasants])


def duplicate(player, opponent, deals):
    """For each deal, the score of the player's side as the landlord and as the peasants."""
    return [
        (play_out(n, player, opponent).net[0] / CHIP, -play_out(n, opponent, player).net[0] / CHIP)
        for n in range(deals)
    ]


def interval(samples):
    """The mean, and half the width of its 95% interval."""
    samples = list(samples)
    return fmean(samples), 1.96 * stdev(samples) / len(samples) ** 0.5
