"""Leaks: a player's mistakes as a teacher would group them, and how each week went."""

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.settings.presets import Preset
from cardhall.store.archive import MISTAKES, Filter
from cardhall.store.leaks import Leak, Leaks, leaks
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding
from cardhall.ui.background import in_background
from cardhall.ui.destinations import drills_for
from cardhall.ui.drawing.blocks import Block, paragraph
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.drawing.text import percent, width
from cardhall.ui.screens.page import Page
from cardhall.ui.screens.reviewing import review_a_while
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.dialogs import Choose
from cardhall.ui.widgets.painted import Picture
from cardhall.ui.widgets.row_list import RowList

HABITS_DRILLED, HABITS_LISTED = 4, 8


class LeakList(RowList[Leak]):
    found: Leaks | None = None
    reviewing = True

    def heading(self) -> tuple[str, str]:
        words = self.look.words
        unit = "chips" if self.found is None or self.found.for_chips else "points"
        return words("actions.habits"), words(f"study.per_100.{unit}")

    def when_empty(self) -> str:
        return self.look.words("app.thinking" if self.reviewing else "study.no_leaks")

    def lay_out(self, row: Leak, room: int) -> Content:
        words, widest = self.look.words, max(len(_cost(leak.cost)) for leak in self.rows)
        times = styled(f"×{row.times:,}  " * (room >= 50), "$text-muted")
        cost = styled(_cost(row.cost).rjust(widest), "bold $error")
        return spread(room, styled(words(row.name)), times + cost)


class LeaksScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "choose", "study.hands_or_drill"),
        ActionBinding("tab", "other_game", "study.other_game"),
    ]

    place = "leaks"

    def __init__(self, which: Filter) -> None:
        super().__init__()
        # A cost for 100 hands counts the hands without mistakes too.
        result = None if which.result == MISTAKES else which.result
        self._which = replace(which, result=result, habit=None, leak=None)
        self._games: list[Leaks] = []
        self._place = 0
        self.list = LeakList()
        self._weeks = Picture(self._draw_weeks, id="weeks")

    def body(self) -> Iterable[Widget]:
        yield from (self.list, self._weeks)

    def relabel(self) -> None:
        words = self.look.words
        self.title = words("actions.habits")
        found = self.list.found = (
            self._games[self._place % len(self._games)] if self._games else None
        )
        if found:
            self.status = words(f"{found.game}.title"), words("history.count", count=found.hands)
        self.list.set_rows(found.leaks if found else [])
        self._weeks.refresh()
        self.refresh_actions()

    def help_blocks(self) -> list[Block]:
        return [paragraph("study.help.leaks")]

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        offered = {"choose": bool(self.list.rows), "other_game": len(self._games) > 1}
        return offered.get(action, super().availability(action))

    def on_mount(self) -> None:
        in_background(self, "leaks", self._load)

    def action_choose(self) -> None:
        self.list.action_select()

    def action_other_game(self) -> None:
        self._place, self.list.highlighted = self._place + 1, 0
        self.relabel()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        leak: Leak = message.row
        habits = [habit for habit in leak.habits[:HABITS_LISTED] if habit[0].key != leak.name]
        drilled = Phrase(leak.name, habits=[what for what, _ in leak.habits[:HABITS_DRILLED]])
        self._offer(leak, drilled, replace(self._which, leak=leak.name), habits)

    def _offer(
        self, leak: Leak, topic: Phrase, which: Filter, habits: list[tuple[Phrase, int]]
    ) -> None:
        """Its hands, its drill, or the same choice for one of the habits that make it up."""
        words = self.look.words

        def chosen(answer: Phrase | bool) -> None:
            if isinstance(answer, Phrase):
                self.call_after_refresh(self._offer, leak, answer, replace(which, habit=answer), [])
            elif answer:
                in_background(self, "drill", partial(self._drill, leak, topic))
            else:
                self.app.post_message(nav.OpenHistory(which))

        choices: list[tuple[str, Phrase | bool]] = [
            (words("history.habit_hands"), False),
            (words("history.habit_drill"), True),
            *((f"×{times:,} {words(what)}", what) for what, times in habits),
        ]
        Choose(words.sentence(topic), choices).remove_class("-slim").open(self, chosen)

    async def _drill(self, leak: Leak, topic: Phrase) -> None:
        """In a game without drills, the latest such hand is played again from the mistake."""
        result, place = leak.latest
        record = await asyncio.to_thread(self.session.archive.record, result)
        drills = drills_for(Preset(record.preset, record.deal.rules), topic)
        self.app.post_message(drills or nav.OpenPractice(to.Practise(record, place)))

    async def _load(self) -> None:
        session, which = self.session, self._which
        while self.list.reviewing:
            self._games = await session.in_bulk(partial(leaks, session.archive, which))
            self.relabel()
            hands = sum(game.hands for game in self._games)
            self.list.reviewing = await review_a_while(session, which, hands)
        self.relabel()

    def _draw_weeks(self, canvas: Canvas, picture: Picture) -> None:
        """A row for each week, with a bar for its accuracy and one for its cost."""
        words, theme = picture.look.words, picture.look.theme
        inside = picture.panel(canvas, words("study.weeks")).inset(1)
        if not (weeks := self.list.found.weeks[: inside.height - 1] if self.list.found else []):
            return
        left = len("2026-01-05 ")
        half = (inside.width - left) // 2
        floor = min(0.5, *(week.accuracy - 0.05 for week in weeks))
        most = max(week.cost for week in weeks) or 1
        plots = {
            "accuracy": [
                (percent(w.accuracy, 0, signed=False), (w.accuracy - floor) / (1 - floor))
                for w in weeks
            ],
            "cost": [(_cost(week.cost), week.cost / most) for week in weeks],
        }
        inside.line(0, words("study.week_of"), theme.muted)
        for y, week in enumerate(weeks, 1):
            inside.text(0, y, week.monday.isoformat(), theme.text)
        for column, (name, bars) in enumerate(plots.items()):
            plot = inside.area(left + column * half, 0, half - 1 + column, inside.height)
            plot.line(0, words(f"study.{name}"), theme.muted)
            margin = max(width(figure) for figure, _ in bars)
            for y, (figure, share) in enumerate(bars, 1):
                x = plot.text(0, y, figure.rjust(margin), theme.text, bold=True) + 1
                bar = "■" * round(share * (plot.width - x))
                plot.text(x, y, bar, theme.bad if column else theme.good)


def _cost(cost: float) -> str:
    return f"−{cost:,.{1 if cost < 100 else 0}f}" if cost else "0"
