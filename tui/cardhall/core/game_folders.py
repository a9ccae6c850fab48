"""A game is a folder of this package that has its own messages."""

from importlib import import_module
from pathlib import Path

GAME_FOLDERS = {
    locales.parent.name: locales.parent
    for root in import_module("cardhall").__path__
    for locales in sorted(Path(root).glob("*/locales"))
}
