"""Hands as the bonuses see them: with their suits and the ranks of their tens, where those count.

Holdings 0 to `BUST` are the hands of `hands`, whose suits and tens can no longer earn anything.
Later ones are for the few that are still on the way to a bonus that asks for suits or for tens.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.counting import TENS
from cardhall.blackjack.engine.hand import VALUES, total
from cardhall.blackjack.engine.paytable import LONGEST_HAND, Line, examples, within
from cardhall.blackjack.odds.hands import (
    BUST,
    NATURAL,
    NEXT,
    POINTS,
    SIZE,
    Flags,
    Floats,
    Ints,
    by_hard_total,
    hand_of,
)
from cardhall.core.cards import RANKS, SUITS, Card

FACES = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)
FACE_VALUES: Ints = np.array([VALUES[card.rank] for card in FACES])
_PLACES = {card: place for place, card in enumerate(FACES)}
_MIXED = "hs"

Shares = Mapping[int, float]
"""The chance of each holding, given the values of its cards."""


class _Holding(NamedTuple):
    hand: int
    suits: str = _MIXED
    tens: str = ""


class Holdings:
    hand: Ints
    following: Ints
    """The holding after each of `FACES`."""
    uneven: Flags
    """Whether that can depend on more than the card's value."""
    tens: Ints
    """How many of each of `TENS` it holds, while that counts."""
    empty: int
    """The holding of no cards."""
    ratios: list[Fraction]
    """0, and then what the bonuses pay, from the least."""
    bonus: Ints
    """Places in `ratios`: by whether the hand was split, and holding."""

    def __init__(self, bonuses: Sequence[Line]) -> None:
        lines = sorted(bonuses, key=lambda line: line.ratio)
        matches = [_matches(line) for line in lines]
        self._suited = [line for line in lines if line.suits]
        pairs = list(zip(lines, matches, strict=True))
        self._needs_suits = _leading_to([h for line, m in pairs if line.suits for h in m])
        self._needs_tens = _leading_to([h for m in matches for h, tens in m.items() if any(tens)])
        self._kept_suits: dict[str, str] = {}
        self._found: list[_Holding] = []
        self._numbers: dict[_Holding, int] = {}
        self.empty = self._number(_Holding(0, "" if self._suited else _MIXED))
        self._link()
        self.ratios = [Fraction(0), *(line.ratio for line in lines)]
        self.bonus = np.zeros((2, len(self.hand)), np.int64)
        for place, (line, found) in enumerate(pairs, 1):
            self.bonus[: 1 if line.ranks == "natural" else 2, self._paid(line, found)] = place

    def of(self, cards: Sequence[Card]) -> int:
        """A card without a suit spoils every bonus that asks for one."""
        holding = self.empty if all(card.suit for card in cards) else 0
        for card in cards:
            holding = int(self.following[holding, _PLACES[Card(card.rank, card.suit or "s")]])
        return holding

    def pays(self, least: Fraction, *, split: bool) -> Floats:
        """For each holding, the better of its bonus and `least`."""
        ratios: Floats = np.array([float(max(ratio, least)) for ratio in self.ratios])
        return ratios.take(self.bonus[int(split), :])

    def _number(self, holding: _Holding) -> int:
        if holding == _Holding(holding.hand):
            return holding.hand
        if holding not in self._numbers:
            self._found.append(holding)
            self._numbers[holding] = BUST + len(self._found)
        return self._numbers[holding]

    def _after(self, holding: _Holding, card: Card, hand: int) -> int:
        suits = self._kept(holding.suits + card.suit) if self._needs_suits[hand] else _MIXED
        tens = holding.tens + card.rank * (card.rank in TENS) if self._needs_tens[hand] else ""
        return self._number(_Holding(hand, suits, "".join(sorted(tens))))

    def _kept(self, suits: str) -> str:
        if suits not in self._kept_suits:
            alive = any(line.matches_suits(_suited(suits)) for line in self._suited)
            self._kept_suits[suits] = "".join(sorted(set(suits))) if alive else _MIXED
        return self._kept_suits[suits]

    def _link(self) -> None:
        by_value = np.vstack([NEXT, np.full(10, BUST)]).astype(np.uint16)[:, FACE_VALUES - 1]

        def row(holding: _Holding) -> list[int]:
            nexts = zip(FACES, by_value[holding.hand].tolist(), strict=True)
            return [h if h == BUST else self._after(holding, card, h) for card, h in nexts]

        plain = {hand: row(_Holding(hand)) for hand in np.flatnonzero(self._needs_tens).tolist()}
        # The list grows while it is being walked.
        later = np.array([row(holding) for holding in self._found], np.uint16)
        self.following = np.vstack([by_value, later.reshape(-1, len(FACES))])
        for hand, holdings in plain.items():
            self.following[hand] = holdings
        self.hand = np.array([*range(BUST + 1), *(holding.hand for holding in self._found)])
        self.uneven = self.following.max(axis=1) > BUST
        self.tens = np.zeros((len(self.hand), len(TENS)), np.int64)
        for holding, number in self._numbers.items():
            self.tens[number] = [holding.tens.count(rank) for rank in TENS]

    def _paid(self, line: Line, matches: Mapping[int, set[str]]) -> list[int]:
        fits = {s: line.matches_suits(_suited(s)) for s in {_MIXED, *self._kept_suits.values()}}
        plain = [(_Holding(hand), hand) for hand in matches]
        return [
            number
            for (hand, suits, tens), number in (*plain, *self._numbers.items())
            if hand in matches and fits[suits] and (not matches[hand] or tens in matches[hand])
        ]


@lru_cache(maxsize=8)
def holdings_of(bonuses: tuple[Line, ...]) -> Holdings:
    return Holdings(bonuses)


class Draws:
    """Which card comes, once its value is known."""

    def __init__(
        self, holdings: Holdings, tens: Sequence[int], suits: Floats, *, depletes: bool
    ) -> None:
        """`tens` counts each of `TENS`. With `depletes`, a holding's own are among them."""
        self.holdings, self._tens, self._depletes = holdings, np.array(tens), depletes
        self._suits = suits

    def chances(self, held: Ints) -> Floats:
        """By holding and each of `FACES`."""
        left = np.maximum(self._tens - self._depletes * self.holdings.tens[held], 0)
        left[~left.any(axis=1)] = 1
        ranks = np.hstack([np.ones((len(held), 9)), left / left.sum(axis=1, keepdims=True)])
        chances: Floats = np.repeat(ranks, len(SUITS), axis=1) * self._suits
        return chances

    def after(self, shares: Shares, value: int) -> Shares:
        found = defaultdict[int, float](float)
        for holding, share in shares.items():
            if not self.holdings.uneven[holding]:
                found[int(NEXT[self.holdings.hand[holding], value - 1])] += share
                continue
            chances = self.chances(np.array([holding]))[0]
            for face in np.flatnonzero(value == FACE_VALUES):
                found[int(self.holdings.following[holding, face])] += share * chances[face]
        return dict(found)

    def first(self, value: int) -> Shares:
        return self.after({self.holdings.empty: 1.0}, value)


def suit_shares(decks: int | None, seen: Sequence[Card]) -> Floats:
    """For each of `FACES`, its share of the unseen cards of its rank."""
    gone = Counter(seen if decks else ())
    left = np.array([max((decks or 1) - gone[face], 0) for face in FACES]).reshape(-1, len(SUITS))
    left[~left.any(axis=1)] = 1
    shares: Floats = (left / left.sum(axis=1, keepdims=True)).ravel()
    return shares


def _suited(suits: str) -> list[Card]:
    return [Card("A", suit) for suit in suits]


def _matches(line: Line) -> dict[int, set[str]]:
    """The hands that meet a line, suits apart: each with the tens that it must have, if any."""
    if line.ranks in (None, "natural"):
        sizes = np.array([within(line.count, size) for size in range(22)])
        totals = np.array([within(line.total, points) for points in range(22)])
        hands = np.flatnonzero(sizes[SIZE] & totals[POINTS] & (SIZE >= 2)).tolist()
        return {hand: set() for hand in hands if line.ranks is None or hand == NATURAL}
    found = defaultdict[int, set[str]](set)
    for ranks in (each for size in range(2, LONGEST_HAND + 1) for each in examples(line, size)):
        cards = [Card(rank) for rank in ranks]
        if total(cards).points <= 21 and line.matches_ranks(cards):
            tens = "".join(sorted(rank for rank in ranks if rank in TENS))
            found[hand_of(VALUES[rank] for rank in ranks)].add(tens)
    return dict(found)


def _leading_to(hands: Sequence[int]) -> Flags:
    """For each hand, whether it is one of these, or more cards can make it one."""
    leads = np.zeros(BUST + 1, np.bool_)
    if hands:
        leads[hands] = True
        for _, layer in reversed(by_hard_total(np.arange(BUST))):
            leads[layer] |= leads[NEXT[layer]].any(axis=1)
    return leads
