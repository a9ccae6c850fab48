"""Textual's bindings, with what Cardhall adds: reasons for refusal, and a guard on decisions.

An available action is a binding that can be tried now: buttons, footer and palette list them.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from textual import actions, events, on
from textual.binding import ActiveBinding, Binding
from textual.message import Message
from textual.reactive import var
from textual.timer import Timer
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.settings.actions import ACTIONS, action_label
from cardhall.settings.preferences import Preferences
from cardhall.ui.drawing.look import UsesLook, key_label
from cardhall.ui.terminal.key_events import latin_letter

# The ids may end up in someone else's app, beside ids of its own.
_ID = "cardhall."


@dataclass(frozen=True)
class ActionBinding(Binding):
    """Its `description` is a key of the message catalogue, so Textual's footer must not show it."""

    show: bool = False
    button: bool = False
    listed: bool = True
    """Whether our footer shows it."""
    decides: bool = False
    """It cannot be taken back, so a repeating key must not set it off."""
    sign: str = ""
    """What its button shows when there is no room for words."""


def rebindable(name: str, action: str = "", label: str = "", **options: Any) -> ActionBinding:
    """The binding of an action whose keys are in the settings."""
    keys, label = ACTIONS[name].keys, label or action_label(name).key
    return ActionBinding(keys, action or name, label, id=_ID + name, **options)


def keymap(preferences: Preferences) -> dict[str, str]:
    """All or nothing: moving one binding, Textual drops any other that shares its key."""
    keys = {name: ", ".join(preferences.keys_for(name)) for name in ACTIONS}
    moved = any(keys[name] != action.keys for name, action in ACTIONS.items())
    return {_ID + name: keys[name] for name in keys if moved}


class AvailableAction(Struct, frozen=True):
    key: str
    """As it is printed."""
    label: Phrase
    binding: ActionBinding | None = None
    """`None` only tells of keys that a widget has bindings of its own for."""
    refusal: Phrase | None = None
    button: bool = False
    listed: bool = True
    owner: "HasActions | None" = None

    @property
    def name(self) -> str:
        return ((self.binding and self.binding.id) or "").removeprefix(_ID)

    @property
    def usual_key(self) -> str:
        """By Textual's name, and before any change in the settings."""
        return self.binding.key if self.binding else self.key.replace("^", "ctrl+")

    @property
    def can_be_chosen(self) -> bool:
        """One that tells of several keys, such as the arrows, cannot."""
        return bool(self.binding or re.fullmatch(r"enter|tab|space|\^.", self.key))

    def choose(self) -> None:
        """As a click or the palette does."""
        if self.owner:
            self.owner.post_message(HasActions.Chosen(self))


class HasActions(Widget, UsesLook):
    """A widget or a screen with `ActionBinding`s. Textual dispatches their keys as usual."""

    available_actions: var[tuple[AvailableAction, ...]] = var(())

    @dataclass
    class Chosen(Message, bubble=False):
        available: AvailableAction

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._guard = RepeatGuard(self)

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        """Whether an action is on offer; or, if it stays in sight but dimmed, why."""
        return True

    def describe(self, available: AvailableAction) -> AvailableAction:
        """For a label or a button that depends on how things stand."""
        return available

    def other_actions(self) -> Iterable[AvailableAction]:
        return ()

    def explain(self, refusal: Phrase) -> None:
        self.notify(self.look.words(refusal), markup=False)

    def skip_pause(self) -> bool:
        """For a key that decides or has no use. Says whether there was a pause to end."""
        return False

    def refresh_actions(self) -> None:
        look = self.look
        found = [o if o.owner else replace(o, owner=self) for o in self.other_actions()]
        for binding in _action_bindings(type(self)):
            _, action, parameters = actions.parse(binding.action)
            if (state := self.availability(action, *parameters)) is not False:
                name = (binding.id or "").removeprefix(_ID)
                key = look.key(name) if name else key_label(binding.key.split(",")[0])
                refusal = None if state is True else state
                label = Phrase(binding.description)
                available = AvailableAction(
                    key, label, binding, refusal, binding.button, binding.listed, self
                )
                found.append(self.describe(available))
        self.available_actions = tuple(found)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state = self.availability(action, *parameters)
        return state if isinstance(state, bool) else None

    def on_key(self, event: events.Key) -> None:
        """A key goes on to its binding unless it is refused or may not have been meant."""
        bound = self._bound_to(event)
        skipped = self._hurries(bound and bound.binding) and self.skip_pause()
        bound = self._bound_to(event) if skipped else bound
        action = bound.binding.action if bound and bound.node is self else None
        if not self._admits(action, event.key, event.time, skipped):
            event.stop()

    @on(Chosen)
    async def _take_chosen(self, message: Chosen) -> None:
        if binding := message.available.binding:
            skipped = self._hurries(binding) and self.skip_pause()
            if self._admits(binding.action, "click", message.time, skipped):
                await self.run_action(binding.action)
        elif message.available.can_be_chosen and self.screen.is_active:
            # A key bubbles no further than its sender, and only the app runs bindings.
            key = events.Key(message.available.usual_key, None)
            self.app.post_message(key.set_sender(self.app))

    def _bound_to(self, event: events.Key) -> ActiveBinding | None:
        active = self.screen.active_bindings
        if event.key not in active:
            event.key = _plain_key(event)
        return active.get(event.key)

    def _hurries(self, binding: Binding | None) -> bool:
        """A key that only shows or chooses something leaves the pace alone."""
        decisions = (own.action for own in _action_bindings(type(self)) if own.decides)
        return binding is None or binding.action in decisions

    def _admits(self, action: str | None, key: str, time: float, skipped: bool) -> bool:
        """A press that ends a pause never decides anything as well."""
        own = (o for o in self.available_actions if o.owner is self and o.binding)
        available = next((o for o in own if o.binding and o.binding.action == action), None)
        decides = bool(
            available and available.binding and available.binding.decides and not available.refusal
        )
        retry = partial(self.run_action, action) if action and decides and not skipped else None
        meant = not self.look.preferences.pace.repeat_guard or self._guard.press(key, time, retry)
        if available and available.refusal:
            if not skipped:
                self.explain(available.refusal)
            return False
        return not decides or (meant and not skipped)


class KeepsPresses:
    """An app that remembers its latest keys, so that a guard knows those of other screens."""

    presses: deque[tuple[str, float]]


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

    def press(self, key: str, time: float, later: Callable[[], object] | None) -> bool:
        """Says whether a press is surely meant. If that shows only after a wait, calls `later`."""
        if isinstance(app := self._owner.app, KeepsPresses):
            earlier = [press for press in app.presses if self._last[1] < press[1] < time]
            self._last = earlier[-1] if earlier else self._last
        gap = time - self._last[1] if key == self._last[0] else float("inf")
        self._last = key, time
        if self._waiting:
            self._waiting.stop()
            self._waiting = None
        if later and self.DOUBLED <= gap < self.FIRST_REPEAT:
            self._waiting = self._owner.set_timer(self.WAIT, later)
        return gap >= self.FIRST_REPEAT


@cache
def _action_bindings(owner: type) -> list[ActionBinding]:
    declared = (binding for cls in owner.__mro__ for binding in vars(cls).get("BINDINGS", ()))
    return [binding for binding in dict.fromkeys(declared) if isinstance(binding, ActionBinding)]


def as_latin(character: str) -> str:
    """Capitals, full-width forms and another layout's letters count as the key they are on."""
    return unicodedata.normalize("NFKC", latin_letter(character)).lower()


def _plain_key(event: events.Key) -> str:
    if not (event.is_printable and event.character) or "+" in event.key.removeprefix("shift+"):
        return event.key
    plain = as_latin(event.character)
    if len(plain) != 1 or plain == ",":
        return event.key
    return next(iter(Binding.make_bindings([(plain.strip() or "space", "")]))).key
