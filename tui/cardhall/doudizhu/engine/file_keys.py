"""A deal as the keys of a hand file: `wild`, `bids`, `doubles`, `open_hand` and `moves`."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardhall.core.cards import Card, format_cards
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import (
    ANSWERS,
    BIDS,
    CALLS,
    DOUBLES,
    GRABS,
    OPENS,
    SEATS,
    bid_moves,
    doubling_order,
    last_bidder,
    next_bidder,
    open_bids,
)
from cardhall.doudizhu.engine.plays import PASS
from cardhall.doudizhu.engine.rules import Bidding, DouDizhuRules
from cardhall.doudizhu.engine.spelling import bare
from cardhall.doudizhu.engine.wild import WILD_RANKS

FILE_KEYS = {"bids": list[str], "doubles": list[bool], "open_hand": bool, "moves": list[str]}

_WORDS = {CALLS[0]: PASS, CALLS[1]: CALLS[1], GRABS[0]: PASS, GRABS[1]: GRABS[1]}


def read_wild(rules: DouDizhuRules, found: Sequence[Card]) -> list[Card]:
    """The card that follows the pack, if the key `wild` gives one."""
    if found and not rules.plays.wild:
        raise _fault("wild", "wild.not_here")
    if found and (found[1:] or found[0].rank not in WILD_RANKS):
        raise _fault("wild", "wild.not_a_rank", found=quoted(format_cards(found)))
    return [Card(card.rank) for card in found]


def write_moves(moves: Sequence[str]) -> dict[str, Any]:
    """`doubles` and `open_hand` are left out where nobody was asked."""
    bids = [m for m in moves if m in BIDS or m in _WORDS]
    keys: dict[str, Any] = {"bids": [_WORDS.get(m) or BIDS.index(m) for m in bids]}
    landlord = last_bidder([m not in (BIDS[0], CALLS[0], GRABS[0]) for m in bids])
    if (doubles := [m == DOUBLES[1] for m in moves if m in DOUBLES]) and landlord is not None:
        by_seat = sorted(zip(doubling_order(landlord), doubles, strict=False))
        keys["doubles"] = [doubled for _, doubled in by_seat]
    if any(move in OPENS for move in moves):
        keys["open_hand"] = OPENS[1] in moves
    return keys | {"moves": [bare(move) for move in moves if move not in ANSWERS]}


def read_moves(rules: Bidding, keys: Mapping[str, Any]) -> list[str]:
    """A key that is left out declines its question."""
    plays, doubles = keys.get("moves", ()), keys.get("doubles") or [False] * SEATS
    open_hand = bool(keys.get("open_hand"))
    for move in plays:
        if (word := " ".join(move.lower().split())).startswith("bid") or word in ANSWERS:
            key = "doubles" if word in DOUBLES else "open_hand" if word in OPENS else "bids"
            raise _fault("moves", "not_a_play", found=quoted(move), key=key)
    if len(doubles) != SEATS:
        raise _fault("doubles", "three_doubles", found=len(doubles))
    if any(doubles) and not rules.doubling:
        raise _fault("doubles", "no_doubling")
    if open_hand and not rules.open_hand:
        raise _fault("open_hand", "no_open_hand")
    moves, bids = _read_bids(rules, keys.get("bids", ()))
    if bids is not None and next_bidder(rules, bids) is not None and plays:
        raise _fault("bids", "still_bidding")
    if bids is None or (landlord := last_bidder(bids)) is None:
        # The round says why nothing can follow these bids.
        return [*moves, *DOUBLES[1:] * any(doubles), *OPENS[1:] * open_hand, *plays]
    if next_bidder(rules, bids) is not None:
        return moves
    if rules.doubling:
        moves += [DOUBLES[doubles[seat]] for seat in doubling_order(landlord)]
    return [*moves, *[OPENS[open_hand]] * rules.open_hand, *plays]


def _read_bids(rules: Bidding, words: Sequence[str]) -> tuple[list[str], list[int] | None]:
    """The moves, and their numbers if all are legal."""
    moves: list[str] = []
    bids: list[int] = []
    for word in map(str.lower, words):
        said = bid_moves(rules, bids)
        if rules.style == "grab" and word in (PASS, *_WORDS):
            moves.append(said[0] if word == PASS else word)
        else:
            moves.append(f"bid {word}")
        if next_bidder(rules, bids) is not None and moves[-1] in open_bids(rules, bids):
            bids.append(said.index(moves[-1]))
    return moves, bids if len(bids) == len(moves) else None


def _fault(at: str, reason: str, /, **values: object) -> CardhallError:
    why = Phrase(f"doudizhu.refused.{reason}", **values)
    return CardhallError(Phrase("hands.at_key", key=at, reason=why))
