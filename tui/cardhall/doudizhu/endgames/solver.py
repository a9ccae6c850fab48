"""Who wins an endgame, by which moves, and how soon. The search is exact."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.doudizhu.endgames.hands import PASSED, RANKS_EACH, Hands, Move, packed, strength
from cardhall.doudizhu.engine.plays import Play, plays_in
from cardhall.doudizhu.engine.ranks import RANKS, without

WORK_LIMIT = 2_000_000
"""The most positions that a solver searches before it gives up."""


class TooMuchWork(CardhallError):
    def __init__(self, limit: int) -> None:
        super().__init__(Phrase("endgames.gave_up", limit=f"{limit:,}"))


class Position(NamedTuple):
    hand: str
    """That of the side to move."""
    against: str
    to_beat: Play | None = None
    side: int = 0
    """0 is the side that led first."""

    @property
    def over(self) -> bool:
        """The other side has just gone out."""
        return not self.against

    def after(self, play: Play | None) -> "Position":
        rest = without(self.hand, play.cards if play else "")
        return Position(self.against, rest, play, 1 - self.side)


class Solver:
    """For one endgame, and any position that follows from it. It may raise `TooMuchWork`."""

    def __init__(
        self, hand: str, against: str, limit: int = WORK_LIMIT, *, fours: bool = True
    ) -> None:
        self.start = Position(hand, against)
        self.work = 0
        """How many positions have been searched."""
        self._limit = limit
        self._sides = Hands(hand, fours=fours), Hands(against, fours=fours)
        self._won: defaultdict[tuple[int, int], dict[bytes, bool]] = defaultdict(dict)
        self._won_within: dict[tuple[int, ...], bool] = {}

    def options(self, position: Position) -> list[Play | None]:
        """Every legal move: the most natural play first, and any pass last."""
        hands, hand = self._sides[position.side], packed(position.hand)
        plays = plays_in(position.hand, position.to_beat)
        plays.sort(key=lambda p: hands.awkwardness((strength(p), hand - packed(p.cards))))
        return [*plays, *[None] * bool(position.to_beat)]

    def wins(self, position: Position) -> bool:
        """Whether the side to move wins against any defence."""
        return not position.over and self.search(*_as_numbers(position))

    def wins_within(self, position: Position, turns: int) -> bool:
        return self.wins(position) and self._wins_within(*_as_numbers(position), turns)

    def winning(self, position: Position) -> list[Play | None]:
        return [play for play in self.options(position) if self.keeps_win(position, play)]

    def keeps_win(self, position: Position, play: Play | None) -> bool:
        return not self.wins(position.after(play))

    def best(self, position: Position) -> Play | None:
        """The quickest win; or in a lost position, the move that holds out longest."""
        if winning := self.winning(position):
            for turns in count():
                for play in winning:
                    if self._holds_less(*_as_numbers(position.after(play)), turns):
                        return play
        return max(self.options(position), key=lambda play: self.turns(position.after(play)))

    def turns(self, position: Position) -> int:
        """How many turns the side to move needs, in a position that it wins."""
        return next(turns for turns in count(1) if self.wins_within(position, turns))

    def line(self, position: Position) -> Iterator[Play | None]:
        """The best moves of both sides, to the end."""
        while not position.over:
            yield (play := self.best(position))
            position = position.after(play)

    def search(self, side: int, hand: int, other: int, to_beat: int) -> bool:
        """As `wins`, for packed hands and the strength of the play to beat."""
        mine, theirs = self._sides[side], self._sides[1 - side]
        moves = mine.moves(hand, to_beat)
        # Only the order of ranks counts, and which of them join. Without the ranks that neither
        # hand holds, many positions are one.
        both = mine.linked(hand) | theirs.linked(other) << 4
        key = both.to_bytes(len(RANKS)).replace(b"\0", b"")
        known = self._won[to_beat // RANKS_EACH, len(moves)]
        if (won := known.get(key)) is not None:
            return won
        self._count_work()
        for play, rest in moves:
            if not rest or (
                not self.search(1 - side, other, rest, play)
                if theirs.moves(other, play)
                else self.search(side, rest, other, PASSED)
            ):
                won = True
                break
        else:
            won = to_beat != PASSED and not self.search(1 - side, other, hand, PASSED)
        known[key] = won
        return won

    def _wins_within(self, side: int, hand: int, other: int, to_beat: int, turns: int) -> bool:
        """For a position that the side wins."""
        if self._sides[side].turns(hand) > turns:
            return False
        key = side, hand, other, to_beat, turns
        if (won := self._won_within.get(key)) is None:
            self._count_work()
            won = self._won_within[key] = any(
                not rest
                or (
                    self._sides[side].turns(rest) < turns
                    and not self.search(1 - side, other, rest, play)
                    and self._holds_less(1 - side, other, rest, play, turns - 1)
                )
                for play, rest in self._moves(side, hand, to_beat)
            )
        return won

    def _holds_less(self, side: int, hand: int, other: int, to_beat: int, turns: int) -> bool:
        """Whether a side that is lost cannot outlast so many more of the winner's turns."""
        return not other or all(
            self._wins_within(1 - side, other, rest, play, turns)
            for play, rest in self._moves(side, hand, to_beat)
        )

    def _moves(self, side: int, hand: int, to_beat: int) -> list[Move]:
        plays = self._sides[side].moves(hand, to_beat)
        return plays if to_beat == PASSED else [*plays, (PASSED, hand)]

    def _count_work(self) -> None:
        self.work += 1
        if self.work > self._limit:
            raise TooMuchWork(self._limit)


def _as_numbers(position: Position) -> tuple[int, int, int, int]:
    hand, against, to_beat, side = position
    return side, packed(hand), packed(against), strength(to_beat)
