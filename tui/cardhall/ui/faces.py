"""Each game's part of the screen: the `FACE` of the package `ui.<game>`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from msgspec import Struct
from textual.screen import Screen

from cardhall.game import Rules
from cardhall.hall.people import Player
from cardhall.hall.table import Table
from cardhall.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui.widgets.article import Block
from cardhall.ui.widgets.felt import Felt
from cardhall.ui.widgets.pane import Pane


class Face(Struct, frozen=True):
    felt: Callable[[], Felt[Any]]
    pane: Callable[[Table, Player], Pane]
    help: Callable[[Any], list[Block]]
    """Teaches the game, under the given rules."""
    drills: Callable[[Preset], Screen[None]] | None = None
    strategy_changes: Callable[[Any, Any], list[Phrase]] | None = None
    """How the best play differs between old rules and new. Slow."""


def face_of(rules: Rules) -> Face:
    face: Face = import_module(f"cardhall.ui.{rules.game}.face").FACE
    return face
