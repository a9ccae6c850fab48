"""One question of a drill, with its answer."""

import re
import unicodedata
from collections.abc import Mapping

from msgspec import Struct, field

from cardhall.blackjack.chart import Cell
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.core.cards import Card
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase

Answer = Move | float


class Exercise(Struct, frozen=True, kw_only=True):
    """It shows one of `view`, `cards`, `passing`, `tray` and `placards`, or only its question."""

    answer: Answer
    reasons: tuple[Phrase, ...]
    question: Phrase | None = None
    """Without one: how to play the hand."""
    view: BlackjackView | None = None
    cards: tuple[Card, ...] = ()
    passing: tuple[Card, ...] = ()
    """Cards that go by before the question is put."""
    tray: int | None = None
    """How many cards are in the discard tray."""
    placards: tuple[tuple[Phrase, ...], ...] = ()
    """The lines of each. The answer is the number of one, from 1."""
    hides_scale: bool = False
    within: float = 0
    """How far off a number may be."""
    step: float = 1
    """By how much the buttons change a number."""
    is_count: bool = False
    """The number is written with its sign."""
    cell: Cell | None = None
    """Where the answer is the chart's."""
    values: Mapping[Move, float] = field(default_factory=dict)
    against: Mapping[Move, Phrase] = field(default_factory=dict)
    """What is wrong with a move, where the reasons for the right one do not say."""

    def accepts(self, given: Answer) -> bool:
        if isinstance(given, Move) or isinstance(self.answer, Move):
            return given == self.answer
        return round(abs(given - self.answer), 9) <= self.within

    def explain(self, given: Answer) -> list[Phrase]:
        fault = self.against.get(given) if isinstance(given, Move) else None
        return [*([fault] if fault else []), *self.reasons]


def as_typed(text: str) -> str:
    """With plain digits, signs and decimal point, whatever the keyboard made of them."""
    text = unicodedata.normalize("NFKC", text)
    return re.sub("[,。]", ".", re.sub("[−–—ー]", "-", text))


def read_number(text: str) -> float:
    number = "".join(as_typed(text).split())
    if not re.fullmatch(r"[+-]?([0-9]{1,9}\.?[0-9]{0,9}|\.[0-9]{1,9})", number):
        raise CardhallError(Phrase("drills.not_a_number", found=quoted(text)))
    return float(number) + 0.0


def move_name(move: Move) -> Phrase:
    """In the middle of a sentence."""
    return Phrase(f"course.thumb.{move}")


def figure(number: float) -> str:
    """To two decimals at most."""
    return f"{round(number, 2) + 0.0:.2f}".rstrip("0").rstrip(".").replace("-", "−")


def signed(number: float) -> str:
    return "+" * (round(number, 2) > 0) + figure(number)
