"""Looks messages up. The key `lobby.title` is `title` in `locales/<language>/lobby.toml`."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.game_folders import GAME_FOLDERS
from cardhall.core.language.host_paths import tell_host, without_folders

LANGUAGES = {"en": "English", "zh": "简体中文", "ja": "日本語"}
LOCALES = [folder / "locales" for folder in (Path(__file__).parent, *GAME_FOLDERS.values())]
_NAMES = "names"


class Phrase:
    """Something to say, not yet put into any language. `str()` gives the English."""

    __slots__ = ("key", "values")

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.key, self.values) == (other.key, other.values)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Phrase({self.key!r}, **{self.values!r})"

    def __str__(self) -> str:
        return Words()(self)


def named(text: str) -> Phrase:
    """A name from someone's file. It stays as written, unless a language's `names.toml` has it."""
    return Phrase(f"{_NAMES}.{text}")


class Words(Struct, frozen=True):
    """One reader's language, with a second one for buttons and results if they want it."""

    language: str = "en"
    second: str | None = None
    guest: bool = False
    """The reader is a guest of the server. They get files' names, and its log the whole paths."""
    touch: bool = False
    """The screen has large buttons and names no key: a message's `_touch` form is used."""
    capital: bool = False

    @property
    def sentence(self) -> "Words":
        """A reason is written to follow a colon; standing alone, it gets a capital.

        Only the catalogue's own words do. A name, a path or a key at the start stays as it is.
        """
        return replace(self, capital=self.language == "en")

    def __call__(self, message: str | Phrase, /, **values: object) -> str:
        """Say a message. With `count=1`, a message's `_one` form is used where there is one."""
        if isinstance(message, Phrase):
            values, message = message.values, message.key
        if not (self.guest and values):
            return self._fill(message, values, self.capital)
        if (shown := _for_guest(whole := Phrase(message, **values))) != whole:
            tell_host(str(whole))
        return self._fill(shown.key, shown.values, self.capital)

    def _fill(self, message: str, values: Mapping[str, object], capital: bool) -> str:
        topic, _, key = message.partition(".")
        texts = messages(self.language, topic)
        if topic == _NAMES:
            return texts.get(key, key)
        if key not in texts:
            texts = messages("en", topic)
        if self.touch and f"{key}_touch" in texts:
            key += "_touch"
        text = texts.get(f"{key}_one", texts[key]) if values.get("count") == 1 else texts[key]
        return (text[:1].upper() + text[1:] if capital else text).format_map(
            {
                name: self._fill(v.key, v.values, capital and text.startswith(f"{{{name}}}"))
                if isinstance(v, Phrase)
                else v
                for name, v in values.items()
            }
        )

    def short(self, message: str | Phrase) -> str:
        """Say a label where room is scarce: a language's `short.toml` may have a briefer word."""
        key = message.key if isinstance(message, Phrase) else message
        return messages(self.language, "short").get(key) or self(message)

    def both(self, message: str | Phrase, /, **values: object) -> str:
        """Say a message in both languages: 要牌 (Hit)."""
        first = self(message, **values)
        second = Words(self.second, guest=self.guest)(message, **values) if self.second else first
        return first if second == first else f"{first} ({second})"


def _for_guest(phrase: Phrase) -> Phrase:
    values = {
        name: _for_guest(value) if isinstance(value, Phrase) else without_folders(name, value)
        for name, value in phrase.values.items()
    }
    reworded = phrase.key in messages("en", "guest")
    return Phrase(f"guest.{phrase.key}" if reworded else phrase.key, **values)


@cache
def messages(language: str, topic: str) -> Mapping[str, str]:
    """One file of the catalogue, by dotted key."""
    for folder in LOCALES:
        if (file := folder / language / f"{topic}.toml").is_file():
            return dict(_flatten(tomllib.loads(file.read_text("utf-8"))))
    return {}


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
