"""The blackjack table beside a bare Textual app, both as real processes on a pseudo-terminal."""

import asyncio
import select
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from textual.app import App
from textual.widgets import Footer, OptionList, Static

from cardhall.core.language import Phrase
from cardhall.protocol.snapshots import RoundResult
from cardhall.ui.available_actions import AvailableAction
from cardhall.ui.drawing.look import HasLook, Look
from cardhall.ui.drawing.themes import load_theme
from cardhall.ui.widgets.key_bar import KeyBar
from cardhall.ui.widgets.side_panels import HistoryLog
from tests.benchmarks.measuring import cpu_seconds, drain, megabytes, report, wait_for
from tests.terminal import CARDHALL, ENTER, NO_PAUSES, Terminal, environment

BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("first frame")
Bare().run()
"""
ROUNDS = 1000


def start(command, home, words):
    """Seconds to the first frame, and megabytes once it has settled."""
    began = time.perf_counter()
    with Terminal(command, environment(home)) as terminal:
        wait_for(terminal, words)
        seconds = time.perf_counter() - began
        drain(terminal, 0.5)
        return seconds, megabytes(terminal)


def starts(home):
    apps = {
        "bare": ([sys.executable, "-c", BARE], "first frame"),
        "table": ([*CARDHALL, "play"], "Choose your bet"),
        "lobby": (CARDHALL, "Atlantic City"),
    }
    for which in ("The very first lobby", "A later one"):
        with Terminal(CARDHALL, environment(home)) as terminal:
            wait_for(terminal, "Atlantic City")
            drain(terminal, 2)
            used = f"{megabytes(terminal):.0f} MB, {cpu_seconds(terminal):.2f} s"
            report(f"{which}: memory, and CPU until quiet", used)
    runs = [
        {name: start(command, home, words) for name, (command, words) in apps.items()}
        for _ in range(11)
    ]
    seconds, memory = (
        {name: median(run[name][i] for run in runs) for name in apps} for i in (0, 1)
    )
    for name in apps:
        target = "" if name == "bare" else "at most 1.5×"
        report(
            f"First frame: {name}",
            f"{1000 * seconds[name]:.0f} ms, {seconds[name] / seconds['bare']:.2f}×",
            target,
        )
        report(
            f"Memory: {name}",
            f"{memory[name]:.0f} MB, {memory[name] / memory['bare']:.2f}×",
            target,
        )


def long_sitting(home, size, rounds):
    """Each key is timed until the last byte of its answer."""
    (home / "rich.toml").write_text("stakes.bankroll = 100_000\nplayer.insurance = false")
    delays, memory = [], {}
    with Terminal([*CARDHALL, "play", home / "rich.toml"], environment(home), size) as terminal:
        wait_for(terminal, "Choose your bet")
        drain(terminal, 0.5)
        for number in range(1, rounds + 1):
            for key in (ENTER, "s"):
                terminal.send(key)
                sent = time.perf_counter()
                # Standing after a natural does nothing, and gets no answer.
                if select.select([terminal.fileno()], [], [], 0.3)[0]:
                    delays.append((number, 1000 * (drain(terminal, 0.04)[1] - sent)))
            memory[number] = megabytes(terminal)
        used = cpu_seconds(terminal)
        idle = drain(terminal, 10)[0]
        used = cpu_seconds(terminal) - used

    def p95(first, last):
        return f"{quantiles([ms for n, ms in delays if first <= n <= last], n=20)[-1]:.1f} ms"

    where = "×".join(map(str, size))
    report(f"Key to changed screen at {where}, 95th percentile", p95(1, rounds), "at most 50 ms")
    if rounds == ROUNDS:
        report(
            "  rounds 1 to 100, and 901 to 1,000", f"{p95(1, 100)}, {p95(901, 1000)}", "no growth"
        )
        report(
            "Memory at rounds 100, 500 and 1,000",
            ", ".join(f"{memory[n]:.1f}" for n in (100, 500, 1000)) + " MB",
            "no growth",
        )
        report(
            "Idle for 10 s: output, and CPU",
            f"{len(idle)} bytes, {1000 * used:.0f} ms",
            "no output",
        )


def stock_widgets():
    """What one change costs a widget of ours, and the stock widget that could take its place."""

    class Log(App):
        CSS = "HistoryLog, OptionList { width: 24; height: 12; }"

        def compose(self):
            yield from (self.widget(), *(Static("beside it") for _ in range(10)))

    class Ours(Log, HasLook):
        look, widget = Look(load_theme("felt")), HistoryLog

        def change(self, number):
            log = self.query_one(HistoryLog)
            log.rounds = (RoundResult(number, Phrase("table.push"), 0, None), *log.rounds[:99])

    class Stock(Log):
        widget = OptionList

        def change(self, number):
            self.query_one(OptionList).set_options(map(str, range(number, 0, -1)))

    class OurKeys(Ours):
        widget = KeyBar

        def change(self, number):
            self.query_one(KeyBar).available_actions = (
                AvailableAction("h", Phrase("actions.help")),
            ) * (4 + number % 2)

    class StockKeys(Log):
        widget, BINDINGS, turn = Footer, [(key, f"bell('{key}')", "Help") for key in "hsdpr"], 0

        def check_action(self, action, parameters):
            return parameters != ("h",) or self.turn % 2 == 1

        def change(self, number):
            self.turn = number
            self.refresh_bindings()

    async def cost(app):
        async with app.run_test():
            await asyncio.sleep(0.2)
            start = time.process_time()
            for number in range(1, 31):
                app.change(number)
                await asyncio.sleep(0.08)
            return f"{1000 * (time.process_time() - start) / 30:.1f} ms"

    for what, apps in (
        ("log, and an OptionList", (Ours, Stock)),
        ("footer, and Textual's", (OurKeys, StockKeys)),
    ):
        report(
            f"CPU for one change: our {what}", ", ".join(asyncio.run(cost(app())) for app in apps)
        )


def main():
    stock_widgets()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "settings.toml").write_text(NO_PAUSES)
        starts(home)
        long_sitting(home, (80, 24), ROUNDS)
        long_sitting(home, (140, 45), 100)


if __name__ == "__main__":
    main()
