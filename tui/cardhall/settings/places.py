"""Finds the line on which a key of a TOML text is written, which `tomllib` does not tell.

A place is a dotted key, with a list's tables counted from 1: `side_bets[2].lines[1].pays`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cardhall.settings.folders import canonical

_TOKEN = (
    r'(?s)"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|"(?:[^"\\]|\\.)*+"'
    r"|'''.*?'{3,5}|'[^']*+'|#[^\n]*+|[\w-]++|\S|\n"
)


def lines_of(text: str, places: Sequence[str]) -> list[int | None]:
    """The line of each place, or else of the nearest table around it. The TOML must be valid."""
    wanted = {outer for place in places for outer in _outwards(place)}
    missing, lines = set(places), dict[str, int]()
    for place, line in places_in(text) if places else ():
        for outer in wanted.intersection(_outwards(place)):
            lines.setdefault(outer, line)
            missing.discard(outer)
        if not missing:
            break
    return [next((lines[o] for o in _outwards(place) if o in lines), None) for place in places]


def _outwards(place: str) -> list[str]:
    """a.b[1] gives a.b[1], a.b and a."""
    return [place, *reversed([place[: gap.start()] for gap in re.finditer(r"[.\[]", place)])]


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
            place, parts, in_key = ".".join(filter(None, [around, *parts])), [], False
            yield place, line
        elif in_key:
            brackets += token == "["
            parts += [] if token in ("[", "]", ".") else [canonical(token.strip("\"'"))]
        elif token in ("[", "{"):
            if item:
                yield (place := f"{around}[{item}]"), line
            inside.append((place, int(token == "[")))
            in_key = token == "{"
        elif token == ",":
            inside[-1], in_key = (around, item and item + 1), not item
        line += token.count("\n")


def _header(parts: list[str], tables: Counter[str], *, listed: bool) -> str:
    """The place of [a.b] or [[a.b]], given how many tables each list has had so far."""
    place = ""
    for depth, part in enumerate(parts, 1):
        place += f".{part}" if place else part
        if listed and depth == len(parts):
            tables[place] += 1
        if place in tables:
            place += f"[{tables[place]}]"
    return place
