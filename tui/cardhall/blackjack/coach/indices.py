"""A table's indices, kept in memory and in files, any of which may be lost or damaged.

NumPy is loaded by the first call that has to work any out.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec
from msgspec.structs import replace

from cardhall.blackjack.chart import Cell
from cardhall.blackjack.coach import rules_of_play
from cardhall.blackjack.counting.index_plays import Choice, IndexPlay, Indices
from cardhall.blackjack.counting.systems import HI_LO, System
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.errors import CardhallError
from cardhall.settings.document import read_bytes
from cardhall.settings.writing import write_atomically

_MOST_KNOWN = 32
_known: dict[tuple[BlackjackRules, System], Indices] = {}
_lock = Lock()


def indices(rules: BlackjackRules, system: System = HI_LO) -> Indices:
    """Takes seconds the first time. Safe on any thread. The infinite deck has none."""
    if (found := known(rules, system)) is None:
        from cardhall.blackjack.odds.indices import work_out

        remember(rules, system, found := work_out(*subject(rules, system)))
    return found


def known(rules: BlackjackRules, system: System) -> Indices | None:
    """Those that take no work."""
    return Indices() if rules.decks is None else _known.get(subject(rules, system))


def remember(rules: BlackjackRules, system: System, found: Indices) -> None:
    with _lock:
        _known[subject(rules, system)] = found
        if len(_known) > _MOST_KNOWN:
            del _known[next(iter(_known))]


def subject(rules: BlackjackRules, system: System) -> tuple[BlackjackRules, System]:
    """All that indices depend on."""
    played = rules_of_play(rules)
    shoe = replace(played.shoe, penetration=rules.shoe.penetration)
    return replace(played, shoe=shoe), replace(system, name="", ace_side_count=0)


METHOD = 2
"""Raise it with any change that moves an index, so that the old files are not read."""
MOST_FILES = 100

_Stored = tuple[int | None, float, tuple[IndexPlay, ...], list[tuple[Cell, tuple[Choice, ...]]]]


def kept_indices(folder: Path | None, rules: BlackjackRules, system: System) -> Indices:
    """As `indices`, which then has them at once too. Never call it on an event loop."""
    if folder is None or rules.decks is None:
        return indices(rules, system)
    key = msgspec.json.encode([METHOD, *subject(rules, system)])
    path = folder / f"indices-{hashlib.sha256(key).hexdigest()[:32]}.json"
    with suppress(CardhallError, ValueError, RecursionError, msgspec.DecodeError):
        insurance, gain, plays, choices = msgspec.json.decode(read_bytes(path), type=_Stored)
        remember(rules, system, found := Indices(insurance, gain, plays, dict(choices)))
        return found
    found = indices(rules, system)
    stored = found.insurance, found.insurance_gain, found.plays, list(found.choices.items())
    with suppress(CardhallError, OSError):
        write_atomically(path, msgspec.json.encode(stored))
        files = sorted(folder.glob("indices-*.json"), key=lambda file: file.stat().st_mtime_ns)
        for file in files[:-MOST_FILES]:
            file.unlink()
    return found
