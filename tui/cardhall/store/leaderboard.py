"""Who has won most at a table that everyone on a server has."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from cardhall.core.game import Rules
from cardhall.core.games import game_of
from cardhall.core.shoe import SEEDED
from cardhall.settings.presets import Preset
from cardhall.store.bankrolls import bankroll_key, rule_ids, same_play
from cardhall.store.reader import Reader

PLACES = 20


class LeaderboardRow(NamedTuple):
    player: int
    name: str
    net: int
    """Hundredths won."""


def leaderboard(database: Reader, preset: Preset, *, shared: bool = False) -> list[LeaderboardRow]:
    """The named players who have won most under a preset's rules. Reads all its hands.

    With `shared`, in hands that had other people in them; otherwise in those that had none.
    """
    # Only the host can change a hosted preset, so its earlier rules count too, if they add up.
    same = rule_ids(database, partial(_same_units if preset.hosted else same_play, preset.rules))
    with database.reading_apart() as connection:
        found = connection.execute(
            "SELECT player, name, net FROM players"
            " CROSS JOIN results ON player = players.id AND preset = ? AND shared = ?"
            " JOIN hands ON hands.id = hand JOIN shoes ON shoes.id = shoe"
            f" WHERE name != '' AND rules IN ({same}) AND salt NOT LIKE '{SEEDED}%'"
            " ORDER BY players.id",
            [bankroll_key(preset), shared],
        )
        won = Counter[tuple[int, str]]()
        for player, name, net in found:
            won[player, name] += net  # SQLite's sum() fails past 64 bits.
    return [LeaderboardRow(*who, net) for who, net in won.most_common(PLACES)]


def _same_units(one: Rules, other: Rules) -> bool:
    for_chips = {game_of(rules).limits(rules) is not None for rules in (one, other)}
    return one.game == other.game and len(for_chips) == 1
