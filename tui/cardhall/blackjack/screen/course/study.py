"""One player's course at one table: what they know, what is due, and the drill to do next."""

import asyncio
from enum import StrEnum
from functools import partial
from random import Random

from cardhall.blackjack.chart import Cell
from cardhall.blackjack.coach import indices, strategy_chart
from cardhall.blackjack.coach.indices import kept_indices
from cardhall.blackjack.coach.ramp import own_ramp, ramp_for
from cardhall.blackjack.course import cells
from cardhall.blackjack.course.exercise import Exercise
from cardhall.blackjack.course.habits import habit_exercises
from cardhall.blackjack.course.lessons import Course, Lesson
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.screen.lab_setup import Play
from cardhall.blackjack.screen.lab_trial import Trial
from cardhall.blackjack.simulate import lab
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP
from cardhall.protocol import messages as to
from cardhall.protocol.progress import Mark, Progress
from cardhall.session.session import Session
from cardhall.settings.presets import Preset
from cardhall.store import progress as store
from cardhall.store.archive import Filter
from cardhall.store.progress import today
from cardhall.store.statistics import statistics

MIXED_SIZE = 20
# Right answers in a row after which a cell that was misplayed at the table is weak no more.
_LEARNT = 2


class Practice(StrEnum):
    DUE = "due"
    MIXED = "mixed"


Topic = Lesson | Practice | Phrase
"""A phrase is a habit from the review."""


class Study:
    """Only `preset`, `rules` and `ready` can be read before `load`."""

    course: Course
    trial: Trial
    """The counting lab's rounds, which give the edge at each bet."""

    def __init__(self, preset: Preset) -> None:
        assert isinstance(preset.rules, BlackjackRules)
        self.preset, self.rules = preset, preset.rules
        self.ready = False
        self.progress: dict[Cell, Progress] = {}
        self.marks: dict[str, Mark] = {}
        self._misplayed: set[Cell] = set()

    async def load(self, session: Session) -> None:
        self._session, self._rng = session, session.rng
        archive, key = session.archive, self.preset.key
        chart = await asyncio.to_thread(strategy_chart, self.rules)
        # A flat bet leaves nothing to learn, so the lesson takes the system's own ramp.
        ramp = ramp_for(self.rules, session.system, session.preferences.aids.ramp)
        ramp = ramp if ramp.steps else own_ramp(self.rules, session.system)
        last_bet = sum(entry.bet for entry in archive.page(Filter(key), size=1)) // CHIP
        self.course = Course(self.rules, chart, session.system, ramp, last_bet)
        self.trial = Trial(self.rules, Play(session.system.name), session.system)
        stored, self.marks = store.drill_progress(archive, key), store.marks(archive, key)
        names = {cells.stored_name(cell): cell for cell in chart.cells}
        self.progress = {names[name]: done for name, done in stored.items() if name in names}
        for name, done in stored.items():
            if name not in names and done.due is not None:
                # The rules have changed, and the chart has lost the cell.
                await session.hall.ask(to.SaveDrill(key, name, done._replace(due=None)))
        self.ready = True

    async def read_habits(self) -> None:
        """Slow for a long history, so nothing waits for it."""
        add_up = partial(statistics, self._session.archive, Filter(self.preset.key))
        habits = (await self._session.in_bulk(add_up)).judged.habits
        times = ((habit.what, habit.times) for habit in habits)
        self._misplayed = set(cells.cells_of_habits(times, self.course.chart))

    @property
    def known(self) -> dict[Cell, bool]:
        """Whether each cell that has been asked was right the last time."""
        return {cell: done.streak > 0 for cell, done in self.progress.items()}

    @property
    def due(self) -> list[Cell]:
        """The longest overdue first."""
        waiting = (cell for cell, done in self.progress.items() if done.is_due(today()))
        return sorted(waiting, key=lambda cell: self.progress[cell].due or 0)

    @property
    def days_to_review(self) -> int | None:
        days = (done.due - today() for done in self.progress.values() if done.due is not None)
        return min(days, default=None)

    def passed(self, lesson: Lesson) -> bool:
        return lesson in self.marks and self.marks[lesson].passed

    async def prepare(self, topic: Topic) -> None:
        """Indices take seconds the first time, and are then kept."""
        if topic is Lesson.INDICES or (isinstance(topic, Phrase) and self._counting):
            session, system = self._session, self.course.system
            work = partial(kept_indices, session.cache, self.rules, system)
            indices.remember(self.rules, system, await session.in_bulk(work))

    async def measure_edges(self) -> None:
        await self.trial.run(self._session, lab.USUAL_ROUNDS, lambda: None)

    async def drill(self, topic: Topic) -> list[Exercise]:
        await self.prepare(topic)
        # The session's own generator stays on the event loop.
        return await asyncio.to_thread(self._drill, topic, Random(self._rng.random()))

    async def keep_answer(self, cell: Cell, right: bool) -> None:
        done = self.progress[cell] = self.progress.get(cell, Progress()).after(right, today())
        await self._session.hall.ask(to.SaveDrill(self.preset.key, cells.stored_name(cell), done))

    async def keep_mark(self, lesson: Lesson, right: int) -> None:
        archive, key = self._session.archive, self.preset.key
        mark = Mark(right, right >= lesson.pass_mark)
        await self._session.hall.ask(to.SaveMark(key, lesson.value, mark))
        self.marks = store.marks(archive, key)

    @property
    def _counting(self) -> bool:
        """Whether the review holds the player to more than the chart."""
        return self.rules.remembers and self._session.preferences.aids.standard != "chart"

    def _drill(self, topic: Topic, rng: Random) -> list[Exercise]:
        course, chart = self.course, self.course.chart
        streaks = {cell: done.streak for cell, done in self.progress.items()}
        missed = {cell for cell, done in self.progress.items() if done.missed}
        weak = {cell for cell in missed | self._misplayed if streaks.get(cell, 0) < _LEARNT}
        if isinstance(topic, Lesson):
            return course.drill(topic, weak, streaks, rng)
        if isinstance(topic, Phrase) and (
            made := habit_exercises(course, topic, self._counting, rng)
        ):
            return made
        if topic is Practice.DUE and (due := self.due[:MIXED_SIZE]):
            return course.exercises(rng.sample(due, len(due)), rng)
        chosen = cells.choose(chart, list(chart.cells), MIXED_SIZE, weak, streaks, rng)
        return course.exercises(chosen, rng)
