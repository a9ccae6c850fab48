"""What a player's study adds to the store: drills, marks and reviews."""

from typing import NamedTuple

from cardhall.core.language import Phrase

# The days from a miss to its first review, and from each review to the next.
INTERVALS = (1, 3, 7, 14, 30)


class Progress(NamedTuple):
    """How a player has done in the drills on one situation."""

    asked: int = 0
    missed: int = 0
    streak: int = 0
    due: int | None = None
    """The day of its next review, as `today` counts them."""
    reviews: int = 0
    """Those passed since it was last missed."""

    def is_due(self, day: int) -> bool:
        return self.due is not None and self.due <= day

    def after(self, right: bool, day: int) -> "Progress":
        """A right answer ahead of its day does not put a review off."""
        if not right:
            return Progress(self.asked + 1, self.missed + 1, 0, day + INTERVALS[0])
        due, reviews = self.due, self.reviews
        if self.is_due(day):
            reviews += 1
            due = day + INTERVALS[reviews] if reviews < len(INTERVALS) else None
        return Progress(self.asked + 1, self.missed, self.streak + 1, due, reviews)


class Mark(NamedTuple):
    best: int
    """The most right answers in one go at a lesson's drill."""
    passed: bool


class HandReview(NamedTuple):
    """Only the mistakes are kept: a replay works the other verdicts out again."""

    result: int
    expected: float
    decisions: int
    mistakes: int
    more: float
    habits: list[tuple[int, Phrase, str, float]]
    """The place of each mistake that shows one, the habit, its leak, and its cost."""

    @property
    def cost(self) -> float:
        return sum(habit[-1] for habit in self.habits)
