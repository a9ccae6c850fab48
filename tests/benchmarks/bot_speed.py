"""The Dou Dizhu bots' time for a decision, and the expert's size."""

import resource
import sys
import time
from statistics import median, quantiles

from cardhall.doudizhu.advice import expert_trouble
from cardhall.doudizhu.game import GAME
from tests.doudizhu.matches import benchmark_deal, finish
from tests.doudizhu.tables import played, stacked

DEALS = 300
TARGETS = {"easy": "99th 50", "normal": "99th 50", "expert": "median 10, worst 500"}
VARIANTS = {"wild cards": {"plays": {"wild": True}}, "no shuffle": {"deal": {"shuffle": "none"}}}
# Landlords' hands with hundreds of leads, or of ways to split.
AWKWARD = ["333444555666789TJQKA", "3334445556667778889T", "334455667789TTJJQQKA"]


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def landlord_holding(hand):
    deal = stacked(hand)
    cards = [*deal.cards[:17], *deal.cards[20:], *deal.cards[17:20]]
    return played(type(deal)(deal.rules, cards), "bid 3")


def decision_times(level, rounds):
    """Milliseconds of one core for each decision that offers a choice."""
    times = []

    def timed(view):
        start = time.thread_time()
        move = GAME.bot_move(view, level)
        spent = time.thread_time() - start
        if len(view.legal_moves()) > 1:
            times.append(1000 * spent)
        return move

    for round in rounds:
        finish(round, [timed] * 3)
    return times


def main():
    before, start = peak_megabytes(), time.thread_time()
    assert expert_trouble() is None
    print(f"loading NumPy and the weights: {1000 * (time.thread_time() - start):.0f} ms")
    for level in reversed(GAME.bot_levels):
        times = decision_times(level, (GAME.start(benchmark_deal(n)) for n in range(DEALS)))
        awkward = max(decision_times(level, map(landlord_holding, AWKWARD)))
        print(
            f"{level}: median {median(times):.2f} ms, 99th {quantiles(times, n=100)[-1]:.1f}, "
            f"worst {max(times):.0f}, awkward hands {awkward:.0f} (target: {TARGETS[level]})"
        )
        for name, rules in VARIANTS.items():
            rounds = (GAME.start(benchmark_deal(n, **rules)) for n in range(DEALS // 2))
            times = decision_times(level, rounds)
            print(
                f"  {name}: median {median(times):.2f} ms, 95th {quantiles(times, n=20)[-1]:.1f} "
                f"(target 50), worst {max(times):.0f}"
            )
    from cardhall.doudizhu.bots.network import WEIGHTS

    print(f"added memory, NumPy included: {peak_megabytes() - before:.0f} MB (target 100)")
    print(f"weights: {WEIGHTS.stat().st_size / 1e6:.2f} MB (target 5)")


if __name__ == "__main__":
    main()
