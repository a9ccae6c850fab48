"""Checks a TOML table against a struct's keys, and gathers every problem in it."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from msgspec import Struct

from cardhall.errors import CardhallError
from cardhall.language import Phrase
from cardhall.settings.folders import canonical
from cardhall.settings.keys import Value, describe, keys_of, suggest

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
    """Suggests a near miss, even from another table; failing that, lists the table's keys."""
    section, _, leaf = name.rpartition(".")
    by_leaf = {key.rpartition(".")[2]: key for key in known}
    siblings = [key.rpartition(".")[2] for key in known if key.rpartition(".")[0] == section]
    near = get_close_matches(leaf[:80], by_leaf, 1, 0.7)
    if near and near[0] not in siblings:
        table = by_leaf[near[0]].rpartition(".")[0]
        return Phrase(
            "files.misplaced" if table else "files.belongs_on_top", near=near[0], table=table
        )
    if near:
        return suggest(Phrase("files.unknown_key"), leaf, siblings)
    return Phrase("files.unknown_key_among", keys=", ".join(sorted(siblings)))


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
