"""Stand, hit, double and surrender, for every hand that can grow from a start."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.hands import BUST, CARDS, HARD, NEXT, POINTS, SIZE, Flags, Floats, Ints
from cardhall.blackjack.odds.holdings import FACE_VALUES, Shares
from cardhall.blackjack.odds.showdown import Showdown, Standing


class Cases(NamedTuple):
    """The ways in which a hand is played at once. Each weighs shoes that lack some more cards."""

    own: Floats
    """For each case: 1 if the opening stake is the player's, and 0 if it is the house's."""
    weights: Floats = np.ones((1, 1))
    """By case and shoe."""
    gone: Ints = np.zeros((1, 11), np.int64)
    """The cards that each shoe lacks."""
    price: float = 0
    """What a double that the player pays for is charged, beyond its stake."""

    def weigh(self, chance: Callable[[Ints], Floats], held: Ints) -> Floats:
        return self.weights @ chance(CARDS[held, None] + self.gone)


class BestPlay(NamedTuple):
    """Weighted values. The axes are a tree's holdings, the case and the dealer's cards."""

    values: dict[Move, Floats]
    """Net, for each of a tree's `openings`; minus infinity where the move is not allowed."""
    hit_gains: Floats
    """For each of its `holdings`: what hitting gains over standing."""
    doubles: Flags
    """For each of its `doublers`: whether doubling beats both."""
    rescues: Flags | None
    """For each of its `holdings`: whether to surrender if a double ends there."""

    @property
    def hits(self) -> Flags:
        return self.hit_gains > 0


class Tree:
    """The holdings of those of a showdown's hands that grow from `start`, by hard total."""

    def __init__(self, showdown: Showdown, start: int, *, split: bool = False) -> None:
        # The showdown is large, and is not kept: an analysis holds on to its trees.
        self._draws, self._split = showdown.draws, split
        rules, known = showdown.rules, showdown.draws.holdings
        one_card = split and start == hands.hand_of([1]) and not rules.player.hit_split_aces
        found = showdown.hands[(CARDS[showdown.hands] >= CARDS[start]).all(axis=1)]
        wanted = np.zeros(BUST + 1, np.bool_)
        wanted[found[SIZE[found] == 2] if one_card else found] = True
        holdings = np.flatnonzero(wanted[known.hand])
        layers = 2 * HARD[known.hand[holdings]] + known.uneven[holdings]
        self.holdings: Ints = holdings[np.argsort(layers, kind="stable")]
        self.hands: Ints = known.hand[self.holdings]
        self._edges = np.searchsorted(np.sort(layers), np.arange(45)).tolist()
        self.openings: Ints = np.flatnonzero(SIZE[self.hands] == max(2, SIZE[start]))
        """The places of those that face a first decision."""
        # The place after the last is for every hand that is bust, or that the shoe cannot give.
        self._places = np.full(len(known.hand), len(self.hands))
        self._places[self.holdings] = np.arange(len(self.hands))
        self._next = self._places[NEXT[self.hands]].T
        self._may_draw = hands.may_draw(rules)[self.hands] & (not one_card)
        self.doublers: Ints = np.flatnonzero(self._may_draw & may_double(rules, self.hands, split))
        """The places of those that may double."""

    def shares(self, shares: Shares) -> Floats:
        """For each of the `openings`."""
        return np.array([shares.get(held, 0.0) for held in self.holdings[self.openings].tolist()])

    def play(self, showdown: Showdown, standing: Standing, cases: Cases) -> BestPlay:
        """The best play, from what standing gets on each of the `hands`."""
        own, openings, doublers = cases.own[:, None], self.openings, self.doublers
        stays = standing.returns
        if standing.wins is not None:
            pays = self._draws.holdings.pays(Fraction(1), split=self._split)
            stays = own * stays + (pays[self.holdings, None, None] - own) * standing.wins
        doubling, rescues = self._doubling(showdown, standing, cases)
        best = _padded(stays)
        best[doublers] = np.maximum(stays[doublers], doubling)
        hitting = np.empty_like(stays)
        barred = np.where(self._may_draw, 0, -np.inf)[:, None, None]
        for layer, drawn in self._hitting(best):
            hitting[layer] = drawn + barred[layer]
            np.maximum(best[layer], hitting[layer], out=best[layer])
        staked = own * cases.weigh(showdown.played, self.hands[openings])
        doubled = np.full_like(staked, -np.inf)
        first = SIZE[self.hands[doublers]] == SIZE[self.hands[openings[0]]]
        doubled[np.searchsorted(openings, doublers[first])] = doubling[first]
        values = {Move.STAND: stays[openings], Move.HIT: hitting[openings], Move.DOUBLE: doubled}
        return BestPlay(
            {move: returns - staked for move, returns in values.items()},
            hitting - stays,
            doubling > np.maximum(stays[doublers], hitting[doublers]),
            rescues,
        )

    def after_a_double(
        self, showdown: Showdown, standing: Standing, cases: Cases
    ) -> tuple[Floats, Floats]:
        """What standing and surrendering return, where the player paid for the double."""
        own = cases.own[:, None] + 1
        stays = own * standing.returns
        if standing.wins is not None:
            stays += (2 - own) * standing.wins
        return stays, own / 2 * cases.weigh(showdown.clear, self.hands)

    def _hitting(self, best: Floats) -> Iterator[tuple[slice, Floats]]:
        """From high totals to low: some holdings, and what `best` then gives after one card."""
        draws = self._draws
        for place in reversed(range(44)):
            layer, (hard, uneven) = slice(*self._edges[place : place + 2]), divmod(place, 2)
            if layer.start == layer.stop:
                continue
            if uneven:
                held, faces = self.holdings[layer], np.count_nonzero(hard + FACE_VALUES <= 21)
                after = best.take(self._places[draws.holdings.following[held, :faces]], axis=0)
                yield layer, np.einsum("hf,hfcu->hcu", draws.chances(held)[:, :faces], after)
            else:
                yield layer, best.take(self._next[: 21 - hard, layer], axis=0).sum(axis=0)

    def _doubling(
        self, showdown: Showdown, standing: Standing, cases: Cases
    ) -> tuple[Floats, Flags | None]:
        """The return of a double less its second stake, for each of the `doublers`."""
        rules, held = showdown.rules, self.hands[self.doublers]
        after = self._next[:, self.doublers]
        paid = ~hands.doubles_free(rules)[held, None, None]
        cost = paid * (1 + cases.price) * cases.weigh(showdown.played, held)
        if rules.player.rescue:
            stays, gives_up = self.after_a_double(showdown, standing, cases)
            rescues = (gives_up > stays) & hands.may_rescue(rules)[self.hands, None, None]
            return _summed(np.where(rescues, gives_up, stays), after) - cost, rescues
        own = cases.own[:, None] + paid
        returns = own * _summed(standing.returns, after)
        if standing.wins is not None:
            returns += (2 - own) * _summed(standing.wins, after)
        return returns - cost, None


def unsplit(
    showdown: Showdown, tree: Tree, *, own: bool = True, price: float = 0
) -> tuple[Standing, Cases]:
    """For a hand that is played on as it is."""
    return showdown.standing(tree.hands), Cases(np.array([float(own)]), price=price)


def surrender_value(showdown: Showdown, out: Ints) -> Floats:
    """Without a peek, a late surrender still loses the whole bet to a natural."""
    asked = showdown.asked(out)
    forfeit = showdown.rules.player.surrender == "late"
    return -(asked + forfeit * (asked - showdown.clear(out))) / 2


def natural_value(showdown: Showdown, holdings: Ints, weight: Floats) -> Floats:
    """`weight` is that of the deals in question, the dealer's naturals among them or not."""
    rules = showdown.rules
    pays = showdown.draws.holdings.pays(rules.natural_pays, split=False)[holdings, None]
    won = weight if rules.payout.natural_wins_ties else showdown.clear(CARDS[hands.NATURAL])
    return pays * won


def _padded(returns: Floats) -> Floats:
    return np.concatenate([returns, np.zeros((1, *returns.shape[1:]))])


def _summed(returns: Floats, places: Ints) -> Floats:
    """Over the first axis of `places`. The place after the last returns nothing."""
    padded = _padded(returns)
    sums: Floats = padded.take(places[0], axis=0)
    for some in places[1:]:
        sums += padded.take(some, axis=0)
    return sums


def may_double(rules: BlackjackRules, held: Ints, split: bool) -> Flags:
    player = rules.player
    allowed = player.double != "none" and (player.double_after_split or not split)
    may: Flags = np.full(np.shape(held), allowed)
    if totals := player.double_totals:
        may &= (POINTS[held] >= totals[0]) & (POINTS[held] <= totals[-1]) & ~hands.SOFT[held]
    return may if player.double_any_cards else may & (SIZE[held] == 2)
