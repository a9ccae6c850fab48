"""The strategy drill: a hand, an answer, and the chart filling in."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from functools import partial
from random import Random

from textual.containers import Horizontal
from textual.widget import Widget

from cardhall.blackjack import drill
from cardhall.blackjack.chart import Cell, Chart
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.hand import Move
from cardhall.blackjack.rules import BlackjackRules
from cardhall.history.archive import Filter
from cardhall.history.notes import Progress, drill_progress, keep_drill
from cardhall.history.statistics import statistics
from cardhall.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui.background import in_background
from cardhall.ui.blackjack.chart import KINDS, draw_section
from cardhall.ui.blackjack.counting_drill import CountingDrill
from cardhall.ui.blackjack.felt import BlackjackFelt
from cardhall.ui.canvas import Canvas
from cardhall.ui.look import Look
from cardhall.ui.offers import Offer, offer
from cardhall.ui.screens.page import Page, Reader
from cardhall.ui.widgets.article import Block, heading, paragraph
from cardhall.ui.widgets.felt import Notice
from cardhall.ui.widgets.picture import Picture


class StrategyDrill(Page):
    DEFAULT_CSS = """
    StrategyDrill > Horizontal { height: 1fr; }
    StrategyDrill #chart { width: 38; }
    StrategyDrill.-narrow #chart { display: none; }
    StrategyDrill.-narrow Buttons { height: 2; }
    StrategyDrill.-wide Buttons { height: 3; }
    """
    place = "drills"
    WIDE = 78

    def __init__(self, preset: Preset) -> None:
        super().__init__()
        assert isinstance(preset.rules, BlackjackRules)
        self._preset, self._rules = preset, preset.rules
        self.felt = BlackjackFelt()
        self._grid = Picture(self._draw_chart, id="chart")
        self._rng = Random()
        self._chart: Chart | None = None
        self._progress: dict[Cell, Progress] = {}
        self._misplayed: Counter[Cell] = Counter()
        self._cell: Cell | None = None
        self._answered = False
        self._tally = Progress()

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self.felt, self._grid)
        yield self.buttons

    def heading(self) -> tuple[str, tuple[str, ...]]:
        words, (asked, missed, streak) = self.look.words, self._tally
        title = words("drills.title", table=self._preset.text("name", words))
        status = (
            words("drills.streak", count=streak),
            words("drills.right", right=asked - missed, count=asked),
        )
        return title, status if asked else ()

    def own_offers(self) -> list[Offer]:
        view = self.felt.view
        if self._answered:
            moves = [Offer("deal", Phrase("drills.next"), self._ask, button=True, decides=True)]
        else:
            moves = [
                Offer(
                    move,
                    Phrase(f"blackjack.move.{move}"),
                    partial(self._answer, move),
                    no,
                    button=True,
                    decides=True,
                )
                for move, no in (view.answers.items() if view else ())
            ]
        other = Offer("other_drill", Phrase("drills.counting"), self._count)
        return [*moves, offer("chart", self._open_chart), other]

    def on_mount(self) -> None:
        self.felt.rules = self._rules
        self.felt.notice = Notice(self.look.words("twentyone.coach.thinking"))
        self._rng = self.session.hall.rng or self._rng
        in_background(self, "chart", self._prepare)

    async def _prepare(self) -> None:
        archive, key = self.session.archive, self._preset.key
        chart = await asyncio.to_thread(strategy_chart, self._rules)
        played = await asyncio.to_thread(statistics, archive, Filter(preset=key))
        stored = drill_progress(archive, key)
        self._progress = {
            cell: stored[_name(cell)] for cell in chart.cells if _name(cell) in stored
        }
        self._misplayed = drill.cells_of_habits(((h.what, h.times) for h in played.habits), chart)
        self._chart = chart
        self._ask()

    def _ask(self) -> None:
        assert self._chart is not None
        missed = self._misplayed + Counter({cell: p.missed for cell, p in self._progress.items()})
        streaks = {cell: progress.streak for cell, progress in self._progress.items()}
        self._cell = drill.choose(self._chart, missed, streaks, self._cell, self._rng)
        self.felt.view = drill.situation(self._rules, self._cell, self._rng)
        self.felt.notice, self._answered = None, False
        self.show()

    def _answer(self, move: Move) -> None:
        assert self._chart is not None and self._cell is not None
        best, words = self._chart.cells[self._cell].best, self.look.words
        right = move is best
        progress = self._progress[self._cell] = self._progress.get(self._cell, Progress()).after(
            right
        )
        self._tally, self._answered = self._tally.after(right), True
        verdict = words(
            "drills.correct" if right else "drills.wrong", best=Phrase(f"blackjack.move.{best}")
        )
        self.felt.notice = Notice(verdict, warning=not right)
        self.show()
        keep_drill(self.session.archive, self._preset.key, _name(self._cell), progress)

    def show(self) -> None:
        super().show()
        self._grid.repaint()

    def _count(self) -> None:
        self.app.push_screen(CountingDrill())

    def _open_chart(self) -> None:
        if (chart := self._chart) is None:
            return

        def sections(progress: dict[Cell, Progress] | None, canvas: Canvas, look: Look) -> int:
            y = 0
            for kind in KINDS:
                y += draw_section(canvas.below(y), look, chart, kind, progress) + 1
            return y

        blocks: list[Block] = [
            heading("drills.progress"),
            partial(sections, self._progress),
            heading("drills.whole_chart"),
            partial(sections, None),
            paragraph("drills.legend"),
        ]
        self.app.push_screen(Reader(Phrase("actions.chart"), blocks))

    def _draw_chart(self, canvas: Canvas, picture: Picture) -> None:
        look, chart, cell = picture.look, self._chart, self._cell
        learnt = sum(progress.streak > 0 for progress in self._progress.values())
        note = f"{learnt}/{len(chart.cells)}" if chart else ""
        inside = picture.panel(canvas, look.words("drills.progress"), note)
        if chart is None or cell is None:
            return
        asked, y = None if self._answered else cell, 0
        for kind in KINDS if inside.height >= 38 else [cell.kind]:
            y += draw_section(inside.below(y), look, chart, kind, self._progress, asked) + 1
        if y + 1 < inside.height:
            inside.inset(1).paragraph(y, look.words("drills.letters"), look.theme.muted)


def _name(cell: Cell) -> str:
    return " ".join(map(str, cell))
