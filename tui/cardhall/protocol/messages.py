"""All that passes between a front end and the hall. Each is frozen, plain data.

A front end sends a `Request` in an `Asked`, and gets one `Answered` for it. Anything else that the
hall sends is an `Event`.
"""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from cardhall.core.game import AnyRules, RulesT, ViewT
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.protocol.accounts import Devices, Invite, Moderation, NewPassword
from cardhall.protocol.commands import Command
from cardhall.protocol.options import Clocks, TableOptions
from cardhall.protocol.people import Habits, Person
from cardhall.protocol.presence import TableListing, Whereabouts
from cardhall.protocol.progress import HandReview, Mark, Progress
from cardhall.protocol.snapshots import ChatLine, Notice, Snapshot
from cardhall.settings.presets import Preset

T = TypeVar("T")


class Request(Struct, Generic[T], frozen=True, tag=True):
    """`T` is what the hall answers with."""


class Event(Struct, frozen=True, tag=True):
    pass


# Going to a table. The answer is its number for this client, after its first `TableChanged`.


class Sit(Request[int], frozen=True):
    """At the person's own table, as they left it."""

    preset: Preset


class OpenTable(Request[int], frozen=True):
    preset: Preset
    options: TableOptions


class Join(Request[int], frozen=True):
    number: int
    watch: bool = False
    code: str = ""


class PlayMatch(Request[int], frozen=True):
    """A new one, against bots."""

    preset: Preset
    options: TableOptions


class ResumeMatch(Request[int], frozen=True):
    """The person's match against bots."""


class PlayDaily(Request[int], frozen=True):
    game: str


class Practise(Request[int], frozen=True):
    """A hand, from after so many of its moves."""

    record: HandRecord
    moves: int


class Return(Request[int | None], frozen=True):
    """To the table that is keeping a place for the person, if any is."""


# At a table, and in the lobby.


class AtTable(Request[Notice | None], frozen=True):
    """The answer is why the table did not take the command."""

    table: int
    command: Command


class LeaveTable(Request[None], frozen=True):
    pass


class FindTable(Request[TableListing], frozen=True):
    code: str


class ShownHand(Struct, frozen=True, tag=True):
    record: HandRecord


class OpenShownHand(Request[ShownHand], frozen=True):
    """The one that was last shown to the person's table."""


class SayInLobby(Request[None], frozen=True):
    text: str


# What is the person's own.


class SetHabits(Request[None], frozen=True):
    habits: Habits


class Rename(Request[None], frozen=True):
    """In a shared hall, a name that is taken gets a number."""

    name: str


class ResetBankroll(Request[None], frozen=True):
    preset: Preset


class RenamePreset(Request[str], frozen=True):
    """The answer is its new key."""

    key: str
    name: str


class DeletePreset(Request[None], frozen=True):
    key: str


class PresetSaved(Request[None], frozen=True):
    """So that the person's other windows read their presets again."""


class SaveEdge(Request[None], frozen=True):
    rules: AnyRules
    edge: float


class SaveReviews(Request[None], frozen=True):
    standard: str
    reviews: list[HandReview]


class SaveNote(Request[None], frozen=True):
    result: int
    note: str
    star: bool


class AddHand(Request[int], frozen=True):
    """One that was played elsewhere. The answer is its id, or 0 if the history has it already."""

    record: HandRecord


class DeleteHands(Request[None], frozen=True):
    """Of these, only the person's imported hands go."""

    results: list[int]


class SaveDrill(Request[None], frozen=True):
    preset: str
    situation: str
    progress: Progress


class SaveMark(Request[None], frozen=True):
    preset: str
    lesson: str
    mark: Mark


class AddDevice(Request[Invite], frozen=True):
    pass


class RemoveDevice(Request[None], frozen=True):
    device: str


class ProposePassword(Request[NewPassword], frozen=True):
    pass


class UsePassword(Request[None], frozen=True):
    """The one last proposed, now that the person has seen it."""


# For a host.


class InviteFriend(Request[Invite], frozen=True):
    name: str


class Moderate(Request[None], frozen=True):
    player: int
    action: Moderation


class OfferPreset(Request[None], frozen=True):
    """A copy of one of the person's own, to everyone."""

    preset: Preset


HostRequest = InviteFriend | Moderate | OfferPreset


# What the hall tells a front end.


class TableChanged(Event, Generic[RulesT, ViewT], frozen=True):
    """The results and the chat in these snapshots are only those that are new."""

    table: int
    game: str
    snapshots: list[Snapshot[RulesT, ViewT]]
    first: bool = False


class PresenceChanged(Event, frozen=True):
    """What is new since the last of these. `None` has gone."""

    people: Mapping[int, Whereabouts | None]
    """By connection."""
    tables: Mapping[int, TableListing | None]


class SaidInLobby(Event, frozen=True):
    line: ChatLine


class ChatRemoved(Event, frozen=True):
    """All that this person has said, anywhere."""

    person: int


class HostChanged(Event, frozen=True):
    host: bool


class PersonChanged(Event, frozen=True):
    me: Person


class ChipsChanged(Event, frozen=True):
    """A bankroll has moved at a table other than this client's."""


class PresetsChanged(Event, frozen=True):
    pass


class HostFilesChanged(Event, frozen=True):
    presets: Mapping[str, Preset]
    themes: Mapping[str, Mapping[str, Any]]


class Announced(Event, frozen=True):
    message: Phrase


class Welcome(Event, frozen=True):
    """The first message: the hall as it is now."""

    me: Person
    clocks: Clocks | None
    """The usual ones at a shared table; `None` in a hall of one."""
    presence: PresenceChanged
    chat: tuple[ChatLine, ...]
    host_files: HostFilesChanged
    devices: Devices | None = None
    """Only a guest who came through one of a server's doors has any."""
    unnamed: bool = False
    """They are new here, and have yet to be asked their name."""
    host: bool = False


class Answered(Event, frozen=True):
    id: int
    value: Notice | TableListing | NewPassword | Invite | ShownHand | int | str | None = None
    error: Notice | None = None


class Asked(NamedTuple):
    id: int
    request: Request[Any]
