"""A lesson to read, before its drill."""

import asyncio
from collections.abc import Iterable
from typing import ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from cardhall.blackjack.course.lessons import Lesson
from cardhall.blackjack.screen.course.drill import DrillScreen
from cardhall.blackjack.screen.course.pages import lesson_blocks
from cardhall.blackjack.screen.course.study import Study
from cardhall.blackjack.screen.course.worked_page import WorkedPage
from cardhall.blackjack.simulate import lab
from cardhall.core.language import Phrase
from cardhall.ui.available_actions import HasActions, rebindable
from cardhall.ui.drawing.blocks import Block
from cardhall.ui.widgets.buttons import Buttons


class LessonScreen(WorkedPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("deal", "start", "course.start", button=True, decides=True)
    ]

    def __init__(self, study: Study, lesson: Lesson) -> None:
        super().__init__(Phrase(f"course.name.{lesson}"))
        self._study, self._lesson = study, lesson

    def body(self) -> Iterable[Widget]:
        yield from super().body()
        yield Buttons().data_bind(HasActions.available_actions)

    def relabel(self) -> None:
        super().relabel()
        mark, count = self._lesson.pass_mark, self._lesson.questions
        self.status = (self.look.words("course.to_pass", mark=mark, count=count),)

    async def blocks(self) -> list[Block]:
        await self._study.prepare(self._lesson)
        study = self._study
        tally = study.trial.tally if study.trial.rounds >= lab.USUAL_ROUNDS else None
        return await asyncio.to_thread(lesson_blocks, study.course, self._lesson, tally)

    async def write(self) -> None:
        """The edges take seconds, so the page is there to read without them."""
        await super().write()
        if self._lesson is Lesson.BETTING:
            await self._study.measure_edges()
            await super().write()

    def action_start(self) -> None:
        if self.is_active:
            self.app.switch_screen(DrillScreen(self._study, self._lesson))
