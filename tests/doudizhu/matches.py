"""Matches between bots, for the benchmarks. A player is a function from a view to a move."""

from dataclasses import replace
from functools import partial
from statistics import fmean, stdev

from cardhall.core.money import CHIP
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
        round.apply(players[round.turn](view) if not view.must_pass else "pass")
    return round


def play_out(number, landlord, peasants, **rules):
    """The landlord's score in a game without bidding: 2, doubled by bombs and not by a spring."""
    players = [*map(unbid, (landlord, peasants, peasants))]
    round = finish(played(benchmark_deal(number, **rules), "bid 3"), players)
    return 2 * round.view(0).stake.bomb_factor * (1 if round.net[0] > 0 else -1)


def unbid(player):
    """The bid that starts such a game was nobody's choice, so the players do not hear it."""
    return lambda view: player(replace(view, bids=()))


def duplicate(number, player, opponent, **rules):
    """The score of the player's side as the landlord, and as the peasants."""
    return play_out(number, player, opponent, **rules), -play_out(number, opponent, player, **rules)


def duplicate_with_bidding(number, player, opponent, **rules):
    """The player's points alone in a seat, and the opponent's loss alone in the same seat."""
    seat, nets = number % 3, []
    for one, others in ((player, opponent), (opponent, player)):
        players = [one if n == seat else others for n in range(3)]
        nets.append(finish(played(benchmark_deal(number, **rules)), players).net[seat] / CHIP)
    return nets[0], -nets[1]


def interval(samples):
    """The mean, and half the width of its 95% interval."""
    samples = list(samples)
    return fmean(samples), 1.96 * stdev(samples) / len(samples) ** 0.5
