"""Everything that a table writes to the store. Each method is one transaction."""

import secrets
import sqlite3
import time
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.cards import format_cards
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal, GameRound, Limits, Rules, Spot
from cardhall.core.games import game_of
from cardhall.core.language import Phrase
from cardhall.core.money import MOST, chips
from cardhall.core.shoe import Shoe
from cardhall.store import rows
from cardhall.store.bankrolls import MOVED, add_chips, record_top_up
from cardhall.store.database import Database
from cardhall.store.results import hand_columns, insert_result
from cardhall.store.rows import Sitter, StoredHand

_PURSE = "player = ? AND preset = ? AND for_chips = ?"


class TakenOver(CardhallError):
    """Another copy of Cardhall has opened this table, and now has the only right to play it."""


class Purse(NamedTuple):
    """A bankroll, or the running score in a game without chips."""

    balance: int
    last_wager: tuple[Spot, ...]
    busy: bool
    """It is staked on an unfinished hand at another table."""


class Paid(NamedTuple):
    """A person's part in a finished hand."""

    result: int
    """The id of its line in their history."""
    balance: int


class ShoeInPlay(Struct, frozen=True):
    rules: Rules
    shoe: Shoe
    dealt: int = 0


class Ledger:
    """One table's records. Opening a person's table takes it over from any other copy."""

    def __init__(self, database: Database, bankroll: str, owner: int | None) -> None:
        self.database = database
        self._preset = bankroll
        self._claim = secrets.token_hex(8)
        with database.writing() as connection:
            self._open(connection, owner)
            row = connection.execute("SELECT id FROM tables WHERE claim = ?", [self._claim])
            self.id: int = row.fetchone()[0]

    def resume(self) -> tuple[ShoeInPlay | None, StoredHand | None]:
        """The shoe and the unfinished hand that the table was left with."""
        with self.database.reading() as connection, rows.decoding():
            row = connection.execute(
                "SELECT json, salt, cards, dealt, unfinished FROM tables"
                " JOIN rules ON rules.id = rules JOIN shoes ON shoes.id = shoe WHERE tables.id = ?",
                [self.id],
            ).fetchone()
            if row is None:
                return None, None
            rules, salt, cards, dealt, unfinished = row
            shoe = ShoeInPlay(rows.read_rules(rules), rows.read_shoe(salt, cards), dealt)
            return shoe, rows.read_hand(unfinished) if unfinished else None

    def purse(self, player: int, limits: Limits | None) -> Purse:
        with self.database.reading() as connection:
            return self._read_purse(connection, player, limits)

    def top_up(self, player: int, limits: Limits) -> None:
        """Bring a bankroll that cannot cover a bet back to the starting amount."""
        with self.database.writing() as connection:
            self._check_claim(connection)
            purse = self._read_purse(connection, player, limits)
            if purse.balance >= chips(limits.min) or purse.busy:
                return
            add_chips(connection, player, self._preset, starting_balance(limits) - purse.balance)

    def shuffle(self, fresh: ShoeInPlay) -> None:
        """Put a fresh shoe on the table. The one that it replaces may now be revealed."""
        with self.database.writing() as connection:
            self._check_claim(connection)
            self._shuffle(connection, fresh)

    def save(
        self,
        sitters: list[Sitter],
        deal: Deal[Any],
        hand: GameRound[Any],
        automatic: frozenset[int],
        fresh: ShoeInPlay | None,
    ) -> dict[int, Paid]:
        """Store a hand as it stands. If it is over, pay each seat, and bring any `fresh` shoe."""
        stored = StoredHand(
            sitters,
            list(deal.bets),
            list(deal.bankrolls) if deal.bankrolls else None,
            list(map(str, hand.moves)),
            side_bets=list(map(dict, deal.side_bets)),
            owners=list(deal.owners),
            automatic=automatic,
        )
        with self.database.writing() as connection:
            self._check_claim(connection)
            if not hand.moves:
                self._hold(connection, sitters, deal)
            if hand.turn is not None:
                connection.execute(
                    "UPDATE tables SET unfinished = ? WHERE id = ?",
                    [rows.as_json(stored), self.id],
                )
                return {}
            drawn = format_cards(deal.cards[: hand.drawn])
            paid = self._pay(connection, replace(stored, cards=drawn), deal, hand)
            if fresh:
                self._shuffle(connection, fresh)
            return paid

    def close(self) -> None:
        """Clear a shared table away. Stakes are only taken at the end, so none is lost."""
        with self.database.writing() as connection:
            remove_tables(connection, "id = ?", self.id)

    def _open(self, connection: sqlite3.Connection, owner: int | None) -> None:
        connection.execute(
            "INSERT INTO tables (owner, preset, claim) VALUES (?, ?, ?)"
            " ON CONFLICT (owner, preset) DO UPDATE SET claim = excluded.claim",
            [owner, self._preset, self._claim],
        )

    def _read_purse(
        self, connection: sqlite3.Connection, player: int, limits: Limits | None
    ) -> Purse:
        row = connection.execute(
            f"SELECT balance, last_bet, last_wager, held_by FROM bankrolls WHERE {_PURSE}",
            self._purse_key(player, limits),
        ).fetchone()
        if row is None:
            return Purse(starting_balance(limits), (), False)
        balance, bet, wager, held_by = row
        with rows.decoding():
            last = rows.read_wager(wager) if wager else (Spot(bet),)
        return Purse(balance, last, held_by not in (None, self.id))

    def _shuffle(self, connection: sqlite3.Connection, fresh: ShoeInPlay) -> None:
        _finish_shoes(connection, "id = ?", self.id)
        shoe = connection.execute(
            "INSERT INTO shoes (salt, cards) VALUES (?, ?)",
            [fresh.shoe.salt, format_cards(fresh.shoe.cards)],
        ).lastrowid
        connection.execute(
            "UPDATE tables SET rules = ?, shoe = ?, dealt = 0, unfinished = NULL WHERE id = ?",
            [rows.rules_id(connection, fresh.rules), shoe, self.id],
        )
        connection.execute("UPDATE bankrolls SET held_by = NULL WHERE held_by = ?", [self.id])

    def _hold(self, connection: sqlite3.Connection, sitters: list[Sitter], deal: Deal[Any]) -> None:
        """Tie each bankroll to this hand, so that no other table can stake the same chips."""
        limits = game_of(deal.rules).limits(deal.rules)
        for seat, sitter in enumerate(sitters):
            if sitter.player is None:
                continue
            key = self._purse_key(sitter.player, limits)
            purse = self._read_purse(connection, sitter.player, limits)
            if limits and (
                purse.busy or not deal.bankrolls or purse.balance != deal.bankrolls[seat]
            ):
                raise CardhallError(Phrase("hall.busy"))
            connection.execute(
                "INSERT INTO bankrolls"
                " (player, preset, for_chips, start, balance, last_wager, held_by)"
                " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, preset, for_chips)"
                " DO UPDATE SET last_wager = excluded.last_wager, held_by = excluded.held_by",
                [
                    *key,
                    starting_balance(limits),
                    starting_balance(limits),
                    rows.as_json([deal.spots[own] for own in deal.seats_with(seat)]),
                    self.id if limits else None,
                ],
            )

    def _pay(
        self,
        connection: sqlite3.Connection,
        stored: StoredHand,
        deal: Deal[Any],
        hand: GameRound[Any],
    ) -> dict[int, Paid]:
        game = game_of(deal.rules)
        limits = game.limits(deal.rules)
        hand_id = connection.execute(
            "INSERT INTO hands (rules, shoe, dealt, json)"
            " SELECT rules, shoe, dealt, ? FROM tables WHERE id = ?",
            [rows.as_json(stored), self.id],
        ).lastrowid
        results = {}
        people = {sitter.player for sitter in stored.sitters} - {None}
        for seat, sitter in enumerate(stored.sitters):
            balance = self._credit(connection, sitter, hand.net[seat], limits)
            if sitter.player is None:
                continue
            row = hand_columns(deal, hand, seat) | {
                "hand": hand_id,
                "player": sitter.player,
                "time": int(time.time()),
                "preset": self._preset,
                "balance": balance,
                "seen_from": sitter.seen_from,
                "shared": len(people) > 1,
            }
            results[seat] = Paid(insert_result(connection, row), balance)
        connection.execute(
            "UPDATE tables SET dealt = dealt + ?, unfinished = NULL WHERE id = ?",
            [hand.drawn, self.id],
        )
        return results

    def _credit(
        self, connection: sqlite3.Connection, sitter: Sitter, net: int, limits: Limits | None
    ) -> int:
        """Gives the new balance. A bot has none."""
        if sitter.player is None:
            return 0
        balance = self._read_purse(connection, sitter.player, limits).balance + net
        if balance > MOST:
            record_top_up(connection, sitter.player, self._preset, MOST - balance)
            balance = MOST
        connection.execute(
            f"UPDATE bankrolls SET balance = ?, held_by = NULL WHERE {_PURSE}",
            [balance, *self._purse_key(sitter.player, limits)],
        )
        return balance

    def _purse_key(self, player: int, limits: Limits | None) -> tuple[int, str, bool]:
        return player, self._preset, limits is not None

    def _check_claim(self, connection: sqlite3.Connection) -> None:
        row = connection.execute("SELECT claim FROM tables WHERE id = ?", [self.id]).fetchone()
        if row is None or row[0] != self._claim:
            raise TakenOver(Phrase("hall.moved" if row == (MOVED,) else "hall.taken_over"))


def clear_shared_tables(database: Database) -> None:
    """Call off the shared hands that a stopped server left unfinished; their stakes go back."""
    with database.writing() as connection:
        remove_tables(connection, "owner IS NULL AND match_id IS NULL")


def remove_tables(connection: sqlite3.Connection, where: str, *values: object) -> None:
    _finish_shoes(connection, where, *values)
    connection.execute(f"DELETE FROM tables WHERE {where}", values)


def _finish_shoes(connection: sqlite3.Connection, where: str, *values: object) -> None:
    """The shoes on those tables may then be revealed."""
    shoes = f"SELECT shoe FROM tables WHERE {where}"
    connection.execute(f"UPDATE shoes SET finished = 1 WHERE id IN ({shoes})", values)


def starting_balance(limits: Limits | None) -> int:
    return chips(limits.bankroll) if limits else 0
