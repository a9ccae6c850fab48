"""Hands that were played elsewhere. They join the history, and touch no bankroll or ranking."""

import sqlite3
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cardhall.core.cards import format_cards
from cardhall.core.errors import CardhallError
from cardhall.core.game import Rules
from cardhall.core.language import Phrase
from cardhall.core.money import MOST
from cardhall.core.record import HandRecord
from cardhall.store import rows
from cardhall.store.bankrolls import IMPORTED, same_play
from cardhall.store.database import Database
from cardhall.store.results import hand_columns, insert_result, searchable

# Those that every system's clock can convert, in any time zone.
_YEARS = range(1971, 3000)


class Imported(NamedTuple):
    """A hand that has been played through, so that storing it takes no more thought."""

    rules: Rules
    time: int | None
    hand: str
    seen: str
    results: list[dict[str, object]]


class Count(NamedTuple):
    imported: int
    skipped: int
    last: int
    """The id of the last hand that was added."""


def prepared(record: HandRecord) -> Imported:
    deal, hand, when = record.deal, record.play(), record.time
    if when and when.year not in _YEARS:
        raise CardhallError(Phrase("study.bad_year", first=_YEARS[0], last=_YEARS[-1]))
    if max(map(abs, [*hand.net, *(deal.bankrolls or ())])) > MOST:
        raise CardhallError(Phrase("study.too_large"))
    stored = rows.StoredHand(
        [rows.Sitter(name) for name in [*record.names, *[""] * hand.seats][: hand.seats]],
        list(deal.bets) or [0] * hand.seats,
        list(deal.bankrolls) if deal.bankrolls else None,
        list(map(str, hand.moves)),
        format_cards(deal.cards if deal.remembered else deal.cards[: hand.drawn]),
        list(map(dict, deal.side_bets)),
        list(deal.owners),
        record.automatic,
        deal.remembered,
    )
    own = {
        "preset": record.preset + IMPORTED,
        "imported": True,
        "balance": 0,
        "seen_from": 0,
        "note": record.note,
        "note_words": searchable(record.note),
        "star": record.star,
    }
    return Imported(
        deal.rules,
        int(when.timestamp()) if when else None,
        rows.as_json(stored),
        format_cards(record.seen),
        [hand_columns(deal, hand, seat) | own for seat in record.seats],
    )


def import_hands(database: Database, player: int, hands: Sequence[Imported]) -> Count:
    """Each stored hand stands for one like it, unless that one says it had another time."""
    with database.writing() as connection:
        new = _not_stored(connection, player, hands)
        last, now = 0, int(time.time())
        numbers = {rules: rows.rules_id(connection, rules) for rules in {h.rules for h in new}}
        for hand in new:
            # The cards seen earlier are all that is known of its shoe.
            shoe = connection.execute(
                "INSERT INTO shoes (salt, cards, finished) VALUES ('', ?, 1)", [hand.seen]
            ).lastrowid
            number = connection.execute(
                "INSERT INTO hands (rules, shoe, dealt, json) VALUES (?, ?, ?, ?)",
                [numbers[hand.rules], shoe, len(hand.seen.split()), hand.hand],
            ).lastrowid
            for row in hand.results:
                more = {"hand": number, "player": player, "time": hand.time or now}
                last = insert_result(connection, row | more)
    return Count(len(new), len(hands) - len(new), last)


def add_hand(database: Database, player: int, record: HandRecord) -> int:
    """Gives its id, or 0 if it was there already."""
    return import_hands(database, player, [prepared(record)]).last


def delete_imported(database: Database, player: int, results: Sequence[int]) -> None:
    """With the other spots of their rounds. Ids of any other hands are passed over."""
    find = (
        "SELECT hand, shoe FROM results JOIN hands ON hands.id = hand"
        " WHERE results.id = ? AND player = ? AND imported"
    )
    with database.writing() as connection:
        for result in results:
            for hand, shoe in connection.execute(find, [result, player]).fetchall():
                spots = "SELECT id FROM results WHERE hand = ?"
                connection.execute(f"DELETE FROM mistakes WHERE result IN ({spots})", [hand])
                connection.execute("DELETE FROM results WHERE hand = ?", [hand])
                connection.execute("DELETE FROM hands WHERE id = ?", [hand])
                connection.execute("DELETE FROM shoes WHERE id = ?", [shoe])


def _not_stored(
    connection: sqlite3.Connection, player: int, hands: Sequence[Imported]
) -> list[Imported]:
    alike: dict[tuple[object, Rules], Counter[int]] = {}
    stored = set()
    # Those with a time choose first, as they can match fewer.
    for place, hand in sorted(enumerate(hands), key=lambda placed: placed[1].time is None):
        digest = hand.results[0]["digest"]
        if (times := alike.get((digest, hand.rules))) is None:
            found = connection.execute(
                "SELECT time, rules.json FROM results JOIN hands ON hands.id = hand"
                " JOIN rules ON rules.id = rules WHERE player = ? AND digest = ?",
                [player, digest],
            )
            with rows.decoding():
                times = Counter(
                    at for at, text in found if same_play(rows.read_rules(text), hand.rules)
                )
            alike[digest, hand.rules] = times
        if (at := hand.time or next(iter(times), 0)) in times:
            stored.add(place)
            times[at] -= 1
            if not times[at]:
                del times[at]
    return [hand for place, hand in enumerate(hands) if place not in stored]
