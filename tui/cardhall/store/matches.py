"""Stored matches, read back: those to carry on with, and a player's results."""

import sqlite3
from datetime import datetime

from msgspec import Struct
from msgspec.json import decode

from cardhall.core.game import Spot
from cardhall.settings.presets import Preset
from cardhall.store import rows
from cardhall.store.archive import Archive
from cardhall.store.reader import Reader
from cardhall.store.rows import Sitter

MATCHES_LISTED = 200

Bets = list[tuple[int | str, tuple[Spot, ...]]]
"""For the next hand, each after its player's number or its bot's name."""
Rotation = list[list[list[int]]]
"""For each round, each table's players in order, by their places among the entrants."""


class Entrant(Struct, frozen=True):
    sitter: Sitter
    total: int
    """Hundredths: chips in hand, or the score."""
    with_bot: bool = False


class StoredTable(Struct, frozen=True):
    id: int
    played: int
    entrants: list[Entrant]
    bets: Bets = []


class MatchTerms(Struct, frozen=True):
    preset: Preset
    host: Sitter
    code: str | None
    options: str
    """The hall's `TableOptions`, in JSON."""
    shared: bool
    rotation: Rotation = []
    """If it has one, all its entrants are stored at its first table."""


class Pace(Struct, frozen=True):
    """What people may change during a match."""

    options: str
    paused: bool
    with_bots: list[int]
    """The players whose seats have been handed to bots."""


class StoredMatch(Struct, frozen=True):
    id: int
    terms: MatchTerms
    tables: list[StoredTable]
    gathering: bool
    """It has not begun, and its entrants are those who have sat down so far."""
    paused: bool


class MatchResult(Struct, frozen=True):
    """One line of a player's list of matches."""

    id: int
    started: datetime
    preset: Preset
    ended: bool
    entrants: list[Entrant]
    """The highest total first."""
    first_result: int
    """The player's first hand in it."""

    def place_of(self, entrant: Entrant) -> int:
        return 1 + sum(other.total > entrant.total for other in self.entrants)


def unfinished_matches(database: Reader, alone: int | None = None) -> list[StoredMatch]:
    """The shared ones; or with `alone`, that player's match against bots."""
    with database.reading() as connection, rows.decoding():
        found = connection.execute(
            "SELECT matches.id, preset, built_in, json, host, name, code, options, gathering,"
            " paused, rotation"
            " FROM matches JOIN rules ON rules.id = rules JOIN players ON players.id = host"
            " WHERE matches.id IN (SELECT match_id FROM tables) AND ended IS NULL"
            " AND CASE WHEN shared THEN :alone IS NULL ELSE host = :alone END ORDER BY matches.id",
            {"alone": alone},
        ).fetchall()
        matches = []
        for match, key, built_in, rules, host, name, code, options, *state in found:
            gathering, paused, rotation = state
            preset = Preset(key, rows.read_rules(rules), built_in=bool(built_in))
            rounds = decode(rotation, type=Rotation)
            terms = MatchTerms(preset, Sitter(name, host), code, options, alone is None, rounds)
            tables = connection.execute(
                "SELECT id, played, coalesce(bets, '[]') FROM tables"
                " WHERE match_id = ? ORDER BY id",
                [match],
            ).fetchall()
            stored = [
                StoredTable(n, played, _entrants(connection, match, n), decode(bets, type=Bets))
                for n, played, bets in tables
            ]
            matches.append(StoredMatch(match, terms, stored, bool(gathering), bool(paused)))
        return matches


def match_results(archive: Archive) -> list[MatchResult]:
    """The latest matches in which the player has finished a hand."""
    with archive.database.reading_apart() as connection, rows.decoding():
        found = connection.execute(
            "SELECT matches.id, started, matches.preset, built_in, json, ended, min(results.id)"
            " FROM results JOIN matches ON matches.id = match_id JOIN rules ON rules.id = rules"
            " WHERE player = ? GROUP BY matches.id ORDER BY matches.id DESC LIMIT ?",
            [archive.player, MATCHES_LISTED],
        ).fetchall()
        return [
            MatchResult(
                match,
                datetime.fromtimestamp(started).astimezone(),
                Preset(key, rows.read_rules(rules), built_in=bool(built_in)),
                ended is not None,
                sorted(_entrants(connection, match), key=lambda entrant: -entrant.total),
                first,
            )
            for match, started, key, built_in, rules, ended, first in found
        ]


def _entrants(
    connection: sqlite3.Connection, match: int, table: int | None = None
) -> list[Entrant]:
    found = connection.execute(
        "SELECT name, player, level, total, with_bot FROM entrants"
        " WHERE match_id = ? AND table_id = coalesce(?, table_id) ORDER BY id",
        [match, table],
    )
    return [Entrant(Sitter(*who), total, bool(with_bot)) for *who, total, with_bot in found]
