"""Looks messages up. The key `lobby.title` is `title` in `locales/<language>/lobby.toml`."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import Struct

LANGUAGES = {"en": "English", "zh": "简体中文", "ja": "日本語"}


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


class Words(Struct, frozen=True):
    """One reader's language, with a second one for buttons and results if they want it."""

    language: str = "en"
    second: str | None = None

    def __call__(self, message: str | Phrase, /, **values: object) -> str:
        """Say a message. With `count=1`, a message's `_one` form is used where there is one."""
        if isinstance(message, Phrase):
            values, message = message.values, message.key
        topic, _, key = message.partition(".")
        texts = messages(self.language, topic)
        if key not in texts:
            texts = messages("en", topic)
        text = texts.get(f"{key}_one", texts[key]) if values.get("count") == 1 else texts[key]
        return text.format_map(
            {name: self(v) if isinstance(v, Phrase) else v for name, v in values.items()}
        )

    def short(self, message: str | Phrase) -> str:
        """Say a label where room is scarce: a language's `short.toml` may have a briefer word."""
        key = message.key if isinstance(message, Phrase) else message
        return messages(self.language, "short").get(key) or self(message)

    def both(self, message: str | Phrase, /, **values: object) -> str:
        """Say a message in both languages: 要牌 (Hit)."""
        first = self(message, **values)
        second = Words(self.second)(message, **values) if self.second else first
        return first if second == first else f"{first} ({second})"


@cache
def messages(language: str, topic: str) -> Mapping[str, str]:
    """One file of the catalogue, by dotted key."""
    file = files(__package__) / "locales" / language / f"{topic}.toml"
    return dict(_flatten(tomllib.loads(file.read_text("utf-8")))) if file.is_file() else {}


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
