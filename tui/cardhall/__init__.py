"""Cardhall: a card room in the terminal.

The names in `__all__` are the whole public API, and docs/reference/python.md describes them.
Each is imported when it is first used, so that only those who want the widget pay for Textual.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardhall.api import Preset, Round, deal, load_preset
    from cardhall.core.errors import CardhallError, IllegalMove, OutOfCards
    from cardhall.embed import BlackjackTable

__all__ = [
    "BlackjackTable",
    "CardhallError",
    "IllegalMove",
    "OutOfCards",
    "Preset",
    "Round",
    "deal",
    "load_preset",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name in __all__:
            for module in ("core.errors", "api", "embed"):
                if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                    return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
