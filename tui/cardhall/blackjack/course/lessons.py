"""Which lessons a table's rules call for, and the drill of each."""

from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum
from itertools import cycle, islice
from random import Random

from msgspec import Struct

from cardhall.blackjack.chart import Cell, Chart
from cardhall.blackjack.coach.ramp import Ramp
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.course import basics, cells, counts, deviations, placards
from cardhall.blackjack.course.exercise import Exercise
from cardhall.blackjack.course.strategy import chart_exercise
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules


class Lesson(StrEnum):
    RULES = "rules"
    HARD = "hard"
    SOFT = "soft"
    PAIR = "pair"
    SURRENDER = "surrender"
    RUNNING = "running"
    TRAY = "tray"
    TRUE = "true"
    BETTING = "betting"
    INDICES = "indices"
    TABLE = "table"

    @property
    def questions(self) -> int:
        return _LENGTHS.get(self, (10, 8))[0]

    @property
    def pass_mark(self) -> int:
        return _LENGTHS.get(self, (10, 8))[1]


_LENGTHS = {
    Lesson.HARD: (15, 13),
    Lesson.SOFT: (15, 13),
    Lesson.PAIR: (15, 13),
    Lesson.RUNNING: (6, 5),
    Lesson.INDICES: (12, 10),
    Lesson.TABLE: (8, 7),
}


class Course(Struct, frozen=True):
    rules: BlackjackRules
    chart: Chart
    system: System
    ramp: Ramp
    last_bet: int = 0
    """The player's at this table, in chips."""

    @property
    def usual_bet(self) -> int:
        return self.last_bet or self.rules.stakes.min

    @property
    def lessons(self) -> list[Lesson]:
        """Counting is taught only where the shoe lasts for more than a round."""
        rules = self.rules
        counted = rules.remembers
        bets_vary = not rules.for_points and rules.stakes.max > rules.stakes.min
        wanted = {
            Lesson.RULES: True,
            Lesson.RUNNING: counted,
            Lesson.TRAY: counted and self.system.balanced,
            Lesson.TRUE: counted and self.system.balanced,
            Lesson.BETTING: counted and bets_vary and bool(self.ramp.steps),
            Lesson.INDICES: counted,
            Lesson.TABLE: not rules.for_points,
        }
        return [lesson for lesson in Lesson if wanted.get(lesson) or self.cells(lesson)]

    def cells(self, lesson: Lesson) -> list[Cell]:
        """Those that it teaches. A cell to surrender waits for the lesson on surrender."""
        entries = self.chart.cells.items()
        if lesson is Lesson.SURRENDER:
            return [cell for cell, entry in entries if entry.best is Move.SURRENDER]
        return [
            c for c, entry in entries if c.kind == lesson.value and entry.best is not Move.SURRENDER
        ]

    def drill(
        self, lesson: Lesson, weak: Collection[Cell], streaks: Mapping[Cell, int], rng: Random
    ) -> list[Exercise]:
        """Slow, the first time, for the indices."""
        rules, system, size = self.rules, self.system, lesson.questions
        match lesson:
            case Lesson.RULES:
                return basics.rules_exercises(rules, size, rng)
            case Lesson.RUNNING:
                return [counts.running_exercise(rules, system, 6 + 2 * n, rng) for n in range(size)]
            case Lesson.TRAY:
                return [counts.tray_exercise(rules, rng) for _ in range(size)]
            case Lesson.TRUE:
                wanted = rng.sample(range(-4, size - 4), size)
                return [counts.true_exercise(rules, system, count, rng) for count in wanted]
            case Lesson.BETTING:
                return [counts.bet_exercise(rules, system, self.ramp, rng) for _ in range(size)]
            case Lesson.TABLE:
                return placards.placard_exercises(self.usual_bet, size, rng)
            case Lesson.INDICES:
                # A system that tells nothing about the hands leaves the chart as it is.
                made = deviations.index_exercises(rules, system, size, rng)
                return made + self.exercises(rng.sample([*self.chart.cells], size - len(made)), rng)
        own = self.cells(lesson)
        if lesson is not Lesson.SURRENDER:
            return self.exercises(cells.choose(self.chart, own, size, weak, streaks, rng), rng)
        # Half are near misses, or the answer would always be the same.
        near = {n: None for cell in own for n in cells.neighbours(self.chart, cell) if n not in own}
        chosen = [
            cell
            for among in (own, list(near) or own)
            for cell in islice(
                cycle(cells.choose(self.chart, among, size // 2, weak, streaks, rng)), size // 2
            )
        ]
        return self.exercises(rng.sample(chosen, size), rng)

    def exercises(self, chosen: Sequence[Cell], rng: Random) -> list[Exercise]:
        return [chart_exercise(self.rules, self.chart, cell, rng) for cell in chosen]
