"""The tables and keys of a hand file."""

from collections.abc import Callable
from datetime import date, datetime
from functools import cache
from typing import Annotated, Any
from unicodedata import normalize

from msgspec import Meta, Struct, defstruct

from cardhall.core.cards import RANKS, Card, parse_cards, parse_remembered
from cardhall.core.errors import plain
from cardhall.core.money import CHIP
from cardhall.core.record import LONGEST_NOTE
from cardhall.settings.numbers import read_number, read_whole

_BY_RANK = {rank: Card(rank) for rank in RANKS}


def _text(found: object) -> str:
    if not isinstance(found, str):
        raise ValueError(type(found))
    return normalize("NFKC", found).strip()


def _word(found: object) -> str:
    return _text(found) if isinstance(found, str) else str(read_whole(found))


def _hundredths(found: object) -> int:
    if type(found) is int:
        return read_whole(found) * CHIP
    amount = read_number(found) * CHIP
    if abs(amount - round(amount)) > 1e-6 * max(1, abs(float(amount)) / 1e9):
        raise ValueError(amount)
    return round(amount)


def _cards(found: object) -> list[Card]:
    return parse_cards(" ".join(map(_word, found)) if isinstance(found, list) else _text(found))


def _held(found: object) -> list[Card]:
    return parse_remembered(" ".join(map(_word, found if isinstance(found, list) else [found])))


def _note(found: object) -> str:
    return plain(found if isinstance(found, str) else _word(found)).strip()


def _ranks(found: object) -> list[Card]:
    try:
        return [_BY_RANK[rank] for rank in _text(found).upper().replace(" ", "")]
    except KeyError:
        return _cards(found)


def _time(found: object) -> datetime:
    return datetime.fromisoformat(found.isoformat() if isinstance(found, date) else _text(found))


def _key(allowed: str, read: Callable[[object], object] = lambda found: found) -> Meta:
    return Meta(extra={"allowed": f"hands.allowed.{allowed}", "read": read})


Cards = Annotated[Any, _key("cards", _cards)]
Commitment = Annotated[
    str, Meta(pattern="^([0-9a-f]{64})?$"), _key("commitment", lambda found: _text(found).lower())
]
Amount = Annotated[int, _key("amounts", _hundredths)]
Moves = tuple[Annotated[str, _key("moves", _word)], ...]
# Each type that a game may give a key of its moves, as it is read, and its default.
_MOVE_KEYS: dict[object, tuple[Any, object]] = {
    list[str]: (Moves, ()),
    list[bool]: (tuple[bool, ...], ()),
    bool: (bool, False),
}


class HandTable(Struct, frozen=True, kw_only=True):
    preset: Annotated[str, _key("preset")]
    bets: tuple[Annotated[int, _key("bets")], ...] = ()
    side_bets: tuple[dict[str, Annotated[int, _key("side_bets")]], ...] = ()
    owners: tuple[Annotated[int, Meta(ge=1), _key("owners")], ...] = ()
    bankrolls: list[Amount] | None = None
    cards: Cards = None
    note: Annotated[str, Meta(max_length=LONGEST_NOTE), _key("note", _note)] = ""
    star: bool = False
    automatic: tuple[Annotated[int, Meta(ge=1), _key("automatic")], ...] = ()
    net: list[Amount] | None = None
    time: Annotated[datetime | None, _key("time", _time)] = None
    names: tuple[Annotated[str, _key("names")], ...] = ()
    seat: Annotated[int, Meta(ge=1), _key("seat")] = 1
    seen: Annotated[Any, _key("seen", _ranks)] = ()
    commitment: Commitment = ""
    offset: Annotated[Annotated[int, Meta(ge=0)] | None, _key("offset")] = None


class ShoeTable(Struct, frozen=True, kw_only=True):
    commitment: Commitment
    salt: Annotated[str, _key("salt")]
    cards: Cards


class FileTable(Struct, frozen=True, kw_only=True):
    """Presets and hands are checked one at a time, so that a bad one does not stop the rest."""

    presets: dict[str, dict[str, Any]] = {}
    hand: tuple[dict[str, Any], ...] = ()
    shoe: tuple[ShoeTable, ...] = ()


@cache
def hand_table(
    move_keys: tuple[tuple[str, object], ...], held_keys: tuple[str, ...]
) -> type[HandTable]:
    """A hand of a game whose moves go under these keys, and its remembered cards under those."""
    fields = [(key, *_MOVE_KEYS[kind]) for key, kind in move_keys]
    fields += ((key, Annotated[Any, _key("held", _held)], None) for key in held_keys)
    table = defstruct("GameHand", fields, bases=(HandTable,), frozen=True, kw_only=True)
    assert issubclass(table, HandTable)
    return table
