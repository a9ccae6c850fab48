"""Which keys of the keyboard an action may be given."""

import re
from collections.abc import Mapping, Sequence

from cardhall.core.language import Phrase
from cardhall.settings.actions import ACTIONS, RESERVED
from cardhall.settings.check import Problem

_ALWAYS_RESERVED = {"tab", "shift+tab", "ctrl+c", "ctrl+q", "ctrl+z"}
_SPARE = [f"f{number}" for number in range(2, 13)]
# Terminals send ctrl+h, i, j and m as Backspace, Tab and Enter, alt+b and alt+f as ctrl+arrows,
# and F3 with a modifier as a report of the cursor's position.
_SENDABLE = (
    r"[^\x00-\x1f\x7f-\x9f]|enter|space|escape|backspace|f3"
    r"|ctrl\+(?![hijm])[a-z]|alt\+(?![bf])[a-z]|alt\+shift\+[a-z]"
    r"|(alt\+)?(ctrl\+)?(shift\+)?"
    r"(left|right|up|down|home|end|pageup|pagedown|insert|delete|f(?!3)[1-9]|f1[0-2])"
)


def usable(wanted: Mapping[str, Sequence[str]]) -> tuple[dict[str, list[str]], list[Problem]]:
    """Each action's keys without those that cannot work, and a problem for each one dropped.

    An action that is left with none gets its default keys, or a function key if those are taken.
    So does one that is not in `wanted`, with no problem: a key that a person chose always wins.
    """
    defaults = {name: action.keys.split(", ") for name, action in ACTIONS.items()}
    places = {name: set(action.places.split()) for name, action in ACTIONS.items()}
    holders: dict[str, list[str]] = {}
    # An action has first claim on its own default keys.
    for name, keys in wanted.items():
        for key in set(keys) & set(defaults[name]):
            holders.setdefault(key, []).append(name)

    def refusal(name: str, key: str) -> Phrase | None:
        if key in _ALWAYS_RESERVED or any(key in RESERVED.get(p, ()) for p in places[name]):
            return Phrase("files.key_reserved", key=key)
        if not re.fullmatch(_SENDABLE, key):
            return Phrase("files.key_not_sent", key=key)
        for other in holders.get(key, ()):
            if other != name and places[name] & places[other]:
                return Phrase("files.key_clash", key=key, other=other)
        return None

    kept: dict[str, list[str]] = {name: [] for name in [*wanted, *ACTIONS]}
    problems: list[Problem] = []

    def claim(name: str, key: str) -> Phrase | None:
        if (reason := refusal(name, key)) is None:
            kept[name].append(key)
            holders.setdefault(key, []).append(name)
        return reason

    for name, keys in wanted.items():
        problems += [(f"keys.{name}", why) for key in keys if (why := claim(name, key))]
    for name in [name for name in kept if not kept[name]]:
        for key in defaults[name]:
            claim(name, key)
        if not kept[name]:
            spare = next((key for key in _SPARE if not refusal(name, key)), _SPARE[-1])
            kept[name] = [spare]
            holders.setdefault(spare, []).append(name)
            if name in wanted:
                problems.append((f"keys.{name}", Phrase("files.key_spare", key=spare)))
    return kept, problems
