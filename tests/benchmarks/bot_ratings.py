"""Measures the fixed ratings of the Dou Dizhu bots, from whole matches between them."""

from itertools import pairwise
from math import log, sqrt
from random import Random

import click
from openskill.models import PlackettLuce

from cardhall.doudizhu.game import GAME
from tests.doudizhu.matches import benchmark_deal

MATCH_HANDS, SAMPLES = 10, 20_000
POINTS = 40


def results(levels, deals):
    """What each of the three wins in each deal. They bid first in turn, as in a match."""
    for number in range(deals):
        round = GAME.start(benchmark_deal(number))
        while round.turn is not None:
            view, level = round.view(round.turn), levels[(round.turn + number) % 3]
            round.apply(GAME.forced_move(view) or GAME.bot_move(view, level))
        if not GAME.deals_again(round.view(0)):
            yield [round.net[(player - number) % 3] for player in range(3)]


def share_ahead(one, others, deals):
    """How often one bot finishes a match ahead of one of its two rivals. A tie counts half."""
    hands, rng, ahead = list(results([one, others, others], deals)), Random(0), 0
    for _ in range(SAMPLES):
        own, *rivals = map(sum, zip(*rng.choices(hands, k=MATCH_HANDS), strict=True))
        ahead += sum((own > rival) + (own == rival) / 2 for rival in rivals)
    return ahead / SAMPLES / 2


@click.command()
@click.option("--deals", default=500, help="For each line-up.")
def main(deals):
    # In the model, three players of known skill finish in order with odds of exp(gap / scale).
    scale = POINTS * sqrt(3) * PlackettLuce().beta
    for weaker, stronger in pairwise(GAME.bot_levels):
        alone, paired = share_ahead(stronger, weaker, deals), share_ahead(weaker, stronger, deals)
        share = (alone + 1 - paired) / 2
        gap = scale * log(share / (1 - share))
        print(f"{stronger} finishes ahead of {weaker} in {share:.1%}: {gap:.0f} points")


if __name__ == "__main__":
    main()
