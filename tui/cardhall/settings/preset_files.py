"""What is made from the declaration of a preset's keys: new files, the schema, the full text."""

import os
import re
import textwrap
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unicodedata import category, normalize

import msgspec
from msgspec import Struct

from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.game import Rules
from cardhall.core.games import GAMES, game_named
from cardhall.core.language import Phrase, Words, messages
from cardhall.settings.check import at_keys
from cardhall.settings.document import read_bytes, read_document
from cardhall.settings.folders import canonical, shipped, toml_files
from cardhall.settings.keys import (
    ANY_LENGTH,
    FileKey,
    as_written,
    build,
    differences,
    keys_of,
    nest,
    values_of,
)
from cardhall.settings.presets import Preset, PresetLoader, Presets
from cardhall.settings.writing import assignment, toml_text, write_atomically

# A slash between digits is a ratio: "H17 6/5".
_PATH = re.compile(r"^[.~]|\\|(?<!\d)/|/(?!\d)")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
# Presets that arrive together must not each take the last free place.
_COUNTING = threading.Lock()


def help_for(game: str, key: FileKey) -> Phrase:
    return Phrase(f"{'files' if key.name in keys_of(Rules) else game}.keys.{key.name}")


def full_text(rules: Rules) -> str:
    """Every key, resolved."""
    return toml_text(nest(values_of(rules)))


def short_text(rules: Rules) -> str:
    """The keys that differ from the defaults."""
    changed = differences(values_of(rules), inherited(rules, None))
    return toml_text(nest({"game": rules.game} | changed))


def example_of(game: str, key: FileKey, words: Words, number: int = 1) -> str:
    """TOML to start from, for a key that takes tables, as it is written under the key's table."""
    known = key.name in messages("en", topic := f"{game}_examples")
    return words(f"{topic}.{key.name}", number=f"-{number}" * (number > 1)) if known else ""


def ready_made(key: FileKey) -> dict[str, tuple[str, str]]:
    """The well-known entries of a key that takes named tables: each one's name and TOML, by id."""
    files = toml_files(shipped("config") / key.name)
    documents = {entry: read_document(path) for entry, path in files.items()}
    return {e: (found.data[key.name][e]["name"], found.text) for e, found in documents.items()}


def new_path(presets: Presets, name: str, *, replacing: bool = False) -> Path:
    """Where a new preset goes: "El Cortez 2D" in el-cortez-2d.toml, if that is free."""
    word = file_name(name)
    assert presets.folder is not None
    path = presets.own().get(word, presets.folder / f"{word}.toml")
    if word in presets.built_in():
        raise CardhallError(Phrase("files.built_in", name=word))
    if os.path.lexists(path):
        raise CardhallError(Phrase("files.exists", name=word, path=path))
    if presets.most is not None and len(presets.own()) - replacing >= presets.most:
        raise CardhallError(Phrase("files.too_many_presets", count=presets.most))
    return path


def path_to_put(presets: Presets, name: str) -> Path:
    """The file of the person's own preset of that name, or else a new one."""
    word, own = file_name(name), presets.own()
    path = own.get(canonical(title_of(name))) or own.get(word) or new_path(presets, name)
    if not may_replace(presets, path):
        raise CardhallError(Phrase("files.linked", path=path))
    return path


def may_replace(presets: Presets, path: Path) -> bool:
    """Only the host can have put a link in a guest's folder, and it leads to the host's file."""
    return presets.paths or not os.path.islink(path)  # noqa: PTH114 (this one never raises)


def put(presets: Presets, name: str, content: bytes, *, replacing: bool = True) -> Preset:
    """Save a file's bytes as they are, `replacing` any own preset of that name, if it is valid."""
    place = path_to_put if replacing else new_path
    path = place(presets, name)
    checked = PresetLoader(presets, draft=read_document(path, content=content)).load(path.stem)
    with _COUNTING:
        write_atomically(place(presets, name), content)
    return checked


def get(presets: Presets, name: str) -> bytes:
    """A preset's file. The host's are written afresh: their files may name others on the host."""
    loader, wanted = PresetLoader(presets), title_of(name)
    path = loader.file_of(wanted)
    return read_bytes(path) if path else full_text(loader.load(wanted).rules).encode()


def file_name(name: str) -> str:
    title = title_of(name)
    kept = (
        c if c in "-_" or category(c)[0] in "LMN" else " "
        for c in canonical(title)
        if c not in "'’"
    )
    word = re.sub(r"[ -]* [ -]*", "-", "".join(kept).lstrip(" _-").rstrip())[:40]
    if not word or len(title) > 60 or _PATH.search(title) or _WINDOWS_DEVICES.fullmatch(word):
        raise CardhallError(Phrase("files.bad_name", name=quoted(name)))
    return word


def title_of(name: str) -> str:
    return plain(normalize("NFC", name)).strip().removesuffix(".toml")


def create(presets: Presets, name: str, base: Preset, words: Words) -> Path:
    """Write a preset that extends `base`, with every key explained and ready to uncomment."""
    path = new_path(presets, name)
    lines = [
        *_comment(words("files.template", name=path.stem)),
        assignment("extends", base.key),
        assignment("name", title_of(name)),
        assignment("description", ""),
    ]
    tables: dict[str, list[FileKey]] = {"": []}
    for key in keys_of(type(base.rules)).values():
        if key.name not in keys_of(Rules) and not key.entry:
            tables.setdefault(key.name.rpartition(".")[0], []).append(key)
    for table, keys in tables.items():
        lines += ["", f"[{table}]"] if table else []
        for key in keys:
            lines += [""] if key is not keys[0] or not table else []
            lines += _explained(key, base, words)
    # These have headers of their own, so nothing may follow them.
    for key in keys_of(type(base.rules)).values():
        lines += ["", *_explained(key, base, words)] if key.entry else []
    write_atomically(path, "\n".join(lines) + "\n")
    return path


def _explained(key: FileKey, base: Preset, words: Words) -> list[str]:
    value = as_written(key.value_in(base.rules))
    lines = _comment(words(help_for(base.game.name, key)))
    if not value and (example := example_of(base.game.name, key, words)):
        return [*lines, *_comment(words("files.example")), *_marked("## ", example)]
    if key.entry:
        # One line of it, uncommented without its header, would set a key of the table above.
        return [*lines, *toml_text(nest({key.name: value})).splitlines()]
    if key.single:
        lines += _comment(words("files.takes", allowed=key.allowed))
    if value is not None:
        lines += _marked("# ", assignment(key.name.rpartition(".")[2], value))
    return lines


def _marked(mark: str, text: str) -> list[str]:
    return [mark + line for line in text.splitlines()]


def save_over(presets: Presets, own: Preset, rules: Rules) -> Preset:
    """Make the changes from `own` to `rules` in its file, and keep any made there meanwhile."""
    try:
        _edit(presets.load(own.key), own.rules, rules)
    except CardhallError as error:
        raise CardhallError(Phrase("files.preset_not_saved"), *error.reasons) from None
    return presets.load(own.key)


def _edit(now: Preset, before: Rules, after: Rules) -> None:
    from cardhall.settings.editing import save_changes

    if now.rules.game != after.game:
        raise at_keys([("game", Phrase("files.other_game", game=now.rules.game))])
    old = values_of(before)
    changes = {name: value for name, value in values_of(after).items() if value != old[name]}
    if clashes := list(now.game.contradictions(build(type(after), values_of(now.rules) | changes))):
        raise at_keys(clashes)
    save_changes(read_document(now.files[0]), type(after), changes, inherited(after, now.parent))


def inherited(rules: Rules, parent: Preset | None) -> dict[str, Any]:
    values = values_of(parent.rules if parent else type(rules)(game=rules.game))
    return values | {"name": "", "description": ""}


def schema() -> dict[str, Any]:
    """A JSON Schema of a preset of any game, in its clean spelling."""
    properties = {"extends": {"type": "string", "description": str(Phrase("files.keys.extends"))}}
    for game in GAMES:
        properties |= schema_of(game_named(game).rules_type, partial(help_for, game))["properties"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Cardhall preset",
        "type": "object",
        "properties": properties | {"game": {"enum": list(GAMES), "default": GAMES[0]}},
        "additionalProperties": False,
    }


def _comment(text: str) -> list[str]:
    return [f"## {line}" for line in textwrap.wrap(text, 86)]


def schema_of(
    struct: type[Struct], explain: Callable[[FileKey], object] | None = None
) -> dict[str, Any]:
    top = _object()
    for key in keys_of(struct).values():
        *tables, leaf = key.name.split(".")
        table = top
        for name in tables:
            table = table["properties"].setdefault(name, _object())
        table["properties"][leaf] = schema = _value(key)
        if explain:
            schema["description"] = str(explain(key))
        if key.required:
            table.setdefault("required", []).append(leaf)
        elif key.default is not None:
            schema["default"] = as_written(key.default)
    return top


def _object() -> dict[str, Any]:
    return {"type": "object", "properties": {}, "additionalProperties": False}


def _value(key: FileKey) -> dict[str, Any]:
    forms = [msgspec.json.schema(key.annotation)] if key.single else []
    if key.item:
        lengths = {"minItems": key.lengths[0], "maxItems": key.lengths[-1]}
        limits = {name: n for name, n in lengths.items() if n not in (0, ANY_LENGTH[-1])}
        forms.append({"type": "array", "items": _value(key.item)} | limits)
    if key.entry:
        forms.append({"type": "object", "additionalProperties": _value(key.entry)})
    if key.struct:
        forms.append(schema_of(key.struct))
    return forms[0] if len(forms) == 1 else {"anyOf": forms}
