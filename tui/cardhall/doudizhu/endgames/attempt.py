"""One try at an endgame: the turns so far, with real cards. The player is side 0."""

from collections.abc import Collection, Iterable
from random import Random

from msgspec import Struct

from cardhall.core.cards import DECK, JOKERS, Card, shuffled
from cardhall.core.language import Phrase
from cardhall.doudizhu.endgames.solver import Position, Solver
from cardhall.doudizhu.engine.events import Turn
from cardhall.doudizhu.engine.legality import check_move, first_of
from cardhall.doudizhu.engine.plays import plays_in
from cardhall.doudizhu.engine.ranks import fanned, ranks_of
from cardhall.doudizhu.engine.rules import DouDizhuRules

RULES = DouDizhuRules()
PLAYER, OPPONENT = 0, 1


class Attempt(Struct, frozen=True):
    dealt: tuple[tuple[Card, ...], ...]
    turns: tuple[Turn, ...] = ()

    @classmethod
    def at(cls, hand: str, against: str) -> "Attempt":
        """Suits are only for show. An endgame always gets the same ones."""
        pack = shuffled([*DECK, *map(Card, JOKERS)], Random(hand + against))
        return cls(
            (fanned(own := first_of(hand, pack)), fanned(first_of(against, _less(pack, own))))
        )

    def hand(self, side: int) -> tuple[Card, ...]:
        return _less(self.dealt[side], [card for turn in self.turns for card in turn.cards])

    @property
    def position(self) -> Position:
        side = len(self.turns) % 2
        to_beat = self.turns[-1].play if self.turns else None
        return Position(ranks_of(self.hand(side)), ranks_of(self.hand(1 - side)), to_beat, side)

    @property
    def winner(self) -> int | None:
        return self.turns[-1].seat if self.position.over else None

    @property
    def turn(self) -> int | None:
        return len(self.turns) % 2 if self.winner is None else None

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
        return Attempt(self.dealt, (*self.turns, made))

    def before(self, place: int) -> "Attempt":
        return Attempt(self.dealt, self.turns[:place])

    def undone(self) -> "Attempt":
        """As it was at the player's last choice."""
        own = map(self.before, reversed(range(PLAYER, len(self.turns), 2)))
        return next((earlier for earlier in own if not earlier.must_pass), self)

    def mistake(self, solver: Solver) -> int | None:
        """The place of the player's turn that gave the win away, if one has. May think."""
        own = range(PLAYER, len(self.turns), 2)
        return next((place for place in own if solver.wins(self.before(place + 1).position)), None)


def _less(cards: Iterable[Card], gone: Collection[Card]) -> tuple[Card, ...]:
    return tuple(card for card in cards if card not in gone)
