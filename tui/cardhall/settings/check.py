"""Checks a TOML table against a struct, to any depth, and gathers every problem in it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import Struct, ValidationError

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.settings.folders import canonical
from cardhall.settings.key_lines import inner_place
from cardhall.settings.keys import FileKey, build, describe, keys_of

MOST_PROBLEMS = 50

# A place, such as `side_bets[2].max`, and what is wrong there.
Problem = tuple[str, Phrase]


def check_table(
    table: Mapping[str, Any],
    struct: type[Struct],
    also: Collection[str] = (),
    *,
    complete: bool = False,
) -> tuple[dict[str, Any], list[Problem]]:
    """The table's good values by dotted name, and its problems. The caller reads `also` itself.

    A list is good only if all of it is. A `complete` table must have each key without a default.
    """
    checker = _Checker()
    values = checker.table(table, struct, "", also, complete=complete)
    return values, checker.problems[:MOST_PROBLEMS]


def at_keys(problems: Iterable[Problem]) -> CardhallError:
    """For problems that have no file and line."""
    return CardhallError(*(Phrase("hands.at_key", key=k[:80], reason=why) for k, why in problems))


def folded(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys in lower case."""
    return {canonical(key): value for key, value in table.items()}


class _Checker:
    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def table(
        self,
        table: Mapping[str, Any],
        struct: type[Struct],
        prefix: str,
        also: Collection[str] = (),
        *,
        complete: bool = True,
    ) -> dict[str, Any]:
        keys, sections = keys_of(struct), _sections(struct)
        values: dict[str, Any] = {}
        seen: set[str] = set()
        for name, found in _flatten(table, sections):
            place, before = prefix + name, len(self.problems)
            if name in seen:
                self.problems.append((place, Phrase("files.twice")))
            elif name in keys:
                value = self._value(found, keys[name], place)
                if len(self.problems) == before:
                    values[name] = value
            elif name in sections:
                self._not_a_table(found, place)
            elif name not in also and before < MOST_PROBLEMS:
                self.problems.append((place, _unknown_key(name, [*keys, *sections, *also], prefix)))
            seen.add(name)
        for key in keys.values() if complete else ():
            if key.required and key.name not in seen:
                reason = Phrase("files.missing_key", allowed=key.allowed)
                self.problems.append((prefix + key.name, reason))
        return values

    def _value(self, found: object, key: FileKey, place: str) -> object:
        if key.item and (isinstance(found, list | tuple) or not key.single):
            return self._list(found, key, key.item, place)
        if key.single and not (isinstance(found, dict) and (key.struct or key.entry)):
            try:
                return key.read(found)
            except CardhallError as error:
                self.problems.append((place, Phrase("files.reason", reason=error.reasons[0])))
        elif not isinstance(found, dict):
            self._not_a_table(found, place, named=key.entry is not None and bool(key.entry.struct))
        elif key.struct:
            return self._struct(found, key.struct, place)
        elif key.entry:
            return found if key.entry.type is object else self._entries(found, key.entry, place)
        return None

    def _list(self, found: object, key: FileKey, item: FileKey, place: str) -> list[object]:
        """One value may be written without the brackets."""
        items = found if isinstance(found, list | tuple) else [found]
        if (item.struct or item.entry) and items is not found:
            self.problems.append((place, Phrase("files.double_brackets", name=_header(place))))
            return []
        if len(items) not in key.lengths:
            reason = Phrase("files.bad_length", found=len(items), allowed=key.allowed)
            self.problems.append((place, reason))
            return []
        return [
            self._value(one, item, place if item.single else f"{place}[{number}]")
            for number, one in enumerate(items, 1)
        ]

    def _struct(self, table: Mapping[str, Any], struct: type[Struct], place: str) -> Struct | None:
        before = len(self.problems)
        values = self.table(table, struct, f"{place}.")
        try:
            return build(struct, values) if len(self.problems) == before else None
        except ValidationError as error:
            self.problems.append((place, Phrase("files.reason", reason=str(error))))
            return None

    def _entries(self, table: Mapping[str, Any], entry: FileKey, place: str) -> dict[str, object]:
        entries: dict[str, object] = {}
        for written, found in table.items():
            inner = inner_place(place, name := canonical(written))
            if name in entries:
                self.problems.append((inner, Phrase("files.twice")))
            entries[name] = self._value(found, entry, inner)
        return entries

    def _not_a_table(self, found: object, place: str, *, named: bool = False) -> None:
        header = f"[{_header(place)}]" if place.endswith("]") else _header(place) + ".ID" * named
        self.problems.append(
            (place, Phrase("files.not_a_table", found=describe(found), name=header))
        )


@cache
def _sections(struct: type[Struct]) -> frozenset[str]:
    """The dotted names of the struct's tables."""
    return frozenset(
        key[: dot.start()] for key in keys_of(struct) for dot in re.finditer(r"\.", key)
    )


def _flatten(
    table: Mapping[str, Any], sections: frozenset[str], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        name = prefix + canonical(key)
        if name in sections and isinstance(value, dict):
            yield from _flatten(value, sections, f"{name}.")
        else:
            yield name, value


def _header(place: str) -> str:
    return re.sub(r"\[\d+\]", "", place)[:80]


def _unknown_key(name: str, known: list[str], prefix: str) -> Phrase:
    """Suggests a near miss in its table, or the table that it belongs in, or lists the keys."""
    section, _, leaf = name.rpartition(".")
    leaf = leaf[:80].replace("-", "_").replace(" ", "_")
    places = [key.rpartition(".")[::2] for key in known]
    tables = {table for table, _ in places}
    siblings = [key for table, key in places if table == section]
    elsewhere = {key: table for table, key in places if table != section and key not in tables}
    near = None if leaf in elsewhere and leaf not in siblings else _near(leaf, siblings, 0.7)
    if near:
        return Phrase("files.suggest", reason=Phrase("files.unknown_key"), near=near)
    if near := _near(leaf, elsewhere, 0.8):
        table = _header(prefix + elsewhere[near]).rstrip(".")
        return Phrase(
            "files.misplaced" if table else "files.belongs_on_top", near=near, table=table
        )
    return Phrase("files.unknown_key_among", keys=", ".join(sorted(siblings)))


def _near(word: str, known: Iterable[str], cutoff: float) -> str | None:
    """Another number makes another rule: hit_soft_17 is no slip for hit_soft_21."""
    numbers = set(re.findall(r"\d\d+", word))
    alike = [key for key in known if numbers <= set(re.findall(r"\d+", key))]
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, alike, 1, cutoff)), None)
