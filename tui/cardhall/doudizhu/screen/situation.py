"""Which play a player most likely means by some cards. Cards are ranks here, as in the engine."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from operator import and_
from typing import NamedTuple, TypeVar

from cardhall.doudizhu.engine.plays import FOURS, ROCKET, Play, play_of
from cardhall.doudizhu.engine.ranks import RANKS, in_order, without
from cardhall.doudizhu.engine.wild import readings, sparing_plays

T = TypeVar("T")

SHORTEST_RUN = 6
"""Fewer typed cards than this are never cut down to a play within them."""


class Situation(NamedTuple):
    """What cards are being chosen for. While others play, that is a lead."""

    to_beat: Play | None = None
    wild: str = ""
    fours: bool = True
    turn: int = 0
    """Tells one turn from the next."""

    def allows(self, play: Play | None) -> bool:
        return play is not None and (self.to_beat is None or play.beats(self.to_beat))

    def readings(self, cards: str) -> list[Play]:
        """Those that may be played first, and then the strongest first."""
        found = (p for p in readings(cards, self.wild) if self.fours or p.kind not in FOURS)
        return sorted(found, key=lambda play: not self.allows(play))

    def answers_with(self, cards: str, hand: str, stand_ins: str = "") -> list[Play]:
        """The hand's cheapest answers that hold these cards, as main cards if they can.

        A bomb takes more wild cards only when nothing else answers.
        """
        answers = self._plays(hand) if self.to_beat else []
        only_bombs = all(play.explosive for play in answers)
        costs = {
            play: (play.explosive, self._wilds(play.spent), len(without(cards, mains_of(play) * 4)))
            for play in answers
            if holds(play.spent, cards) and holds(play.stand_ins, stand_ins)
            if only_bombs or not play.explosive or self._wilds(play.spent) == self._wilds(cards)
        }
        least = min(costs.values(), default=None)
        return [play for play, cost in costs.items() if cost == least]

    def best_within(self, cards: str, hand: str, wanted: Callable[[Play], bool]) -> Play | None:
        """The cheapest answer; or as a lead, the widest play, unless it is a single or a pair."""

        def cost(play: Play) -> tuple[object, ...]:
            left = without(hand, play.spent)
            broken = [hand.count(rank) for rank in set(play.spent) & set(left)]
            bombs = broken.count(4) + (ROCKET.cards in hand and ("B" in left) != ("R" in left))
            order = [RANKS.index(rank) for rank in play.cards]
            return self._wilds(play.spent), bombs, len(broken), play.rank, order

        plays = list(filter(wanted, self._plays(cards)))
        if self.to_beat:
            return min(plays, key=lambda play: (play.power, cost(play)), default=None)
        return min(
            (play for play in plays if len(play.cards) > 2 or play.explosive),
            key=lambda p: (-len(set(p.cards)) * (p.length > 1), -len(p.cards), cost(p)),
            default=None,
        )

    def _plays(self, hand: str) -> list[Play]:
        return sparing_plays(hand, self.wild, self.to_beat, fours=self.fours)

    def _wilds(self, cards: str) -> int:
        return cards.count(self.wild) if self.wild else 0


def holds(cards: str, some: str) -> bool:
    return not without(some, cards)


def form_of(play: Play) -> tuple[object, ...]:
    """All that counts once it is on the table: what it carries does not."""
    return play.kind, play.rank, play.length


def shared_cards(plays: list[Play]) -> str:
    """The cards that the plays all spend, if they differ only in what they carry."""
    if len(set(map(form_of, plays))) != 1:
        return ""
    return in_order(reduce(and_, (Counter(play.spent) for play in plays)).elements())


def is_run(typed: str, left: str) -> bool:
    """Whether typed ranks sweep across the hand, rather than being one key short of a play."""
    nearly = any(play_of(in_order(typed + rank)) for rank in set(left))
    return len(typed) >= SHORTEST_RUN and len(set(typed)) > 2 and not nearly


def starting_from(cards: str, options: Iterable[T], spent: Callable[[T], str]) -> list[T]:
    """First the options that hold all the cards; or if none does, those made only of them."""
    ranks = {option: spent(option) for option in options}
    if any(holds(used, cards) for used in ranks.values()):
        return sorted(ranks, key=lambda option: not holds(ranks[option], cards))
    return sorted(ranks, key=lambda option: not (ranks[option] and holds(cards, ranks[option])))


def mains_of(play: Play) -> str:
    return RANKS[play.rank : play.rank + play.length]
