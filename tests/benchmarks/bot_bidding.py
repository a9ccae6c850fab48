"""What the expert's answers before the first lead gain, when the expert plays every card."""

from collections import Counter, defaultdict
from functools import cache

import click

from cardhall.core.money import CHIP
from cardhall.doudizhu.game import GAME
from tests.doudizhu.matches import benchmark_deal, bot, finish, interval
from tests.doudizhu.tables import ONLINE, played

POINTS, GRAB = {}, ONLINE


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
    return tuple(round.moves)


def gains(number, names):
    """The expert's gain over each baseline, as a mean of the three seats."""

    @cache
    def net(name, answers):
        round = played(benchmark_deal(number, bidding=BASELINES[name][0]), *answers)
        return finish(round, [EXPERT] * 3).net

    for name in names:
        bidding, baseline = BASELINES[name]
        ours, gain = answered(number, bidding, [EXPERT] * 3), 0
        for seat in range(3):
            theirs = answered(
                number, bidding, [baseline if n == seat else EXPERT for n in range(3)]
            )
            if theirs != ours:
                gain += net(name, ours)[seat] - net(name, theirs)[seat]
        yield name, gain / 3 / CHIP


@click.command()
@click.argument("words", nargs=-1)
@click.option("--deals", default=1000, show_default=True)
def main(words, deals):
    """WORDS pick comparisons by a part of their names."""
    names = [name for name in BASELINES if not words or any(word in name for word in words)]
    samples, bids, said = defaultdict(list), Counter(), Counter()
    for number in range(deals):
        for name, gain in gains(number, names):
            samples[name].append(gain)
        bids[max(answered(number, POINTS, [EXPERT] * 3))] += 1
        said.update(set(answered(number, GRAB, [EXPERT] * 3)))
    for name, gained in samples.items():
        print("{}: {:+.2f} ± {:.2f} a game (target: above 0)".format(name, *interval(gained)))
    for title, counts in (("the highest bid is", bids), ("someone says", said)):
        shares = ", ".join(f"{key} {count / deals:.0%}" for key, count in sorted(counts.items()))
        print(f"among three experts, {title}: {shares}")


if __name__ == "__main__":
    main()
