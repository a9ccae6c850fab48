"""What can be done right now. Keys, buttons, the footer and the palette all go through offers."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from textual import events
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget

from cardhall.language import Phrase
from cardhall.ui.look import Look, key_label


@dataclass(frozen=True)
class Offer:
    action: str
    """From the table of actions; or, for keys that cannot be rebound, just a name."""
    label: Phrase
    run: Callable[[], object] | None = field(default=None, compare=False)
    """`None` only tells of keys that a widget reads for itself."""
    refusal: Phrase | None = None
    button: bool = False
    listed: bool = True
    """Whether the footer shows it."""
    decides: bool = False
    """It cannot be taken back, so a repeating key must not set it off."""
    fixed_keys: tuple[str, ...] = ()
    sign: str = ""
    """What a button shows when there is no room for words."""

    def keys(self, look: Look) -> list[str]:
        return list(self.fixed_keys) or look.preferences.keys_for(self.action)

    def among(self, offers: Iterable["Offer"]) -> "Offer | None":
        """This offer as it stands in a newer list, if it is still made."""
        return next((o for o in offers if (o.action, o.label) == (self.action, self.label)), None)

    def key(self, look: Look) -> str:
        return key_label(self.keys(look)[0])


def offer(
    action: str, run: Callable[[], object], *, listed: bool = True, button: bool = False
) -> Offer:
    """An offer under its action's usual name."""
    return Offer(action, Phrase(f"actions.{action}"), run, listed=listed, button=button)


def hint(keys: str, label: str) -> Offer:
    return Offer(label, Phrase(label), fixed_keys=(keys,))


@dataclass
class Chosen(Message):
    """An offer was clicked."""

    offer: Offer


def key_of(event: events.Key) -> str:
    """The key's name as settings spell it. Capitals and full-width forms count as plain ones."""
    if event.is_printable and event.character and "+" not in event.key.removeprefix("shift+"):
        character = unicodedata.normalize("NFKC", event.character).lower()
        return "space" if character == " " else character
    return event.key


def offer_for(key: str, offers: Iterable[Offer], look: Look) -> Offer | None:
    return next((offer for offer in offers if offer.run and key in offer.keys(look)), None)


class RepeatGuard:
    """Keeps a held or doubled key from making the next decision too.

    A terminal does not say when a key goes up. Repeats come close together and are dropped. The
    first repeat comes later and looks like a second press, so a press in that time waits a moment,
    and is dropped if another follows it.
    """

    DOUBLED = 0.2
    FIRST_REPEAT = 0.75
    WAIT = 0.11

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._last = ("", 0.0)
        self._waiting: Timer | None = None

    def press(self, key: str, time: float, act: Callable[[], object] | None) -> None:
        """Tell the guard of every press; `act` is what it should do, if it is meant."""
        gap = time - self._last[1] if key == self._last[0] else float("inf")
        self._last = key, time
        if self._waiting:
            self._waiting.stop()
            self._waiting = None
        if act is None or gap < self.DOUBLED:
            return
        if gap < self.FIRST_REPEAT:
            self._waiting = self._owner.set_timer(self.WAIT, act)
        else:
            act()
