"""What is made from the declaration of a preset's keys: new files, the schema, the full text."""

import os
import re
import textwrap
from pathlib import Path
from typing import Any
from unicodedata import category, normalize

import msgspec
import tomli_w

from cardhall.errors import CardhallError, plain, quoted
from cardhall.game import Rules
from cardhall.games import GAMES, game_named
from cardhall.language import Phrase, Words
from cardhall.settings.document import read_document
from cardhall.settings.folders import canonical
from cardhall.settings.keys import Key, Value, keys_of, nest, values_of
from cardhall.settings.presets import Preset, Presets
from cardhall.settings.writing import back_up, write_atomically

# A slash between digits is a ratio: "H17 6/5".
_PATH = re.compile(r"^[.~]|\\|(?<!\d)/|/(?!\d)")
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def help_for(game: str, key: Key) -> Phrase:
    return Phrase(f"{game}.keys.{key.name}" if "." in key.name else f"files.keys.{key.name}")


def full_text(rules: Rules) -> str:
    """Every key, resolved."""
    return tomli_w.dumps(nest(values_of(rules)))


def new_path(presets: Presets, name: str) -> Path:
    """Where a new preset goes: "El Cortez 2D" in el-cortez-2d.toml, if that is free."""
    title = _title(name)
    kept = (
        c if c in "-_" or category(c)[0] in "LMN" else " "
        for c in canonical(title)
        if c not in "'’"
    )
    word = re.sub(r"[ -]* [ -]*", "-", "".join(kept).lstrip(" _-").rstrip())[:40]
    if not word or len(title) > 60 or _PATH.search(title) or _WINDOWS_DEVICES.fullmatch(word):
        raise CardhallError(Phrase("files.bad_name", name=quoted(name)))
    assert presets.folder is not None
    path = presets.own().get(word, presets.folder / f"{word}.toml")
    if word in presets.built_in():
        raise CardhallError(Phrase("files.built_in", name=word))
    if os.path.lexists(path):
        raise CardhallError(Phrase("files.exists", name=word, path=path))
    if presets.most is not None and len(presets.own()) >= presets.most:
        raise CardhallError(Phrase("files.too_many_presets", count=presets.most))
    return path


def _title(name: str) -> str:
    return plain(normalize("NFC", name)).strip().removesuffix(".toml")


def create(presets: Presets, name: str, base: Preset, words: Words) -> Path:
    """Write a preset that extends `base`, with every key explained and ready to uncomment."""
    path = new_path(presets, name)
    lines = [
        *_comment(words("files.template", name=path.stem)),
        _assignment("extends", base.key),
        _assignment("name", _title(name)),
        _assignment("description", ""),
    ]
    section = ""
    for key in keys_of(type(base.rules)).values():
        table, _, leaf = key.name.rpartition(".")
        if not table:
            continue
        if table != section:
            section = table
            lines += ["", f"[{table}]"]
        else:
            lines.append("")
        lines += _comment(words(help_for(base.game.name, key)))
        lines += _comment(words("files.takes", allowed=key.allowed))
        lines.append(f"# {_assignment(leaf, key.value_in(base.rules))}")
    write_atomically(path, "\n".join(lines) + "\n")
    return path


def save_as_new(presets: Presets, name: str, rules: Rules, base: Preset) -> Preset:
    """Write rules as a new preset that extends `base`, where that can still be named."""
    path = new_path(presets, name)
    try:
        parent: Preset | None = presets.load(base.key)
    except CardhallError:
        parent = None
    if parent and parent.game is not base.game:
        parent = None
    if rules.name == base.rules.name:
        rules = msgspec.structs.replace(rules, name=_title(name))
    if rules.description == base.rules.description:
        rules = msgspec.structs.replace(rules, description="")
    write_atomically(path, _differences(rules, parent, base.key))
    return presets.load(path.stem)


def save_over(presets: Presets, own: Preset, rules: Rules, *, backup: bool = True) -> Path | None:
    """Write rules over one's own preset. Gives the copy of the file as it was until now."""
    path = own.files[0]
    try:
        if os.path.lexists(path):
            read_document(path)
    except CardhallError as error:
        raise CardhallError(Phrase("files.preset_not_saved"), *error.reasons) from None
    kept = back_up(path) if backup and path.exists() else None
    try:
        parent = (
            presets.load(own.parent.key) if own.parent and own.parent.key != own.key else own.parent
        )
    except CardhallError:
        parent = None
    write_atomically(path, _differences(rules, parent, own.extends))
    return kept


def _differences(rules: Rules, parent: Preset | None, extends: str) -> str:
    inherited = values_of(parent.rules if parent else type(rules)(game=rules.game))
    inherited |= {"name": "", "description": ""}
    differing = {
        key: value for key, value in values_of(rules).items() if value != inherited.get(key)
    }
    start: dict[str, Value] = {"extends": extends} if parent else {"game": rules.game}
    return tomli_w.dumps(nest(start | differing))


def schema() -> dict[str, Any]:
    """A JSON Schema of a preset of any game, in its clean spelling."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Cardhall preset",
        **_object(
            {name: rule for game in GAMES for name, rule in _game_schema(game).items()}
            | {"game": {"enum": list(GAMES), "default": GAMES[0]}}
        ),
    }


def _game_schema(game: str) -> dict[str, Any]:
    top: dict[str, Any] = {
        "extends": {"type": "string", "description": str(Phrase("files.keys.extends"))}
    }
    for key in keys_of(game_named(game).rules_type).values():
        table, _, leaf = key.name.rpartition(".")
        properties = top.setdefault(table, _object({}))["properties"] if table else top
        described = {"description": str(help_for(game, key)), "default": key.default}
        properties[leaf] = msgspec.json.schema(key.annotation) | described
    return top


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _assignment(key: str, value: object) -> str:
    return tomli_w.dumps({key: value}).rstrip()


def _comment(text: str) -> list[str]:
    return [f"## {line}" for line in textwrap.wrap(text, 86)]
