"""What the settings of blackjack's aids lead to, among a player's files."""

from functools import partial
from pathlib import Path
from typing import Any

from cardhall.blackjack.counting.systems import HI_LO, System, load_system, system_files
from cardhall.blackjack.preferences import Aids
from cardhall.core.errors import CardhallError
from cardhall.core.game import Standard
from cardhall.core.language import Phrase
from cardhall.settings.folders import Home


def read_standard(
    aids: Aids, home: Home, cache: Path | None
) -> tuple[Standard, CardhallError | None]:
    """With the counting system that the settings name, or Hi-Lo and what is wrong with that one."""
    try:
        system, fault = load_system(aids.system, home.systems), None
    except CardhallError as error:
        system, fault = HI_LO, CardhallError(*error.reasons, Phrase("systems.hi_lo_holds"))
    return Standard(aids.standard, system, partial(_indices, cache, system)), fault


def choices(key: str, home: Home) -> list[str]:
    """For a setting that names a file."""
    return list(system_files(home.systems)) if key == "aids.system" else []


def _indices(cache: Path | None, system: System, rules: Any) -> object:
    from cardhall.blackjack.coach.indices import kept_indices

    return kept_indices(cache, rules, system)
