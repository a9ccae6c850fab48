"""What plain mode needs of a game: the `VOICE` of the module `plain.<game>`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardhall.cards import Card
from cardhall.hall.play import Play
from cardhall.hall.session import Session
from cardhall.hall.table import Table
from cardhall.language import Phrase
from cardhall.money import spell

Lines = Iterable[str]


@dataclass(frozen=True)
class Question:
    prompt: str
    answers: Mapping[str, str]
    """What may be typed, in lower case, and the move or bet that it means."""
    asides: Mapping[str, Callable[[], Lines]] = field(default_factory=dict)
    """What may be typed to hear something, and leaves the question open."""
    read: Callable[[str], str | None] = lambda typed: None
    """Makes any other answer into a move or a bet, for the table to judge, if it can."""


class Voice(ABC):
    """Puts one game into sentences. It reads views, so it cannot give a hidden card away."""

    def __init__(self, session: Session, table: Table) -> None:
        self.table = table
        self.player = session.guest.player
        self.preferences = session.preferences
        self.words = session.words

    @abstractmethod
    def narrate(self, play: Play, at: int) -> Lines:
        """The event of that index."""

    @abstractmethod
    def look(self, play: Play) -> Lines:
        """The whole table, as it stands at the player's turn."""

    @abstractmethod
    def question(self, play: Play) -> Question: ...

    @abstractmethod
    def lesson(self, rules: Any) -> Lines: ...

    def greeting(self) -> Lines:
        return ()

    def farewell(self) -> Lines:
        return ()

    def listed(self, items: Sequence[str]) -> str:
        """A, B and C."""
        if len(items) < 2:
            return "".join(items)
        return self.words("plain.pair", first=self.commas(items[:-1]), last=items[-1])

    def commas(self, items: Iterable[str]) -> str:
        return self.words("plain.comma").join(items)

    def choice(self, label: Phrase, key: str) -> str:
        return self.words("plain.choice", label=label, key=key)

    def rank(self, card: Card) -> str:
        return card.label if card.label.isdigit() else self.words(f"plain.rank.{card.rank}")

    def net(self, amount: int, name: str | None = None) -> str:
        """Without a `name`, the player's own."""
        result = "won" if amount > 0 else "lost" if amount < 0 else "even"
        who = "you" if name is None else "other"
        return self.words(f"plain.net.{who}.{result}", name=name, amount=spell(abs(amount)))
