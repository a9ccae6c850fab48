"""What split hands are worth to a player whose chips do not cover every double and resplit.

A double on one hand takes a bet from those that wait, so it is charged a price: what they lose by
having one bet less. Here each hand draws from the same shoe, so only differences between these
values are used, to correct an exact one.
"""

import numpy as np

from cardhall.blackjack.odds.hands import CARD_VALUES, CARDS, hand_of
from cardhall.blackjack.odds.memo import memoized
from cardhall.blackjack.odds.play import Tree, unsplit
from cardhall.blackjack.odds.position import Position
from cardhall.blackjack.odds.showdown import Showdown

# No double is worth so many bets.
OUT_OF_REACH = 1000.0


class SplitHands:
    """Values are for one bet, over the deals in which the moves count."""

    def __init__(self, position: Position) -> None:
        self._position, pair = position, position.hand[0]
        start, ups = hand_of([pair]), (hand_of(position.shown),)
        counts = position.counts_with([pair])
        showdown = Showdown(position.rules, counts, position.tens, ups, start, position.suited)
        self._showdown = showdown
        self._tree = tree = Tree(showdown, start, split=True)
        self._unit = showdown.played(CARDS[start]).item()
        self._pairs = showdown.played(CARDS[hand_of([pair, pair])]).item() / self._unit
        first = showdown.draws.first(pair)
        self._seconds = [tree.shares(showdown.draws.after(first, v)) for v in CARD_VALUES]

    def price(self) -> float:
        """Of a double on the hand in play."""
        position = self._position
        return self._price(position.waiting, position.room, position.bets_left, True)

    def split(self, bets: float, *, doubles: bool = True) -> float:
        """What the hands of a split now come to, less what the waiting ones would have."""
        position = self._position
        waiting, room, cost = position.waiting, position.room, position.split_costs
        after = self._all_hands(position.own, waiting + 1, room - 1, bets - cost, doubles)
        return after - self._waiting(waiting, room, bets, doubles)

    def _waiting(self, count: int, room: int, bets: float, doubles: bool) -> float:
        own = bool(self._position.split_costs)
        return self._all_hands(own, count - 1, room, bets, doubles) if count else 0.0

    def _price(self, waiting: int, room: int, bets: float, doubles: bool) -> float:
        if not (bets and doubles):
            return OUT_OF_REACH
        more, less = (self._waiting(waiting, room, each, doubles) for each in (bets, bets - 1))
        return more - less

    @memoized
    def _all_hands(self, own: bool, waiting: int, room: int, bets: float, doubles: bool) -> float:
        """A hand of one card, and those that wait behind it."""
        others, paired = self._one_hand(own, self._price(waiting, room, bets, doubles))
        rest, cost = self._waiting(waiting, room, bets, doubles), self._position.split_costs
        paired += self._pairs * rest
        if room and bets >= cost:
            again = self._all_hands(own, waiting + 1, room - 1, bets - cost, doubles)
            paired = max(paired, self._pairs * again)
        return others + (1 - self._pairs) * rest + paired

    @memoized
    def _one_hand(self, own: bool, price: float) -> tuple[float, float]:
        """The parts in which its second card is of another value, and of the pair's."""
        showdown, tree = self._showdown, self._tree
        play = tree.play(showdown, *unsplit(showdown, tree, own=own, price=price))
        best = np.maximum.reduce(list(play.values.values())).ravel() / self._unit
        parts = [float(shares @ best) for shares in self._seconds]
        paired = parts.pop(self._position.hand[0] - 1)
        return sum(parts), paired
