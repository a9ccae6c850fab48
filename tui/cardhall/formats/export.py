"""Stored hands as a hand file, as CSV and as JSON, a piece at a time."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import UTC
from itertools import groupby
from pathlib import PurePath
from typing import Any

import tomli_w

from cardhall.core.cards import format_cards
from cardhall.core.errors import CardhallError, plain
from cardhall.core.game import Rules
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP, as_number
from cardhall.core.record import HandRecord
from cardhall.formats.hand_file import FORMAT
from cardhall.formats.hand_line import write_line
from cardhall.settings.folders import canonical
from cardhall.settings.keys import nest, values_of
from cardhall.settings.writing import toml_value
from cardhall.store.archive import EVERYTHING, Archive, Filter, HistoryEntry
from cardhall.store.reviews import KeepReviews, with_reviews

Stream = Iterable[tuple[HistoryEntry, HandRecord]]

FORMS = ("toml", "csv", "line")
COLUMNS = [
    "id",
    "time",
    "preset",
    "table",
    "game",
    "player",
    "seat",
    "bet",
    "net",
    "result",
    "balance",
    "cards",
    "moves",
    "side_bet",
    "side_net",
    "note",
    "mistakes",
    "cost",
    "star",
]
_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def as_row(entry: HistoryEntry, record: HandRecord) -> dict[str, Any]:
    values = [
        entry.id,
        entry.time.isoformat(),
        entry.preset,
        record.deal.rules.name,
        entry.game,
        record.names[record.seat],
        record.seat + 1,
        as_number(entry.bet),
        as_number(entry.net),
        entry.result,
        None if entry.imported else as_number(entry.balance),
        format_cards(record.deal.cards),
        list(map(record.game.bare_move, record.moves)),
        as_number(entry.side_bet),
        as_number(entry.side_net),
        entry.note,
        entry.mistakes,
        as_number(round((entry.cost or 0) * CHIP)),
        entry.star,
    ]
    return dict(zip(COLUMNS, values, strict=True))


def as_csv(hands: Stream, *, bom: bool) -> Iterator[str]:
    """Without a byte-order mark, Excel reads a CSV file in the system's legacy code page."""
    yield "\ufeff" * bom + _csv_line(COLUMNS)
    for entry, record in hands:
        row = as_row(entry, record)
        yield _csv_line((row | {"moves": ", ".join(row["moves"])}).values())


def _csv_line(cells: Iterable[object]) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
        for cell in cells
    )
    return line.getvalue()


def as_lines(hands: Stream) -> Iterator[str]:
    return (f"{write_line(record)}\n" for record in _rounds(hands))


def as_toml(hands: Stream) -> Iterator[str]:
    return _hand_file(_rounds(hands))


def shared_file(record: HandRecord) -> str:
    return "".join(_hand_file([record]))


def export_of(
    archive: Archive,
    form: str,
    which: Filter = EVERYTHING,
    last: int | None = None,
    *,
    bom: bool = False,
    keep: KeepReviews | None = None,
) -> Iterable[str]:
    hands = archive.stream(which, last)
    if which.id is not None:
        if (hand := next(hands, None)) is None:
            raise CardhallError(Phrase("hands.no_such_id", id=which.id))
        hands = iter([hand])
    if form == "csv":
        return as_csv(with_reviews(archive, hands, keep), bom=bom)
    return as_lines(hands) if form == "line" else as_toml(hands)


def _rounds(hands: Stream) -> Iterator[HandRecord]:
    """A round with several spots comes once."""
    return (next(spots)[1] for _, spots in groupby(hands, lambda hand: hand[0].hand))


def _hand_file(records: Iterable[HandRecord]) -> Iterator[str]:
    """Each preset and each revealed shoe is written just before the first hand that needs it."""
    yield f"format = {FORMAT}\n"
    names: dict[tuple[str, Rules], str] = {}
    last_shoe: dict[str, str] = {}
    for record in records:
        version = record.preset, record.deal.rules
        if version not in names:
            names[version] = _free_name(record.preset, set(names.values()))
            keys = nest(values_of(record.deal.rules))
            yield "\n" + tomli_w.dumps({"presets": {names[version]: keys}})
        proof = record.proof
        if proof and proof.shoe and last_shoe.get(record.preset) != proof.commitment:
            last_shoe[record.preset] = proof.commitment
            shoe = {"salt": proof.shoe.salt, "cards": format_cards(proof.shoe.cards)}
            yield _table("shoe", {"commitment": proof.commitment} | shoe)
        yield _table("hand", {"preset": names[version]} | _hand_keys(record))


def _free_name(preset: str, taken: set[str]) -> str:
    base = name = canonical(plain(PurePath(preset).name)).removesuffix(".toml").strip() or "table"
    number = 1
    while name in taken:
        number += 1
        name = f"{base}-{number}"
    return name


def _hand_keys(record: HandRecord) -> dict[str, Any]:
    deal, game = record.deal, record.game
    time = record.time
    # TOML has no seconds in an offset, and a few time zones had them until 1972.
    if time and (offset := time.utcoffset()) and offset.seconds % 60:
        time = time.astimezone(UTC)
    keys: dict[str, Any] = {"time": time} if time else {}
    if any(record.names):
        keys["names"] = list(record.names)
    if record.seat:
        keys["seat"] = record.seat + 1
    # Without chips, `bets` only counts the seats, and is needed only where that number can vary.
    if game.limits(deal.rules) or len(deal.bets) != game.seats(deal.rules)[0]:
        keys["bets"] = list(deal.bets)
    if deal.side_bets:
        keys["side_bets"] = list(deal.side_bets)
    if deal.owners:
        keys["owners"] = [owner + 1 for owner in deal.owners]
    if deal.bankrolls:
        keys["bankrolls"] = [as_number(amount) for amount in deal.bankrolls]
    if deal.remembered:
        keys |= game.held(deal, record.moves, record.seat)
    else:
        keys |= game.write_cards(deal)
    keys |= game.write_moves(record.moves)
    if record.automatic:
        keys["automatic"] = [index + 1 for index in sorted(record.automatic)]
    keys["net"] = [as_number(amount) for amount in record.play().net]
    if seen := record.seen:
        keys["seen"] = "".join(map(str, seen))
    if record.proof:
        keys |= {"commitment": record.proof.commitment, "offset": record.proof.offset}
    if record.note:
        keys["note"] = record.note
    if record.star:
        keys["star"] = True
    return keys


def _table(name: str, keys: dict[str, Any]) -> str:
    return "\n".join([f"\n[[{name}]]", *(f"{k} = {toml_value(v)}" for k, v in keys.items()), ""])
