"""Which bankroll a preset plays from. Other rules under a built-in name have one of their own."""

import sqlite3
import time
from collections.abc import Callable
from functools import cache

from msgspec.structs import replace

from cardhall.core.game import Rules
from cardhall.settings.keys import build, values_of
from cardhall.settings.presets import LATER_SIDE_BETS, Preset, Presets
from cardhall.store import rows
from cardhall.store.reader import Reader

OWN_RULES = "@own"
"""Ends the stored key of such a bankroll. People and programs only see the name before it."""
IN_MATCH = "@match"
"""Ends the key that a match's hands are stored under, which no bankroll has."""
DELETED = "@deleted"
"""Ends the key of a deleted preset's hands, so that a new one of that name starts afresh."""
IMPORTED = "@imported"
"""Ends the key of hands that were played elsewhere, which no bankroll or leaderboard has."""
MOVED = "moved"
"""The claim on a table whose preset has been renamed or deleted."""
CHIPS = "player = ? AND preset = ? AND for_chips"


def bankroll_key(preset: Preset) -> str:
    built_in = _built_in_rules(preset.key)
    return preset.key + OWN_RULES * bool(built_in and not same_play(preset.rules, built_in))


def is_built_in(preset: Preset) -> bool:
    built_in = _built_in_rules(preset.key)
    return built_in is not None and same_play(preset.rules, built_in)


def preset_key(stored: str) -> str:
    stored = stored.removesuffix(IMPORTED)
    return stored.removesuffix(IN_MATCH).removesuffix(OWN_RULES).removesuffix(DELETED)


def same_play(one: Rules, other: Rules) -> bool:
    """Whether two sets of rules differ only in their name, description or a later side bet."""
    return one == other or _play_of(one) == _play_of(other)


def rule_ids(database: Reader, wanted: Callable[[Rules], bool]) -> str:
    """Those of the stored rules that are wanted, as a list for SQL's IN."""
    with database.reading() as connection:
        found = connection.execute("SELECT id, json FROM rules").fetchall()
    with database.faults(), rows.decoding():
        return ", ".join(str(n) for n, text in found if wanted(rows.read_rules(text)))


def record_top_up(connection: sqlite3.Connection, player: int, key: str, amount: int) -> None:
    """Chips that no hand won or lost are recorded, so that a bankroll agrees with its history."""
    connection.execute(
        "INSERT INTO top_ups (player, preset, time, amount) VALUES (?, ?, ?, ?)",
        [player, key, int(time.time()), amount],
    )


def add_chips(connection: sqlite3.Connection, player: int, key: str, amount: int) -> None:
    record_top_up(connection, player, key, amount)
    connection.execute(
        f"UPDATE bankrolls SET balance = balance + ? WHERE {CHIPS}", [amount, player, key]
    )


def _play_of(rules: Rules) -> Rules:
    play = replace(rules, name="", description="")
    return _before_side_bets().get(play, play)


@cache
def _before_side_bets() -> dict[Rules, Rules]:
    """The rules that each of `LATER_SIDE_BETS` was released with, by those that it has."""
    plays = (replace(Presets().load(key).rules, name="", description="") for key in LATER_SIDE_BETS)
    return {play: build(type(play), values_of(play) | {"side_bets": {}}) for play in plays}


@cache
def _built_in_rules(key: str) -> Rules | None:
    return Presets().load(key).rules if key in _built_in_names() else None


@cache
def _built_in_names() -> frozenset[str]:
    return frozenset(Presets.built_in())
