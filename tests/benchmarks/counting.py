"""Speed and memory of counting: python -m tests.benchmarks.counting"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cardhall.blackjack.coach.indices import indices
from cardhall.blackjack.counting.systems import load_system
from cardhall.blackjack.simulate.lab import Conditions
from cardhall.blackjack.simulate.run import Simulator
from tests.benchmarks.measuring import drain, report, wait_for
from tests.blackjack.odds.tables import BUILT_IN
from tests.terminal import ENTER, Terminal, environment

ROUNDS = 10_000_000
BET = 1000
USUAL_RUN = "simulate vegas-strip --ramp auto --indices --bankroll 10000 --bet 10"


def counter(table, system, players=1):
    rules, system = BUILT_IN[table], load_system(system)
    found, conditions = indices(rules, system), Conditions(players)
    return Simulator(rules, system=system, indices=found, conditions=conditions, cores=1)


def millions_a_second(simulator):
    seconds = []
    for seed in range(3):
        started = time.process_time()
        simulator.tally(ROUNDS, BET, seed)
        seconds.append(time.process_time() - started)
    return ROUNDS / statistics.median(seconds) / 1e6


def run(folder, words):
    """The whole command's JSON, its seconds, and those of the CPU."""
    command = [sys.executable, "-m", "cardhall", *words.split(), "--json"]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, env=environment(folder), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(done.stdout), time.perf_counter() - started, cpu


def key_times(program, folder, **variables):
    """In milliseconds: moving the lab's cursor while it works, until the row's help is written."""
    with Terminal([sys.executable, *program], environment(folder, **variables)) as terminal:
        wait_for(terminal, "Vegas Strip")
        terminal.send("\x10counting lab" + ENTER)
        wait_for(terminal, "Working out")
        times = []
        for key, words in [("\x1b[B", "adds to the count"), ("\x1b[A", "rules to play by")] * 30:
            time.sleep(0.05)
            drain(terminal, 0)
            started = time.perf_counter()
            terminal.send(key)
            wait_for(terminal, words)
            times.append(1000 * (time.perf_counter() - started))
    return f"{statistics.median(times):.0f} ms, {max(times):.0f} ms"


def main():
    simulator = counter("vegas-strip", "hi-lo")
    for rounds in (2_000_000, 200_000_000):
        simulator.tally(rounds, BET, 1)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        report(f"Peak memory after {rounds:,} counted rounds", f"{peak:.0f} MB")
    tables = [name for name, rules in BUILT_IN.items() if rules.decks]
    for table, system in [*((table, "hi-lo") for table in tables), ("vegas-strip", "ko")]:
        rate = millions_a_second(counter(table, system))
        report(f"Counted rounds a second on one core, {table}, {system}", f"{rate:.1f} M")
    alone, seven = (millions_a_second(counter("vegas-strip", "hi-lo", n)) for n in (1, 7))
    report("A round among seven players, in rounds alone", f"{alone / seven:.1f}", "at most 5")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for table in tables:
            first, again = (run(folder / table, f"indices {table}")[2] for _ in range(2))
            report(f"Indices, then cached, {table}", f"{first:.1f} s, {again:.2f} s")
        for seed in range(1, 7):
            found, seconds, cpu = run(folder / "vegas-strip", f"{USUAL_RUN} --seed {seed}")
            score = f"SCORE {found['score']:.1f} ± {found['score_stderr']:.1f}"
            report(f"A counter's run, seed {seed}", f"{seconds:.1f} s, {cpu:.1f} of CPU, {score}")
        usual = ["-m", "cardhall"]
        for what, program, variables in (
            ("compiled", usual, {}),
            ("while Numba compiles", usual, {"NUMBA_CACHE_DIR": name}),
        ):
            times = key_times(program, folder / what, **variables)
            report(f"A key in the lab, median and worst, {what}", times)


if __name__ == "__main__":
    main()
