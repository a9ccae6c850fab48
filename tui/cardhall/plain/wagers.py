"""A wager in words: "25 pairs 5, 10" is a spot of 25 with a side bet of 5, and a spot of 10."""

import re
from collections.abc import Sequence

from cardhall.game import Limits, Spot
from cardhall.language import named
from cardhall.plain.voice import spellings
from cardhall.settings.numbers import read_whole


def spell_wager(spots: Sequence[Spot]) -> str:
    return ", ".join(
        " ".join([f"{spot.bet:,}", *(f"{key} {n:,}" for key, n in spot.side_bets.items())])
        for spot in spots
    )


def read_wager(typed: str, limits: Limits) -> tuple[Spot, ...] | None:
    """A number after a side bet's id or name is that bet. Any other starts a spot."""
    if (bet := _number(typed)) is not None:
        return (Spot(bet),)
    ids = {
        word: key
        for key, side_bet in limits.side_bets.items()
        for word in (*spellings(named(side_bet.name)), key)
    }
    names = "".join(f"{re.escape(word)}|" for word in sorted(ids, key=len, reverse=True))
    spots: list[Spot] = []
    side_bet = None
    for word in re.findall(rf"{names}\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)?|[^\s\d,;、=:+]+", typed):
        if word in ids and spots and side_bet is None:
            side_bet = ids[word]
        elif (amount := _number(word)) is None:
            if word not in ("and", "和", "と"):
                return None
        elif side_bet:
            spots[-1].side_bets.update({side_bet: amount} if amount else {})
            side_bet = None
        else:
            spots.append(Spot(amount))
    return tuple(spots) if spots and side_bet is None else None


def _number(typed: str) -> int | None:
    try:
        return None if "e" in typed else read_whole(typed)
    except ValueError:
        return None
