"""What plain mode needs of a game: the `VOICE` of the module `<game>.plain`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from cardhall.core.cards import Card
from cardhall.core.game import RulesT, ViewT
from cardhall.core.language import LANGUAGES, Phrase, Words
from cardhall.core.money import format_chips
from cardhall.protocol.snapshots import HandState, Snapshot
from cardhall.settings.preferences import Preferences

Lines = Iterable[str]

AUTOPLAY = "autoplay"
"""The answer that hands the seat to a bot."""
YES = ("y", "yes", "是", "好", "要", "はい")
NO = ("n", "no", "否", "不", "不要", "いいえ")


@dataclass(frozen=True)
class Prompt:
    prompt: str
    answers: Mapping[str, str]
    """What may be typed, in lower case, and the move or bet that it means."""
    asides: Mapping[str, Callable[[], Lines]] = field(default_factory=dict)
    """What may be typed to hear something, and leaves the question open."""
    read: Callable[[str], "str | Prompt | None"] = lambda typed: None
    """Makes any other answer into a move or a bet for the table to judge, or a further question."""


def spellings(message: str | Phrase) -> list[str]:
    """A word in every language: people type their own, whatever the settings say."""
    return [Words(language)(message).lower() for language in LANGUAGES]


class Voice(ABC, Generic[RulesT, ViewT]):
    """Puts one game's snapshots into sentences."""

    def __init__(self, words: Words, preferences: Preferences, system: Any) -> None:
        self.system = system
        self.words = words
        self.preferences = preferences

    @abstractmethod
    def narrate(
        self, before: ViewT | None, state: HandState[ViewT], snapshot: Snapshot[RulesT, ViewT]
    ) -> Lines:
        """The hand's latest event. `before` is the view ahead of it, unless it is the first."""

    @abstractmethod
    def look(self, state: HandState[ViewT]) -> Lines:
        """The whole table, as it stands at the player's turn."""

    @abstractmethod
    def question(self, state: HandState[ViewT]) -> Prompt: ...

    def help_lines(self, rules: RulesT) -> Lines:
        return ()

    def greeting(self, rules: RulesT) -> Lines:
        return ()

    def shuffled(self, snapshot: Snapshot[RulesT, ViewT]) -> Lines:
        """What is said of a fresh shoe, before the first bet on it."""
        return ()

    def quiz(self, snapshot: Snapshot[RulesT, ViewT]) -> Prompt | None:
        """A question between hands. What it makes of the answer is said to the player."""
        return None

    def before_bet(self, snapshot: Snapshot[RulesT, ViewT]) -> Lines:
        """What the prompt for a bet begins with."""
        return ()

    def farewell(self, snapshot: Snapshot[RulesT, ViewT]) -> Lines:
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
        return self.words(f"plain.net.{who}.{result}", name=name, amount=format_chips(abs(amount)))
