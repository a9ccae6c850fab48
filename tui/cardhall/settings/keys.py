"""A file's keys, taken from its struct: what each allows, and how people write its values."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from cardhall.errors import CardhallError, plain, quoted
from cardhall.language import Phrase
from cardhall.settings.folders import canonical, letters
from cardhall.settings.numbers import read_share, read_whole

S = TypeVar("S", bound=Struct)
Value = str | int | float | bool

_KEYS: dict[type[Struct], dict[str, "Key"]] = {}
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOTHING = ("none", "never", "off")


class Key(Struct, frozen=True):
    """One key of a file. Its `type` is `None` where only its `choices` are allowed."""

    name: str
    """Dotted: `shoe.decks`."""
    default: Value
    annotation: Any
    type: type | None
    choices: tuple[str, ...]
    meta: Meta

    @property
    def allowed(self) -> Phrase:
        choices = ", ".join(f'"{choice}"' for choice in self.choices)
        if form := (self.meta.extra or {}).get("form"):
            return Phrase(f"files.allowed.{form}")
        if self.type is None:
            return Phrase("files.allowed.choice", choices=choices)
        if self.type is bool:
            return Phrase("files.allowed.switch")
        if self.type is str:
            return Phrase("files.allowed.text", length=self.meta.max_length)
        kind = "share" if self.type is float else "whole_or" if choices else "whole"
        low, high = f"{self.meta.ge:,}", f"{self.meta.le:,}"
        return Phrase(f"files.allowed.{kind}", low=low, high=high, choices=choices)

    def read(self, found: object) -> Value:
        """The value that someone meant, or a `CardhallError` that says what is allowed."""
        try:
            value: Value = msgspec.convert(self._tidy(found), self.annotation)
        except (ValueError, OverflowError, msgspec.ValidationError):
            reason = Phrase("files.bad_value", found=describe(found), allowed=self.allowed)
            words = self.choices or (("true", "false") if self.type is bool else ())
            raise CardhallError(suggest(reason, found, words)) from None
        return value

    def step(self, value: Value, up: bool, usual: Sequence[str] = ()) -> Value:
        """The next value along, for a form. Choices go round; numbers stop at their limits."""
        if self.type is bool:
            return not value
        low, high = self.meta.ge or 0, self.meta.le or 0
        if self.type is float:
            return round(min(max(float(value) + (0.05 if up else -0.05), low), high), 4)
        if self.type is int and not self.choices:
            number = int(value)
            digits = len(str(number if up else number - 1))
            stride = 1 if high < 100 or (digits == 1 and low) else max(10 ** (digits - 1) // 2, 5)
            nearest = (number // stride + 1 if up else (number - 1) // stride) * stride
            return int(min(max(nearest, low), high))
        numbers = range(int(low), int(high) + 1) if self.type is int else ()
        values: list[Value] = [*numbers, *self.choices, *(usual or self.usual)]
        place = values.index(value) + (1 if up else -1) if value in values else 0
        return values[place % len(values)] if values else value

    @property
    def usual(self) -> Sequence[str]:
        """Common values of a key that takes any text of some form."""
        return tuple((self.meta.extra or {}).get("usual", ()))

    def value_in(self, struct: Struct) -> Value:
        value: Any = reduce(getattr, self.name.split("."), struct)
        return value  # type: ignore[no-any-return]

    def _tidy(self, found: object) -> object:
        extra = self.meta.extra or {}
        if "read" in extra:
            found = extra["read"](found)
        if self.type is str:
            is_text = isinstance(found, str)
            return plain(unicodedata.normalize("NFC", str(found))).strip() if is_text else found
        if self.type is bool:
            return _SWITCHES.get(canonical(found), found) if isinstance(found, str) else found
        if self.choices and isinstance(found, str | bool | float):
            word = letters(re.sub(r"\sto\s", "", canonical(str(found))))
            spellings = {letters(choice): choice for choice in self.choices}
            if _SWITCHES.get(word) is False or word in _NOTHING:
                return next((choice for choice in self.choices if choice in _NOTHING), found)
            if choice := spellings.get(word) or extra.get("aliases", {}).get(word):
                return choice
        if self.type is int:
            return read_whole(found)
        return read_share(found) if self.type is float else found


def check_path(found: str) -> str:
    """In double quotes, TOML reads \\t and \\n of "C:\\tables\\new" as control characters."""
    if re.search(r"[\t\n\r\f\b]", found.strip()):
        raise CardhallError(Phrase("files.fix.backslash"))
    return found


def describe(found: object) -> str | Phrase:
    """A value from a file, short enough to quote back."""
    if isinstance(found, dict | list):
        return Phrase("files.a_table" if isinstance(found, dict) else "files.a_list")
    if isinstance(found, int) and abs(found) > 10**40:
        return Phrase("files.a_huge_number")
    return quoted(found) if isinstance(found, str) else str(found).lower()


def suggest(reason: Phrase, found: object, known: Iterable[str]) -> Phrase:
    """Add "did you mean" to a reason, if what was found is a near miss."""
    near = get_close_matches(found[:80].lower(), list(known), 1) if isinstance(found, str) else []
    return Phrase("files.suggest", reason=reason, near=near[0]) if near else reason


def keys_of(struct: type[Struct]) -> Mapping[str, Key]:
    if struct not in _KEYS:
        _KEYS[struct] = {key.name: key for key in _declared(struct, "")}
    return _KEYS[struct]


def _declared(struct: type[Struct], prefix: str) -> Iterator[Key]:
    for field in msgspec.structs.fields(struct):
        if isinstance(field.type, type) and issubclass(field.type, Struct):
            yield from _declared(field.type, f"{prefix}{field.name}.")
            continue
        kind, meta = None, Meta()
        choices: tuple[str, ...] = ()
        declared = field.type
        if get_origin(declared) is Annotated:
            declared, meta = get_args(declared)
        single = get_origin(declared) in (None, Literal)
        for member in [declared] if single else get_args(declared):
            if get_origin(member) is Literal:
                choices += get_args(member)
            elif get_origin(member) is Annotated:
                kind, limits = get_args(member)
                meta = Meta(ge=limits.ge, le=limits.le, extra=meta.extra)
            else:
                kind = member
        yield Key(prefix + field.name, field.default, field.type, kind, choices, meta)


def values_of(struct: Struct) -> dict[str, Value]:
    """Every key's value, by dotted name."""
    return {name: key.value_in(struct) for name, key in keys_of(type(struct)).items()}


def nest(values: Mapping[str, Value]) -> dict[str, Any]:
    """Dotted names as TOML tables."""
    tables: dict[str, Any] = {}
    for name, value in values.items():
        table, _, leaf = name.rpartition(".")
        (tables.setdefault(table, {}) if table else tables)[leaf] = value
    return tables


def build(struct: type[S], values: Mapping[str, Value]) -> S:
    """A struct from values that `Key.read` has passed."""
    return msgspec.convert(nest(values), struct)
