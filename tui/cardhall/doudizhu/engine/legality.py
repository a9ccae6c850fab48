"""The one check of a move, with its reason. The round, the screen and the bots all use it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from cardhall.core.cards import JOKERS, Card, format_cards, parse_cards
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import ANSWERS, BIDS, DOUBLES, OPENS, open_bids
from cardhall.doudizhu.engine.events import Answer, Phase, Turn
from cardhall.doudizhu.engine.plays import FOURS, PASS, SHAPES, Kind, Play, move_of, play_of
from cardhall.doudizhu.engine.ranks import (
    ACE,
    BLACK_JOKER,
    RANKS,
    RED_JOKER,
    TWO,
    fanned,
    in_order,
    ranks_of,
    read_ranks,
    spelled,
    tally,
    without,
)
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.wild import read_as, readings

_SUIT = re.compile("[shdcSHDC♠♥♦♣]")
_BRACKETS = re.compile(r"\(([^()]+)\)")
_CHAINS = {1: Kind.STRAIGHT, 2: Kind.PAIR_CHAIN, 3: Kind.PLANE}


def check_move(
    move: str,
    rules: DouDizhuRules,
    phase: Phase,
    seat: int,
    bids: Sequence[int],
    hand: Sequence[Card],
    to_beat: Play | None,
    wild: str = "",
) -> Answer | Turn | Phrase:
    """The event that a move makes, or why it may not."""
    if phase != "playing":
        answer = check_answer(move, open_answers(rules, phase, bids), bids)
        return answer if isinstance(answer, Phrase) else Answer(seat, answer)
    plain, stand_ins = read_suited(move)
    chosen = plain + [Card(wild, card.suit) for card in stand_ins] if stand_ins else plain
    move = without_suits(plain, stand_ins) if chosen else move
    play = check_play(move, "".join(card.rank for card in hand), to_beat, rules, wild)
    if isinstance(play, Phrase):
        return play
    if missing := Counter(chosen) - Counter(hand) if chosen else None:
        return _no("not_held", cards=quoted(format_cards(missing.elements())))
    return Turn(seat, play, fanned(chosen) or first_of(play.spent if play else "", hand))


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


def read_suited(move: str) -> tuple[list[Card], list[Card]]:
    """The plain cards and the stand-ins of a play that gives each suit; none for another move."""
    if not _SUIT.search(move) or move.strip().lower() == PASS:
        return [], []
    try:
        plain, stand_ins = map(parse_cards, by_brackets(move))
    except CardhallError:
        return [], []
    suited = all(card.suit or card.rank in JOKERS for card in plain + stand_ins)
    return (plain, stand_ins) if suited else ([], [])


def suited_move(play: Play, cards: Iterable[Card]) -> str:
    """The move that makes a play from these very cards. A stand-in keeps its suit: "6s (6h)"."""
    stand_ins = list(play.stand_ins)
    return " ".join(
        f"({stand_ins.pop(0)}{card.suit})" if stand_ins and card.rank == play.wild else str(card)
        for card in cards
    )


def without_suits(plain: Iterable[Card], stand_ins: Iterable[Card]) -> str:
    return ranks_of(plain) + "".join(f"({card.rank})" for card in stand_ins)


def read_cards(move: str) -> tuple[str, str] | None:
    """The ranks that a play reads as, and its stand-ins; `None` if the text is not ranks."""
    if (cards := read_ranks(move)) is not None:
        return cards, ""
    plain, stand_ins = map(read_ranks, by_brackets(move))
    return None if plain is None or not stand_ins else (in_order(plain + stand_ins), stand_ins)


def by_brackets(move: str) -> tuple[str, str]:
    """What is outside them, and what is inside."""
    parts = _BRACKETS.split(unicodedata.normalize("NFKC", move))
    return " ".join(parts[::2]), " ".join(parts[1::2])


def first_of(ranks: str, hand: Sequence[Card]) -> tuple[Card, ...]:
    """The hand's first cards of these ranks."""
    cards = []
    for card in hand:
        if card.rank in ranks:
            cards.append(card)
            ranks = ranks.replace(card.rank, "", 1)
    return tuple(cards)


def check_play(
    move: str, hand: str, to_beat: Play | None, rules: DouDizhuRules, wild: str = ""
) -> Play | Phrase | None:
    """The play that a move makes (`None`: a pass), or why it may not."""
    word = move.strip().lower()
    if word == PASS:
        return None if to_beat else _no("must_lead")
    if word.startswith("bid") or word in ANSWERS:
        return _no("bidding_over")
    if (read := read_cards(move)) is None:
        return _no("not_ranks", found=quoted(move))
    cards, stand_ins = read
    if not cards:
        return _no("nothing")
    if stand_ins and (fault := _fault_of_stand_ins(cards, stand_ins, hand, wild)):
        return fault
    if missing := without(cards, hand + stand_ins):
        return _no("not_held", cards=spelled(missing))
    if (play := read_as(cards, stand_ins, wild) if wild else play_of(cards)) is None:
        if wild and not stand_ins and (meant := readings(cards, wild)):
            return _no("wild.unspelled", move=move_of(meant[0]))
        return _fault(cards)
    if play.kind in FOURS and not rules.plays.four_with_two:
        return _no("no_fours")
    return _needs(to_beat, wild) if to_beat and not play.beats(to_beat) else play


def kind_name(play: Play) -> Phrase:
    """What players call it: "straight of 6"."""
    return Phrase(f"doudizhu.kind.{play.kind}", length=play.length)


def rank_name(rank: int) -> Phrase | str:
    if rank >= BLACK_JOKER:
        return Phrase(f"doudizhu.joker.{'black' if rank == BLACK_JOKER else 'red'}")
    return Card(RANKS[rank]).label


def _no(reason: str, **values: object) -> Phrase:
    return Phrase(f"doudizhu.refused.{reason}", **values)


def _needs(to_beat: Play, wild: str) -> Phrase:
    if to_beat.kind is Kind.ROCKET:
        return _no("rocket")
    if to_beat.kind is Kind.WILD_BOMB:
        return _no("needs_rocket")
    if wild and to_beat.explosive:
        key = f"wild.needs_{to_beat.kind}{'_of_twos' * (to_beat.rank == TWO)}"
        return _no(key, rank=rank_name(to_beat.rank))
    top = to_beat.rank + to_beat.length - 1
    highest = ACE if to_beat.length > 1 else RED_JOKER if to_beat.kind is Kind.SINGLE else TWO
    if top == highest:
        return _no("needs_rocket" if to_beat.explosive else "needs_bomb")
    return Phrase(f"doudizhu.needs.{to_beat.kind}", rank=rank_name(top), length=to_beat.length)


def _fault_of_stand_ins(cards: str, stand_ins: str, hand: str, wild: str) -> Phrase | None:
    if not wild:
        return _no("wild.none")
    rank, plain = Card(wild).label, without(cards, stand_ins)
    if stand_ins[-1] in JOKERS:
        return _no("wild.joker")
    if wild in stand_ins:
        return _no("wild.own_rank", rank=rank)
    if not plain.strip(wild):
        return _no("wild.alone", rank=rank)
    if (needed := len(stand_ins) + plain.count(wild)) > hand.count(wild):
        return _no("wild.too_few", rank=rank, count=needed, held=hand.count(wild))
    return _no("wild.five") if max(tally(cards)) > 4 else None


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
