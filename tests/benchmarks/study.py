"""Searching 200,000 hands, indexing an older store, and solving three hands."""

import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles

from cardhall.core.game import Deal
from cardhall.core.record import HandRecord
from cardhall.doudizhu.endgames.solver import TooMuchWork
from cardhall.doudizhu.endgames.three import ThreePosition, ThreeSolver
from cardhall.doudizhu.engine.ranks import PACK, in_order
from cardhall.store.archive import Archive, Filter, player_id
from cardhall.store.database import Database
from cardhall.store.imports import import_hands, prepared
from cardhall.store.results import index_results
from tests.benchmarks.endgames import seconds
from tests.benchmarks.measuring import report
from tests.support import preset

HANDS, DIFFERENT = 200_000, 2_000
SEARCHES = "16 v 10", "8 8 v T", "A A A A v 2", "rocket", "no such note"


def random_hands(rng):
    table = preset()
    for _ in range(DIFFERENT):
        deal = Deal(table.rules, rng.choices(table.rules.deck, k=40), [10])
        hand = table.game.start(deal)
        while hand.turn is not None:
            hand.apply(rng.choice(hand.legal_moves()))
        yield prepared(HandRecord(table.key, deal, hand.moves))


def search():
    with tempfile.TemporaryDirectory() as top, closing(Database(Path(top, "db"))) as database:
        archive = Archive(database, player_id(database))
        hands = list(random_hands(Random(1)))
        import_hands(database, archive.player, hands)
        with database.writing() as connection:
            indexing = seconds(index_results, connection)
        report("Indexing an older store", f"{DIFFERENT / indexing:,.0f} hands/s")
        copies = [hand._replace(time=n) for n in range(1, HANDS // DIFFERENT) for hand in hands]
        import_hands(database, archive.player, copies)
        for text in ("", *SEARCHES):
            page = partial(archive.page, Filter(find=text))
            took = median(seconds(page) for _ in range(5))
            report(f"The first 100 of {HANDS:,} hands for {text!r}", f"{1000 * took:.0f} ms", "200")


def solve():
    rng = Random(1)
    for name, sizes, deals in (("1 to 12", range(1, 13), 200), ("12", [12], 20)):
        times, answers = [], 0
        for deal in range(deals):
            cards = iter(rng.sample(PACK, len(PACK)))
            hands = (in_order([next(cards) for _ in range(rng.choice(sizes))]) for _ in range(3))
            position, began = ThreePosition(tuple(hands), deal % 3), time.process_time()
            with suppress(TooMuchWork):
                ThreeSolver(position).winning(position)
                answers += 1
            times.append(time.process_time() - began)
        figure = f"{median(times):.3f}, {quantiles(times, n=20)[-1]:.2f} s"
        report(f"Three hands of {name}, {answers} of {deals} solved: median, 95%", figure, "2 s")


def main():
    search()
    solve()


if __name__ == "__main__":
    globals()[sys.argv[1] if sys.argv[1:] else "main"]()
