"""What a front end can ask of a table. Each is plain data, sent with `TableClient.send`."""

from typing import Literal

from msgspec import Struct

from cardhall.core.game import Spot
from cardhall.protocol.options import Clocks
from cardhall.settings.presets import Preset

LONGEST_MESSAGE = 200


class NoChips(Struct, frozen=True):
    """The wager in a game that is played for a score."""


Spots = tuple[Spot, ...]
Wager = Spots | NoChips


def spots_of(wager: Wager) -> Spots:
    """As a `Deal` has them."""
    return (Spot(0),) if isinstance(wager, NoChips) else wager


class PlaceWager(Struct, frozen=True, tag=True):
    """Be ready for the next hand. It is dealt once everyone is."""

    wager: Wager


class MakeMove(Struct, frozen=True, tag=True):
    move: str


class Autoplay(Struct, frozen=True, tag=True):
    """Hand the seat to a bot for the rest of the hand, or take it back."""

    on: bool


class StartAgain(Struct, frozen=True, tag=True):
    """Top up a bankroll that cannot cover a bet."""


class Say(Struct, frozen=True, tag=True):
    text: str


class TakeSeat(Struct, frozen=True, tag=True):
    """A watcher sits down; someone who is away comes back."""


class ChangeSeat(Struct, frozen=True, tag=True):
    """Between hands, sit on the other side of a neighbour: -1 plays earlier, and 1 later."""

    step: Literal[-1, 1]


class StartMatch(Struct, frozen=True, tag=True):
    """Start the match that people have gathered for, or ask for a rematch."""


class Pause(Struct, frozen=True, tag=True):
    """This and the next two are for a host, or whoever is in charge of a shared table."""

    on: bool


class SetClocks(Struct, frozen=True, tag=True):
    clocks: Clocks


class HandToBot(Struct, frozen=True, tag=True):
    """A bot plays for this person until they come back."""

    person: int


class ShowHand(Struct, frozen=True, tag=True):
    """To everyone at the table: one from the person's history, or else the last they saw."""

    result: int | None = None


class Refresh(Struct, frozen=True, tag=True):
    """Look for what changed outside the hall: the preset's file, another program's bankroll."""


class ChangeRules(Struct, frozen=True, tag=True):
    """At one's own table: its preset's file has changed."""

    preset: Preset


class Leave(Struct, frozen=True, tag=True):
    """At one's own table, an unfinished hand is kept. At a shared one, it is played out."""


Command = (
    PlaceWager
    | MakeMove
    | Autoplay
    | StartAgain
    | Say
    | TakeSeat
    | ChangeSeat
    | StartMatch
    | Pause
    | SetClocks
    | HandToBot
    | ShowHand
    | Refresh
    | ChangeRules
    | Leave
)
