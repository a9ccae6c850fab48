"""Stand, hit, double and surrender, for every hand that can grow from a start."""

from typing import NamedTuple

import numpy as np

from cardhall.blackjack.hand import Move
from cardhall.blackjack.legality import DOUBLE_ON
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.hands import BUST, CARDS, NEXT, POINTS, SIZE, Flags, Floats, Ints
from cardhall.blackjack.odds.showdown import Showdown
from cardhall.blackjack.rules import BlackjackRules


class BestPlay(NamedTuple):
    """Weighted values. The last axis is the up card."""

    values: dict[Move, Floats]
    """Net, for each of a tree's `openings`; minus infinity where the move is not allowed."""
    hits: Flags
    """For each of a tree's `hands`: whether hitting is allowed and beats standing."""


class Tree:
    """Those of a showdown's hands that grow from `start`, in order of hard total."""

    def __init__(self, showdown: Showdown, start: int, *, split: bool = False) -> None:
        self._rules = rules = showdown.rules
        one_card = split and start == hands.hand_of([1]) and not rules.player.hit_split_aces
        found = showdown.hands[(CARDS[showdown.hands] >= CARDS[start]).all(axis=1)]
        self.hands: Ints = found[SIZE[found] == 2] if one_card else found
        self.openings: Ints = np.flatnonzero(SIZE[self.hands] == max(2, SIZE[start]))
        """The places in `hands` of those that face a first decision."""
        places = np.full(BUST + 1, len(self.hands))
        places[self.hands] = np.arange(len(self.hands))
        self._next = places[NEXT[self.hands]].T
        self._may_draw = hands.may_draw(rules)[self.hands] & (not one_card)
        self._split = split

    def play(self, standing: Floats, played: Floats) -> BestPlay:
        """The best play, from the return of standing on each hand and each opening's weight."""
        wide = (slice(None), *[None] * (standing.ndim - 1))
        # The row after the last hand is for those that are bust, and returns nothing.
        best = np.concatenate([standing, np.zeros((1, *standing.shape[1:]))])
        one_card = best.take(self._next[:, self.openings], axis=0).sum(axis=0)
        hitting = np.empty_like(standing)
        barred = np.where(self._may_draw, 0, -np.inf)[wide]
        for hard, layer in reversed(hands.by_hard_total(self.hands)):
            drawn = best.take(self._next[: 21 - hard, layer], axis=0)
            hitting[layer] = drawn.sum(axis=0) + barred[layer]
            np.maximum(standing[layer], hitting[layer], out=best[layer])
        may_double = self._may_draw & _may_double(self._rules, self.hands, self._split)
        values = {
            Move.STAND: standing[self.openings] - played,
            Move.HIT: hitting[self.openings] - played,
            Move.DOUBLE: np.where(
                may_double[self.openings][wide], 2 * (one_card - played), -np.inf
            ),
        }
        return BestPlay(values, hitting > standing)


def play_unsplit(showdown: Showdown, tree: Tree) -> BestPlay:
    standing = showdown.standing(tree.hands)
    return tree.play(standing, showdown.played(CARDS[tree.hands[tree.openings]]))


def surrender_value(showdown: Showdown, out: Ints) -> Floats:
    """Without a peek, a late surrender still loses the whole bet to a natural."""
    rules = showdown.rules
    forfeit = rules.player.surrender == "late" and not rules.peeks
    return -(showdown.played(out) + forfeit * showdown.natural(out)) / 2


def natural_value(showdown: Showdown) -> Floats:
    out = CARDS[hands.NATURAL]
    return float(showdown.rules.natural_pays) * (showdown.dealt(out) - showdown.natural(out))


def _may_double(rules: BlackjackRules, held: Ints, split: bool) -> Flags:
    player = rules.player
    allowed = player.double != "none" and (player.double_after_split or not split)
    totals = DOUBLE_ON.get(player.double, range(22))
    may: Flags = (SIZE[held] == 2) & (POINTS[held] >= totals[0]) & (POINTS[held] <= totals[-1])
    return may & allowed
