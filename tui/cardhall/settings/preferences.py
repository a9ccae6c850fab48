"""settings.toml: how one person likes Cardhall."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal

import tomli_w
from msgspec import Meta, Struct, field

from cardhall.errors import CardhallError
from cardhall.language import Phrase
from cardhall.settings.actions import ACTIONS, RESERVED, Keys
from cardhall.settings.check import Problem, check_table
from cardhall.settings.document import read_document
from cardhall.settings.keys import Value, build, keys_of, nest, values_of
from cardhall.settings.writing import back_up, write_atomically

Milliseconds = Annotated[int, Meta(ge=0, le=10_000)]
CardSize = Literal["auto", "small", "medium", "large"]


class Display(Struct, frozen=True, kw_only=True):
    card_size: CardSize = "auto"
    ascii: Literal["auto", "always", "never"] = "auto"
    reduced_motion: bool = False


class Pace(Struct, frozen=True, kw_only=True):
    deal_ms: Milliseconds = 100
    result_ms: Milliseconds = 1000
    doudizhu_deal_ms: Milliseconds = 40
    bot_ms: Milliseconds = 1500
    repeat_guard: bool = True


class Aids(Struct, frozen=True, kw_only=True):
    coach: Literal["off", "on-request", "always"] = "on-request"
    count: bool = False
    tracker: bool = False


class Bots(Struct, frozen=True, kw_only=True):
    level: Literal["easy", "normal", "expert"] = "expert"
    seats: Annotated[int, Meta(ge=0, le=6)] = 0


class Sound(Struct, frozen=True, kw_only=True):
    bell: bool = False
    music: Annotated[str, Meta(max_length=1000)] = ""
    muted: bool = False


class Preferences(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(max_length=16)] = ""
    avatar: Annotated[str, Meta(max_length=2, extra={"usual": "☺♠♥♦♣★♚♛♞"})] = "☺"
    theme: Annotated[str, Meta(max_length=60)] = "felt"
    language: Literal["auto", "en", "zh", "ja"] = "auto"
    second_language: Literal["none", "en", "zh", "ja"] = "none"
    display: Display = field(default_factory=Display)
    pace: Pace = field(default_factory=Pace)
    aids: Aids = field(default_factory=Aids)
    bots: Bots = field(default_factory=Bots)
    sound: Sound = field(default_factory=Sound)
    keys: Keys = field(default_factory=Keys)  # type: ignore[valid-type]

    def keys_for(self, action: str) -> list[str]:
        keys: str = getattr(self.keys, action)
        return keys.split(", ")

    def changed(self, changes: Mapping[str, Value]) -> "Preferences":
        """A copy with some dotted keys changed. Raises if two actions would share a key."""
        preferences = build(Preferences, values_of(self) | dict(changes))
        for key, reason in _clashes(preferences):
            raise CardhallError(Phrase("hands.at_key", key=key, reason=reason))
        return preferences


def read_preferences(path: Path) -> tuple[Preferences, CardhallError | None]:
    """Whatever is good in the file, and what is wrong with the rest."""
    if not os.path.lexists(path):
        return Preferences(), None
    try:
        document = read_document(path)
    except CardhallError as error:
        return Preferences(), error
    values, problems = check_table(document.data, Preferences)
    if clashes := list(_clashes(build(Preferences, values))):
        problems += clashes
        values = {key: value for key, value in values.items() if not key.startswith("keys.")}
    fault = CardhallError(*(document.problem(*problem) for problem in problems))
    return build(Preferences, values), fault if problems else None


def save_preferences(path: Path, changes: Mapping[str, Value]) -> Path | None:
    """Change some keys of the file as it is now. Gives the backup, if one was needed.

    Only what differs from the defaults is written, so comments and faulty lines go into a backup.
    """
    stored, fault = read_preferences(path)
    values = values_of(stored.changed(changes))
    differing = {k: v for k, v in values.items() if v != keys_of(Preferences)[k].default}
    backup = None
    if path.is_file() and (fault or _has_comments(read_document(path).text)):
        backup = back_up(path)
    write_atomically(path, tomli_w.dumps(nest(differing)))
    return backup


def _has_comments(text: str) -> bool:
    return "#" in re.sub(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*\'""", "", text)


def _clashes(preferences: Preferences) -> Iterator[Problem]:
    keys = {name: set(preferences.keys_for(name)) for name in ACTIONS}
    places = {name: set(action.places.split()) for name, action in ACTIONS.items()}
    for name in ACTIONS:
        reserved = {key for place in places[name] for key in RESERVED.get(place, ())}
        for key in sorted(keys[name] & (reserved | {"ctrl+c", "ctrl+q"})):
            yield f"keys.{name}", Phrase("files.key_reserved", key=key)
    for first, second in combinations(ACTIONS, 2):
        if places[first] & places[second] and (shared := keys[first] & keys[second]):
            if getattr(preferences.keys, first) == ACTIONS[first].keys:
                first, second = second, first
            yield f"keys.{first}", Phrase("files.key_clash", key=min(shared), other=second)
