"""The hall's games, and their parts by name."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from cardhall.core.controls import Controls
from cardhall.core.errors import CardhallError
from cardhall.core.game import Game, Rules
from cardhall.core.game_folders import GAME_FOLDERS
from cardhall.core.language import Phrase

AnyGame = Game[Any, Any]

GAMES = tuple(GAME_FOLDERS)


@cache
def game_named(name: str) -> AnyGame:
    """The `GAME` of the package of that name, imported when it is first needed."""
    if name not in GAMES:
        raise CardhallError(Phrase("hall.not_allowed"))
    game: AnyGame = import_module(f"cardhall.{name}.game").GAME
    return game


def game_of(rules: Rules) -> AnyGame:
    return game_named(rules.game)


@cache
def controls_of(game: str) -> Controls:
    """The `CONTROLS` of the game's `preferences` module, if it has one."""
    part = game_part(game, "preferences")
    return part.CONTROLS if part else Controls()


def game_part(game: str, name: str) -> ModuleType | None:
    module = f"cardhall.{game}.{name}"
    return import_module(module) if find_spec(module) else None


def game_parts(name: str) -> list[ModuleType]:
    """The module of that name, from each game that has one."""
    return [part for game in GAMES if (part := game_part(game, name))]
