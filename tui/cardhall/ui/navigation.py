"""What screens ask of the app. Only the app knows the screens, so they never import each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from textual.message import Message
from textual.screen import Screen

from cardhall.core.controls import Activity
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.settings.keys import Value
from cardhall.settings.presets import Preset
from cardhall.store.archive import EVERYTHING, Filter

if TYPE_CHECKING:
    from cardhall.core.record import HandRecord
    from cardhall.formats.browse import Hands
    from cardhall.ui.drawing.blocks import Block


class Request(Message):
    """If it raises `CardhallError`, the app shows that in a dialog."""


class OpenLobby(Request):
    pass


class OpenDevices(Request):
    pass


class OpenHosting(Request):
    pass


class InviteFriend(Request):
    pass


@dataclass(eq=False, repr=False)
class OpenStandings(Request):
    game: str = ""


class OpenDaily(Request):
    pass


@dataclass(eq=False, repr=False)
class OpenHistory(Request):
    which: Filter = EVERYTHING
    then: str = ""
    """An action of that screen, to start with."""


@dataclass(eq=False, repr=False)
class OpenMatch(Request):
    """Against bots."""

    preset: Preset
    ask_rules: bool = False
    """The preset is then only where the cursor starts."""


@dataclass(eq=False, repr=False)
class GoBack(Request):
    screen: Screen[Any]


@dataclass(eq=False, repr=False)
class Sit(Request):
    preset: Preset


@dataclass(eq=False, repr=False)
class OpenTable(Request):
    """The hall is asked only once the person has agreed to leave where they are."""

    asking: to.Request[int]


@dataclass(eq=False, repr=False)
class OpenPractice(Request):
    """Over any table that they are at."""

    asking: to.Request[int]


@dataclass(eq=False, repr=False)
class OpenStoredHand(Request):
    """Without a `result`, the latest."""

    result: int | None = None
    which: Filter = EVERYTHING
    move: int = 0
    """The place of the move to start at."""


@dataclass(eq=False, repr=False)
class OpenLeaks(Request):
    which: Filter = EVERYTHING


@dataclass(eq=False, repr=False)
class OpenEntry(Request):
    preset: Preset


@dataclass(eq=False, repr=False)
class OpenReplay(Request):
    hands: "Hands"
    move: int = 0


@dataclass(eq=False, repr=False)
class Share(Request):
    record: "HandRecord"
    id: int | None


@dataclass(eq=False, repr=False)
class OpenActivity(Request):
    game: str
    activity: Activity
    preset: Preset
    """That of the table at hand."""
    habit: Phrase | None = None
    """One from the review, to drill."""


@dataclass(eq=False, repr=False)
class OpenEditor(Request):
    preset: Preset


@dataclass(eq=False, repr=False)
class OpenSettings(Request):
    key: str = ""


@dataclass(eq=False, repr=False)
class OpenTables(Request):
    preset: Preset | None = None
    then: str = ""
    """An action of that screen, to start with."""


@dataclass(eq=False, repr=False)
class OpenReader(Request):
    title: Phrase
    blocks: Sequence["Block"]


@dataclass(eq=False, repr=False)
class ChangeSettings(Request):
    changes: Mapping[str, Value]


@dataclass(eq=False, repr=False)
class Report(Request):
    error: CardhallError
    title: str | None = None
