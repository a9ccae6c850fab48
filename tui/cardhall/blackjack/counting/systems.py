"""Counting systems: what each card adds to the count, and the TOML files that say so."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from cardhall.blackjack.engine.hand import VALUES
from cardhall.core.cards import Card
from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.settings.check import Problem, check_table
from cardhall.settings.document import read_document
from cardhall.settings.folders import check_extension, meant, shipped, toml_files
from cardhall.settings.keys import suggest


class System(Struct, frozen=True):
    name: str
    tags: tuple[int, ...]
    """Of each value, aces first."""
    start: tuple[int, ...] = ()
    """The running count of a fresh shoe of 1 to 8 decks. Only an unbalanced system has any."""

    @property
    def balanced(self) -> bool:
        return not self.start

    def tag(self, card: Card) -> int:
        return self.tags[VALUES[card.rank] - 1]

    def start_with(self, decks: int) -> int:
        return self.start[decks - 1] if self.start else 0


HI_LO = System("Hi-Lo", (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1))
"""For when no file can be read. A test holds it equal to config/systems/hi-lo.toml."""


CARDS = "A23456789T"
DECKS = "12345678"
_SPELLINGS = {"ace": "A", "1": "A", "11": "A", "ten": "T", "10": "T", "j": "T", "q": "T", "k": "T"}
_ALIASES = {"hi-opt-i": "hi-opt-1", "hi-opt-ii": "hi-opt-2", "omega-ii": "omega-2"}

Tag = Annotated[int, Meta(ge=-10, le=10, extra={"allowed": "systems.allowed.tag"})]


class SystemFile(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(max_length=30)] = ""
    tags: Annotated[dict[str, Tag], Meta(extra={"allowed": "systems.allowed.tags"})]
    start: dict[str, Annotated[int, Meta(ge=-200, le=200)]] = {}


def system_files(folder: Path | None) -> dict[str, Path]:
    """A person's own takes the place of a built-in one of the same name."""
    return {**toml_files(shipped("config") / "systems"), **(toml_files(folder) if folder else {})}


def load_system(name: str, folder: Path | None = None) -> System:
    """By name alone, never by path."""
    files = system_files(folder)
    key = meant(name, files) or _ALIASES.get(meant(name, _ALIASES) or "")
    if key is None:
        if folder:
            check_extension(folder, name)
        reason = Phrase("systems.unknown", name=quoted(name), systems=plain(", ".join(files)))
        raise CardhallError(suggest(reason, name, files))
    return read_system(files[key])


def read_system(path: Path) -> System:
    document = read_document(path)
    values, problems = check_table(document.data, SystemFile, complete=True)
    tags: dict[str, int] = {}
    start = values.get("start", {})
    problems = problems or list(_gather_tags(values["tags"], tags))
    problems = problems or list(_start_problems(start, tags))
    if problems:
        about_tags = any(place.startswith("tags") for place, _ in problems)
        example = [Phrase("systems.good_tags")] if about_tags else []
        raise CardhallError(*document.error(problems).reasons, *example)
    return System(
        values.get("name") or plain(path.stem)[:30],
        tuple(tags[card] for card in CARDS),
        tuple(start[decks] for decks in DECKS) if start else (),
    )


def _gather_tags(written: Mapping[str, int], tags: dict[str, int]) -> Iterator[Problem]:
    """Fills `tags`, by the names in `CARDS`."""
    unknown = 0
    for key, tag in written.items():
        card = _SPELLINGS.get(key, key.upper())
        if card not in tuple(CARDS):
            if (unknown := unknown + 1) <= len(CARDS):
                yield f"tags.{key}", Phrase("systems.not_a_card")
        elif tags.setdefault(card, tag) != tag:
            yield f"tags.{key}", Phrase("systems.two_tags", card=card)
    if missing := [card for card in CARDS if card not in tags]:
        yield "tags", Phrase("systems.missing_tags", cards=", ".join(missing))
    elif len(set(tags.values())) == 1:
        yield "tags", Phrase("systems.all_alike")


def _start_problems(start: Mapping[str, Any], tags: Mapping[str, int]) -> Iterator[Problem]:
    total = 4 * sum(tags.values()) + 12 * tags["T"]
    usual = ", ".join(
        f"{decks} = {max(-200, min(200, total * (1 - int(decks))))}" for decks in DECKS
    )
    example = f"start = {{ {usual} }}"
    balanced_without_10s = total == 4 * tags["T"]
    if start and not total:
        yield "start", Phrase("systems.needless_start")
    elif start and set(start) != set(DECKS):
        yield "start", Phrase("systems.bad_start", example=example)
    elif total and not start and not balanced_without_10s:
        yield "tags", Phrase("systems.unbalanced", total=f"{total:+}", example=example)
