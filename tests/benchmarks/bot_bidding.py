"""What the expert's answers before the first lead gain, when the expert plays every card."""

from collections import Counter, defaultdict
from functools import cache
from statistics import fmean

import click

from cardhall.core.money import CHIP
from cardhall.doudizhu.game import GAME
from tests.doudizhu.matches import benchmark_deal, bot, finish, interval
from tests.doudizhu.tables import played

POINTS, GRAB = {}, {"style": "grab", "doubling": True, "open_hand": True}


def never(word):
    """The expert, but for one question that it always declines."""

    def move(view):
        no, *others = view.legal_moves()
        return no if others[0].startswith(word) else GAME.bot_move(view, "expert")

    return move


EXPERT = bot("expert")
BASELINES = {
    "points, never bidding": (POINTS, never("bid")),
    "points, bidding as normal": (POINTS, bot("normal")),
    "grab, never calling": (GRAB, never("call")),
    "grab, never grabbing": (GRAB, never("grab")),
    "grab, never doubling": (GRAB, never("double")),
    "grab, never opening": (GRAB, never("open")),
    "grab, answering as normal": (GRAB, bot("normal")),
}


def answered(number, bidding, players):
    round = played(benchmark_deal(number, bidding=bidding))
    while round.turn is not None and (view := round.view(round.turn)).phase != "playing":
        round.apply(players[round.turn](view))
    return round


def gains(number):
    """The expert's gain over each baseline at each kind of table, as a mean of the three seats."""

    @cache
    def plays(landlord, opened):
        """The play of the cards depends on nothing else that was said."""
        said = [*["bid 0"] * landlord, "bid 3", "open" if opened else "no open"]
        round = played(benchmark_deal(number, bidding={"open_hand": True}), *said)
        return finish(round, [EXPERT] * 3).moves[len(said) :]

    def net(bidding, seat, player, table):
        round = answered(number, bidding, [player if n == seat else bot(table) for n in range(3)])
        if round.turn is not None:
            for move in plays(round.turn, "open" in round.moves):
                round.apply(move)
        return round.net[seat] / CHIP

    for table in ("expert", "normal"):
        for name, (bidding, baseline) in BASELINES.items():
            ours, theirs = (
                fmean(net(bidding, seat, player, table) for seat in range(3))
                for player in (EXPERT, baseline)
            )
            yield f"the others answer as {table}; against {name}", ours - theirs


@click.command()
@click.option("--deals", default=1000, show_default=True)
def main(deals):
    samples, bids, words = defaultdict(list), Counter(), Counter()
    for number in range(deals):
        for name, gain in gains(number):
            samples[name].append(gain)
        bids[answered(number, POINTS, [EXPERT] * 3).view(0).stake.bid] += 1
        words.update(set(answered(number, GRAB, [EXPERT] * 3).moves))
    for name, gained in samples.items():
        print("{}: {:+.2f} ± {:.2f} a game (target: above 0)".format(name, *interval(gained)))
    for title, counts in (("the highest bid is", bids), ("someone says", words)):
        shares = ", ".join(f"{key} {count / deals:.0%}" for key, count in sorted(counts.items()))
        print(f"among three experts, {title}: {shares}")


if __name__ == "__main__":
    main()
