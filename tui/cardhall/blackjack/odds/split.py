"""Splits and resplits.

Each split hand is played by the best strategy that knows the hand's own cards and what was seen
before the split. The cards that such a hand draws do not change what another expects, except
through resplits: through whether each hand's second card was of the pair's value.

Let R stand for "one more card of the pair's value has gone", so that 1 - R is "a card of another
value has gone". Let X be a hand whose second card is of another value, and Y one that makes a pair
and cannot split it. Then `waiting` hands of one card, with `room` for more, are worth

    F(waiting, room) = X + (1 - R) F(waiting - 1, room) + R F(waiting + 1, room - 1)
    F(waiting, 0) = waiting (X + Y)

which comes to one polynomial in R for X, and one for Y. Where the hands differ, in whose stake
they carry or in the suit of their first card, each kind has polynomials of its own.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.odds.hands import CARD, CARD_VALUES, HARD, Flags, Floats, Ints, hand_of
from cardhall.blackjack.odds.holdings import Shares
from cardhall.blackjack.odds.play import BestPlay, Cases, Tree
from cardhall.blackjack.odds.showdown import Showdown

_TERMS = 5


class Split(NamedTuple):
    """One pair's split. The last axis of each array is the up."""

    value: Floats
    """Weighted, and to be set against the pair's other moves."""
    resplits: Ints
    """How many more splits are worth making, at most."""
    tree: Tree
    play: BestPlay
    """Its cases are X and then Y, for each kind of hand: first that which keeps the stake."""

    def highest_draw(self) -> int:
        """The highest hard total on which a hand takes a third card or more; 0 if none does."""
        hands, hits, doubles = self.tree.hands, self.play.hits, self.play.doubles
        drawing = [
            hands[hits.any(axis=(1, 2))],
            hands[self.tree.doublers[doubles.any(axis=(1, 2))]],
        ]
        return int(HARD[np.concatenate(drawing)].max(initial=0))


class _Kind(NamedTuple):
    own: bool
    """Its stake is the player's."""
    start: Shares


def split(
    showdown: Showdown,
    pair: int,
    starts: Sequence[int] = (),
    *,
    own: bool = True,
    held: int = 1,
    waiting: int = 0,
    most: int = _TERMS,
    price: float = 0,
) -> Split:
    """Split a pair, at a seat that holds so many hands, of which some still wait for a card.

    `starts` has the holding of each of its cards, if they are known. `most` limits the splits, this
    one among them, and `price` is that of `Cases`.
    """
    player, draws = showdown.rules.player, showdown.draws
    room = min(player.max_hands - held if pair != 1 or player.resplit_aces else 1, most)
    later = _Kind(not player.free_splits or pair == 10, draws.first(pair))
    shares: list[Shares] = [{start: 1.0} for start in starts] or [later.start] * 2
    hands = [_Kind(own, shares[0]), _Kind(later.own, shares[1]), later]
    kinds = [kind for place, kind in enumerate(hands) if kind not in hands[:place]]
    first, second, last = map(kinds.index, hands)
    # A split uses up room that a waiting hand might have had, so those hands count too.
    limits = [((first, second) + (last,) * waiting, more) for more in range(room)]
    limits += [((last,) * waiting, more) for more in range(room + 1) if waiting]
    polynomials = np.concatenate([_polynomials(*limit, last, len(kinds)) for limit in limits])
    terms = int(np.flatnonzero(polynomials.any(axis=0))[-1]) + 1
    cases = Cases(
        np.array([float(kind.own) for _ in limits for kind in kinds for _ in "XY"]),
        polynomials[:, :terms],
        # The pair's other card has gone before the first R.
        np.arange(1, 1 + terms)[:, None] * CARD[pair - 1],
        price,
    )
    tree = Tree(showdown, hand_of([pair]), split=True)
    play = tree.play(showdown, showdown.standing_after(tree.hands, pair, cases.weights), cases)
    parts = []
    for kind in kinds:
        seconds = {value: draws.after(kind.start, value) for value in CARD_VALUES}
        paired = seconds.pop(pair)
        others = {holding: share for each in seconds.values() for holding, share in each.items()}
        parts += [tree.shares(others), tree.shares(paired)]
    return _best_limit(room, tree, play, np.array(parts))


def _best_limit(room: int, tree: Tree, play: BestPlay, parts: Floats) -> Split:
    """`parts` has each opening's share in each case of one limit."""
    best = np.maximum.reduce(list(play.values.values()))
    ups = best.shape[-1]
    limits = np.einsum("co,olcu->lu", parts, best.reshape(len(best), -1, len(parts), ups))
    # Where no card is left to resplit with, the limits differ only by rounding: take the lowest.
    most = limits[:room].max(axis=0)
    resplits = (limits[:room] >= most - 1e-12 * np.abs(most)).argmax(axis=0)
    value = most - limits[room:].max(axis=0) if len(limits) > room else most
    chosen = (slice(None), len(parts) * resplits + np.arange(len(parts))[:, None], np.arange(ups))
    values = {move: weighted[chosen] for move, weighted in play.values.items()}
    rescues: Flags | None = None if play.rescues is None else play.rescues[chosen]
    kept = BestPlay(values, play.hit_gains[chosen], play.doubles[chosen], rescues)
    return Split(value, resplits, tree, kept)


@cache
def _polynomials(waiting: tuple[int, ...], room: int, new: int, kinds: int) -> Floats:
    """The coefficients of F for X and for Y of each kind, from the lowest power of R.

    `waiting` has the kind of each hand, and `new` is that of one which a resplit makes.
    """
    terms = np.zeros((2 * kinds, _TERMS))
    if room == 0 or not waiting:
        terms[:, 0] = [waiting.count(case // 2) for case in range(2 * kinds)]
        return terms
    other = _polynomials(waiting[1:], room, new, kinds)
    paired = _polynomials((waiting[0], new, *waiting[1:]), room - 1, new, kinds)
    terms[2 * waiting[0], 0] = 1
    terms[:, 1:] = (paired - other)[:, :-1]
    return terms + other
