"""A seat's row in `results`: what a finished hand is listed, found and recognised by."""

import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any
from unicodedata import normalize

from cardhall.core.cards import format_cards
from cardhall.core.game import Deal, GameRound
from cardhall.core.games import game_of
from cardhall.store import rows

_BATCH = 1000


def hand_columns(deal: Deal[Any], hand: GameRound[Any], seat: int) -> dict[str, object]:
    """Those that the hand alone decides."""
    game, outcome = game_of(deal.rules), hand.outcome(seat)
    return _search_columns(deal, hand, seat) | {
        "seat": seat,
        "game": game.name,
        "bet": outcome.bet,
        "net": outcome.net,
        "special": game.special if outcome.special else None,
        "moves": f",{','.join(sorted(outcome.moves))},",
        "summary": rows.phrase_text(outcome.summary),
        "side_bet": outcome.side_bet,
        "side_net": outcome.side_net,
    }


def insert_result(connection: sqlite3.Connection, row: Mapping[str, object]) -> int:
    insert = f"INSERT INTO results ({', '.join(row)}) VALUES (:{', :'.join(row)})"
    return connection.execute(insert, row).lastrowid or 0


def searchable(text: str) -> str:
    """A note or a search, with no regard to case or to the width of its letters."""
    return " ".join(normalize("NFKC", text).casefold().split())


def index_results(connection: sqlite3.Connection) -> None:
    """A step of a migration: plays every stored hand. One that is damaged is found by nothing."""
    last = 0
    while batch := connection.execute(
        "SELECT results.id, seat, hands.json, rules.json FROM results"
        " JOIN hands ON hands.id = hand JOIN rules ON rules.id = rules"
        f" WHERE results.id > ? ORDER BY results.id LIMIT {_BATCH}",
        [last],
    ).fetchall():
        found = []
        for last, seat, hand_json, rules_json in batch:
            with suppress(sqlite3.DatabaseError), rows.decoding():
                stored = rows.read_hand(hand_json)
                deal = stored.deal(rows.read_rules(rules_json))
                hand = game_of(deal.rules).start(deal)
                for move in stored.moves:
                    hand.apply(move)
                found.append(_search_columns(deal, hand, seat) | {"id": last})
        connection.executemany(
            "UPDATE results SET opening = :opening, tags = :tags, digest = :digest WHERE id = :id",
            found,
        )


def _search_columns(deal: Deal[Any], hand: GameRound[Any], seat: int) -> dict[str, object]:
    """The digest is of what a hand file and a shared line both keep."""
    game = game_of(deal.rules)
    found = game.situations(hand, seat)
    bets = [(spot.bet, sorted(spot.side_bets.items())) for spot in deal.spots if spot.staked]
    moves = " ".join(map(game.bare_move, hand.moves))
    same = f"{seat} {bets} {format_cards(deal.cards[: hand.drawn])} {moves}"
    return {
        "opening": found.opening and rows.phrase_text(found.opening),
        "tags": f" {' '.join(sorted(found.tags))} ",
        "digest": int.from_bytes(blake2b(same.encode(), digest_size=6).digest()),
    }
