"""The names of a server's players. No two look alike, whatever their case, width or alphabet.

A migration calls `separate_names`, so this module cannot import the database's.
"""

import sqlite3
import unicodedata
from contextlib import AbstractContextManager
from functools import cache
from itertools import chain, count
from typing import Protocol

from cardhall.core.errors import CardhallError, plain, quoted
from cardhall.core.language import Phrase
from cardhall.store.reader import Reader

LONGEST_NAME = 16
# Unicode counts it as a visible symbol.
_BRAILLE_BLANK = "\u2800"

Skeleton = tuple[bool, str]
"""Whether the case was folded, and what was left of a name."""


class Store(Protocol):
    def reading(self) -> AbstractContextManager[sqlite3.Connection]: ...

    def writing(self) -> AbstractContextManager[sqlite3.Connection]: ...


def tidy(name: str) -> str:
    """As it is shown and stored. Empty if nothing of it would be seen."""
    shown = " ".join(plain(name).split())[:LONGEST_NAME].rstrip()
    return shown if skeletons(shown) else ""


def skeletons(name: str) -> set[Skeleton]:
    """Names that a reader would take for one have a skeleton in common (Unicode's UTS #39).

    One keeps the case, so that Ian is like lan, and one folds it, so that Ian is like IAN. A single
    skeleton for both would make Mei like Mel.
    """
    if not name:
        return set()
    # As typed too: normalizing can turn a look-alike into a letter of another shape.
    forms = name, unicodedata.normalize("NFKC", name)
    cased = {(False, _skeleton(form)) for form in forms}
    folded = {(True, _skeleton(form.casefold())) for form in forms}
    return {skeleton for skeleton in cased | folded if skeleton[1]}


def check_free(database: Reader, name: str, player: int | None = None) -> None:
    """Raises if anyone but this player has the name."""
    with database.reading() as connection:
        if skeletons(tidy(name)) & _taken(connection, player):
            raise CardhallError(Phrase("accounts.name_taken", name=quoted(name)))


def claim_name(database: Store, player: int, wanted: str, *, keep_number: bool = False) -> str:
    """Gives the name that the player now has: with a number added, if another has it already.

    With `keep_number`, someone who was given a number keeps it, even if the name is free now.
    """
    wanted = tidy(wanted)
    with database.reading() as connection:
        (stored,) = connection.execute("SELECT name FROM players WHERE id = ?", [player]).fetchone()
        if stored == wanted or (keep_number and is_numbered(stored, wanted)):
            return str(stored)
        if stored == _free(wanted, _taken(connection, player)):
            return str(stored)
    with database.writing() as connection:
        return give_name(connection, player, wanted)


def give_name(connection: sqlite3.Connection, player: int, wanted: str) -> str:
    name = _free(wanted, _taken(connection, player))
    connection.execute("UPDATE players SET name = ? WHERE id = ?", [name, player])
    return name


def is_numbered(name: str, wanted: str) -> bool:
    """Whether the name is what someone got who wanted one that was taken."""
    number = name.rpartition(" ")[2]
    return number.isdecimal() and name == _numbered(tidy(wanted), int(number))


def separate_names(connection: sqlite3.Connection) -> None:
    """Of stored players whose names look alike, the first keeps theirs and others get a number."""
    named = connection.execute("SELECT id, name FROM players WHERE name != '' ORDER BY id")
    taken: set[Skeleton] = set()
    later: dict[int, str] = {}
    for player, name in named.fetchall():
        if (own := skeletons(name)) & taken:
            later[player] = name
        else:
            taken |= own
    for player, name in later.items():
        free = _free(tidy(name), taken)
        taken |= skeletons(free)
        connection.execute("UPDATE players SET name = ? WHERE id = ?", [free, player])


def _taken(connection: sqlite3.Connection, player: int | None) -> set[Skeleton]:
    others = connection.execute("SELECT name FROM players WHERE id IS NOT ?", [player])
    return {skeleton for (name,) in others for skeleton in skeletons(name)}


def _free(wanted: str, taken: set[Skeleton]) -> str:
    names = chain([wanted], (_numbered(wanted, n) for n in count(2)))
    return next(name for name in names if not skeletons(name) & taken)


def _numbered(name: str, number: int) -> str:
    return f"{name[: LONGEST_NAME - len(str(number)) - 1].rstrip()} {number}"


def _skeleton(text: str) -> str:
    table = _prototypes()
    # Twice, since a character may stand for several that have look-alikes of their own.
    for _ in range(2):
        text = unicodedata.normalize("NFD", _visible(text)).translate(table)
    return " ".join(text.split())


# The libraries take 0.1 s to load, and only a server needs them.


def _visible(text: str) -> str:
    import regex

    return regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text).replace(_BRAILLE_BLANK, " ")


@cache
def _prototypes() -> dict[int, str]:
    """Each character that has look-alikes, and the one of them that stands for all."""
    from confusable_homoglyphs.confusables import confusables_data

    # The data pairs each character with its group's head, and wraps some in direction marks.
    pairs = [
        (one.strip("\u200e"), other["c"].strip("\u200e"))
        for one, others in confusables_data.items()
        for other in others
    ]
    least = {one: one for one, _ in pairs}
    for one, other in pairs * 2:
        least[one] = min(least[one], least[other])
    return {ord(one): first for one, first in least.items() if len(one) == 1}
