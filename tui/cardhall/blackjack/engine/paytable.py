"""The lines of a side bet or a bonus, and the cards that they match."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from typing import Annotated, Literal
from unicodedata import normalize

from msgspec import Meta, Struct

from cardhall.blackjack.engine.amounts import Chips, Pays, fraction
from cardhall.blackjack.engine.hand import VALUES, total
from cardhall.core.cards import RANKS, Card
from cardhall.core.game import aliases

MOST_LINES = 32
MOST_SIDE_BETS = 6
LONGEST_NAME = 40
LONGEST_LINE_NAME = 60
LONGEST_HAND = 21
HIGHEST_DEALER = 26
SUIT_LETTERS = {"spades": "s", "hearts": "h", "diamonds": "d", "clubs": "c"}

_RANK_WORDS = ("same", "pair", "trips", "run", "natural")
_OTHER_WORDS = {"three of a kind": "trips", "straight": "run", "blackjack": "natural"}
# An ace is low in the first run and high in the last.
_RUNS = RANKS + "A"


def _read_ranks(found: object) -> object:
    """People write "6 7 8" as "6-7-8", "678" and [6, 7, 8] too."""
    written = " ".join(map(str, found)) if isinstance(found, list) else str(found)
    text = normalize("NFKC", written).strip().lower()
    if (word := _OTHER_WORDS.get(text, text)) in _RANK_WORDS:
        return word
    return " ".join(re.sub(r"[\s,、/+–-]", "", text.upper().replace("10", "T")))


_Ranks = Annotated[
    str,
    Meta(
        pattern=f"^({'|'.join(_RANK_WORDS)}|[{RANKS}]( [{RANKS}]){{0,{LONGEST_HAND - 1}}})$",
        extra={"allowed": "blackjack.allowed.ranks", "read": _read_ranks},
    ),
]
_Suits = Annotated[
    Literal["same", "colour", "spades", "hearts", "diamonds", "clubs"],
    aliases(
        {"same": "suited flush", "colour": "color coloured colored"}
        | {suit: f"{suit[:-1]} {sign}" for suit, sign in zip(SUIT_LETTERS, "♠♥♦♣", strict=True)}
    ),
]
_Number = Annotated[int, Meta(ge=1, le=31)]
_Span = Annotated[
    _Number | Annotated[tuple[_Number, ...], Meta(min_length=2, max_length=2)],
    Meta(extra={"allowed": "blackjack.allowed.span"}),
]

_Matches = Annotated[int, Meta(ge=0, le=2)]


class Line(Struct, frozen=True, kw_only=True):
    """It matches when all of its conditions hold."""

    name: Annotated[str, Meta(min_length=1, max_length=LONGEST_LINE_NAME)]
    ranks: _Ranks | None = None
    suits: _Suits | None = None
    total: _Span | None = None
    count: _Span | None = None
    matches: _Matches | None = None
    """How many of the spot's two cards have the up card's rank."""
    suited_matches: _Matches | None = None
    dealer_natural: bool | None = None
    pays: Pays

    @property
    def ratio(self) -> Fraction:
        return fraction(self.pays)

    def fits(
        self, cards: Sequence[Card], *, split: bool = False, dealer_natural: bool = False
    ) -> bool:
        """The up card, if it is among the cards, is the last."""
        return (
            self.dealer_natural in (None, dealer_natural)
            and self.matches_ranks(cards, split=split)
            and self.matches_suits(cards)
        )

    def matches_ranks(self, cards: Sequence[Card], *, split: bool = False) -> bool:
        """Every condition that ranks decide. A split hand is never a natural."""
        ranks = sorted([card.rank for card in cards])
        if not within(self.count, len(cards)):
            return False
        if self.total and not within(self.total, total(cards).points):
            return False
        if self.matches not in (None, ranks.count(cards[-1].rank) - 1):
            return False
        match self.ranks:
            case None:
                return True
            case "same":
                return ranks[0] == ranks[-1]
            case "pair":
                return len(set(ranks)) < len(ranks) <= 3
            case "trips":
                return len(ranks) == 3 and ranks[0] == ranks[-1]
            case "run":
                return "".join(ranks) in _runs(len(ranks))
            case "natural":
                return len(cards) == 2 and total(cards).points == 21 and not split
        return sorted(self.ranks.split()) == ranks

    def matches_suits(self, cards: Sequence[Card]) -> bool:
        """Of a pair among three cards, only the pair's suits count."""
        if self.suited_matches is not None and self.suited_matches != _suited_matches(cards):
            return False
        return self._has_suits(cards)

    def _has_suits(self, cards: Sequence[Card]) -> bool:
        if self.ranks == "pair" and len(cards) > 2:
            pairs = (two for two in combinations(cards, 2) if two[0].rank == two[1].rank)
            return any(map(self._has_suits, pairs))
        suits = {card.suit for card in cards}
        match self.suits:
            case None:
                return True
            case "same":
                return len(suits) == 1 and "" not in suits
            case "colour":
                return suits <= {"s", "c"} or suits <= {"h", "d"}
        return suits == {SUIT_LETTERS[self.suits]}


Lines = Annotated[
    tuple[Line, ...], Meta(max_length=MOST_LINES, extra={"allowed": "blackjack.allowed.lines"})
]


class SideBet(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(max_length=LONGEST_NAME)] = ""
    cards: Annotated[
        Literal["hand", "hand+up", "dealer"],
        aliases({"hand+up": "up handandup", "dealer": "dealers dealerhand dealer'shand"}),
    ] = "hand"
    max: Chips = 100
    lines: Lines


def best_line(
    lines: Iterable[Line],
    cards: Sequence[Card],
    *,
    split: bool = False,
    dealer_natural: bool = False,
) -> Line | None:
    fitting = (
        line for line in lines if line.fits(cards, split=split, dealer_natural=dealer_natural)
    )
    return max(fitting, key=lambda line: line.ratio, default=None)


def may_hide_natural(up: Card) -> bool:
    return VALUES[up.rank] in (1, 10)


def within(span: int | tuple[int, ...] | None, number: int) -> bool:
    return span[0] <= number <= span[1] if isinstance(span, tuple) else span in (None, number)


def can_match(line: Line, sizes: Iterable[int], totals: range) -> bool:
    """Whether some shoe could give it a hand of one of these sizes and totals."""
    hands = (ranks for size in sizes if within(line.count, size) for ranks in examples(line, size))
    return any(
        line.matches_ranks(cards) and total(cards).points in totals
        for cards in ([Card(rank) for rank in ranks] for ranks in hands)
    )


def can_match_up_card(line: Line) -> bool:
    """As `can_match`, for two cards and the up card, of which it may matter which is which."""
    return any(
        line.matches_ranks(cards)
        and (line.suited_matches or 0) <= ranks[:2].count(ranks[2])
        and (not line.dealer_natural or may_hide_natural(cards[2]))
        for ranks in _with_up_card(line)
        for cards in [[Card(rank) for rank in ranks]]
    )


def _with_up_card(line: Line) -> Iterator[Sequence[str]]:
    if line.matches is None and not line.suited_matches and not line.dealer_natural:
        return examples(line, 3)
    return ((*two, up) for two in combinations_with_replacement(RANKS, 2) for up in RANKS)


def examples(line: Line, size: int) -> Iterator[str]:
    """Ranks that meet the line's `ranks`, with every total that such a hand can have."""
    match line.ranks:
        case "same" | "trips":
            yield from (rank * size for rank in RANKS)
        case "pair":
            for others in product(RANKS, repeat=size - 2) if size <= 3 else ():
                yield from (rank * 2 + "".join(others) for rank in RANKS)
        case "run":
            yield from _runs(size)
        case None | "natural":
            for hard in range(size, min(10 * size, 31) + 1):
                yield _spread(hard, size)
                yield "A" + _spread(min(hard - 1, 10 * (size - 1)), size - 1)
        case ranks if len(ranks.split()) == size:
            yield ranks.replace(" ", "")


def _suited_matches(cards: Sequence[Card]) -> int:
    return sum(card == cards[-1] for card in cards[:-1] if card.suit)


def _spread(hard: int, size: int) -> str:
    return "".join(RANKS[(hard + place) // size - 1] for place in range(size))


@cache
def _runs(size: int) -> list[str]:
    """The ranks of each, sorted."""
    return ["".join(sorted(_RUNS[first : first + size])) for first in range(len(_RUNS) - size + 1)]
