"""The endgame solver's time: on the reference endgames, on larger hands, and in the puzzles."""

import json
import resource
import subprocess
import time
from contextlib import suppress
from random import Random
from statistics import median

from cardhall.doudizhu.endgames.attempt import Attempt
from cardhall.doudizhu.endgames.puzzles import shipped
from cardhall.doudizhu.endgames.solver import Solver, TooMuchWork
from cardhall.doudizhu.engine.plays import move_of
from cardhall.doudizhu.engine.ranks import PACK, in_order
from tests.benchmarks.measuring import report
from tests.doudizhu.tables import DATA
from tests.terminal import CARDHALL

DEALS = 10


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def solved(hand, against):
    solver = Solver(hand, against)
    with suppress(TooMuchWork):
        solver.winning(solver.start)
        return True
    return False


def command_seconds(hand, against):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([*CARDHALL, "solve", hand, against, "--json"], check=True, capture_output=True)
    return used() - before


def replies(puzzle, rng):
    """The opponent's time for each move, against a player who moves at random."""
    solver = (attempt := Attempt.of(puzzle)).solver()
    while attempt.winner is None:
        position = attempt.position
        if attempt.turn:
            yield seconds(solver.best, position)
        play = solver.best(position) if attempt.turn else rng.choice(solver.options(position))
        attempt = attempt.after(move_of(play))


def spread(times):
    return f"{1000 * median(times):,.1f} and {1000 * max(times):,.0f} ms"


def main():
    lines = (DATA / "doudizhu-endgames.jsonl").read_text().splitlines()
    reference = [(endgame["hand"], endgame["against"]) for endgame in map(json.loads, lines)]
    times = [seconds(solved, *hands) for hands in reference]
    report("The reference endgames: median and worst", spread(times), "median 200 ms")
    report("  as whole commands", spread([command_seconds(*hands) for hands in reference]))
    rng = Random(1)
    times = [each for puzzle in shipped() for each in replies(puzzle, rng)]
    report("The opponent's reply in a puzzle", spread(times))
    for size in (13, 15, 17):
        rng = Random(size)
        deals = [rng.sample(PACK, 2 * size) for _ in range(DEALS)]
        times, answers = [], 0
        for cards in deals:
            start = time.process_time()
            answers += solved(in_order(cards[:size]), in_order(cards[size:]))
            times.append(time.process_time() - start)
        report(f"Random hands of {size} each; {answers} of {DEALS} solved", spread(times))
    report("Peak memory", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")


if __name__ == "__main__":
    main()
