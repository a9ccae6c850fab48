"""A wager in words: "25 pairs 5, 10" is a spot of 25 with a side bet of 5, and a spot of 10."""

import re
from collections.abc import Sequence

from cardhall.core.game import Limits, Spot
from cardhall.core.language import named
from cardhall.plain.voice import spellings
from cardhall.settings.numbers import read_whole

_LEAST = ("min", "minimum", "最小", "最低")
_ALL = ("all", "all in", "all-in", "allin", "全部", "全下", "全押", "梭哈", "全額", "オールイン")
_MOST = ("max", "maximum", "最大", "最高", *_ALL)
_FILLERS = ("and", "bet", "chip", "chips", "和", "押", "下注", "筹码", "と", "枚", "チップ")


def spell_wager(spots: Sequence[Spot]) -> str:
    return ", ".join(
        " ".join([f"{spot.bet:,}", *(f"{key} {n:,}" for key, n in spot.side_bets.items())])
        for spot in spots
    )


def read_wager(typed: str, limits: Limits, purse: int) -> tuple[Spot, ...] | None:
    """An amount after a side bet's id or name is that bet. Any other starts a spot.

    The most is what the table allows and the rest of the `purse`, in whole chips, covers.
    """
    if (bet := _number(typed)) is not None:
        return (Spot(bet),)
    ids = {
        word: key
        for key, side_bet in limits.side_bets.items()
        for word in (*spellings(named(side_bet.name)), key)
    }
    known = sorted([*ids, *_LEAST, *_MOST], key=len, reverse=True)
    names = "".join(f"{re.escape(word)}|" for word in known)
    spots: list[Spot] = []
    side_bet = None
    for word in re.findall(rf"{names}\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)?|[^\s\d,;、=:+$€£¥]+", typed):
        left = purse - sum(spot.staked for spot in spots[: limits.spots])
        least, most = limits.min, limits.within(left).max
        if side_bet:
            least, most = 1, max(min(limits.side_bets[side_bet].max, left), 1)
        amount = least if word in _LEAST else most if word in _MOST else _number(word)
        if word in ids and spots and side_bet is None:
            side_bet = ids[word]
        elif amount is None:
            if word not in _FILLERS:
                return None
        elif side_bet:
            spots[-1].side_bets.update({side_bet: amount} if amount else {})
            side_bet = None
        else:
            spots.append(Spot(amount))
    return tuple(spots) if spots and side_bet is None else None


def _number(typed: str) -> int | None:
    try:
        return None if "e" in typed else read_whole(typed.strip("$€£¥"))
    except ValueError:
        return None
