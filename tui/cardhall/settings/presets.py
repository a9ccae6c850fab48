"""Finds presets by name or path, and resolves them into rules."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct

from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.game import AnyRules, Rules
from cardhall.core.games import GAMES, AnyGame, game_named, game_of
from cardhall.core.language import Phrase, Words, messages
from cardhall.settings.check import MOST_PROBLEMS, Problem, check_table, folded
from cardhall.settings.document import Document, read_document
from cardhall.settings.folders import (
    canonical,
    check_extension,
    letters,
    loose_names,
    meant,
    saved_as_text,
    shipped,
    stamp,
    toml_files,
)
from cardhall.settings.keys import build, check_path, describe, keys_of, merged, suggest, values_of

LATER_SIDE_BETS = {"spanish-21": "match", "free-bet": "push"}
"""The built-in presets that were released without their side bet, and its id.

Each is the same table with it or without, and the bet gives way to a preset that extends it.
"""
DEFAULT_PRESET = "vegas-strip"
LONGEST_CHAIN = 20
GUEST_PRESETS = 30
MOST_COMPARED = 100
"""With an unknown name, for a suggestion. A hand file may hold thousands of each."""
HOSTED = "@host"
"""Ends the key of a preset of the server's host, so no other preset shares its bankroll."""


class Preset(Struct, frozen=True):
    key: str
    """Its name, or the full path of a file outside the preset folders. Bankrolls go by this."""
    rules: AnyRules
    files: tuple[Path, ...] = ()
    """Its own file, then those that it extends."""
    built_in: bool = False
    parent: "Preset | None" = None

    @property
    def game(self) -> AnyGame:
        return game_of(self.rules)

    @property
    def rotates(self) -> bool:
        """Its game needs just so many players, so any more take turns."""
        seats = self.game.seats(self.rules)
        return seats[0] == seats[-1] > 1 and self.game.limits(self.rules) is None

    @property
    def hosted(self) -> bool:
        """It is one of the host's, as a guest of the server has it: rules, and no files."""
        return self.key.endswith(HOSTED)

    @property
    def for_everyone(self) -> bool:
        """Everyone in the hall has this one, so it has a leaderboard."""
        return self.built_in or self.hosted

    def without_files(self) -> "Preset":
        return Preset(self.key, self.rules, built_in=self.built_in)

    def text(self, key: str, words: Words) -> str:
        """The `name` or `description`, translated if the preset is built in."""
        if key == "description" and self.hosted and not self.rules.description:
            return words("files.hosted")
        translations = messages(words.language, "presets") if self.built_in else {}
        return translations.get(f"{self.key}.{key}") or str(getattr(self.rules, key))

    def summary(self, words: Words) -> str:
        return ", ".join(map(words, self.game.summary(self.rules)))


class HostFiles(Struct):
    """The host's presets and themes, as the server last read them. Each is replaced whole."""

    presets: Mapping[str, Preset] = {}
    """By key."""
    themes: Mapping[str, Mapping[str, Any]] = {}
    """Each one's checked values, by name."""
    uploads: int = 0
    """How often the person's own presets have been changed through the hall."""


class Presets:
    """The presets that one person can name: theirs, then the built-in, then the `host`'s.

    Files are read afresh. Without `paths`, as for a remote player, nothing outside those can be
    named, and there is a `most` that they may have.
    """

    def __init__(
        self, folder: Path | None = None, *, paths: bool = True, host: HostFiles | None = None
    ) -> None:
        self.folder = folder
        self.host = host or HostFiles()
        self.most = None if paths else GUEST_PRESETS
        self.paths = paths

    @property
    def version(self) -> object:
        """Changes when the server learns of a change to these presets. It reads no file."""
        return self.host.presets, self.host.uploads

    def own(self) -> Mapping[str, Path]:
        return toml_files(self.folder) if self.folder else {}

    @staticmethod
    def built_in() -> Mapping[str, Path]:
        return toml_files(shipped("config"))

    def names(self) -> list[str]:
        """The host's, the default, the other built-in presets, then the person's own."""
        names = [*self.host.presets, DEFAULT_PRESET, *self.built_in(), *self.own()]
        return list(dict.fromkeys(names))

    def load(self, reference: str) -> Preset:
        """The preset of that name or path. The `CardhallError` lists all that is wrong with it."""
        return PresetLoader(self).load(reference)

    def load_all(self, keys: Iterable[str] | None = None) -> dict[str, Preset | CardhallError]:
        """Each preset by name, or what is wrong with it. Every file is read once."""
        loader = PresetLoader(self)
        if keys is None:
            keys = [*self.names(), *(saved_as_text(self.folder) if self.folder else [])]
        return {name: loader.attempt(name) for name in keys}

    def broken(self, name: str) -> Preset:
        """An own file that does not load, with the default rules, for an editor to open."""
        if (path := self.own().get(name)) is None:
            return self.load(name)
        return Preset(name, game_named(GAMES[0]).rules_type(name=name), (path,))


class _Source(Struct, frozen=True):
    """Where a preset is written: a file, or a table of a hand file."""

    key: str
    path: Path
    prefix: str = ""
    built_in: bool = False

    @property
    def identity(self) -> tuple[str, str, bool]:
        """The same however its path is spelled."""
        return self.key, self.prefix, self.built_in


class PresetLoader:
    """Loads many presets, and reads each file once, so it does not see later changes.

    The presets of the `inline` hand file come before all others. A `draft` is read as if it had
    been saved among the person's own.
    """

    def __init__(
        self, presets: Presets, inline: Document | None = None, *, draft: Document | None = None
    ) -> None:
        self.stamps: dict[Path, object] = {}
        """Each file that it has tried to read, as it was just before."""
        self._presets = presets
        self._own, self._built_in = presets.own(), presets.built_in()
        self._hosted = presets.host.presets
        self._draft = _Source(canonical(draft.path.stem), draft.path) if draft else None
        self._with_defaults: dict[_Source, Preset] = {}
        if draft:
            self._own = {**self._own, canonical(draft.path.stem): draft.path}
        self._hand_file = inline.path if inline else Path()
        tables = folded(inline.data).get("presets", {}) if inline else {}
        self._inline: Mapping[str, Mapping[str, Any]] = folded(tables)
        self._documents = {given.path: given for given in (inline, draft) if given}
        self._resolved: dict[_Source, Preset | CardhallError] = {}
        self._loaded: dict[str, Preset | CardhallError] = {}
        self._unknown: dict[str, Phrase] = {}

    def load(self, reference: str) -> Preset:
        found = self.attempt(reference)
        if isinstance(found, CardhallError):
            raise CardhallError(*found.reasons)
        return found

    def attempt(self, reference: str) -> Preset | CardhallError:
        if reference not in self._loaded:
            try:
                self._loaded[reference] = self._resolve(self._find(reference))
            except CardhallError as error:
                self._loaded[reference] = error
        return self._loaded[reference]

    def file_of(self, reference: str) -> Path | None:
        """Even if the preset is broken. One of the host's has none."""
        source = self._find(reference)
        return None if source.key in self._hosted else source.path

    def parent_of(self, reference: str) -> str | None:
        """The key of the preset that it extends, even if either is broken."""
        try:
            source = self._find(reference)
            parent = self._extended(source, folded(self._table(source)).get("extends"), {})
        except CardhallError:
            return None
        return parent.key if parent and not parent.built_in else None

    def draft(self) -> tuple[Preset, Sequence[Phrase | str]]:
        """The draft with a default for each bad value, and all that is wrong with it."""
        assert self._draft is not None
        found = self._resolve(self._draft)
        if isinstance(found, Preset):
            return found, ()
        return self._with_defaults[self._draft], found.reasons

    @cached_property
    def _names(self) -> list[str]:
        hosted = (key.removesuffix(HOSTED) for key in self._hosted)
        return list(dict.fromkeys([*self._built_in, *self._own, *self._inline, *hosted]))

    @cached_property
    def _meant(self) -> Mapping[str, str]:
        return loose_names(self._names)

    def _find(self, reference: str, child: _Source | None = None) -> _Source:
        name = canonical(reference)
        if source := self._named(name, child):
            return source
        beside = (child.path if child else self._hand_file).parent
        if self._presets.paths and (path := _as_path(reference.strip(), beside)):
            self._document(path)
            own = self._own.get(stem := canonical(path.stem))
            mine = own is not None and own.resolve() == path.resolve()
            return _Source(stem if mine else str(path.resolve()), path)
        if source := self._named(self._meant.get(letters(name), name), child):
            return source
        if reference not in self._unknown:
            if folder := self._presets.folder:
                check_extension(folder, name)
            reason = Phrase("files.no_preset", name=quoted(reference))
            self._unknown[reference] = suggest(reason, name, self._names[:MOST_COMPARED])
        raise CardhallError(self._unknown[reference])

    def _named(self, name: str, child: _Source | None) -> _Source | None:
        """A preset may extend the one of the same name that it hides."""
        sources = self._sources(name, built_in_only=bool(child and child.built_in))
        own = child.identity if child else None
        return min(sources, key=lambda source: source.identity == own, default=None)

    def _sources(self, name: str, *, built_in_only: bool) -> Iterator[_Source]:
        if not built_in_only and name in self._inline:
            yield _Source(name, self._hand_file, f"presets.{name}.")
        if not built_in_only and name in self._own:
            yield _Source(name, self._own[name])
        if name in self._built_in:
            yield _Source(name, self._built_in[name], built_in=True)
        if not built_in_only and (hosted := self._hosted.get(name.removesuffix(HOSTED) + HOSTED)):
            source = _Source(hosted.key, Path())
            self._resolved[source] = hosted
            yield source

    def _document(self, path: Path) -> Document:
        if path not in self._documents:
            self.stamps.setdefault(path, stamp(path))
            self._documents[path] = read_document(path)
        return self._documents[path]

    def _table(self, source: _Source) -> Mapping[str, Any]:
        return self._inline[source.key] if source.prefix else self._document(source.path).data

    def _error(self, source: _Source, *problems: Problem) -> CardhallError:
        return self._document(source.path).error([(source.prefix + k, why) for k, why in problems])

    def _resolve(self, source: _Source) -> Preset | CardhallError:
        """Follows `extends` up to a preset that is known, then builds each on the way back."""
        chain: dict[object, _Source] = {}
        link: _Source | None = source
        parent: Preset | CardhallError | None = None
        while link and (parent := self._resolved.get(link)) is None:
            try:
                table = self._table(link)
                chain[link.identity] = link
                link = self._extended(link, folded(table).get("extends"), chain)
            except CardhallError as error:
                link, parent = None, error
        for link in reversed(chain.values()):
            parent = self._resolved[link] = self._build(link, parent)
        assert parent is not None
        return parent

    def _extended(
        self, source: _Source, found: object, chain: Mapping[object, _Source]
    ) -> _Source | None:
        if found is None:
            return None
        try:
            if not isinstance(found, str):
                raise CardhallError(Phrase("files.bad_extends", found=describe(found)))
            parent = self._find(check_path(found), source)
            if parent.identity in chain:
                cycle = [*chain.values(), parent][-LONGEST_CHAIN:]
                names = " → ".join(Path(link.key).name for link in cycle)
                raise CardhallError(Phrase("files.cycle", chain=names))
        except CardhallError as error:
            reason = Phrase("files.reason", reason=error.reasons[0])
            raise self._error(source, ("extends", reason)) from None
        return parent

    def _later_side_bets(self, parent: Preset) -> set[str]:
        return {bet for key, bet in LATER_SIDE_BETS.items() if self._built_in[key] in parent.files}

    def _build(
        self, source: _Source, above: Preset | CardhallError | None
    ) -> Preset | CardhallError:
        table = self._table(source)
        parent = above if isinstance(above, Preset) else None
        earlier = above.reasons if isinstance(above, CardhallError) else ()
        game, problems = _game(folded(table).get("game"), parent)
        if parent and len(parent.files) > LONGEST_CHAIN:
            problems.append(("extends", Phrase("files.long_chain", count=LONGEST_CHAIN)))
        own, bad = check_table(table, game.rules_type, also=["extends"])
        problems += [problem for problem in bad if problem[0] != "game"]
        inherited = values_of(parent.rules) if parent and parent.game is game else {}
        title = source.key if source.prefix else source.path.stem
        values = merged(inherited | {"description": ""}, own)
        values |= {"game": game.name, "name": own.get("name") or plain(title)[:60]}
        rules = build(game.rules_type, values)
        if parent and (later := self._later_side_bets(parent)):
            rules = _giving_way(game, rules, later.difference(own.get("side_bets", ())))
        if not earlier:
            problems += [_where_written(p, own) for p in _contradictions(game, rules, problems)]
        files = (source.path, *(parent.files if parent else ()))
        preset = Preset(source.key, rules, files, source.built_in, parent)
        if problems or earlier:
            self._with_defaults[source] = preset
            reasons = (*earlier, *self._error(source, *problems).reasons)
            return CardhallError(*reasons[:MOST_PROBLEMS])
        return preset


def _as_path(reference: str, beside: Path) -> Path | None:
    path = beside / os.path.expanduser(reference)  # noqa: PTH111 (this one never raises)
    spelled_as_one = reference.lower().endswith(".toml") or "/" in reference or "\\" in reference
    return path if spelled_as_one or (reference and os.path.lexists(path)) else None


def _game(found: object, parent: Preset | None) -> tuple[AnyGame, list[Problem]]:
    inherited = parent.game if parent else game_named(GAMES[0])
    if found is None:
        return inherited, []
    name = meant(found, GAMES) if isinstance(found, str) else None
    if name is None:
        allowed = Phrase("files.allowed.choice", choices=", ".join(f'"{game}"' for game in GAMES))
        reason = Phrase("files.bad_value", found=describe(found), allowed=allowed)
        return inherited, [("game", suggest(reason, found, GAMES))]
    if parent and parent.game.name != name:
        return game_named(name), [("game", Phrase("files.other_game", game=parent.game.name))]
    return game_named(name), []


def _where_written(problem: Problem, own: Mapping[str, object]) -> Problem:
    """A key that is only inherited has no line, so the blame goes to the one that it names."""
    key, reason = problem
    named = (name for name in own if re.search(rf"(?<![\w.]){re.escape(name)}\b", str(reason)))
    if any(key.startswith(name) for name in own) or key.endswith("]"):
        return problem
    other = next((name for name in named if name not in keys_of(Rules)), None)
    return (other, Phrase("hands.at_key", key=key, reason=reason)) if other else problem


def _giving_way(game: AnyGame, rules: Rules, side_bets: set[str]) -> Rules:
    """Without these side bets, if the rules can stand only so."""
    if not any(game.contradictions(rules)):
        return rules
    values = values_of(rules)
    kept = {key: bet for key, bet in values.get("side_bets", {}).items() if key not in side_bets}
    without = build(type(rules), values | {"side_bets": kept})
    return rules if any(game.contradictions(without)) else without


def _contradictions(game: AnyGame, rules: Rules, problems: list[Problem]) -> list[Problem]:
    """A bad value has left a default in its place, so nothing is held against that key."""
    bad = {key.partition("[")[0] for key, _ in problems} & keys_of(game.rules_type).keys()
    return [
        (key, reason)
        for key, reason in game.contradictions(rules)
        if key not in bad and not any(name in str(reason) for name in bad)
    ]
