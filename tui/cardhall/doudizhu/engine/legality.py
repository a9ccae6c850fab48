"""The one check of a move, with its reason. The round, the screen and the bots all use it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from cardhall.core.cards import JOKERS, Card, format_cards, parse_cards
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import ANSWERS, BIDS, DOUBLES, OPENS, open_bids
from cardhall.doudizhu.engine.events import Answer, Phase, Turn
from cardhall.doudizhu.engine.plays import FOURS, PASS, SHAPES, Kind, Play, play_of
from cardhall.doudizhu.engine.ranks import (
    ACE,
    BLACK_JOKER,
    RANKS,
    RED_JOKER,
    TWO,
    fanned,
    ranks_of,
    read_ranks,
    spelled,
    tally,
    without,
)
from cardhall.doudizhu.engine.rules import DouDizhuRules

_SUIT = re.compile("[shdcSHDC♠♥♦♣]")
_CHAINS = {1: Kind.STRAIGHT, 2: Kind.PAIR_CHAIN, 3: Kind.PLANE}


def check_move(
    move: str,
    rules: DouDizhuRules,
    phase: Phase,
    seat: int,
    bids: Sequence[int],
    hand: Sequence[Card],
    to_beat: Play | None,
) -> Answer | Turn | Phrase:
    """The event that a move makes, or why it may not."""
    if phase != "playing":
        answer = check_answer(move, open_answers(rules, phase, bids), bids)
        return answer if isinstance(answer, Phrase) else Answer(seat, answer)
    chosen = read_suited(move)
    play = check_play(ranks_of(chosen) or move, "".join(c.rank for c in hand), to_beat, rules)
    if isinstance(play, Phrase):
        return play
    if missing := Counter(chosen) - Counter(hand) if chosen else None:
        return _no("not_held", cards=quoted(format_cards(missing.elements())))
    return Turn(seat, play, fanned(chosen) or first_of(play.cards if play else "", hand))


def open_answers(rules: DouDizhuRules, phase: Phase, bids: Sequence[int]) -> list[str]:
    """The moves that answer the question of a phase before the play."""
    if phase == "bidding":
        return open_bids(rules.bidding, bids)
    return list(DOUBLES if phase == "doubling" else OPENS)


def check_answer(move: str, allowed: Sequence[str], bids: Sequence[int]) -> str | Phrase:
    """The one of the allowed answers that a move is, or why it is none."""
    if (move := " ".join(move.lower().split())) in allowed:
        return move
    if allowed[0] != BIDS[0]:
        return allowed[0] if move == PASS else _no(f"must_answer.{allowed[1]}")
    word, _, number = move.partition(" ")
    if word != "bid":
        return _no("still_bidding")
    return _no("low_bid", bid=max(bids)) if move in BIDS else _no("not_a_bid", found=quoted(number))


def read_suited(move: str) -> list[Card]:
    """The cards of a play that gives each one's suit; none for any other move."""
    if not _SUIT.search(move) or move.strip().lower() == PASS:
        return []
    try:
        cards = parse_cards(move)
    except CardhallError:
        return []
    return cards if all(card.suit or card.rank in JOKERS for card in cards) else []


def first_of(ranks: str, hand: Sequence[Card]) -> tuple[Card, ...]:
    """The hand's first cards of these ranks."""
    cards = []
    for card in hand:
        if card.rank in ranks:
            cards.append(card)
            ranks = ranks.replace(card.rank, "", 1)
    return tuple(cards)


def check_play(
    move: str, hand: str, to_beat: Play | None, rules: DouDizhuRules
) -> Play | Phrase | None:
    """The play that a move makes (`None`: a pass), or why it may not."""
    word = move.strip().lower()
    if word == PASS:
        return None if to_beat else _no("must_lead")
    if word.startswith("bid") or word in ANSWERS:
        return _no("bidding_over")
    if (cards := read_ranks(move)) is None:
        return _no("not_ranks", found=quoted(move))
    if not cards:
        return _no("nothing")
    if missing := without(cards, hand):
        return _no("not_held", cards=spelled(missing))
    if (play := play_of(cards)) is None:
        return _fault(cards)
    if play.kind in FOURS and not rules.plays.four_with_two:
        return _no("no_fours")
    return _needs(to_beat) if to_beat and not play.beats(to_beat) else play


def kind_name(play: Play) -> Phrase:
    """What players call it: "straight of 6"."""
    return Phrase(f"doudizhu.kind.{play.kind}", length=play.length)


def name_of_cards(cards: Iterable[Card], rules: DouDizhuRules) -> Phrase | None:
    """The kind of play that they would make as a lead."""
    ranks = ranks_of(cards)
    checked = check_play(ranks, ranks, None, rules)
    return kind_name(checked) if isinstance(checked, Play) else None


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
