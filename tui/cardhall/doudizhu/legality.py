"""The one check of a move, with its reason. The round, the screen and the bots all use it."""

from collections.abc import Sequence
from itertools import pairwise

from cardhall.cards import Card
from cardhall.doudizhu.plays import FOURS, PASS, SHAPES, Kind, Play, play_of
from cardhall.doudizhu.ranks import (
    ACE,
    BLACK_JOKER,
    RANKS,
    RED_JOKER,
    TWO,
    read_ranks,
    tally,
    without,
)
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.errors import quoted
from cardhall.language import Phrase

BIDS = ("bid 0", "bid 1", "bid 2", "bid 3")
"""The move for each bid. A bid of 0 passes."""

_CHAINS = {1: Kind.STRAIGHT, 2: Kind.PAIR_CHAIN, 3: Kind.PLANE}


def open_bids(bids: Sequence[int]) -> list[str]:
    """The moves that may follow these bids."""
    return [BIDS[0], *BIDS[max(bids, default=0) + 1 :]]


def check_bid(move: str, bids: Sequence[int]) -> int | Phrase:
    """The bid that a move makes, or why it may not."""
    word, _, number = " ".join(move.lower().split()).partition(" ")
    if word != "bid":
        return _no("still_bidding")
    if (move := f"bid {number}") not in BIDS:
        return _no("not_a_bid", found=quoted(number))
    return BIDS.index(move) if move in open_bids(bids) else _no("low_bid", bid=max(bids))


def check_play(
    move: str, hand: str, to_beat: Play | None, rules: DouDizhuRules
) -> Play | Phrase | None:
    """The play that a move makes (`None`: a pass), or why it may not."""
    word = move.strip().lower()
    if word == PASS:
        return None if to_beat else _no("must_lead")
    if word.startswith("bid"):
        return _no("bidding_over")
    if (cards := read_ranks(move)) is None:
        return _no("not_ranks", found=quoted(move))
    if not cards:
        return _no("nothing")
    if missing := without(cards, hand):
        return _no("not_held", cards=quoted(missing))
    if (play := play_of(cards)) is None:
        return _fault(cards)
    if play.kind in FOURS and not rules.plays.four_with_two:
        return _no("no_fours")
    return _needs(to_beat) if to_beat and not play.beats(to_beat) else play


def kind_name(play: Play) -> Phrase:
    """What players call it: "straight of 6"."""
    return Phrase(f"doudizhu.kind.{play.kind}", length=play.length)


def rank_name(rank: int) -> Phrase | str:
    if rank >= BLACK_JOKER:
        return Phrase(f"doudizhu.joker.{'black' if rank == BLACK_JOKER else 'red'}")
    return Card(RANKS[rank]).label


def _no(reason: str, **values: object) -> Phrase:
    return Phrase(f"doudizhu.refused.{reason}", **values)


def _needs(to_beat: Play) -> Phrase:
    if to_beat.kind is Kind.ROCKET:
        return _no("rocket")
    top = to_beat.rank + to_beat.length - 1
    highest = ACE if to_beat.length > 1 else RED_JOKER if to_beat.kind is Kind.SINGLE else TWO
    if top == highest:
        return _no("needs_rocket" if to_beat.explosive else "needs_bomb")
    return Phrase(f"doudizhu.needs.{to_beat.kind}", rank=rank_name(top), length=to_beat.length)


def _fault(cards: str) -> Phrase:
    """Why cards make no play, judged by the play that they most resemble."""
    counts = tally(cards)
    width = max(counts)
    mains = [rank for rank, count in enumerate(counts) if count == width]
    rest = [count for count in counts if 0 < count < width]
    if width == 4:
        return _fault_of_four(counts)
    if width == 1 and len(mains) == 2:
        return _no("unmatched")
    if width == 2 and rest:
        return _no("mixed")
    if len(mains) > 1:
        chain = _CHAINS[width]
        if mains[-1] > ACE:
            return _no(f"{chain}.{'two' if TWO in mains else 'joker'}")
        if gap := next((low + 1 for low, high in pairwise(mains) if high > low + 1), 0):
            return _no(f"{chain}.gap", rank=rank_name(gap))
        if len(mains) < SHAPES[chain].lengths.start:
            return _no(f"{chain}.short")
    if all(counts[BLACK_JOKER:]):
        return _no("both_jokers")
    return _no("trio_kickers" if len(mains) == 1 else "plane_kickers")


def _fault_of_four(counts: Sequence[int]) -> Phrase:
    if counts.count(4) > 1 or 3 in counts:
        return _no("four_in_kickers")
    return _no("both_jokers" if all(counts[BLACK_JOKER:]) else "four_kickers")
