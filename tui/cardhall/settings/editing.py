"""Changes keys in a file that a person may have written, and keeps its comments and layout.

Import this only to save: tomlkit is slow to load.
"""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import islice, takewhile
from typing import Any

import tomlkit
from msgspec import Struct
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Null, Table, Whitespace

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.settings.check import check_table
from cardhall.settings.document import Document
from cardhall.settings.folders import canonical
from cardhall.settings.key_lines import places_in
from cardhall.settings.keys import as_written, differences, merged
from cardhall.settings.writing import check_writable, toml_value, write_atomically

MOST_KEYS = 2000
"""More than the fullest preset has. tomlkit takes quadratic time over dotted keys."""


def save_changes(
    document: Document,
    struct: type[Struct],
    changes: Mapping[str, Any],
    inherited: Mapping[str, Any],
) -> None:
    check_writable(document.path)
    text = changed_text(document, struct, changes, inherited)
    write_atomically(document.path, text, encoding=document.encoding, newline=document.newline)


def with_text_key(document: Document, name: str, value: str) -> str:
    """The text with a key of its top level set, or without the key if the value is empty."""
    with suppress(TOMLKitError, ValueError, TypeError, RecursionError):
        top = _parse(_with_last_newline(document.text))
        if not value:
            _remove(top, name)
        elif not _change(top, name, None, value):
            _add(top, [name], value)
        return top.as_string()
    raise CardhallError(Phrase("files.cannot_edit", path=document.path, keys=name))


def changed_text(
    document: Document,
    struct: type[Struct],
    changes: Mapping[str, Any],
    inherited: Mapping[str, Any],
) -> str:
    """With new values of dotted keys. `inherited` has each key's value if the file lacks it.

    A key that goes back to that value is removed, unless the file has comments that may be about
    it. Raises unless the result reads back as intended.
    """
    path = document.path
    own, _ = check_table(document.data, struct)
    needed = differences(changes, inherited)
    text, saved = _with_last_newline(document.text), None
    # tomlkit raises errors of several kinds where a key is in the way, as `pace = 3` is.
    with suppress(TOMLKitError, ValueError, TypeError, RecursionError):
        for name, value in changes.items():
            top = _parse(text)
            if isinstance(value, Mapping):
                stay = needed.get(name, {}).keys() | own.get(name, {}).keys()
                value = {entry: value[entry] for entry in value if entry in stay}
            if value is None or (name not in needed and "#" not in text):
                _remove(top, name)
            else:
                old, new = as_written(own.get(name)), as_written(value)
                if not _change(top, name, old, new) and name in needed:
                    _add(top, name.split("."), new)
            text = top.as_string()
        saved, _ = check_table(tomllib.loads(text), struct)
    intended = merged(inherited, own) | dict(changes)
    if saved is None or as_written(merged(inherited, saved)) != as_written(intended):
        raise CardhallError(Phrase("files.cannot_edit", path=path, keys=", ".join(changes)))
    return text


def _parse(text: str) -> tomlkit.TOMLDocument:
    if any(islice(places_in(text), MOST_KEYS, None)):
        raise ValueError(MOST_KEYS)
    return tomlkit.parse(text)


def _with_last_newline(text: str) -> str:
    return text and text.removesuffix("\n") + "\n"


def _find(table: Any, name: str) -> list[tuple[Any, str]]:
    """Each table and key under which a dotted name is written, in any letter case."""
    found = []
    for key in table:
        if canonical(key) == name:
            found.append((table, key))
        elif name.startswith(start := f"{canonical(key)}.") and isinstance(table[key], dict):
            found += _find(table[key], name.removeprefix(start))
    return found


def _remove(top: Any, name: str) -> None:
    for table, key in _find(top, name):
        del table[key]
    outer = name.rpartition(".")[0]
    if (found := _find(top, outer)) and not any(table[key] for table, key in found):
        _remove(top, outer)


def _change(table: Any, name: str, old: Any, new: Any) -> bool:
    """Says whether the key is there to be changed."""
    for holder, key in (found := _find(table, name)):
        _replace(holder, key, old, new)
    return bool(found)


def _replace(holder: Any, key: str | int, old: Any, new: Any) -> None:
    """Only the parts of a list or a table that differ are touched."""
    item = holder[key]
    if all(isinstance(value, dict) for value in (item, old, new)):
        for name in old.keys() - new.keys():
            _remove(item, name)
        for name, value in new.items():
            if value != old.get(name) and not _change(item, name, old.get(name), value):
                _add(item, [name], value)
    elif new and all(isinstance(value, list) for value in (item, old, new)):
        steps = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new))).get_opcodes()
        for _, start, end, first, last in reversed([step for step in steps if step[0] != "equal"]):
            paired = min(end - start, last - first)
            for offset in range(paired):
                _replace(item, start + offset, old[start + offset], new[first + offset])
            for place in reversed(range(start + paired, end)):
                del item[place]
            for value in reversed(new[first + paired : last]):
                item.insert(start + paired, value if isinstance(item, AoT) else _item(value))
    elif old != new:
        holder[key] = _item(new)


def _add(table: Any, parts: list[str], value: object) -> None:
    name, *inner = parts
    if not inner:
        _append(table, name, _item(value))
        return
    if not _find(table, name):
        table[name] = {}
    holder, key = _find(table, name)[0]
    _add(holder[key], inner, value)


def _append(table: Any, name: str, item: Any) -> None:
    """tomlkit alone would put the key between the next table and the comment above that table."""
    container = table.value if isinstance(table, Table) else table
    body = container.body if isinstance(container, Container) else []
    end = start = next(
        (
            n
            for n, (k, v) in enumerate(body)
            if k and not k.is_dotted() and isinstance(v, Table | AoT)
        ),
        len(body),
    )
    for place in takewhile(lambda place: body[place][0] is None, reversed(range(end))):
        if isinstance(body[place][1], Whitespace):
            start = place
            break
    below = "".join(line.as_string() for _, line in body[start:end])
    body[start:end] = [(None, Null())] * (end - start)
    header = body[end][1].trivia if below and end < len(body) else None
    indent = header.indent if header else ""
    table[name] = item
    if below:
        item.trivia.trail = "\n" + below
    if header:
        header.indent = indent


def _item(value: object) -> Any:
    """Written inline, since a [[table]] would take in the keys that follow it."""
    return tomlkit.value(toml_value(value))
