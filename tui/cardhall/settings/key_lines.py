"""Finds the line on which a key of a TOML text is written, which `tomllib` does not tell.

A place is a dotted key, with a list's tables counted from 1: `side_bets[2].lines[1].pays`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from cardhall.settings.folders import canonical

# No key that Cardhall knows is near it. Uncut, a long table name would be copied for each key.
LONGEST_PLACE = 200

_TOKEN = (
    r'(?s)"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|"(?:[^"\\]|\\.)*+"'
    r"|'''.*?'{3,5}|'[^']*+'|#[^\n]*+|[\w-]++|\S|\n"
)


class LineFinder:
    """Reads valid TOML once, and no further than it is asked to."""

    def __init__(self, text: str) -> None:
        self._unread = places_in(text)
        self._lines: dict[str, int] = {}

    def line_of(self, place: str) -> int | None:
        """The line of the place, or else of the nearest table around it."""
        place, lines = place[:LONGEST_PLACE], self._lines
        while place not in lines and (found := next(self._unread, None)):
            for outer in takewhile(lambda outer: outer not in lines, _outwards(found[0])):
                lines[outer] = found[1]
        return next((lines[outer] for outer in _outwards(place) if outer in lines), None)


def inner_place(outer: str, *parts: str) -> str:
    return ".".join(filter(None, [outer, *parts]))[:LONGEST_PLACE]


def _outwards(place: str) -> Iterator[str]:
    """a.b[1] gives a.b[1], a.b and a."""
    yield place
    while (gap := max(place.rfind("."), place.rfind("["))) > 0:
        yield (place := place[:gap])


def places_in(text: str) -> Iterator[tuple[str, int]]:
    """Each place that is written, with its line, in order."""
    line, table, place, in_key = 1, "", "", True
    parts: list[str] = []
    brackets = 0
    tables: Counter[str] = Counter()
    # The open lists, each with the number of its current item, and inline tables, each with 0.
    inside: list[tuple[str, int]] = []
    for match in re.finditer(_TOKEN, text + "\n"):
        token = match[0]
        around, item = inside[-1] if inside else (table, 0)
        if token == "\n" and not inside:
            if brackets:
                table = _header(parts, tables, listed=brackets == 2)
                yield table, line
            parts, brackets, in_key = [], 0, True
        elif token == "\n" or token.startswith("#"):
            pass
        elif token in ("]", "}") and inside:
            inside.pop()
            in_key = False
        elif in_key and token == "=":
            place, parts, in_key = inner_place(around, *parts), [], False
            yield place, line
        elif in_key:
            brackets += token == "["
            parts += [] if token in ("[", "]", ".") else [canonical(token.strip("\"'"))]
        elif token in ("[", "{"):
            if item:
                yield (place := f"{around}[{item}]"[:LONGEST_PLACE]), line
            inside.append((place, int(token == "[")))
            in_key = token == "{"
        elif token == ",":
            inside[-1], in_key = (around, item and item + 1), not item
        line += token.count("\n")


def _header(parts: list[str], tables: Counter[str], *, listed: bool) -> str:
    """The place of [a.b] or [[a.b]], given how many tables each list has had so far."""
    place = ""
    for depth, part in enumerate(parts, 1):
        place = inner_place(place, part)
        if listed and depth == len(parts):
            tables[place] += 1
        if place in tables:
            place += f"[{tables[place]}]"
    return place[:LONGEST_PLACE]
