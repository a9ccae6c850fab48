"""The order in which presets are offered: a few first, and all of them one step away."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cardhall.core.errors import CardhallError
from cardhall.settings.presets import Preset

MOST_RECENT = 3
"""Also how many rows may come before each game has had one, so that a phone shows every game."""

Loaded = Mapping[str, Preset | CardhallError]


def by_game(presets: Loaded) -> list[str]:
    """Every key. The game with the fewest comes first, where the others cannot bury it."""
    valid = _valid(presets)
    sizes = Counter(preset.rules.game for preset in valid.values())

    def place(key: str) -> tuple[object, ...]:
        preset = valid[key]
        game, featured = preset.rules.game, (*preset.game.featured, key)
        for_points = preset.game.limits(preset.rules) is None
        return sizes[game], game, preset.built_in, featured.index(key), for_points

    return [*sorted(valid, key=place), *(key for key in presets if key not in valid)]


def shortlist(presets: Loaded, recent: Sequence[str] = ()) -> list[str]:
    """The keys of the `recent`, the host's, the person's own, the featured, and the broken."""
    valid = _valid(presets)
    latest = [key for key in dict.fromkeys(recent) if key in valid][:MOST_RECENT]
    own = [key for key, preset in valid.items() if not preset.built_in]
    personal = list(dict.fromkeys([*latest, *own]))
    firsts: dict[str, str] = {}
    for key in (*personal, *(key for key in valid if _is_featured(valid[key])), *valid):
        firsts.setdefault(valid[key].rules.game, key)
    usual = [key for key in by_game(presets) if key not in valid or _is_featured(valid[key])]
    return list(dict.fromkeys([*personal[:MOST_RECENT], *firsts.values(), *personal, *usual]))


def shortlist_first(presets: Loaded) -> Loaded:
    """For a list that is printed whole."""
    keys = [*shortlist(_valid(presets)), *by_game(presets)]
    return {key: presets[key] for key in keys}


def _valid(presets: Loaded) -> dict[str, Preset]:
    return {key: found for key, found in presets.items() if isinstance(found, Preset)}


def _is_featured(preset: Preset) -> bool:
    return preset.key in preset.game.featured
