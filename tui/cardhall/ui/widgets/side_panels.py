"""The panels beside every table: the bankroll or the score, and this sitting's rounds."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.reactive import reactive, var

from cardhall.core.language import Phrase
from cardhall.core.money import format_change, format_chips
from cardhall.protocol.snapshots import ROUNDS_KEPT, Chips, RoundResult, SittingTotals, Snapshot
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.plot import draw_bars
from cardhall.ui.drawing.text import first_that_fits, width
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


class HistoryLog(Painted, can_focus=True):
    """The newest round is first. Selecting one opens its replay."""

    FOCUS_ON_CLICK = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-9)", show=False),
        Binding("pagedown", "move(9)", show=False),
        Binding("home", f"move({-ROUNDS_KEPT})", show=False),
        Binding("end", f"move({ROUNDS_KEPT})", show=False),
        Binding("enter", "select", show=False),
    ]

    snapshot: var[Snapshot[Any, Any] | None] = var(None)
    rounds: reactive[tuple[RoundResult, ...]] = reactive(())
    cursor = reactive(0)
    mistakes: reactive[dict[int | None, Phrase]] = reactive(dict)
    """The right move, by the id in the history of a round that had a mistake."""

    @dataclass
    class Selected(Message):
        round: RoundResult

    def watch_snapshot(self, snapshot: Snapshot[Any, Any] | None) -> None:
        self.rounds = snapshot.tally.latest if snapshot else ()

    def allow_focus(self) -> bool:
        return bool(self.rounds) and super().allow_focus()

    def watch_rounds(self) -> None:
        self.cursor = 0

    def paint(self, canvas: Canvas) -> None:
        look, theme = self.look, self.look.theme
        inside = self.panel(canvas, look.words("table.recent"))
        if not self.rounds:
            inside.inset(1).paragraph(0, look.words("table.no_rounds"), theme.muted)
        top = max(self.cursor - inside.height + 1, 0)
        for place, row in enumerate(self.rounds[top : top + inside.height], top):
            line = inside.area(0, place - top, inside.width, 1)
            line.spot(place)
            if place == self.cursor and self.has_focus:
                line.fill(look.highlight)
                line.text(0, 0, "▸", theme.accent, bold=True)
            number = str(row.number).rjust(max(len(str(self.rounds[0].number)), 2))
            x = line.text(1, 0, number, theme.muted) + 1
            net = format_change(row.net) if row.net else look.words("table.push")
            end = line.inset(1).right(0, net, look.tone(row.net))
            said = line.area(x, 0, end - x, 1)
            if right := self.mistakes.get(row.history_id):
                marks = look.words("study.log_mark", move=right), f"✗ → {look.words(right)}"
                said.line(0, first_that_fits(said.width, *marks), theme.bad, bold=True)
            else:
                said.line(0, look.words(row.summary), theme.text)

    def action_move(self, rows: int) -> None:
        self.cursor = max(min(self.cursor + rows, len(self.rounds) - 1), 0)

    def action_select(self) -> None:
        if self.rounds:
            self.post_message(self.Selected(self.rounds[self.cursor]))

    def on_click(self, event: events.Click) -> None:
        if isinstance(place := self.target_at(event), int):
            event.stop()
            self.action_move(place - self.cursor)
            self.action_select()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)
