"""settings.toml: how one person likes Cardhall."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, defstruct, field, structs

from cardhall.core.controls import Milliseconds
from cardhall.core.errors import CardhallError
from cardhall.core.game import aliases
from cardhall.core.games import GAMES, controls_of
from cardhall.core.language import Phrase
from cardhall.settings.actions import ACTIONS, Keys
from cardhall.settings.bindings import usable
from cardhall.settings.check import at_keys, check_table
from cardhall.settings.document import read_document
from cardhall.settings.folders import check_extension
from cardhall.settings.keys import Value, build, check_path, differences, nest, values_of


def read_path(found: object) -> object:
    return check_path(found) if isinstance(found, str) else found


_LANGUAGES = aliases(
    {
        "en": "english enus engb",
        "zh": "chinese zhcn zhhans 中文 简体中文",
        "ja": "japanese jajp jp 日本語",
    }
)
CardSize = Literal["auto", "small", "medium", "large"]


class Display(Struct, frozen=True, kw_only=True):
    card_size: CardSize = "auto"
    ascii: Literal["auto", "always", "never"] = "auto"
    reduced_motion: bool = False


class SharedPace(Struct, frozen=True, kw_only=True):
    result_ms: Milliseconds = 1000
    repeat_guard: bool = True


class SharedAids(Struct, frozen=True, kw_only=True):
    mark_mistakes: bool = True


def _joined(name: str, parts: list[type[Struct]]) -> type[Struct]:
    """A struct cannot inherit fields from several others, so they are copied."""
    keys = [(key.name, key.type, key.default) for part in parts for key in structs.fields(part)]
    return defstruct(name, keys, module=__name__, frozen=True, kw_only=True)


if TYPE_CHECKING:
    from cardhall.blackjack import preferences as blackjack
    from cardhall.doudizhu import preferences as doudizhu

    class Pace(blackjack.Pace, doudizhu.Pace, SharedPace, frozen=True): ...

    class Aids(blackjack.Aids, doudizhu.Aids, SharedAids, frozen=True): ...

else:
    Pace = _joined("Pace", [*(controls_of(game).pace for game in GAMES), SharedPace])
    Aids = _joined("Aids", [*(controls_of(game).aids for game in GAMES), SharedAids])


class Bots(Struct, frozen=True, kw_only=True):
    level: Literal["easy", "normal", "expert"] = "expert"
    seats: Annotated[int, Meta(ge=0, le=6)] = 0
    before: Annotated[int, Meta(ge=0, le=6)] = 0


class Sound(Struct, frozen=True, kw_only=True):
    bell: bool = False
    music: Annotated[str, Meta(max_length=1000, extra={"read": read_path})] = ""
    muted: bool = False


class Preferences(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(max_length=16)] = ""
    avatar: Annotated[str, Meta(max_length=2, extra={"usual": "☺♠♥♦♣★♚♛♞"})] = "☺"
    theme: Annotated[str, Meta(max_length=60)] = "felt"
    language: Annotated[Literal["auto", "en", "zh", "ja"], _LANGUAGES] = "auto"
    second_language: Annotated[Literal["none", "en", "zh", "ja"], _LANGUAGES] = "none"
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
        """A copy with some dotted keys changed. Raises if an action cannot have its keys."""
        preferences = build(Preferences, values_of(self) | dict(changes))
        if any(name.startswith("keys.") for name in changes):
            # The changed actions come last, so that a clash is reported as theirs.
            order = sorted(ACTIONS, key=lambda name: f"keys.{name}" in changes)
            if problems := usable({name: preferences.keys_for(name) for name in order})[1]:
                raise at_keys(problems[:1])
        return preferences


def read_preferences(path: Path) -> tuple[Preferences, CardhallError | None]:
    """Whatever is good in the file, and what is wrong with the rest."""
    try:
        if not os.path.lexists(path):
            check_extension(path.parent, path.stem)
            return Preferences(), None
        document = read_document(path)
    except CardhallError as error:
        return Preferences(), CardhallError(*error.reasons, Phrase("files.defaults_hold"))
    values, problems = check_table(document.data, Preferences)
    if any(name.startswith("keys.") for name in values):
        wanted = build(Preferences, values)
        kept, dropped = usable({n: wanted.keys_for(n) for n in ACTIONS if f"keys.{n}" in values})
        values |= {f"keys.{name}": ", ".join(keys) for name, keys in kept.items()}
        problems += dropped
    return build(Preferences, values), document.error(problems) if problems else None


def save_preferences(path: Path, changes: Mapping[str, Value]) -> None:
    """Change some keys of the file as it is now. One that cannot be read is left as it is."""
    import tomli_w

    from cardhall.settings.writing import write_atomically

    defaults = values_of(Preferences())
    try:
        if os.path.lexists(path):
            from cardhall.settings.editing import save_changes

            # Another window may have given the same keys to other actions.
            read_preferences(path)[0].changed(changes)
            save_changes(read_document(path), Preferences, changes, defaults)
        else:
            write_atomically(path, tomli_w.dumps(nest(differences(changes, defaults))))
    except CardhallError as error:
        raise CardhallError(Phrase("files.settings_not_saved"), *error.reasons) from None
