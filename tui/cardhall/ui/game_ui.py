"""Each game's part of the screen: the `GAME_UI` of the module `<game>.screen.game_ui`."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from cardhall.core.language import Phrase
from cardhall.protocol.client import AnyTable
from cardhall.ui.drawing.blocks import Block

if TYPE_CHECKING:
    from cardhall.ui.widgets.felt import Felt
    from cardhall.ui.widgets.table_pane import TablePane


class GameUI(Struct, frozen=True):
    felt: Callable[[], "Felt[Any, Any]"]
    pane: Callable[[AnyTable], "TablePane[Any, Any]"]
    help_blocks: Callable[[Any], list[Block]] = lambda rules: []
    """Teaches the game, under the given rules."""
    strategy_changes: Callable[[Any, Any], list[Phrase]] | None = None
    """How the best play differs between old rules and new. Slow."""


def game_ui(game: str) -> GameUI:
    found: GameUI = import_module(f"cardhall.{game}.screen.game_ui").GAME_UI
    return found
