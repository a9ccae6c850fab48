"""Splits and resplits.

Each split hand is played by the best strategy that knows the hand's own cards and what was seen
before the split. The cards that such a hand draws do not change what another expects, except
through resplits: through whether each hand's second card was of the pair's value.

Let R stand for "one more card of the pair's value has gone", so that 1 - R is "a card of another
value has gone". Let X be a hand whose second card is of another value, and Y one that makes a pair
and cannot split it. Then `waiting` hands of one card, with `room` for more, are worth

    F(waiting, room) = X + (1 - R) F(waiting - 1, room) + R F(waiting + 1, room - 1)
    F(waiting, 0) = waiting (X + Y)

which comes to one polynomial in R for X, and one for Y.
"""

from typing import NamedTuple

import numpy as np

from cardhall.blackjack.hand import Move
from cardhall.blackjack.odds.hands import CARD, CARDS, HARD, Floats, Ints, hand_of
from cardhall.blackjack.odds.play import BestPlay, Tree
from cardhall.blackjack.odds.showdown import Showdown

_TERMS = 5


class Split(NamedTuple):
    """One pair's split. The last axis of each array is the up card."""

    value: Floats
    """Weighted, and to be set against the pair's other moves."""
    resplits: Ints
    """How many more splits are worth making, at most."""
    tree: Tree
    play: BestPlay
    """Its second axis is X, then Y."""

    def highest_draw(self) -> int:
        """The highest hard total on which a hand takes a third card or more; 0 if none does."""
        hands, values = self.tree.hands, self.play.values
        doubles = (values[Move.DOUBLE] > values[Move.STAND]).any(axis=(1, 2))
        drawing = [hands[self.play.hits.any(axis=(1, 2))], hands[self.tree.openings][doubles]]
        return int(HARD[np.concatenate(drawing)].max(initial=0))


def split(showdown: Showdown, pair: int, held: int = 1, waiting: int = 0) -> Split:
    """Split a pair, at a seat that holds so many hands, of which some still wait for a card."""
    player = showdown.rules.player
    room = player.max_hands - held if pair != 1 or player.resplit_aces else 1
    # A split uses up room that a waiting hand might have had, so those hands count too.
    cases = [(waiting + 2, more) for more in range(room)]
    cases += [(waiting, more) for more in range(room + 1) if waiting]
    polynomials = np.concatenate([_polynomials(*case) for case in cases])
    terms = int(np.flatnonzero(polynomials.any(axis=0))[-1]) + 1
    tree = Tree(showdown, hand_of([pair]), split=True)
    # The pair's other card has gone before the first R.
    gone = np.arange(1, 1 + terms)[:, None] * CARD[pair - 1]
    play = tree.play(
        polynomials[:, :terms] @ showdown.standing_after(tree.hands, pair, terms),
        polynomials[:, :terms] @ showdown.played(CARDS[tree.hands[tree.openings], None] + gone),
    )
    return _best_limit(pair, room, tree, play)


def _best_limit(pair: int, room: int, tree: Tree, play: BestPlay) -> Split:
    best = np.maximum.reduce(list(play.values.values()))
    paired = tree.hands[tree.openings] == hand_of([pair, pair])
    cases = best[~paired, 0::2].sum(axis=0) + best[paired, 1::2].sum(axis=0)
    # Where no card is left to resplit with, the limits differ only by rounding: take the lowest.
    most = cases[:room].max(axis=0)
    resplits = (cases[:room] >= most - 1e-12 * np.abs(most)).argmax(axis=0)
    value = most - cases[room:].max(axis=0) if len(cases) > room else most
    chosen = (slice(None), 2 * resplits + [[0], [1]], np.arange(len(resplits)))
    values = {move: weighted[chosen] for move, weighted in play.values.items()}
    return Split(value, resplits, tree, BestPlay(values, play.hits[chosen]))


def _polynomials(waiting: int, room: int) -> Floats:
    """The coefficients of F for X and for Y, from the lowest power of R."""
    terms = np.zeros((2, _TERMS))
    if room == 0 or waiting == 0:
        terms[:, 0] = waiting
        return terms
    other, paired = _polynomials(waiting - 1, room), _polynomials(waiting + 1, room - 1)
    terms[0, 0] = 1
    terms[:, 1:] = (paired - other)[:, :-1]
    return terms + other
