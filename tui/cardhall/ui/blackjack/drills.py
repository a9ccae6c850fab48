"""The strategy drill: a hand, an answer, and the chart filling in."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from functools import partial
from random import Random
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from cardhall.blackjack import drill
from cardhall.blackjack.chart import Cell, Chart, Column, cautions, column_kind, column_name
from cardhall.blackjack.coach import strategy_chart
from cardhall.blackjack.hand import Move
from cardhall.blackjack.legality import ANSWERS, Question
from cardhall.blackjack.rules import BlackjackRules
from cardhall.hall.snapshots import still
from cardhall.history.archive import Filter
from cardhall.history.progress import Progress, drill_progress, keep_drill, today
from cardhall.history.statistics import statistics
from cardhall.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui import navigation as nav
from cardhall.ui.background import in_background
from cardhall.ui.blackjack.chart import KINDS, MOST_COLUMNS, draw_section
from cardhall.ui.blackjack.counting_drill import CountingDrill
from cardhall.ui.blackjack.felt import BlackjackFelt
from cardhall.ui.blackjack.pane import move_binding
from cardhall.ui.blocks import Block, heading, paragraph
from cardhall.ui.canvas import Canvas
from cardhall.ui.look import Look
from cardhall.ui.offers import HasOffers, rebindable
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.felt import Caption
from cardhall.ui.widgets.picture import Picture

_GRID_WIDTH = 37


class StrategyDrill(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        *map(move_binding, ANSWERS[Question.PLAY]),
        rebindable("deal", "next", "drills.next", button=True, decides=True),
        rebindable("chart"),
        rebindable("other_drill", label="drills.counting"),
    ]

    place = "drills"
    WIDE = 78

    def __init__(self, preset: Preset, habit: Phrase | None) -> None:
        super().__init__()
        self._habit = habit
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
        yield Buttons().data_bind(HasOffers.offers)

    def relabel(self) -> None:
        words, (asked, missed, streak, _, _) = self.look.words, self._tally
        self.title = words("drills.title", table=self._preset.text("name", words))
        right = words("drills.right", right=asked - missed, count=asked)
        self.status = (words("drills.streak", count=streak), right) if asked else ()
        self._grid.refresh()
        self.refresh_offers()

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        view = self.felt.view
        if action == "move":
            answers, move = view.answers if view and not self._answered else {}, Move(parameters[0])
            return move in answers and (answers[move] or True)
        return self._answered if action == "next" else super().availability(action)

    def on_mount(self) -> None:
        self.felt.snapshot = still(self._rules, None)
        self.felt.caption = Caption(self.look.words("app.thinking"))
        self._rng = self.session.hall.rng or self._rng
        in_background(self, "chart", self._prepare)

    async def _prepare(self) -> None:
        archive, key = self.session.archive, self._preset.key
        chart = await asyncio.to_thread(strategy_chart, self._rules)
        played = await self.session.in_bulk(
            partial(statistics, archive, Filter(key)), rationed=False
        )
        stored = drill_progress(archive, key)
        self._progress = {
            cell: stored[_name(cell)] for cell in chart.cells if _name(cell) in stored
        }
        self._misplayed = drill.cells_of_habits(
            ((h.what, h.times) for h in played.judged.habits), chart
        )
        self._misplayed += drill.cells_of_habits([(self._habit, 99)] if self._habit else [], chart)
        self._chart = chart
        self.action_next()

    def action_next(self) -> None:
        assert self._chart is not None
        missed = self._misplayed + Counter({cell: p.missed for cell, p in self._progress.items()})
        streaks = {cell: progress.streak for cell, progress in self._progress.items()}
        self._cell = drill.choose(self._chart, missed, streaks, self._cell, self._rng)
        self.felt.snapshot = still(self._rules, drill.situation(self._rules, self._cell, self._rng))
        self.felt.caption, self._answered = None, False
        self.relabel()

    async def action_move(self, move: str) -> None:
        assert self._chart is not None and self._cell is not None
        best, words = self._chart.cells[self._cell].best, self.look.words
        right = move == best
        progress = self._progress[self._cell] = self._progress.get(self._cell, Progress()).after(
            right, today()
        )
        self._tally, self._answered = self._tally.after(right, 0), True
        verdict = words(
            "drills.correct" if right else "drills.wrong", best=Phrase(f"blackjack.move.{best}")
        )
        self.felt.caption = Caption(verdict, warning=not right)
        self.relabel()
        archive, key = self.session.archive, self._preset.key
        await archive.database.run(partial(keep_drill, archive, key, _name(self._cell), progress))

    def action_other_drill(self) -> None:
        if self.is_active:
            self.app.push_screen(CountingDrill())

    def action_chart(self) -> None:
        if (chart := self._chart) is None:
            return

        def sections(progress: dict[Cell, Progress] | None, canvas: Canvas, look: Look) -> int:
            y, groups = 0, chart.column_groups(MOST_COLUMNS)
            across = max(1, (canvas.width + 3) // _GRID_WIDTH)
            for first in range(0, len(groups), across):
                top = y
                for place, ups in enumerate(groups[first : first + across]):
                    x, y = place * _GRID_WIDTH, top
                    grid = canvas.area(x, 0, canvas.width - x, canvas.height)
                    if len(groups) > 1:
                        grid.text(0, y, look.words(_against(ups)), look.theme.text, bold=True)
                        y += 1
                    for kind in KINDS:
                        y += draw_section(grid.below(y), look, chart, kind, ups, progress) + 1
            return y

        blocks: list[Block] = [
            heading("drills.progress"),
            partial(sections, self._progress),
            heading("drills.whole_chart"),
            partial(sections, None),
            paragraph("drills.legend"),
            *(paragraph(caution.key) for caution in cautions(self._rules)),
        ]
        self.request(nav.OpenReader(Phrase("blackjack_ui.actions.chart"), blocks))

    def _draw_chart(self, canvas: Canvas, picture: Picture) -> None:
        look, chart, cell = picture.look, self._chart, self._cell
        learnt = sum(progress.streak > 0 for progress in self._progress.values())
        note = f"{learnt}/{len(chart.cells)}" if chart else ""
        if chart is None or cell is None:
            picture.panel(canvas, look.words("drills.progress"), note)
            return
        ups = next(group for group in chart.column_groups(MOST_COLUMNS) if cell.up in group)
        title = _against(ups) if self._rules.exposed else Phrase("drills.progress")
        inside = picture.panel(canvas, look.words(title), note)
        asked, y = None if self._answered else cell, 0
        for kind in KINDS if inside.height >= 38 else [cell.kind]:
            y += draw_section(inside.below(y), look, chart, kind, ups, self._progress, asked) + 1
        if y + 1 < inside.height:
            inside.inset(1).paragraph(y, look.words("drills.letters"), look.theme.muted)


def _against(ups: list[Column]) -> Phrase:
    low, high = column_name(ups[0]), column_name(ups[-1])
    return Phrase(f"drills.against.{column_kind(ups[0])}", low=low, high=high)


def _name(cell: Cell) -> str:
    """As the store has it."""
    up = [cell.up] if isinstance(cell.up, int) else [column_kind(cell.up), cell.up.points]
    return " ".join(map(str, [cell.kind, cell.total, *up]))


DRILLS = StrategyDrill
