"""Checks a TOML table against a struct's keys, and gathers every problem in it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from cardhall.errors import CardhallError
from cardhall.language import Phrase
from cardhall.settings.folders import canonical
from cardhall.settings.keys import Value, describe, keys_of

MOST_PROBLEMS = 50

# A dotted key, and what is wrong with it.
Problem = tuple[str, Phrase]


def check_table(
    table: Mapping[str, Any], struct: type[Struct], also: Iterable[str] = ()
) -> tuple[dict[str, Value], list[Problem]]:
    """The table's good values by dotted name, and its problems. The caller reads `also` itself."""
    keys = keys_of(struct)
    sections = {name.rpartition(".")[0] for name in keys} - {""}
    values: dict[str, Value] = {}
    problems: list[Problem] = []
    for name, found in _flatten(table, sections):
        if name in values:
            problems.append((name, Phrase("files.twice")))
        elif name in keys:
            try:
                values[name] = keys[name].read(found)
            except CardhallError as error:
                problems.append((name, Phrase("files.reason", reason=error.reasons[0])))
        elif name in sections:
            problems.append((name, Phrase("files.not_a_table", found=describe(found), name=name)))
        elif name not in also:
            problems.append((name, unknown_key(name, [*keys, *sections, *also])))
        if len(problems) >= MOST_PROBLEMS:
            break
    return values, problems


def unknown_key(name: str, known: list[str]) -> Phrase:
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
        table = elsewhere[near]
        return Phrase(
            "files.misplaced" if table else "files.belongs_on_top", near=near, table=table
        )
    return Phrase("files.unknown_key_among", keys=", ".join(sorted(siblings)))


def _near(word: str, known: Iterable[str], cutoff: float) -> str | None:
    """Another number makes another rule: hit_soft_17 is no slip for hit_soft_21."""
    numbers = set(re.findall(r"\d\d+", word))
    alike = [key for key in known if numbers <= set(re.findall(r"\d+", key))]
    return next(iter(get_close_matches(word, alike, 1, cutoff)), None)


def folded(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with its keys in lower case."""
    return {canonical(key): value for key, value in table.items()}


def _flatten(table: Mapping[str, Any], sections: set[str]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        name = canonical(key)
        if name in sections and isinstance(value, dict):
            yield from ((f"{name}.{canonical(k)}", v) for k, v in value.items())
        else:
            yield name, value
