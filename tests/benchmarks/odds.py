"""Speed, memory and approximations of the exact analysis: python -m tests.benchmarks.odds"""

import resource
import subprocess
import sys
import time
from random import Random
from statistics import median

from cardhall.blackjack.coach import advise, house_edge, position_of
from cardhall.blackjack.coach.advice import answer, described
from cardhall.blackjack.coach.side_odds import line_chances
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.paytable import MOST_LINES, Line, SideBet
from cardhall.blackjack.game import GAME
from cardhall.blackjack.odds.running_out import LastCards, can_follow
from cardhall.core.cards import RANKS, Card, parse_cards
from cardhall.core.game import Deal
from tests.blackjack.odds.brute_force import BET, BruteForce
from tests.blackjack.odds.tables import BUILT_IN, VARIANTS, random_table, table, view_after
from tests.blackjack.odds.test_brute_force import advice_on
from tests.blackjack.odds.test_reference import REFERENCE, rules_of

# In a new process, so that nothing is cached. Only the loading of NumPy itself is left out.
FULL_ANALYSIS = """
import sys, time, numpy
from cardhall.blackjack.coach import house_edge
from cardhall.settings.presets import Presets
rules = Presets().load(sys.argv[1]).rules
started = time.perf_counter()
house_edge(rules)
seconds = time.perf_counter() - started
# `getrusage` would count the memory of the process that started this one.
print(seconds, int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]) / 1024)
"""


def main():
    side_bets()
    full_analysis()
    decisions()
    variants()
    memory()
    splits()
    watchful_splits()
    running_out()
    short_splits()


def report(what, figure, target=""):
    print(f"{what:58}{figure:>12}  {target}")


def timed(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout


def first_analysis(name):
    """Seconds and megabytes."""
    runs = [[float(word) for word in python("-c", FULL_ANALYSIS, name).split()] for _ in range(7)]
    return map(median, zip(*runs, strict=True))


def full_analysis():
    seconds, megabytes = first_analysis("vegas-strip")
    report(
        "Full analysis of vegas-strip, first in a process", f"{seconds:.3f} s", "aim 0.25, most 1"
    )
    report("  peak memory of that process", f"{megabytes:.0f} MB", "under 300")
    house_edge(table())
    again = [timed(house_edge, table(resplit_aces=True, blackjack=f"{n}:9")) for n in range(1, 8)]
    report("  a later one, of six decks with resplits", f"{median(again):.3f} s")
    whole = [timed(python, "-m", "cardhall", "edge", "vegas-strip") for _ in range(7)]
    report("  all of `cardhall edge vegas-strip`", f"{median(whole):.3f} s", "most 1")
    rng = Random(1)
    slowest = max(timed(house_edge, random_table(rng)) for _ in range(60))
    report("  the slowest of 60 random presets", f"{slowest:.3f} s", "most 1.5")


def views(rules, rng, rounds):
    """Each decision of so many rounds of the best play, from any depth of the shoe."""
    for _ in range(rounds):
        cards = GAME.shuffle(rules, rng)
        top = rng.randint(0, GAME.cut(rules) - 1) if GAME.cut(rules) else 0
        bets = [0 if rules.for_points else rules.stakes.min]
        round_ = GAME.start(Deal(rules, cards[top:] + cards[:top], bets, seen=cards[:top]))
        while round_.turn is not None:
            yield (view := round_.view(0))
            round_.apply(advise(view).best)


def decisions():
    rng = Random(2)
    plain = [rules for name, rules in BUILT_IN.items() if name not in VARIANTS]
    times = [timed(advise, view) for rules in plain for view in views(rules, rng, 100)]
    what = f"One decision, median of {len(times)} on the plain presets"
    report(what, f"{median(times) * 1000:.1f} ms", "under 20")
    for name, rules in (
        ("vegas-strip", BUILT_IN["vegas-strip"]),
        ("ties by more cards", table(ties="more-cards", resplit_aces=True, hit_split_aces=True)),
    ):
        pairs = [
            view_after(rules, f"{pair} {up} {pair} 7", *["decline"] * (up == "A"))
            for pair in "A23456789T"
            for up in "A23456789T"
        ]
        slowest = max(timed(advise, view) for view in pairs)
        report(f"  the slowest of 100 pairs, {name}", f"{slowest * 1000:.0f} ms", "under 250")


def variants():
    rng = Random(6)
    for name in VARIANTS:
        seconds, megabytes = first_analysis(name)
        report(f"Full analysis of {name}, first in a process", f"{seconds:.3f} s", "most 1.5")
        report("  peak memory of that process", f"{megabytes:.0f} MB", "under 300")
        times = [timed(advise, view) for view in views(BUILT_IN[name], rng, 200)]
        report(f"  a decision, median of {len(times)}", f"{median(times) * 1e3:.1f} ms", "under 30")
        report("  the slowest of them", f"{max(times) * 1e3:.0f} ms")


def side_bets():
    """Each is new to the cache, for its number of decks."""
    lines = [
        Line(name="Any", ranks=f"{RANKS[n % 13]} {RANKS[n // 13]} 7", suits="same", pays=f"{n}:1")
        for n in range(1, MOST_LINES + 1)
    ]
    longest = SideBet(name=f"{MOST_LINES} lines", cards="hand+up", lines=tuple(lines))
    for bet in (*BUILT_IN["downtown"].offered.values(), longest):
        seconds = median(timed(line_chances, table(decks=decks), bet) for decks in range(1, 9))
        report(f"A side bet's edge, median of 8: {bet.name}", f"{seconds * 1e3:.1f} ms", "under 50")


def memory():
    rng, calls = Random(3), 0
    for goal in (2000, 4000):
        while calls < goal:
            calls += sum(1 for _ in views(random_table(rng), rng, 5))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        report(
            f"Peak memory after {goal} more decisions, random presets",
            f"{peak:.0f} MB",
            "under 300",
        )


def splits():
    """How much more a split is worth to hands that also know how many of the pair are out."""
    gaps = [0.0]
    for row in REFERENCE.data["odds"]:
        if "split" in row:
            cards = (parse_cards(row[key]) for key in ("hand", "up", "seen"))
            value = answer(described(rules_of(row["preset"]), *cards)).values[Move.SPLIT]
            gaps.append(row["split"][1] - value)
    report(f"Split below the reference's high end, most of {len(gaps) - 1}", f"{max(gaps):.1e}")
    gaps = [row["ev"][1] - house_edge(rules_of(row["preset"])) for row in REFERENCE.data["edge"]]
    report(f"House edge below the reference's high end, most of {len(gaps)}", f"{max(gaps):.1e}")


def watchful_splits():
    """Against a brute force in which each hand also knows the other's cards, where that counts."""
    rules, rng, gaps = table(max_hands=2, insurance=False), Random(5), []
    for _ in range(12):
        pair, up, other = (Card(rank) for rank in rng.sample("56789", 3))
        shoe = [pair] * 3 + [up] * 2 + [other] * 4 + [Card("T")] * 7
        brute = BruteForce(rules, shoe)
        brute.value([pair, up, pair])
        view, true = brute.decisions[-1]
        gaps.append(true[Move.SPLIT] - advice_on(view, shoe).values[Move.SPLIT])
    report("Split below perfect play, 13 cards unseen: median of 12", f"{median(gaps):.3f}")
    report("  the most", f"{max(gaps):.3f}")


def running_out():
    """Against a brute force in which the discards are shuffled in once the shoe is empty."""
    rules, rng = table(decks=1, penetration=0.9, double="none", max_hands=1), Random(4)
    errors = []
    while len(errors) < 80:
        cards = [by_value(card) for card in GAME.shuffle(rules, rng)]
        left = rng.randint(6, 9)
        view = GAME.start(Deal(rules, cards, [10], seen=cards[left:])).view(0)
        # Low hands can go on in too many ways for the brute force.
        if Move.HIT not in view.legal_moves or hard_total(view) < 13:
            continue
        brute = BruteForce(rules, cards[:left], discards=cards[left:])
        brute.value(cards[:3])
        true, advice = brute.decisions[-1][1], advise(view)
        errors += [abs(advice.values[move] - true[move]) for move in true]
    report("The last 6 to 9 cards: the greatest error in 40 decisions", f"{max(errors):.1e}")
    times, gaps = [], []
    for _ in range(60):
        view = pair_from(table(decks=1), rng, rng.randint(6, 18))
        position, start = position_of(view), time.perf_counter()
        value = advise(view).values[Move.SPLIT]
        times.append(time.perf_counter() - start)
        if not can_follow(position):
            gaps.append(abs(value - LastCards(position).prospects().values[Move.SPLIT]))
    report("  a pair from the last 6 to 18 cards: median of 60", f"{median(times):.3f} s")
    report("  the slowest", f"{max(times):.2f} s")
    report(f"  a split too long to follow: the greatest error of {len(gaps)}", f"{max(gaps):.3f}")


def short_splits():
    """Against a brute force of two hands that share one more bet."""
    rules, rng, gaps = table(max_hands=2, hole_card="exposed"), Random(6), []
    for _ in range(8):
        pair, other = rng.choice(["92", "83", "74", "65"])
        shoe = parse_cards(f"{pair} " * 3 + f"{other} " * 4 + "T " * 14 + "7")
        brute = BruteForce(rules, shoe, bankrolls=[3 * 100 * BET])
        brute.value(parse_cards(f"{pair} T {pair} {rng.choice(['7', other])}"))
        view, true = brute.decisions[-1]
        gaps.append(abs(true[Move.SPLIT] - advice_on(view, shoe).values[Move.SPLIT]))
    report("A split with one bet to spare, 18 cards unseen: most of 8", f"{max(gaps):.3f}")


def pair_from(rules, rng, left):
    while True:
        cards = GAME.shuffle(rules, rng)
        view = GAME.start(Deal(rules, cards, [10], seen=cards[left:])).view(0)
        if Move.SPLIT in view.legal_moves:
            return view


def hard_total(view):
    return sum(VALUES[card.rank] for card in view.showing[1:])


def by_value(card):
    return Card("A23456789T"[VALUES[card.rank] - 1])


if __name__ == "__main__":
    main()
