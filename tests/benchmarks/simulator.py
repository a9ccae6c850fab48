"""Speed and memory of the simulator: python -m tests.benchmarks.simulator"""

import resource
import time

from cardhall.blackjack.simulate.run import Simulator
from tests.benchmarks.odds import report
from tests.blackjack.odds.tables import BUILT_IN, VARIANTS

ROUNDS = 20_000_000
BET = 1000


def rate(simulator, rounds):
    """In rounds a second, the middle of three runs. On one core, they are seconds of CPU."""
    clock = time.process_time if simulator.cores == 1 else time.perf_counter
    seconds = []
    for seed in range(3):
        started = clock()
        simulator.mean(rounds, BET, seed)
        seconds.append(clock() - started)
    return rounds / sorted(seconds)[1]


def main():
    vegas, started = BUILT_IN["vegas-strip"], time.perf_counter()
    simulator = Simulator(vegas)
    report(
        "Getting ready (the first time, Numba compiles)", f"{time.perf_counter() - started:.1f} s"
    )
    for rounds in (ROUNDS // 10, 10 * ROUNDS):
        simulator.mean(rounds, BET, 1)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        report(f"Peak memory after {rounds:,} rounds", f"{peak:.0f} MB", "constant")
    for name, rules in BUILT_IN.items():
        millions = rate(Simulator(rules, cores=1), ROUNDS) / 1e6
        target = f"at least {8 if name in VARIANTS else 10}"
        report(f"Rounds a second on one core, {name}", f"{millions:.1f} M", target)
    millions, cores = rate(simulator, 2 * ROUNDS) / 1e6, simulator.cores
    report(f"  on {cores} cores, vegas-strip", f"{millions:.1f} M", f"at least {10 * cores}")


if __name__ == "__main__":
    main()
