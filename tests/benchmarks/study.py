"""Searching 200,000 hands, indexing an older store, and solving three hands."""

import sys
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from cardhall.core.game import Deal
from cardhall.core.record import HandRecord
from cardhall.doudizhu.endgames.solver import TooMuchWork
from cardhall.doudizhu.endgames.three import REPLAY_LIMIT, ThreePosition, ThreeSolver
from cardhall.doudizhu.engine.ranks import PACK, in_order
from cardhall.store.archive import Archive, Filter, player_id
from cardhall.store.backup.layout import DATABASE
from cardhall.store.database import Database
from cardhall.store.imports import import_hands, prepared
from cardhall.store.results import index_results
from tests.benchmarks.endgames import seconds
from tests.benchmarks.history import open_history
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
    with (
        tempfile.TemporaryDirectory() as top,
        closing(Database(Path(top, DATABASE))) as database,
    ):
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
        import_hands(database, archive.player, [hands[0]._replace(time=int(time.time()) + 1)])
        opened = median(open_history(Path(top))[1] for _ in range(5))
        report("From the key to the list on the screen", f"{1000 * opened:.0f} ms", "100")


def solve():
    """With a replay's limit of work, which takes well over 2 s to reach."""
    rng = Random(1)
    for name, sizes, deals in (("1 to 12", range(1, 13), 100), ("12", [12], 30)):
        times, quick = [], 0
        for deal in range(deals):
            cards = iter(rng.sample(PACK, len(PACK)))
            hands = (in_order([next(cards) for _ in range(rng.choice(sizes))]) for _ in range(3))
            position, began = ThreePosition(tuple(hands), deal % 3), time.process_time()
            with suppress(TooMuchWork):
                ThreeSolver(position, REPLAY_LIMIT).winning(position)
                quick += time.process_time() - began < 2
            times.append(time.process_time() - began)
        figure = f"{median(times):.3f}, {sorted(times)[deals * 95 // 100 - 1]:.2f} s"
        report(f"Three hands of {name}, {quick} of {deals} within 2 s: median, 95%", figure, "2 s")


def main():
    search()
    solve()


if __name__ == "__main__":
    globals()[sys.argv[1] if sys.argv[1:] else "main"]()
