"""Finds presets by name or path, and resolves them into rules."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from cardhall.errors import CardhallError, plain, quoted
from cardhall.game import Rules
from cardhall.games import GAMES, AnyGame, game_named, game_of
from cardhall.language import Phrase, Words, messages
from cardhall.settings.check import Problem, check_table, folded
from cardhall.settings.document import Document, read_document
from cardhall.settings.folders import canonical, shipped, toml_files
from cardhall.settings.keys import build, describe, keys_of, suggest, values_of

DEFAULT_PRESET = "vegas-strip"
LONGEST_CHAIN = 20
GUEST_PRESETS = 30


class Preset(Struct, frozen=True):
    key: str
    """Its name, or the full path of a file outside the preset folders. Bankrolls go by this."""
    rules: Rules
    files: tuple[Path, ...] = ()
    """Its own file, then those that it extends."""
    built_in: bool = False
    extends: str = ""
    """As its file spells it."""
    parent: "Preset | None" = None

    @property
    def game(self) -> AnyGame:
        return game_of(self.rules)

    def text(self, key: str, words: Words) -> str:
        """The `name` or `description`, translated if the preset is built in."""
        translations = messages(words.language, "presets") if self.built_in else {}
        return translations.get(f"{self.key}.{key}") or str(getattr(self.rules, key))


class _Source(Struct, frozen=True):
    """A preset's TOML table, and where it stands."""

    key: str
    document: Document
    table: Mapping[str, Any]
    prefix: str = ""
    built_in: bool = False

    @property
    def identity(self) -> tuple[Path, str]:
        return self.document.path.resolve(), self.prefix

    def error(self, *problems: Problem) -> CardhallError:
        return CardhallError(*(self.document.problem(self.prefix + k, why) for k, why in problems))


class Presets:
    """The presets that one person can name: a hand file's own, then theirs, then the built-in.

    Without `paths`, as for a remote player, nothing outside those can be named, and there is a
    `most` that they may have.
    """

    def __init__(
        self, folder: Path | None = None, *, paths: bool = True, inline: Document | None = None
    ) -> None:
        self.folder = folder
        self.most = None if paths else GUEST_PRESETS
        self._paths = paths
        self._document = inline
        tables = folded(inline.data).get("presets", {}) if inline else {}
        self._inline: dict[str, Any] = folded(tables)

    def own(self) -> dict[str, Path]:
        return toml_files(self.folder) if self.folder else {}

    @staticmethod
    def built_in() -> dict[str, Path]:
        return toml_files(shipped("config"))

    def names(self) -> list[str]:
        """The default first, then the other built-in presets, then the person's own."""
        return list(dict.fromkeys([DEFAULT_PRESET, *self.built_in(), *self.own(), *self._inline]))

    def load(self, reference: str) -> Preset:
        """The preset of that name or path. The `CardhallError` lists all that is wrong with it."""
        beside = self._document.path.parent if self._document else Path()
        return self._resolve(self._find(reference, beside), ())

    def sound(self) -> list[Preset]:
        """Every preset that is not broken."""
        presets = []
        for name in self.names():
            with suppress(CardhallError):
                presets.append(self.load(name))
        return presets

    def _find(self, reference: str, beside: Path, child: _Source | None = None) -> _Source:
        name = canonical(reference)
        # A preset may extend the one of the same name that it hides.
        hidden = None
        for source in self._named(name, built_in_only=bool(child and child.built_in)):
            if child is None or source.identity != child.identity:
                return source
            hidden = source
        if hidden:
            return hidden
        if self._paths and (path := _as_path(reference.strip(), beside)):
            document = read_document(path)
            own = self.own().get(canonical(path.stem))
            mine = own is not None and own.resolve() == path.resolve()
            return _Source(
                canonical(path.stem) if mine else str(path.resolve()), document, document.data
            )
        reason = Phrase("files.no_preset", name=quoted(reference))
        raise CardhallError(suggest(reason, name, self.names()))

    def _named(self, name: str, *, built_in_only: bool) -> Iterator[_Source]:
        if not built_in_only and self._document and name in self._inline:
            yield _Source(name, self._document, self._inline[name], f"presets.{name}.")
        if not built_in_only and (path := self.own().get(name)):
            document = read_document(path)
            yield _Source(name, document, document.data)
        if path := self.built_in().get(name):
            document = read_document(path)
            yield _Source(name, document, document.data, built_in=True)

    def _resolve(self, source: _Source, children: tuple[_Source, ...]) -> Preset:
        if not isinstance(source.table, dict):
            name = source.prefix[:-1]
            why = Phrase("files.not_a_table", found=describe(source.table), name=name)
            raise CardhallError(source.document.problem(name, why))
        top = folded(source.table)
        earlier: list[Phrase | str] = []
        try:
            parent = self._parent(source, top.get("extends"), children)
        except CardhallError as error:
            parent, earlier = None, list(error.reasons)
        game, problems = _game(top.get("game"), parent)
        own, bad = check_table(source.table, game.rules_type, also=["extends"])
        problems += [problem for problem in bad if problem[0] != "game"]
        inherited = values_of(parent.rules) if parent and parent.game is game else {}
        title = source.key if source.prefix else source.document.path.stem
        values = inherited | {"description": ""} | own
        values |= {"game": game.name, "name": own.get("name") or plain(title)[:60]}
        rules = build(game.rules_type, values)
        if not earlier:
            problems += _contradictions(game, rules, problems)
        if problems or earlier:
            raise CardhallError(*earlier, *source.error(*problems).reasons)
        files = (source.document.path, *(parent.files if parent else ()))
        return Preset(source.key, rules, files, source.built_in, top.get("extends", ""), parent)

    def _parent(
        self, source: _Source, found: object, children: tuple[_Source, ...]
    ) -> Preset | None:
        if found is None:
            return None
        if not isinstance(found, str):
            raise source.error(("extends", Phrase("files.bad_extends", found=describe(found))))
        chain = (*children, source)
        try:
            parent = self._find(found, source.document.path.parent, source)
        except CardhallError as error:
            reason = Phrase("files.reason", reason=error.reasons[0])
            raise source.error(("extends", reason)) from None
        if parent.identity in [link.identity for link in chain]:
            names = " → ".join(Path(link.key).name for link in (*chain, parent))
            raise source.error(("extends", Phrase("files.cycle", chain=names)))
        if len(chain) > LONGEST_CHAIN:
            raise source.error(("extends", Phrase("files.long_chain", count=LONGEST_CHAIN)))
        return self._resolve(parent, chain)


def _as_path(reference: str, beside: Path) -> Path | None:
    path = beside / os.path.expanduser(reference)  # noqa: PTH111 (this one never raises)
    spelled_as_one = reference.lower().endswith(".toml") or "/" in reference or "\\" in reference
    return path if spelled_as_one or (reference and os.path.lexists(path)) else None


def _game(found: object, parent: Preset | None) -> tuple[AnyGame, list[Problem]]:
    inherited = parent.game if parent else game_named(GAMES[0])
    if found is None:
        return inherited, []
    name = canonical(found).replace(" ", "") if isinstance(found, str) else ""
    if name not in GAMES:
        allowed = Phrase("files.allowed.choice", choices=", ".join(f'"{game}"' for game in GAMES))
        reason = Phrase("files.bad_value", found=describe(found), allowed=allowed)
        return inherited, [("game", suggest(reason, found, GAMES))]
    if parent and parent.game.name != name:
        return game_named(name), [("game", Phrase("files.other_game", game=parent.game.name))]
    return game_named(name), []


def _contradictions(game: AnyGame, rules: Rules, problems: list[Problem]) -> list[Problem]:
    """A bad value has left a default in its place, so nothing is held against that key."""
    bad = {key for key, _ in problems} & keys_of(game.rules_type).keys()
    return [
        (key, reason)
        for key, reason in game.contradictions(rules)
        if key not in bad and not any(name in str(reason) for name in bad)
    ]
