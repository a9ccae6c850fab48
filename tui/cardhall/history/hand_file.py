"""Reads a hand file. A fault in one hand never keeps the others from being read."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

from cardhall.cards import RANKS, Card, parse_cards
from cardhall.errors import CardhallError, plain
from cardhall.game import Deal, Round
from cardhall.history.record import HandRecord, Proof
from cardhall.history.shoe import Shoe
from cardhall.language import Phrase
from cardhall.money import CHIP, as_number
from cardhall.settings.check import folded, unknown_key
from cardhall.settings.document import parse_document, read_text
from cardhall.settings.folders import canonical
from cardhall.settings.keys import describe
from cardhall.settings.numbers import read_number, read_whole
from cardhall.settings.presets import PresetLoader, Presets

FORMAT = 1
MEGABYTES = 100
FILE_KEYS = ["format", "presets", "hand", "shoe"]
HAND_KEYS = ["preset", "bets", "bankrolls", "cards", "net"]
EXPORT_KEYS = ["time", "names", "seat", "seen", "commitment", "offset"]

T = TypeVar("T")
_FORMAT_LINE = re.compile(r"""(?im)^[ \t]*format[ \t]*=[ \t"']*(\d{1,9})\b""")
_BY_RANK = {rank: Card(rank) for rank in RANKS}


class HandFile:
    """Hands are numbered from 1, in the file's order."""

    def __init__(self, path: Path, user_presets: Path | None = None) -> None:
        self.path = path
        text = read_text(path, MEGABYTES)
        # A newer file may be long, or not even parse: look at its first lines before the rest.
        if early := _FORMAT_LINE.search(text, 0, 4096):
            self._check_format(early[1])
        self._document = parse_document(path, text)
        top = folded(self._document.data)
        self._check_format(top.get("format", FORMAT))
        self._check_shape(top)
        self._hands: list[dict[str, Any]] = top.get("hand", [])
        self._presets = PresetLoader(Presets(user_presets), self._document)
        self._shoe_tables = {
            str(table.get("commitment")).strip().lower(): table
            for table in map(folded, top.get("shoe", []))
        }
        self._shoes: dict[str, Shoe] = {}
        used = {canonical(str(folded(hand).get("preset"))) for hand in self._hands}
        for name in folded(top.get("presets", {})).keys() - used:
            self._presets.load(name)

    def __len__(self) -> int:
        return len(self._hands)

    def record(self, number: int) -> HandRecord:
        table = folded(self._hands[number - 1])
        preset = self._presets.load(_field(table, "preset", _text, required=True) or "")
        game = preset.game
        known = [*HAND_KEYS, *game.file_keys, *EXPORT_KEYS]
        if unknown := [key for key in table if key not in known]:
            raise CardhallError(*(_at(key, unknown_key(key, known)) for key in unknown[:9]))
        cards = _field(table, "cards", _cards, required=True) or []
        game.check_cards(preset.rules, cards)
        seen = _field(table, "seen", _ranks) or []
        # Not together with `cards`: a shoe that runs out deals its discards a second time.
        _read("seen", seen, partial(game.check_cards, preset.rules))
        moves = {key: _items(table, key, _word) or [] for key in game.file_keys if key in table}
        deal = Deal(
            preset.rules,
            cards,
            _items(table, "bets", read_whole) or (),
            _items(table, "bankrolls", _hundredths),
            seen,
        )
        seat = _field(table, "seat", read_whole) if "seat" in table else 1
        assert seat is not None
        return HandRecord(
            preset.key,
            deal,
            game.read_moves(moves),
            _items(table, "names", _text) or (),
            seat - 1,
            _field(table, "time", _time),
            self._proof(table),
        )

    def play(self, number: int) -> tuple[HandRecord, Round[Any]]:
        record = self.record(number)
        hand = record.play()
        if record.seat not in range(hand.seats):
            raise CardhallError(Phrase("hands.no_seat", seat=record.seat + 1, count=hand.seats))
        deal = record.deal
        # Seats after the last name go without one.
        counts = {"bets": len(deal.bets), "names": max(len(record.names), hand.seats)}
        for key, found in (counts | {"bankrolls": len(deal.bankrolls or ())}).items():
            if found not in (0, hand.seats):
                raise CardhallError(
                    _at(key, Phrase("hands.not_each_seat", found=found, seats=hand.seats))
                )
        if deal.bankrolls and not record.game.limits(deal.rules):
            raise CardhallError(_at("bankrolls", Phrase("hands.no_chips")))
        return record, hand

    def check(self, number: int) -> tuple[HandRecord, Round[Any]]:
        """Raise unless the hand is legal, gives its `net` and came from its revealed shoe."""
        record, hand = self.play(number)
        claimed = _items(folded(self._hands[number - 1]), "net", _hundredths)
        if claimed is not None and claimed != list(hand.net):
            found, given = ([as_number(n) for n in net] for net in (claimed, hand.net))
            raise CardhallError(Phrase("hands.wrong_net", found=found, given=given))
        check_proof(record, hand)
        return record, hand

    def fault(self, number: int, error: CardhallError) -> CardhallError:
        """The error, with the file and the hand in front of each line."""
        return CardhallError(
            *(
                Phrase("hands.at_hand", path=self.path, number=number, reason=r)
                for r in error.reasons
            )
        )

    def _check_format(self, found: object) -> None:
        try:
            version = read_whole(found)
        except ValueError:
            version = 0
        if version != FORMAT:
            key = "hands.newer" if version > FORMAT else "hands.bad_format"
            raise CardhallError(Phrase(key, path=self.path, found=describe(version or found)))

    def _check_shape(self, top: dict[str, Any]) -> None:
        problems = [(key, unknown_key(key, FILE_KEYS)) for key in top if key not in FILE_KEYS][:9]
        for key in ("hand", "shoe"):
            tables = top.get(key, [])
            if not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
                problems.append((key, Phrase("hands.double_brackets", name=key)))
        if not isinstance(presets := top.get("presets", {}), dict):
            why = Phrase("files.not_a_table", found=describe(presets), name="presets.name")
            problems.append(("presets", why))
        if "format" not in top and "hand" not in top:
            raise CardhallError(Phrase("hands.not_a_hand_file", path=self.path))
        if problems:
            raise self._document.error(problems)

    def _proof(self, table: Mapping[str, Any]) -> Proof | None:
        commitment = (_field(table, "commitment", _text) or "").lower()
        if not commitment:
            return None
        if commitment not in self._shoes and (revealed := self._shoe_tables.get(commitment)):
            cards = _field(revealed, "cards", _cards, required=True) or []
            salt = _field(revealed, "salt", _text, required=True) or ""
            self._shoes[commitment] = Shoe(tuple(cards), salt)
        offset = _field(table, "offset", _count, required=True) or 0
        return Proof(commitment, offset, self._shoes.get(commitment))


def check_proof(record: HandRecord, hand: Round[Any]) -> None:
    """Raise if the hand's shoe is revealed and is not the one promised, or dealt other cards."""
    proof = record.proof
    if proof is None or proof.shoe is None:
        return
    if proof.shoe.commitment != proof.commitment:
        raise CardhallError(Phrase("hands.wrong_commitment"))
    if not proof.shoe.gives(proof.offset, list(record.deal.cards[: hand.drawn])):
        raise CardhallError(Phrase("hands.wrong_cards", offset=proof.offset))


def _at(key: str, reason: Phrase | str) -> Phrase:
    return Phrase("hands.at_key", key=key[:80], reason=reason)


def _field(
    table: Mapping[str, Any], key: str, read: Callable[[Any], T], *, required: bool = False
) -> T | None:
    if key not in table:
        if required:
            raise CardhallError(_at(key, Phrase("hands.missing", allowed=_allowed(key))))
        return None
    return _read(key, table[key], read)


def _items(table: Mapping[str, Any], key: str, read: Callable[[Any], T]) -> list[T] | None:
    """A list, or one item written without its brackets."""
    if key not in table:
        return None
    found = table[key]
    return [_read(key, item, read) for item in (found if isinstance(found, list) else [found])]


def _read(key: str, found: object, read: Callable[[Any], T]) -> T:
    try:
        return read(found)
    except (ValueError, KeyError):
        reason = Phrase("files.bad_value", found=describe(found), allowed=_allowed(key))
        raise CardhallError(_at(key, reason)) from None
    except CardhallError as error:
        raise CardhallError(_at(key, error.reasons[0])) from None


def _allowed(key: str) -> Phrase:
    known = key in HAND_KEYS or key in EXPORT_KEYS or key == "salt"
    return Phrase(f"hands.allowed.{key if known else 'moves'}")


def _text(found: object) -> str:
    if not isinstance(found, str):
        raise ValueError(type(found))
    return plain(found).strip()


def _word(found: object) -> str:
    return normalize("NFKC", found).strip() if isinstance(found, str) else str(read_whole(found))


def _count(found: object) -> int:
    if (number := read_whole(found)) < 0:
        raise ValueError(number)
    return number


def _hundredths(found: object) -> int:
    amount = read_number(found) * CHIP
    if abs(amount - round(amount)) > 1e-6 * max(1, abs(float(amount)) / 1e9):
        raise ValueError(amount)
    return round(amount)


def _cards(found: object) -> list[Card]:
    return parse_cards(" ".join(map(_word, found)) if isinstance(found, list) else _text(found))


def _ranks(found: object) -> list[Card]:
    return [_BY_RANK[rank] for rank in _text(found).upper().replace(" ", "")]


def _time(found: object) -> datetime:
    return datetime.fromisoformat(found.isoformat() if isinstance(found, date) else _text(found))
