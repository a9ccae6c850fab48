"""One try at an endgame: the turns so far, with real cards. The player is seat and side 0."""

from collections.abc import Collection, Iterable
from random import Random
from typing import Any

from msgspec import Struct

from cardhall.core.cards import DECK, JOKERS, Card, shuffled
from cardhall.core.language import Phrase
from cardhall.doudizhu.endgames.puzzles import Puzzle
from cardhall.doudizhu.endgames.solver import Position, Solver
from cardhall.doudizhu.endgames.three import ThreePosition, ThreeSolver
from cardhall.doudizhu.engine.events import Turn
from cardhall.doudizhu.engine.legality import check_move, first_of
from cardhall.doudizhu.engine.plays import plays_in
from cardhall.doudizhu.engine.ranks import fanned, ranks_of
from cardhall.doudizhu.engine.rules import DouDizhuRules

RULES = DouDizhuRules()
PLAYER, OPPONENT = 0, 1
AnySolver = Solver | ThreeSolver


class Attempt(Struct, frozen=True):
    dealt: tuple[tuple[Card, ...], ...]
    """In playing order."""
    turns: tuple[Turn, ...] = ()
    landlord: int | None = None
    """Where there are three hands."""

    @classmethod
    def at(cls, *hands: str, landlord: int | None = None) -> "Attempt":
        """Suits are only for show. An endgame always gets the same ones."""
        pack = tuple(shuffled([*DECK, *map(Card, JOKERS)], Random("".join(hands))))
        dealt = []
        for hand in hands:
            dealt.append(fanned(first_of(hand, pack)))
            pack = _less(pack, dealt[-1])
        return cls(tuple(dealt), (), landlord)

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Attempt":
        if puzzle.third:
            return cls.at(puzzle.hand, puzzle.against, puzzle.third, landlord=puzzle.landlord)
        return cls.at(puzzle.hand, puzzle.against)

    def solver(self) -> AnySolver:
        start = self.before(0).position
        return Solver(start.hand, start.against) if self.landlord is None else ThreeSolver(start)

    def side_of(self, seat: int) -> int:
        partners = self.landlord not in (None, PLAYER, seat)
        return PLAYER if seat == PLAYER or partners else OPPONENT

    def hand(self, side: int) -> tuple[Card, ...]:
        return _less(self.dealt[side], [card for turn in self.turns for card in turn.cards])

    @property
    def position(self) -> Any:
        """As its solver takes it."""
        seats = len(self.dealt)
        seat, hands = len(self.turns) % seats, [ranks_of(self.hand(n)) for n in range(seats)]
        standing = next((turn for turn in self.turns[:-seats:-1] if turn.play), None)
        to_beat = standing.play if standing else None
        if (first := self.landlord) is None:
            return Position(hands[seat], hands[1 - seat], to_beat, seat)
        passed = standing is not None and standing is not self.turns[-1]
        return ThreePosition(
            (*hands[first:], *hands[:first]), (seat - first) % seats, to_beat, passed
        )

    @property
    def showing(self) -> tuple[Turn, ...]:
        """The last turn; and if it left another's play standing, that too."""
        passed = self.landlord is not None and self.position.passed
        return self.turns[-1 - passed :]

    @property
    def winner(self) -> int | None:
        """The side that has gone out."""
        return self.side_of(self.turns[-1].seat) if self.position.over else None

    @property
    def turn(self) -> int | None:
        return len(self.turns) % len(self.dealt) if self.winner is None else None

    @property
    def must_pass(self) -> bool:
        position = self.position
        return not (position.over or plays_in(position.hand, position.to_beat))

    def after(self, move: str) -> "Attempt | Phrase":
        """With the move of the side whose turn it is, or why that is not allowed."""
        if (side := self.turn) is None:
            return Phrase("doudizhu.refused.over")
        made = check_move(move, RULES, "playing", side, (), self.hand(side), self.position.to_beat)
        if isinstance(made, Phrase):
            return made
        assert isinstance(made, Turn)
        return Attempt(self.dealt, (*self.turns, made), self.landlord)

    def before(self, place: int) -> "Attempt":
        return Attempt(self.dealt, self.turns[:place], self.landlord)

    def undone(self) -> "Attempt":
        """As it was at the player's last choice."""
        own = map(self.before, reversed(range(PLAYER, len(self.turns), len(self.dealt))))
        return next((earlier for earlier in own if not earlier.must_pass), self)

    def mistake(self, solver: AnySolver) -> int | None:
        """The place of the player's turn that gave the win away, if one has. May think."""
        own = range(PLAYER, len(self.turns), len(self.dealt))
        lost = (n for n in own if not solver.keeps_win(self.before(n).position, self.turns[n].play))
        return next(lost, None)


def _less(cards: Iterable[Card], gone: Collection[Card]) -> tuple[Card, ...]:
    return tuple(card for card in cards if card not in gone)
