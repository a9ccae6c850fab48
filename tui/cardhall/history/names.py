"""The names of a server's players. No two are alike, whatever their case, width or spacing."""

import sqlite3
import unicodedata
from collections.abc import Container
from itertools import chain, count

from cardhall.errors import CardhallError, plain, quoted
from cardhall.history.database import Database
from cardhall.language import Phrase

LONGEST_NAME = 16
# Letters and marks that a terminal draws as nothing.
_BLANKS = dict.fromkeys([0x034F, 0x115F, 0x1160, 0x2800, *range(0xFE00, 0xFE10), 0x200C, 0x200D])


def tidy(name: str) -> str:
    """As it is shown and stored. Empty if nothing of it would be seen."""
    shown = " ".join(plain(name).split())[:LONGEST_NAME].rstrip()
    return shown if comparable(shown) else ""


def comparable(name: str) -> str:
    """The same for names that a reader would take for one."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_BLANKS).split())


def check_free(database: Database, name: str, player: int | None = None) -> None:
    """Raises if anyone but this player has the name."""
    with database.reading() as connection:
        if comparable(tidy(name)) in _taken(connection, player):
            raise CardhallError(Phrase("accounts.name_taken", name=quoted(name)))


def claim_name(database: Database, player: int, wanted: str) -> str:
    """Gives the name that the player now has: with a number added, if another has it already."""
    wanted = tidy(wanted)
    with database.reading() as connection:
        (stored,) = connection.execute("SELECT name FROM players WHERE id = ?", [player]).fetchone()
        if stored == _free(wanted, _taken(connection, player)):
            return str(stored)
    with database.writing() as connection:
        return give_name(connection, player, wanted)


def give_name(connection: sqlite3.Connection, player: int, wanted: str) -> str:
    name = _free(wanted, _taken(connection, player))
    connection.execute("UPDATE players SET name = ? WHERE id = ?", [name, player])
    return name


def separate_names(database: Database) -> None:
    """Release 0.1.0 let players share a name. Whoever came first keeps it."""
    with database.reading() as connection:
        named = connection.execute("SELECT id, name FROM players WHERE name != '' ORDER BY id DESC")
        names: dict[int, str] = dict(named)
    first = {comparable(name): player for player, name in names.items()}
    if later := sorted(names.keys() - first.values()):
        with database.writing() as connection:
            for player in later:
                give_name(connection, player, tidy(names[player]))


def _taken(connection: sqlite3.Connection, player: int | None) -> set[str]:
    others = connection.execute("SELECT name FROM players WHERE id IS NOT ?", [player])
    return {comparable(name) for (name,) in others} - {""}


def _free(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted[: LONGEST_NAME - len(str(n)) - 1].rstrip()} {n}" for n in count(2))
    return next(name for name in chain([wanted], numbered) if comparable(name) not in taken)
