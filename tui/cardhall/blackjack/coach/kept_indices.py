"""Keeps worked-out indices between runs. Any of these files may be lost or damaged."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from cardhall.blackjack.chart import Cell
from cardhall.blackjack.coach import indices
from cardhall.blackjack.counting.index_plays import Choice, IndexPlay, Indices
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.errors import CardhallError
from cardhall.settings.document import read_bytes
from cardhall.settings.writing import write_atomically

METHOD = 2
"""Raise it with any change that moves an index, so that the old files are not read."""
MOST_FILES = 100

_Stored = tuple[int | None, float, tuple[IndexPlay, ...], list[tuple[Cell, tuple[Choice, ...]]]]


def kept_indices(folder: Path | None, rules: BlackjackRules, system: System) -> Indices:
    """As `indices.indices`, which then has them at once too. Never call it on an event loop."""
    if folder is None or rules.decks is None:
        return indices.indices(rules, system)
    subject = msgspec.json.encode([METHOD, *indices.subject(rules, system)])
    path = folder / f"indices-{hashlib.sha256(subject).hexdigest()[:32]}.json"
    with suppress(CardhallError, ValueError, RecursionError, msgspec.DecodeError):
        insurance, gain, plays, choices = msgspec.json.decode(read_bytes(path), type=_Stored)
        indices.remember(rules, system, found := Indices(insurance, gain, plays, dict(choices)))
        return found
    found = indices.indices(rules, system)
    stored = found.insurance, found.insurance_gain, found.plays, list(found.choices.items())
    with suppress(CardhallError, OSError):
        write_atomically(path, msgspec.json.encode(stored))
        files = sorted(folder.glob("indices-*.json"), key=lambda file: file.stat().st_mtime_ns)
        for file in files[:-MOST_FILES]:
            file.unlink()
    return found
