"""A file's keys, taken from its struct: what each allows, and how people write its values."""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, reduce
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Meta, Struct, inspect

from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.settings.folders import canonical, letters
from cardhall.settings.numbers import read_share, read_whole

S = TypeVar("S", bound=Struct)
Value = str | int | float | bool
"""What a form can show and change. A key may also hold a list or a table."""

ANY_LENGTH = range(sys.maxsize)
_KEYS: dict[type[Struct], dict[str, "FileKey"]] = {}
_NO_LIMITS = Meta()
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOTHING = ("none", "never", "off")
_LIMITS = ("ge", "gt", "le", "lt", "multiple_of", "pattern", "min_length", "max_length")
_TYPES: dict[type, type] = {
    inspect.BoolType: bool,
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.StrType: str,
    inspect.DateTimeType: datetime,
    inspect.AnyType: object,
}


@dataclass(frozen=True, eq=False)
class FileKey:
    """One key of a file, or the items of one. It takes one value, a list, a table, or several.

    Its `meta.extra` may have `read`, which turns other spellings into the usual one; `aliases`;
    `units`; `usual` values for a form; `labels`, the messages that name its choices;
    and `allowed`, the message that says what the key takes.
    """

    name: str
    """Dotted: `shoe.decks`."""
    default: Any = None
    required: bool = False
    type: "type | None" = None
    """Of one value; `None` where only the `choices` are allowed."""
    choices: tuple[str, ...] = ()
    meta: Meta = _NO_LIMITS
    item: "FileKey | None" = None
    """Each item, if it takes a list."""
    lengths: range = ANY_LENGTH
    entry: "FileKey | None" = None
    """Each value, if it takes a table whose keys the writer chooses."""
    struct: Any = None
    """The struct, if it takes a table of fixed keys."""

    @cached_property
    def single(self) -> bool:
        """Whether it takes one value."""
        return bool(self.type or self.choices)

    @cached_property
    def annotation(self) -> Any:
        """The type of one value, with its limits."""
        forms: list[Any] = [Annotated[self.type, self.meta]] if self.type else []
        return Union[*forms, *([Literal[self.choices]] if self.choices else [])]

    @property
    def allowed(self) -> Phrase:
        if message := (self.meta.extra or {}).get("allowed"):
            return Phrase(message)
        if self.item is None:
            return self._one_allowed if self.single else Phrase("files.a_table")
        low, high = self.lengths[0], self.lengths[-1]
        count = (
            str(low) if low == high else f"{low}+" if high == ANY_LENGTH[-1] else f"{low}–{high}"
        )
        kind = "list" if self.lengths == ANY_LENGTH else "list_of"
        many = Phrase(f"files.allowed.{kind}", number=count, item=self.item.allowed)
        return (
            Phrase("files.allowed.either", one=self._one_allowed, other=many)
            if self.single
            else many
        )

    @property
    def _one_allowed(self) -> Phrase:
        meta, choices = self.meta, ", ".join(f'"{choice}"' for choice in self.choices)
        if self.type is None:
            return Phrase("files.allowed.choice", choices=choices)
        if self.type is bool:
            return Phrase("files.allowed.switch")
        if meta.max_length:
            return Phrase("files.allowed.text", length=meta.max_length)
        if meta.ge is None or meta.le is None:
            return Phrase("files.allowed.any_text" if self.type is str else "files.allowed.number")
        kind = "share" if self.type is float else "whole_or" if choices else "whole"
        low, high = f"{meta.ge:,}", f"{meta.le:,}"
        return Phrase(f"files.allowed.{kind}", low=low, high=high, choices=choices)

    @cached_property
    def _holder(self) -> Any:
        """msgspec checks a struct's field many times faster than a bare type."""
        return msgspec.defstruct("Holder", [("value", self.annotation)], array_like=True)

    def read(self, found: object) -> Value:
        """The one value that someone meant, or a `CardhallError` that says what is allowed."""
        try:
            value: Value = msgspec.convert([self._tidy(found)], self._holder).value
        except (ValueError, OverflowError, msgspec.ValidationError):
            reason = Phrase("files.bad_value", found=describe(found), allowed=self.allowed)
            usual = [value for value in self.usual if str(value).isalpha()]
            words = self.choices or (("true", "false") if self.type is bool else map(str, usual))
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
        numbers = range(int(low), int(high) + 1) if self.type is int and not self.usual else ()
        values: list[Value] = [*numbers, *self.choices, *(usual or self.usual)]
        place = values.index(value) + (1 if up else -1) if value in values else 0
        return values[place % len(values)] if values else value

    @property
    def usual(self) -> Sequence[Value]:
        """Common values of a key that takes too many to step through."""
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
        if found in self.choices:
            return found
        if self.choices and isinstance(found, str | bool | float):
            word = letters(re.sub(r"\sto\s", "", canonical(str(found))))
            spellings = {letters(choice): choice for choice in self.choices}
            if _SWITCHES.get(word) is False or word in _NOTHING:
                return next((choice for choice in self.choices if choice in _NOTHING), found)
            if choice := spellings.get(word) or extra.get("aliases", {}).get(word):
                return choice
        if self.type is int:
            return read_whole(found, extra.get("units"))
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
    from difflib import get_close_matches

    near = get_close_matches(found[:80].lower(), list(known), 1) if isinstance(found, str) else []
    return Phrase("files.suggest", reason=reason, near=near[0]) if near else reason


def keys_of(struct: type[Struct]) -> Mapping[str, FileKey]:
    """Its keys by dotted name. A field that is a struct is a table of that struct's keys."""
    if struct not in _KEYS:
        declared = inspect.type_info(struct)
        assert isinstance(declared, inspect.StructType)
        _KEYS[struct] = {key.name: key for key in _fields(declared, "")}
    return _KEYS[struct]


def _fields(struct: inspect.StructType, prefix: str) -> Iterator[FileKey]:
    for field, written in zip(struct.fields, msgspec.structs.fields(struct.cls), strict=True):
        if isinstance(field.type, inspect.StructType):
            yield from _fields(field.type, f"{prefix}{field.name}.")
            continue
        default = None if field.required else field.default
        if field.default_factory is not msgspec.NODEFAULT:
            default = field.default_factory()
        yield FileKey(
            prefix + field.name, default, field.required, **_shape(field.type, written.type)
        )


def _shape(declared: inspect.Type, annotation: Any) -> dict[str, Any]:
    """The fields of a `FileKey` that say what it takes."""
    shape: dict[str, Any] = {}
    limits: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    members = [declared]
    for member in members:
        match member:
            case inspect.Metadata():
                extra |= member.extra or {}
                members.append(member.type)
            case inspect.UnionType():
                members += member.types
            case inspect.LiteralType():
                # msgspec sorts them, and a form steps through them in the order declared.
                shape["choices"] = tuple(sorted(member.values, key=_choices(annotation).index))
            case inspect.CollectionType():
                most = ANY_LENGTH.stop if member.max_length is None else member.max_length + 1
                shape["item"] = FileKey("", **_shape(member.item_type, annotation))
                shape["lengths"] = range(member.min_length or 0, most)
            case inspect.DictType():
                shape["entry"] = FileKey("", **_shape(member.value_type, annotation))
            case inspect.StructType():
                shape["struct"] = member.cls
            case inspect.NoneType():
                pass
            case _:
                shape["type"] = _TYPES[type(member)]
                limits = {name: getattr(member, name, None) for name in _LIMITS}
    return shape | {"meta": Meta(**limits, extra=extra)}


def _choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def values_of(struct: Struct) -> dict[str, Any]:
    """Every key's value, by dotted name."""
    return {name: key.value_in(struct) for name, key in keys_of(type(struct)).items()}


def build(struct: type[S], values: Mapping[str, Any]) -> S:
    """A struct from values that have been checked."""
    return msgspec.convert(_nested(values), struct)


def merged(inherited: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """A list replaces the inherited one. Named entries of a table replace one by one."""
    tables = {
        name: {**(inherited.get(name) or {}), **value}
        for name, value in own.items()
        if isinstance(value, dict)
    }
    return {**inherited, **own, **tables}


def differences(values: Mapping[str, Any], inherited: Mapping[str, Any]) -> dict[str, Any]:
    """The least that gives these values when it is `merged`."""
    found = {}
    for name, value in values.items():
        if as_written(value) != (old := as_written(inherited.get(name))):
            if isinstance(value, dict) and old:
                value = {k: entry for k, entry in value.items() if as_written(entry) != old.get(k)}
            found[name] = value
    return found


def as_written(value: object) -> Any:
    """In lists and dicts, as TOML holds it. TOML has no `None`, so such a key is left out."""
    if isinstance(value, Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: as_written(inner) for key, inner in value.items() if inner is not None}
    return list(map(as_written, value)) if isinstance(value, list | tuple) else value


def nest(values: Mapping[str, Any]) -> dict[str, Any]:
    """Dotted names as TOML tables."""
    return _nested(as_written(dict(values)))


def _nested(values: Mapping[str, Any]) -> dict[str, Any]:
    top: dict[str, Any] = {}
    for name, value in values.items():
        table = top
        while "." in name:
            outer, _, name = name.partition(".")
            table = table.setdefault(outer, {})
        table[name] = value
    return top
