"""Dou Dizhu's engine in CPU time, and the bombs in a deal."""

import time
from random import Random
from statistics import fmean, quantiles

from cardhall.core.game import Deal
from cardhall.core.record import HandRecord
from cardhall.doudizhu.engine.ranks import ranks_of, tally
from cardhall.formats.hand_line import read_line, write_line
from tests.benchmarks.measuring import report
from tests.support import preset

GAMES, DEALS = 300, 10_000


def milliseconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def random_games(name):
    table, rng = preset(name), Random(1)
    for _ in range(GAMES):
        round = table.game.start(deal := Deal(table.rules, table.game.shuffle(table.rules, rng)))
        while round.turn is not None:
            round.apply(rng.choice(round.legal_moves()))
        yield HandRecord(name, deal, round.moves)


def as_at_a_table(record):
    """Before each move, the seat's view and whether it must pass."""
    round = record.game.start(record.deal)
    for move in record.moves:
        record.game.forced_move(round.view(round.turn))
        round.apply(move)


def bombs(name):
    table, rng = preset(name), Random(1)
    for _ in range(DEALS):
        pack = table.game.shuffle(table.rules, rng)
        yield sum(tally(ranks_of(pack[n : n + 17])).count(4) for n in (0, 17, 34))


def main():
    for name in ("doudizhu", "doudizhu-wild", "doudizhu-no-shuffle"):
        records = []
        listing = milliseconds(records.extend, random_games(name)) / GAMES
        report(f"{name}: a random game, listing every move", f"{listing:.1f} ms")
        times = [milliseconds(as_at_a_table, record) for record in records]
        report("  the same moves as a table makes them", f"{fmean(times):.1f} ms")
        times = [milliseconds(read_line, write_line(record)) for record in records[:100]]
        report(
            "  reading its line, median and worst",
            f"{quantiles(times)[1]:.0f} and {max(times):.0f} ms",
        )
        report("  fours of a rank in the three hands as dealt", f"{fmean(bombs(name)):.2f}")


if __name__ == "__main__":
    main()
