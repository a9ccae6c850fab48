"""The solver's hands: integers with a byte for each rank, and what each can play.

A count takes three bits. With the fourth set, one subtraction shows whether a hand holds a play.
"""

from cardhall.doudizhu.engine.plays import Kind, Play, plays_in
from cardhall.doudizhu.engine.ranks import RANKS

_ONE = {rank: 1 << 8 * place for place, rank in enumerate(RANKS)}
_SPARE = 8 * sum(_ONE.values())
_KINDS = {kind: number for number, kind in enumerate(Kind, 1)}
_RUNS = (Kind.STRAIGHT, Kind.PAIR_CHAIN, Kind.PLANE, Kind.ROCKET)

# A play's strength is its shape (a kind and a length) times this, plus its rank.
RANKS_EACH = 16
PASSED = 0
_BOMBS = _KINDS[Kind.BOMB] * 16 * RANKS_EACH

Move = tuple[int, int]
"""A play's strength, and the hand that it leaves."""


def packed(cards: str) -> int:
    return sum(map(_ONE.__getitem__, cards))


def strength(play: Play | None) -> int:
    if play is None:
        return PASSED
    if play.explosive:
        return _BOMBS + play.rank
    return (_KINDS[play.kind] * 16 + play.length) * RANKS_EACH + play.rank


class Hands:
    """Every hand that is a part of one set of cards. Each is worked out when it is first needed."""

    def __init__(self, cards: str, *, fours: bool = True) -> None:
        plays = plays_in(cards, fours=fours)
        self._plays = [(packed(play.cards), strength(play)) for play in plays]
        self.strengths = sorted({play for _, play in self._plays})
        self._links = [
            (packed(play.cards), 8 * packed(RANKS[play.rank : play.rank + max(play.length - 1, 1)]))
            for play in plays
            if play.kind in _RUNS
        ]
        # To count turns, it is enough to try the plays that hold the lowest card.
        self._by_lowest: dict[int, list[int]] = {}
        for play, _ in self._plays:
            self._by_lowest.setdefault(_lowest(play), []).append(play)
        self._turns = {0: 0}
        self._linked: dict[int, int] = {}
        self._moves: dict[tuple[int, int], list[Move]] = {}

    def turns(self, hand: int) -> int:
        """The fewest plays that empty it."""
        if (least := self._turns.get(hand)) is None:
            held, plays = hand | _SPARE, self._by_lowest[_lowest(hand)]
            rests = [hand - play for play in plays if (held - play) & _SPARE == _SPARE]
            least = self._turns[hand] = 1 + min(map(self.turns, rests))
        return least

    def linked(self, hand: int) -> int:
        """With the fourth bit set on each rank that a chain, or the rocket, joins to the next."""
        if (linked := self._linked.get(hand)) is None:
            held, linked = hand | _SPARE, hand
            for play, links in self._links:
                if (held - play) & _SPARE == _SPARE:
                    linked |= links
            self._linked[hand] = linked
        return linked

    def moves(self, hand: int, to_beat: int) -> list[Move]:
        """Its plays, the most natural first."""
        if (moves := self._moves.get((hand, to_beat))) is None:
            if to_beat == PASSED:
                held = hand | _SPARE
                moves = [(s, hand - p) for p, s in self._plays if (held - p) & _SPARE == _SPARE]
                moves.sort(key=self.awkwardness)
            else:
                top, leads = to_beat | RANKS_EACH - 1, self.moves(hand, PASSED)
                moves = [m for m in leads if m[0] > to_beat and (m[0] <= top or m[0] >= _BOMBS)]
            self._moves[hand, to_beat] = moves
        return moves

    def awkwardness(self, move: Move) -> tuple[int, bool, int]:
        """A natural play leaves the fewest turns, is no bomb, and is low."""
        return self.turns(move[1]), move[0] >= _BOMBS, move[0] % RANKS_EACH


def _lowest(cards: int) -> int:
    return ((cards & -cards).bit_length() - 1) // 8
