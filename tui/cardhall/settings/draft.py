"""A preset's text while it is edited: checking it, changing its keys, and saving it.

Everything here may read files, so none of it is for the event loop.
"""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.game import Rules
from cardhall.core.language import Phrase, Words
from cardhall.settings import preset_files
from cardhall.settings.check import check_table, folded
from cardhall.settings.document import Document, read_document, read_text
from cardhall.settings.editing import changed_text, with_text_key
from cardhall.settings.key_lines import places_in
from cardhall.settings.keys import FileKey, keys_of, nest, suggest, values_of
from cardhall.settings.presets import Preset, PresetLoader, Presets
from cardhall.settings.writing import check_writable, toml_text, write_atomically

# No preset has a name that starts with a dot.
_UNSAVED = ".new.toml"


class Fault(NamedTuple):
    line: int | None
    reason: Phrase | str


class Checked(Struct, frozen=True):
    text: str
    rules: Rules | None
    """With a default for each bad value; `None` if the text is not TOML."""
    faults: Sequence[Fault] = ()
    places: Sequence[tuple[str, int]] = ()
    """Each key and table that is written, with its line."""

    def line_of(self, key: str) -> int | None:
        inside = (f"{key}.", f"{key}[")
        return next((n for p, n in self.places if p == key or p.startswith(inside)), None)

    def key_at(self, line: int) -> FileKey | None:
        """The key that is written on a line, or whose list or table the line is in."""
        place, start = next(((p, n) for p, n in reversed(self.places) if n <= line), ("", 0))
        for name, key in keys_of(type(self.rules)).items() if self.rules else ():
            if re.match(rf"{re.escape(name)}(?:$|[.\[])", place):
                return key if start == line or not key.single else None
        return None


class Draft(Struct, frozen=True):
    """A preset as the editor opened it."""

    presets: Presets
    preset: Preset
    text: str
    file: Path | None = None
    """The file that it may be saved over."""

    @classmethod
    def open(cls, presets: Presets, preset: Preset) -> tuple["Draft", Checked]:
        """The host's presets and other players' come as rules only: their files are private."""
        file = preset.files[0] if preset.files else None
        own = not preset.built_in and (presets.paths or file in presets.own().values())
        if file and (own or preset.built_in) and os.path.lexists(file):
            writable = own and preset_files.may_replace(presets, file)
            draft = cls(presets, preset, read_text(file)[0], file if writable else None)
            checked = draft.check(draft.text)
            # A person's own preset may hide the one that a built-in preset extends.
            if own or checked.rules == preset.rules:
                return draft, checked
        draft = cls(presets, preset, preset_files.short_text(preset.rules))
        return draft, draft.check(draft.text)

    @property
    def _path(self) -> Path:
        return self.file or (self.presets.folder or Path()) / _UNSAVED

    def check(self, text: str, changes: Mapping[str, Any] | None = None) -> Checked:
        """The text with any `changes` of dotted keys made in it, and all that is wrong with it."""
        places: list[tuple[str, int]] = []
        try:
            document = read_document(self._path, content=text.encode(errors="replace"))
            places += places_in(document.text)
            preset, reasons = self._load(document)
        except CardhallError as error:
            return Checked(text, None, [self._fault(reason) for reason in error.reasons], places)
        values = values_of(preset.rules)
        if changes := {k: v for k, v in (changes or {}).items() if v != values.get(k, v)}:
            inherited = preset_files.inherited(preset.rules, preset.parent)
            return self.check(changed_text(document, type(preset.rules), changes, inherited))
        return Checked(text, preset.rules, [self._fault(reason) for reason in reasons], places)

    def reveal(
        self, now: Checked, key: FileKey, entry: str, words: Words
    ) -> tuple[Checked, int | None]:
        """Make sure that a list, or an entry of a table, is in the text, and give its line.

        One that is inherited or well known is copied in. An empty list, or no `entry`, gets an
        example.
        """
        assert now.rules is not None
        value: Any = key.value_in(now.rules)
        example = partial(_example, now.rules, key, words)
        # A value that is written but bad has left the default here, and must not be written over.
        faulty = (
            fault.line for fault in now.faults if fault.line and now.key_at(fault.line) is key
        )
        if line := next(faulty, None):
            return now, line
        if key.item:
            if not (value and now.line_of(key.name)):
                document = read_document(self._path, content=now.text.encode())
                changes = {key.name: value or example(1)[1]}
                now = self.check(changed_text(document, type(now.rules), changes, {}))
            return now, now.line_of(key.name)
        if entry not in value and (known := preset_files.ready_made(key).get(entry)):
            now = self.check(_below(now.text, known[1]))
        elif entry not in value:
            examples = map(example, count(1))
            text, added = next(found for found in examples if found[1].keys().isdisjoint(value))
            now, entry = self.check(_below(now.text, text)), next(iter(added))
        elif not now.line_of(f"{key.name}.{entry}"):
            now = self.check(_below(now.text, toml_text(nest({key.name: {entry: value[entry]}}))))
        return now, now.line_of(f"{key.name}.{entry}")

    def save_as(self, name: str, text: str) -> Preset:
        """A name or description that is still the original's is not carried over."""
        path = preset_files.new_path(self.presets, name)
        document = read_document(self._path, content=text.encode())
        preset, original = self._load(document)[0], self.check(self.text).rules or self.preset.rules
        keys = {}
        if preset.rules.name in (original.name, self._path.stem):
            keys["name"] = preset_files.title_of(name)
        if preset.rules.description and preset.rules.description == original.description:
            keys["description"] = ""
        if preset.parent and path.parent != self._path.parent:
            keys["extends"] = preset.parent.key
        for key, value in keys.items():
            document = replace(document, text=with_text_key(document, key, value))
        return preset_files.put(self.presets, name, document.text.encode(), replacing=False)

    def save_over(self, now: Checked, *, typed: bool) -> tuple[Preset, bool]:
        """Says too whether the file had changed meanwhile. Unless `typed`, both changes hold."""
        assert self.file is not None and now.rules is not None
        found, encoding, newline = (
            read_text(self.file) if os.path.lexists(self.file) else (self.text, "utf-8", "\n")
        )
        if found == self.text:
            check_writable(self.file)
            write_atomically(self.file, now.text, encoding=encoding, newline=newline)
            return self.presets.load(self.preset.key), False
        if typed:
            raise CardhallError(Phrase("editor.changed_elsewhere", path=self.file))
        opened = replace(self.preset, rules=self.check(self.text).rules or self.preset.rules)
        return preset_files.save_over(self.presets, opened, now.rules), True

    def _load(self, document: Document) -> tuple[Preset, Sequence[Phrase | str]]:
        """A path is followed only if the file came with it.

        Whoever is typing may be a visitor to this account, and errors quote the files they name.
        """
        extends = folded(document.data).get("extends")
        if self.presets.paths and isinstance(extends, str) and extends != self._first_extends():
            try:
                by_name = Presets(self.presets.folder, paths=False, host=self.presets.host)
                PresetLoader(by_name).file_of(extends)
            except CardhallError:
                reason = Phrase("editor.names_only", name=quoted(extends))
                problem = "extends", suggest(reason, extends, self.presets.names())
                raise document.error([problem]) from None
        return PresetLoader(self.presets, draft=document).draft()

    def _first_extends(self) -> object:
        with suppress(CardhallError):
            return folded(read_document(self._path, content=self.text.encode()).data).get("extends")
        return None

    def _fault(self, reason: Phrase | str) -> Fault:
        """The draft's own faults lose the file's name. Those of a file that it extends keep it."""
        if not isinstance(reason, Phrase):
            return Fault(None, reason)
        values: Mapping[str, Any] = reason.values
        if reason.key == "files.syntax" and values["path"] == self._path:
            return Fault(values["line"], Phrase("editor.not_toml", fix=values["fix"]))
        if reason.key == "files.at_key":
            file, _, line = values["place"].partition(str(self._path))
            if not file:
                said = Phrase("hands.at_key", key=values["key"], reason=values["reason"])
                return Fault(int(line[1:]) if line else None, said)
        return Fault(None, reason)


def _example(rules: Rules, key: FileKey, words: Words, number: int) -> tuple[str, Any]:
    """Its text, and the value that it gives the key."""
    text = preset_files.example_of(rules.game, key, words, number)
    table, data = key.name.rpartition(".")[0], tomllib.loads(text)
    return text, check_table({table: data} if table else data, type(rules))[0][key.name]


def _below(text: str, more: str) -> str:
    return f"{text.rstrip()}\n\n{more}".lstrip("\n")
