"""Counting systems: what each card adds to the count, and the TOML files that say so."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from cardhall.blackjack.engine.hand import VALUES
from cardhall.core.cards import Card
from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.settings.check import Problem, check_table
from cardhall.settings.document import read_document
from cardhall.settings.folders import canonical, check_extension, meant, shipped, toml_files
from cardhall.settings.keys import suggest


class System(Struct, frozen=True):
    name: str
    tags: tuple[float, ...]
    """Of each value, aces first. Where red and black differ, the mean of the two."""
    start: tuple[int, ...] = ()
    """The running count of a fresh shoe of 1 to 8 decks. Only an unbalanced system has any."""
    red: tuple[float, ...] = (0,) * 10
    """Of each value: how far a red card's tag is above the mean, and a black card's below it."""
    ace_side_count: float = 0

    @property
    def balanced(self) -> bool:
        return not self.start

    @property
    def for_bets(self) -> "System":
        """The system whose count the bets go by.

        A true count takes off what the cards seen would usually add up to. So to lower the ace's
        tag is to add that much for each unseen ace beyond the fair share.
        """
        tags = (self.tags[0] - self.ace_side_count, *self.tags[1:])
        return replace(self, tags=tags, ace_side_count=0)

    def tag(self, card: Card) -> float:
        """A card whose suit is not known has the mean of red and black."""
        place = VALUES[card.rank] - 1
        return self.tags[place] + self.red[place] * _REDNESS.get(card.suit, 0)

    def start_with(self, decks: int) -> int:
        return self.start[decks - 1] if self.start else 0


HI_LO = System("Hi-Lo", (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1))
"""For when no file can be read. A test holds it equal to config/systems/hi-lo.toml."""


CARDS = "A23456789T"
DECKS = "12345678"
_SPELLINGS = {"ace": "A", "1": "A", "11": "A", "ten": "T", "10": "T", "j": "T", "q": "T", "k": "T"}
_REDNESS = {"h": 1, "d": 1, "s": -1, "c": -1}
# What people call the built-in systems, and their parts.
_NAMES = {
    r"(\b|(?<=opt)|(?<=omega))ii\b": "2",
    r"(\b|(?<=opt))i\b": "1",
    r"seven": "7",
    r"high": "hi",
    r"low": "lo",
    r"knock.?out": "ko",
    r"(\+|with|w/)? *(ace side( count)?|\basc|\baces?) *$": "aces",
    r"wong('?s)?|\bcount$": "",
}


def _read_halves(found: object) -> int:
    """How many halves. People write 1.5 as "+1.5", "1,5" and "1½" too."""
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", str(found).replace("½", " 1/2")))
    text = re.sub(r"\s*(\b1/2|[.,]50*)$", ".5", text.strip())
    if not re.fullmatch(r"[+-]?(\d{0,9}\.5|\d{1,9}([.,]0+)?)", text):
        raise ValueError(text)
    return round(2 * float(text.replace(",", ".")))


Halves = Annotated[
    int, Meta(ge=-20, le=20, extra={"allowed": "systems.allowed.tag", "read": _read_halves})
]


class ByColour(Struct, frozen=True, kw_only=True):
    red: Halves
    black: Halves


class SystemFile(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(max_length=30)] = ""
    tags: Annotated[dict[str, Halves | ByColour], Meta(extra={"allowed": "systems.allowed.tags"})]
    start: dict[str, Annotated[int, Meta(ge=-200, le=200)]] = {}
    ace_side_count: Halves = 0


def system_files(folder: Path | None) -> dict[str, Path]:
    """A person's own takes the place of a built-in one of the same name."""
    return {**toml_files(shipped("config") / "systems"), **(toml_files(folder) if folder else {})}


def load_system(name: str, folder: Path | None = None) -> System:
    """By name alone, never by path."""
    files = system_files(folder)
    key = meant(name, files) or meant(_usual_name(name), files)
    if key is None:
        if folder:
            check_extension(folder, name)
        reason = Phrase("systems.unknown", name=quoted(name), systems=plain(", ".join(files)))
        raise CardhallError(suggest(reason, name, files))
    return read_system(files[key])


def _usual_name(name: str) -> str:
    name = canonical(name[:80])
    for pattern, usual in _NAMES.items():
        name = re.sub(pattern, usual, name)
    return name


def read_system(path: Path) -> System:
    document = read_document(path)
    values, problems = check_table(document.data, SystemFile, complete=True)
    found: dict[str, ByColour] = {}
    start, side_count = values.get("start", {}), values.get("ace_side_count", 0)
    problems = problems or list(_gather_tags(values["tags"], found))
    tags = {card: _tidy((tag.red + tag.black) / 4) for card, tag in found.items()}
    problems = problems or list(_start_problems(start, tags))
    if start and side_count and not problems:
        problems = [("ace_side_count", Phrase("systems.needless_side_count"))]
    if problems:
        about_tags = any(place.startswith("tags") for place, _ in problems)
        example = [Phrase("systems.good_tags")] if about_tags else []
        raise CardhallError(*document.error(problems).reasons, *example)
    return System(
        values.get("name") or plain(path.stem)[:30],
        tuple(tags[card] for card in CARDS),
        tuple(start[decks] for decks in DECKS) if start else (),
        tuple(_tidy(found[card].red / 2 - tags[card]) for card in CARDS),
        _tidy(side_count / 2),
    )


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else number


def _gather_tags(
    written: Mapping[str, int | ByColour], tags: dict[str, ByColour]
) -> Iterator[Problem]:
    """Fills `tags`, by the names in `CARDS`."""
    unknown = 0
    for key, given in written.items():
        card = _SPELLINGS.get(key, key.upper())
        tag = given if isinstance(given, ByColour) else ByColour(red=given, black=given)
        if card not in tuple(CARDS):
            if (unknown := unknown + 1) <= len(CARDS):
                yield f"tags.{key}", Phrase("systems.not_a_card")
        elif tags.setdefault(card, tag) != tag:
            yield f"tags.{key}", Phrase("systems.two_tags", card=card)
    if missing := [card for card in CARDS if card not in tags]:
        yield "tags", Phrase("systems.missing_tags", cards=", ".join(missing))
    elif len({tag.red + tag.black for tag in tags.values()}) == 1:
        yield "tags", Phrase("systems.all_alike")


def _start_problems(start: Mapping[str, Any], tags: Mapping[str, float]) -> Iterator[Problem]:
    total = round(4 * sum(tags.values()) + 12 * tags["T"])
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
