"""A store of 100,000 hands beside one of 100. The hands are really played."""

import asyncio
import os
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from cardhall.hall.hall import Hall
from cardhall.protocol.commands import StartAgain
from cardhall.settings.folders import Home
from cardhall.store.database import Database
from tests.benchmarks.measuring import drain, report, wait_for
from tests.support import Player, preset
from tests.terminal import CARDHALL, Terminal, environment

COUNTS = 100, 100_000


async def fill(folder, count, identity=None):
    rng, database = Random(1), Database(Home.at(folder).database)
    hall = Hall(database, rng=rng)
    guest = hall.register(identity) if identity else hall.register()
    me = Player(hall, guest, await hall.sit_alone(guest, preset()))
    for _ in range(count):
        await me.send(StartAgain())
        await me.bet(10)
        while me.now.in_play:
            await me.move(rng.choice(me.now.view.legal_moves))
        del me.snapshots[:-1]
    database.close()


def open_history(folder):
    """Seconds to the lobby, from there to the list of hands, and to the totals."""
    began = time.perf_counter()
    with Terminal(CARDHALL, environment(folder)) as terminal:
        wait_for(terminal, "Atlantic City")
        lobby = time.perf_counter() - began
        drain(terminal, 1)
        terminal.send("h")
        began = time.perf_counter()
        shown = wait_for(terminal, time.strftime("%m-%d "))
        listed = time.perf_counter() - began
        if b"Streaks" not in shown:
            wait_for(terminal, "Streaks")
        return lobby, listed, time.perf_counter() - began


def run(folder, *words, output=os.devnull):
    """Seconds, and peak megabytes."""
    began = time.perf_counter()
    with Path(output).open("wb") as file:
        process = subprocess.Popen([*CARDHALL, *words], env=environment(folder), stdout=file)
        peak = 0
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
            peak = int(status[0]) / 1024 if status else peak
            time.sleep(0.01)
    assert process.returncode == 0
    return time.perf_counter() - began, peak


def main():
    with tempfile.TemporaryDirectory() as top:
        folders = [Path(top, str(count)) for count in COUNTS]
        for folder, count in zip(folders, COUNTS, strict=True):
            asyncio.run(fill(folder, count))
            open_history(folder)
        runs = [[open_history(folder) for folder in folders] for _ in range(9)]
        for step, what in enumerate(("Start-up", "Opening the history", "Its totals")):
            few, many = (1000 * median(run[store][step] for run in runs) for store in (0, 1))
            figure = f"{few:.0f}, {many:.0f} ms, {many / few:.2f}×"
            report(f"{what}, with 100 and 100,000 hands", figure, "at most 1.2×" * (step < 2))
        file = Path(top, "export.toml")
        peaks = [
            run(folders[1], "export", "--last", n, output=file)[1] for n in ("10000", "100000")
        ]
        report(
            "Export of 10,000 and 100,000 hands: peak memory",
            "{:.0f}, {:.0f} MB".format(*peaks),
            "constant",
        )
        sizes = (path.stat().st_size / 1e6 for path in (file, Home.at(folders[1]).database))
        report("That export's size, and the store's", "{:.0f}, {:.0f} MB".format(*sizes))
        seconds, peak = run(folders[0], "replay", file, "--check")
        report(
            "replay --check of that export",
            f"{COUNTS[1] / seconds:,.0f} hands/s, {peak:.0f} MB",
            "at least 2,000",
        )


if __name__ == "__main__":
    main()
