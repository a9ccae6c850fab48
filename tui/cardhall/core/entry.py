"""Entering a hand that was played elsewhere, one key or tap at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

from cardhall.core.cards import Card
from cardhall.core.language import Phrase


class Choice(NamedTuple):
    name: str
    label: Phrase | str
    keys: str = ""
    """Those that make it, with spaces between."""
    action: str = ""
    """The action in the settings whose keys make it too."""


class Prompt(Struct, frozen=True):
    question: Phrase | None
    """`None` once the hand is whole."""
    choices: Sequence[Choice] = ()
    view: Any = None
    seat: int = 0
    cards: Sequence[Card] = ()
    moves: Sequence[str] = ()
    """These two are the hand so far, as a remembered deal has it, once it has any move."""


class Entry(Protocol):
    """A hand as far as it has been entered. It never changes, so undoing is going back to one."""

    def prompt(self) -> Prompt: ...

    def after(self, choice: str) -> "Entry":
        """With one of the prompt's choices. Raises `CardhallError` if no hand can go so."""


def card_choices(ranks: str) -> list[Choice]:
    return [
        Choice(rank, Card(rank).label, "t 0" if rank == "T" else rank.lower()) for rank in ranks
    ]
