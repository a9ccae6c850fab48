"""How rules, hands and phrases are encoded in the database."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import msgspec

from cardhall.core.cards import parse_cards, parse_remembered
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal, Rules, Spot
from cardhall.core.games import game_named
from cardhall.core.language import Phrase
from cardhall.core.shoe import Shoe


class Sitter(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who holds a seat in a hand: a person, or a bot of some level."""

    name: str
    player: int | None = None
    level: str = ""
    seen_from: int = 0
    """How far into the shoe the person sat down."""


class StoredHand(msgspec.Struct, frozen=True, omit_defaults=True):
    sitters: list[Sitter]
    bets: list[int]
    bankrolls: list[int] | None
    moves: list[str]
    cards: str = ""
    """Left out while the hand is unfinished: the shoe has them."""
    side_bets: list[dict[str, int]] = []
    owners: list[int] = []
    automatic: frozenset[int] = frozenset()
    """The indices in `moves` of those that the clock or autoplay made for a person."""
    remembered: bool = False

    def deal(self, rules: Rules) -> Deal[Any]:
        return Deal(
            rules,
            parse_remembered(self.cards),
            self.bets,
            self.bankrolls,
            side_bets=self.side_bets,
            owners=self.owners,
            remembered=self.remembered,
        )


@contextmanager
def decoding() -> Iterator[None]:
    """A row that cannot be decoded is a fault of the store, though the file may be sound."""
    try:
        yield
    except (ValueError, LookupError, TypeError, ImportError, msgspec.MsgspecError, CardhallError):
        raise sqlite3.DatabaseError("a stored record cannot be read") from None


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def rules_id(connection: sqlite3.Connection, rules: Rules) -> int:
    text = as_json(rules)
    connection.execute("INSERT OR IGNORE INTO rules (json) VALUES (?)", [text])
    return int(connection.execute("SELECT id FROM rules WHERE json = ?", [text]).fetchone()[0])


@lru_cache(maxsize=64)
def read_rules(text: str) -> Rules:
    keys = msgspec.json.decode(text)
    rules: Rules = msgspec.convert(keys, game_named(keys["game"]).rules_type)
    return rules


@lru_cache(maxsize=8)
def read_shoe(salt: str, cards: str) -> Shoe:
    return Shoe(tuple(parse_cards(cards)), salt)


def read_hand(text: str) -> StoredHand:
    return msgspec.json.decode(text, type=StoredHand)


def read_wager(text: str) -> tuple[Spot, ...]:
    return msgspec.json.decode(text, type=tuple[Spot, ...])


def phrase_text(phrase: Phrase) -> str:
    """Phrases are stored, not their words, so that the history reads in any language."""

    def as_table(part: Any) -> object:
        return {"": part.key, **part.values} if isinstance(part, Phrase) else str(part)

    return json.dumps(phrase, default=as_table, separators=(",", ":"))


def read_phrase(text: str) -> Phrase:
    phrase: Phrase = json.loads(text, object_hook=lambda table: Phrase(table.pop(""), **table))
    return phrase
