"""One go at a drill: the exercises, the answers so far, and what is being typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from cardhall.blackjack.chart import Cell
from cardhall.blackjack.course.exercise import Answer, Exercise, as_typed
from cardhall.blackjack.engine.hand import Move
from cardhall.core.cards import Card

AT_ONCE = 2


@dataclass
class DrillRun:
    exercises: Sequence[Exercise]
    pass_mark: int | None = None
    given: list[Answer] = field(default_factory=list)
    at: int = 0
    passed_by: int = 0
    """How many of this exercise's passing cards have gone."""
    typed: str = ""

    @property
    def exercise(self) -> Exercise:
        return self.exercises[min(self.at, len(self.exercises) - 1)]

    @property
    def stage(self) -> Literal["passing", "move", "number", "choice", "answered", "over"]:
        if self.at == len(self.exercises):
            return "over"
        if len(self.given) > self.at:
            return "answered"
        if self.in_sight:
            return "passing"
        if self.exercise.placards:
            return "choice"
        return "move" if isinstance(self.exercise.answer, Move) else "number"

    @property
    def in_sight(self) -> tuple[Card, ...]:
        return self.exercise.passing[self.passed_by : self.passed_by + AT_ONCE]

    @property
    def results(self) -> list[bool]:
        return list(map(Exercise.accepts, self.exercises, self.given))

    @property
    def failed(self) -> bool:
        return sum(self.results) < (self.pass_mark or 0)

    @property
    def known(self) -> dict[Cell, bool]:
        return {
            e.cell: right for e, right in zip(self.exercises, self.results, strict=False) if e.cell
        }

    @property
    def missed(self) -> list[Cell]:
        """A later right answer in the same go does not take a cell off."""
        asked = zip(self.exercises, self.results, strict=False)
        return list(dict.fromkeys(e.cell for e, right in asked if e.cell and not right))

    def go_on(self) -> None:
        self.at, self.passed_by, self.typed = self.at + 1, 0, ""

    def type(self, character: str) -> bool:
        """Says whether it is part of a number. A sign goes to the front, whenever it is typed."""
        character, digits = as_typed(character).replace("=", "+"), self.typed.lstrip("+-")
        if character in ("+", "-"):
            self.typed = character + digits
        elif not re.fullmatch("[0-9.]", character):
            return False
        elif re.fullmatch(r"\d{0,9}(\.\d{0,2})?", digits + character):
            self.typed += character
        return True
