"""The expert's bidding against `normal`'s, in full games where the expert plays every card."""

from functools import cache

import click

from cardhall.doudizhu.bots.position import Position
from cardhall.doudizhu.game import GAME
from cardhall.money import CHIP
from tests.doudizhu.matches import benchmark_deal, finish, interval


def scores(number):
    """What the expert's bidding gains over `normal`'s in a seat, against each kind of table."""
    known = {}

    def player(bidding):
        def move(view):
            if view.phase == "bidding":
                return GAME.bot_move(view, bidding)
            # Games with the same landlord repeat each other, whatever the bid.
            if (position := Position.of(view)) not in known:
                known[position] = GAME.bot_move(view, "expert")
            return known[position]

        return move

    @cache
    def net(*levels):
        return finish(GAME.start(benchmark_deal(number)), list(map(player, levels))).net

    def gain(seat, table):
        ours, theirs = (
            net(*(level if n == seat else table for n in range(3)))[seat]
            for level in ("expert", "normal")
        )
        return (ours - theirs) / CHIP

    return [sum(gain(seat, table) for seat in range(3)) / 3 for table in ("normal", "expert")]


@click.command()
@click.option("--deals", default=2000, show_default=True)
def main(deals):
    columns = zip(*map(scores, range(deals)), strict=True)
    for table, gains in zip(("normal", "expert"), columns, strict=True):
        gain = "{:+.2f} ± {:.2f}".format(*interval(gains))
        print(f"the other two bid as {table}: {gain} points a game (target: above 0)")


if __name__ == "__main__":
    main()
