"""One player's stored hands: finding them, and reading them back."""

import sqlite3
import zlib
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.game import CHART, Rules, Standard
from cardhall.core.games import GAMES, game_named
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord, Proof
from cardhall.store import rows
from cardhall.store.bankrolls import DELETED, IMPORTED, IN_MATCH, OWN_RULES, preset_key
from cardhall.store.database import Database
from cardhall.store.reader import Reader
from cardhall.store.results import searchable

LOCAL_PLAYER = "local"
# A hand is won or lost without its side bets.
RESULTS = {"win": "net > side_net", "push": "net = side_net", "loss": "net < side_net"}

MISTAKES = "mistakes"
MARKS = {"starred": "star", "imported": "imported"}
LONGEST_SEARCH = 200
REVIEWED = "standard IS :standard"

_BATCH = 200
_PRESET_KEYS = ", ".join(
    f":preset || '{end}'" for end in ("", OWN_RULES, IN_MATCH, DELETED, IMPORTED)
)
_WITH = "SELECT 1 FROM mistakes AS made WHERE made.result = results.id AND {0} = :{0}"
_NO_LIMIT = 2**62
_ENTRY_COLUMNS = (
    *("results.id", "time", "preset", "game", "bet", "net", "balance", "special", "summary"),
    *("hand", "side_bet", "side_net", f"CASE WHEN {REVIEWED} THEN mistake_count ELSE 0 END"),
    *(f"CASE WHEN {REVIEWED} THEN cost END", "note", "star", "imported", "opening"),
)
_ENTRY = ", ".join(_ENTRY_COLUMNS)
_RECORD = (
    "seat, seen_from, hands.json, rules.json, dealt, salt, cards, finished, note, star, imported"
)
_JOINS = (
    "JOIN hands ON hands.id = hand JOIN rules ON rules.id = rules JOIN shoes ON shoes.id = shoe"
)


def result_names() -> list[str]:
    return [*RESULTS, *(game.special for game in map(game_named, GAMES) if game.special), *MARKS]


def move_names() -> list[str]:
    return list(dict.fromkeys(move for game in GAMES for move in game_named(game).move_kinds))


class Filter(Struct, frozen=True):
    preset: str | None = None
    result: str | None = None
    """One of `result_names`, or `MISTAKES`."""
    move: str | None = None
    since: date | None = None
    until: date | None = None
    """Both days are included, by the local clock."""
    unreviewed: bool = False
    match: int | None = None
    id: int | None = None
    habit: Phrase | None = None
    """Only hands with this mistake."""
    leak: str | None = None
    """Only hands with this kind of mistake."""
    find: str = ""
    """A situation, as a game reads it; or else words of a note."""

    def where(self, archive: "Archive") -> tuple[str, dict[str, object]]:
        """An SQL condition on `results`, and its named values."""
        first, last = self.since and _clamped(self.since), self.until and _clamped(self.until)
        by_result = RESULTS | MARKS | {MISTAKES: f"{REVIEWED} AND mistake_count"}
        tests: dict[str, tuple[str, object]] = {
            "player": ("player = :player", archive.player),
            "preset": (f"preset IN ({_PRESET_KEYS})", self.preset),
            "only": ("results.id = :only", self.id),
            "match": ("match_id = :match", self.match),
            "special": ("special = :special", None if self.result in by_result else self.result),
            "habit": (
                f"{REVIEWED} AND EXISTS ({_WITH.format('habit')})",
                self.habit and rows.phrase_text(self.habit),
            ),
            "leak": (f"{REVIEWED} AND EXISTS ({_WITH.format('leak')})", self.leak),
            **_search_tests(searchable(self.find[:LONGEST_SEARCH])),
            "move": ("instr(moves, :move)", self.move and f",{self.move},"),
            "first": ("time >= :first", first and _start_of(first)),
            "last": ("time < :last", last and _start_of(last + timedelta(1))),
        }
        given = {name: test for name, test in tests.items() if test[1] is not None}
        conditions = [
            *(condition for condition, _ in given.values()),
            by_result.get(self.result or "", "1"),
            f"NOT {REVIEWED}" if self.unreviewed else "1",
        ]
        values = {name: value for name, (_, value) in given.items()}
        return " AND ".join(conditions), values | {"standard": archive.standard_key}


EVERYTHING = Filter()


def _search_tests(text: str) -> dict[str, tuple[str, object]]:
    patterns = (game_named(game).search_pattern(text) for game in GAMES if text)
    if pattern := next(filter(None, patterns), None):
        return {"tags": ("tags GLOB :tags", f"*{pattern}*")}
    return {f"w{n}": (f"instr(note_words, :w{n})", word) for n, word in enumerate(text.split())}


class HistoryEntry(Struct, frozen=True):
    """One spot of a hand. Amounts are hundredths; `bet` is 0 where there are no chips."""

    id: int
    time: datetime
    preset: str
    game: str
    bet: int
    net: int
    balance: int
    special: str | None
    summary: Phrase
    hand: int
    """The same for each spot of one round."""
    side_bet: int
    side_net: int
    """The part of `net` that side bets made."""
    mistakes: int
    """0 until it has been reviewed."""
    cost: float | None
    """The chips or points that they gave up; `None` until then."""
    note: str
    star: bool
    imported: bool
    """It was played elsewhere, so it has no `balance`."""
    opening: Phrase | None

    @property
    def result(self) -> str:
        net = self.net - self.side_net
        return "win" if net > 0 else "loss" if net < 0 else "push"


def player_id(database: Database, identity: str = LOCAL_PLAYER) -> int:
    """The player's number, given on their first visit."""
    find = "SELECT id FROM players WHERE identity = ?"
    with database.reading() as connection:
        row = connection.execute(find, [identity]).fetchone()
    if row is None:
        with database.writing() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO players (identity, name) VALUES (?, '')", [identity]
            )
            row = connection.execute(find, [identity]).fetchone()
    return int(row[0])


class Archive(Struct, frozen=True):
    """Every query here is tied to the one player."""

    database: Reader
    player: int
    standard: Standard = CHART
    """Reviews that were made by another do not count."""

    @property
    def standard_key(self) -> str:
        kind, system = self.standard.kind, self.standard.system
        return f"{kind} {zlib.crc32(msgspec.json.encode(system)):x}" if kind == "count" else kind

    def page(
        self, which: Filter = EVERYTHING, *, before: int | None = None, size: int = 100
    ) -> list[HistoryEntry]:
        """The newest hands that are older than the one with the id `before`."""
        return self._entries(which, "< :id ORDER BY id DESC", before or _NO_LIMIT, size)

    def after(self, which: Filter, result: int) -> HistoryEntry | None:
        return next(iter(self._entries(which, "> :id ORDER BY id", result, 1)), None)

    def record(self, result: int) -> HandRecord:
        with self.database.reading() as connection, rows.decoding():
            return _record(
                connection.execute(
                    f"SELECT time, preset, {_RECORD} FROM results {_JOINS}"
                    " WHERE results.id = ? AND player = ?",
                    [result, self.player],
                ).fetchone()
            )

    def stream(
        self, which: Filter = EVERYTHING, last: int | None = None, *, newest_first: bool = False
    ) -> Iterator[tuple[HistoryEntry, HandRecord]]:
        """Every hand that matches now, or the `last` so many, one at a time.

        They are read in batches. A read left open would keep the write-ahead log growing.
        """
        where, values = which.where(self)
        with self.database.reading_apart() as connection:
            low = _nth_newest(connection, where, values, last) if last else 0
            high = _nth_newest(connection, where, values, 1)
        while low <= high:
            with self.database.reading_apart() as connection:
                batch = connection.execute(
                    f"SELECT {_ENTRY}, {_RECORD} FROM results {_JOINS}"
                    f" WHERE {where} AND results.id BETWEEN :low AND :high"
                    f" ORDER BY results.id {'DESC' if newest_first else ''} LIMIT {_BATCH}",
                    values | {"low": low, "high": high},
                ).fetchall()
            if not batch:
                return
            for row in batch:
                with self.database.faults(), rows.decoding():
                    split = len(_ENTRY_COLUMNS)
                    hand = _entry(row[:split]), _record(row[1:3] + row[split:])
                yield hand
            reached = batch[-1][0]
            low, high = (low, reached - 1) if newest_first else (reached + 1, high)

    def imported(self, which: Filter) -> list[int]:
        """The ids of those among the hands that were played elsewhere."""
        where, values = which.where(self)
        with self.database.reading_apart() as connection:
            found = connection.execute(f"SELECT id FROM results WHERE {where} AND imported", values)
            return [number for (number,) in found]

    def presets(self) -> list[str]:
        """The keys of those that the player has hands of, the latest first."""
        following = "SELECT min(preset) FROM results WHERE player = ? AND preset > ?"
        newest = "SELECT max(id) FROM results WHERE player = ? AND preset = ?"
        keys, last = {}, ""
        with self.database.reading() as connection:
            while last := connection.execute(following, [self.player, last]).fetchone()[0]:
                keys[connection.execute(newest, [self.player, last]).fetchone()[0]] = last
        return list(dict.fromkeys(preset_key(keys[n]) for n in sorted(keys, reverse=True)))

    def balances(self) -> dict[tuple[str, bool], int]:
        """Each bankroll's key, and whether it is chips, with its balance or score."""
        with self.database.reading() as connection:
            found = connection.execute(
                "SELECT preset, for_chips, balance FROM bankrolls WHERE player = ?", [self.player]
            )
            return {(preset, bool(for_chips)): balance for preset, for_chips, balance in found}

    def known_edge(self, rules: Rules) -> float | None:
        """Whoever it was worked out for."""
        with self.database.reading() as connection:
            found = connection.execute(
                "SELECT edge FROM rules WHERE json = ?", [rows.as_json(rules)]
            )
            return next((edge for (edge,) in found), None)

    def unfinished(self) -> dict[str, Rules]:
        """The bankrolls at which the player has left a hand unfinished, the latest shoe first."""
        with self.database.reading() as connection, rows.decoding():
            found = connection.execute(
                "SELECT preset, json FROM tables JOIN rules ON rules.id = rules"
                " WHERE owner = ? AND unfinished IS NOT NULL ORDER BY shoe DESC",
                [self.player],
            )
            return {preset: rows.read_rules(rules) for preset, rules in found}

    def _entries(self, which: Filter, order: str, result: int, size: int) -> list[HistoryEntry]:
        where, values = which.where(self)
        with self.database.reading_apart() as connection, rows.decoding():
            found = connection.execute(
                f"SELECT {_ENTRY} FROM results WHERE {where} AND id {order} LIMIT :size",
                values | {"id": result, "size": size},
            )
            return [_entry(row) for row in found]


def _nth_newest(
    connection: sqlite3.Connection, where: str, values: dict[str, object], n: int
) -> int:
    row = connection.execute(
        f"SELECT id FROM results WHERE {where} ORDER BY id DESC LIMIT 1 OFFSET :skipped",
        values | {"skipped": min(n, _NO_LIMIT) - 1},
    ).fetchone()
    return int(row[0]) if row else 0


def _clamped(day: date) -> date:
    """Days outside these years are beyond what every system's clock can convert."""
    return min(max(day, date(1969, 12, 30)), date(2999, 1, 1))


def _start_of(day: date) -> int:
    """The first second of a local day, even if a change of clocks skips or repeats midnight."""
    shift = timedelta(4 if day.year < 1971 else 0)  # Windows converts no time before 1970.
    return int(datetime.combine(day + shift, time.min).timestamp() - shift.total_seconds())


def _local(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def _entry(row: tuple[Any, ...]) -> HistoryEntry:
    number, seconds, preset, game, bet, net, balance, special, summary, *rest = row
    *rest, star, imported, opening = rest
    rest += bool(star), bool(imported), opening and rows.read_phrase(opening)
    when, words = _local(seconds), rows.read_phrase(summary)
    return HistoryEntry(
        number, when, preset_key(preset), game, bet, net, balance, special, words, *rest
    )


def _record(row: tuple[Any, ...]) -> HandRecord:
    seconds, preset, seat, seen_from, hand_json, rules_json, dealt, salt, cards, finished = row[:-3]
    note, star, imported = row[-3:]
    hand, shoe = rows.read_hand(hand_json), rows.read_shoe(salt, cards)
    return HandRecord(
        preset_key(preset),
        replace(hand.deal(rows.read_rules(rules_json)), seen=shoe.cards[seen_from:dealt]),
        hand.moves,
        [sitter.name for sitter in hand.sitters],
        seat,
        _local(seconds),
        None if imported else Proof(shoe.commitment, dealt, shoe if finished else None),
        hand.automatic,
        note,
        bool(star),
    )
