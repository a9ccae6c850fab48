"""The bankroll, or the score in a game without chips."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

from textual.reactive import reactive, var

from cardhall.core.money import format_chips
from cardhall.protocol.snapshots import Chips, SittingTotals, Snapshot
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.plot import draw_bars
from cardhall.ui.drawing.text import width
from cardhall.ui.widgets.painted import Painted


class Bankroll(Painted):
    """`in_words` gives the figure to show: a game may have its own way to say a score."""

    snapshot: var[Snapshot[Any, Any] | None] = var(None)
    figure = reactive("")
    tally = reactive(SittingTotals())
    for_chips = reactive(True)

    def __init__(self, in_words: Callable[[], str]) -> None:
        super().__init__()
        self._in_words = in_words

    def watch_snapshot(self, snapshot: Snapshot[Any, Any] | None) -> None:
        if snapshot:
            self.figure, self.tally = self._in_words(), snapshot.tally
            self.for_chips = isinstance(snapshot.purse, Chips)

    def paint(self, canvas: Canvas) -> None:
        look, tally = self.look, self.tally
        title = look.words("table.bankroll" if self.for_chips else "table.score")
        note = "" if self.for_chips else look.words("table.rounds", count=tally.rounds)
        inside = self.panel(canvas, title, note)
        inside = inside.inset(width(self.figure) + 2 <= inside.width)
        inside.line(0, self.figure, look.theme.text, bold=True)
        plot = inside.below(1)
        if tally.net and self.for_chips:
            change = f"{'▲' if tally.net > 0 else '▼'} {format_chips(abs(tally.net))}"
            beside = width(self.figure + change) < inside.width
            inside.right(0 if beside else 1, change, look.tone(tally.net))
            plot = plot if beside else plot.below(1)
        if tally.latest:
            trail = [*accumulate((-row.net for row in tally.latest[:59]), initial=tally.net)][::-1]
            draw_bars(plot, trail, lambda index: look.tone(trail[index]))
