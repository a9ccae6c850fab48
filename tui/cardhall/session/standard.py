"""What a player's moves are judged against, by their settings."""

from pathlib import Path

from cardhall.core.errors import CardhallError
from cardhall.core.game import CHART, Standard
from cardhall.core.games import game_parts
from cardhall.settings.folders import Home
from cardhall.settings.preferences import Preferences


def read_standard(
    preferences: Preferences, home: Home, cache: Path | None
) -> tuple[Standard, CardhallError | None]:
    """With what is wrong with their counting system, if another stands in for it."""
    found = (part.read_standard(preferences.aids, home, cache) for part in game_parts("aids"))
    return next(found, (CHART, None))
