"""Each game's part of the screen: the `GAME_UI` of the module `ui.<game>.game_ui`."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from textual.screen import Screen

from cardhall.games import GAMES
from cardhall.hall.hall import AnyClient
from cardhall.hall.session import Session
from cardhall.history.archive import Archive
from cardhall.language import Phrase
from cardhall.settings.presets import Preset
from cardhall.ui.blocks import Block

if TYPE_CHECKING:
    from cardhall.ui.widgets.felt import Felt
    from cardhall.ui.widgets.table_pane import TablePane


class GameUI(Struct, frozen=True):
    felt: Callable[[], "Felt[Any, Any]"]
    pane: Callable[[AnyClient], "TablePane[Any, Any]"]
    help_blocks: Callable[[Any], list[Block]]
    """Teaches the game, under the given rules."""
    strategy_changes: Callable[[Any, Any], list[Phrase]] | None = None
    """How the best play differs between old rules and new. Slow."""


def game_ui(game: str) -> GameUI:
    found: GameUI = import_module(f"cardhall.ui.{game}.game_ui").GAME_UI
    return found


def has_drills(game: str) -> bool:
    return find_spec(f"cardhall.ui.{game}.drills") is not None


def drills_for(preset: Preset, habit: Phrase | None) -> Screen[None]:
    """The screen that `DRILLS`, of the module `ui.<game>.drills`, makes."""
    module = import_module(f"cardhall.ui.{preset.rules.game}.drills")
    screen: Screen[None] = module.DRILLS(preset, habit)
    return screen


def chart_for(preset: Preset) -> Screen[None]:
    """The screen that `CHART`, of the same module, makes."""
    screen: Screen[None] = import_module(f"cardhall.ui.{preset.rules.game}.drills").CHART(preset)
    return screen


async def lab_for(session: Session, preset: Preset) -> Screen[None]:
    """The screen of the first game that has a module `ui.<game>.lab`."""
    module = next(filter(find_spec, (f"cardhall.ui.{game}.lab" for game in GAMES)))
    screen: Screen[None] = await import_module(module).open_lab(session, preset)
    return screen


def puzzles_for(archive: Archive) -> Screen[None]:
    """The `PUZZLES` screen of the first game that has a module `ui.<game>.puzzles`."""
    module = next(filter(find_spec, (f"cardhall.ui.{game}.puzzles" for game in GAMES)))
    screen: Screen[None] = import_module(module).PUZZLES(archive)
    return screen
