"""The values of a decision where the shoe may run out, and the discards be shuffled in.

Cards then come in two runs, and the order matters, so every way to draw the shoe's last cards is
followed. Once they are gone, what other hands take from the discards changes nothing that a hand
expects. So each hand, with the dealer after it, draws from all of them.

A *worth* is a row: what the seat's unfinished hands get, and then the chance of each way for the
dealer to end. Where the dealer has peeked, it leaves the deals with a natural out.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds import dealer, hands
from cardhall.blackjack.odds.hands import (
    BUST,
    CARD,
    CARD_VALUES,
    CARDS,
    HARD,
    NATURAL,
    NEXT,
    SIZE,
    SOFT,
    Floats,
    Ints,
    hand_of,
)
from cardhall.blackjack.odds.holdings import Draws, holdings_of, suit_shares
from cardhall.blackjack.odds.memo import memoized
from cardhall.blackjack.odds.play import may_double
from cardhall.blackjack.odds.position import Position, Prospects
from cardhall.blackjack.odds.shoe import Composition

# A shoe that can give more sets of cards than this takes too long to follow, and seldom runs out.
_MOST_SETS = 3000
# The places in a worth. Those of the totals from 17 come next, one for each size that ties go by.
_NET, _NATURAL, _BUST, _TWENTY_TWO, _TOTALS = range(5)

Left = tuple[int, ...]
"""The unseen cards of each value, those that lie face down among them."""
Target = tuple[int, int]
"""What a dealer who draws freely has to beat."""


class _Seat(NamedTuple):
    own: bool
    """The opening stake of the hand in play is the player's."""
    held: int
    waiting: int
    bets: float


def can_follow(position: Position) -> bool:
    unseen, sets = position.unseen or (), np.ones(1)
    for count in unseen:
        sets = np.convolve(sets, np.ones(count + 1))
    return bool(sets[: sum(unseen) - position.face_down + 1].sum() <= _MOST_SETS)


class LastCards:
    def __init__(self, position: Position) -> None:
        self._position = position
        self._rules = rules = position.rules
        self._hand, self._up = hand_of(position.hand), hand_of(position.shown)
        self._pair = position.hand[0]
        self._hidden = position.face_down + (not rules.exposed)
        self._discards = Composition(position.discards, infinite=False)
        self._next = _following(rules.payout.by_size, bool(rules.payout.bonuses))
        self._dealer_next = _following(rules.payout.by_size, False)
        self._sizes = _sizes(rules)
        self._width = _TOTALS + 5 * self._sizes
        self._strengths = dealer.strengths(rules)
        self._may_draw, self._may_rescue = hands.may_draw(rules), hands.may_rescue(rules)
        self._may_double = [may_double(rules, np.arange(BUST), split) for split in (False, True)]
        self._doubles_free = hands.doubles_free(rules)

    def prospects(self) -> Prospects:
        position, hand = self._position, self._hand
        left = tuple(position.unseen or ())
        bets = position.bets_left if position.short_of_chips else np.inf
        seat = _Seat(position.own, position.held, position.waiting, bets)
        standing = self._later_hands(left, seat.held, seat.waiting, bets, self._target_of(hand))
        weight = standing[1:].sum()
        values = {
            move: float((self._move(move, left, 0, hand, seat)[_NET] - standing[_NET]) / weight)
            for move in position.moves
        }
        bust = sum(
            chance * self._dealer_turns(after, 0, self._target_of(BUST))[1:].sum()
            for value, chance, after, _ in self._next_cards(left, 0)
            if HARD[hand] + value > 21
        )
        chances = standing / weight
        totals = chances[_TOTALS:].reshape(5, -1).sum(axis=1).tolist()
        ends = {str(total): chance for total, chance in enumerate(totals, 17)}
        if self._rules.dealer.pushes_on_22:
            ends["22"] = float(chances[_TWENTY_TWO])
        if position.hidden_natural and not self._rules.peeks:
            ends["natural"] = position.hidden_natural
        ends["bust"] = max(0.0, 1 - sum(ends.values()))
        return Prospects(values, float(bust / weight), ends)

    @memoized
    def _next_cards(self, left: Left, taken: int) -> list[tuple[int, float, Left, int]]:
        """Each value, its chance, and then `left` and the hand of cards `taken` from discards."""
        if sum(left) > self._hidden:
            return [(value, chance, after, taken) for value, chance, after in _take_one(left)]
        if self._position.face_down:
            # Too many sets of cards can lie face down to follow the discards' thinning as well.
            return [
                (v, chance, left, 0) for v, chance, _ in _take_one(tuple(self._position.discards))
            ]
        pool = tuple((self._position.discards - CARDS[taken, :10]).tolist())
        return [(v, chance, left, int(NEXT[taken, v - 1])) for v, chance, _ in _take_one(pool)]

    # The seat's hands

    @memoized
    def _best_move(self, left: Left, taken: int, hand: int, seat: _Seat) -> Floats:
        position, player, split = self._position, self._rules.player, seat.held > 1
        moves = [Move.STAND]
        if hand != BUST and self._may_draw[hand]:
            if not (split and self._pair == 1 and not player.hit_split_aces):
                moves.append(Move.HIT)
                if self._may_double[split][hand] and (seat.bets or self._doubles_free[hand]):
                    moves.append(Move.DOUBLE)
            room = position.room > seat.held - position.held
            if room and seat.bets >= position.split_costs and hand == hand_of([self._pair] * 2):
                moves.append(Move.SPLIT)
        return _best_of([self._move(move, left, taken, hand, seat) for move in moves])

    def _move(self, move: Move, left: Left, taken: int, hand: int, seat: _Seat) -> Floats:
        if move is Move.HIT:
            return self._hit(left, taken, hand, seat)
        if move is Move.SPLIT:
            bets = seat.bets - self._position.split_costs
            apart = _Seat(seat.own, seat.held + 1, seat.waiting + 1, bets)
            single = hand_of([self._pair])
            return self._hit(left, taken and single, single, apart)
        if move is not Move.DOUBLE:
            doubled = self._position.doubled
            return self._end(move, left, taken, hand, seat, seat.own + doubled, doubled)
        paid = not self._doubles_free[hand]
        seat, worth = seat._replace(bets=seat.bets - paid), np.zeros(self._width)
        for value, chance, rest, gone in self._next_cards(left, taken):
            after = self._next[hand][value - 1]
            rescue = self._rules.player.rescue and after != BUST and self._may_rescue[after]
            moves = (Move.STAND, Move.SURRENDER)[: 1 + bool(rescue)]
            ends = [self._end(m, rest, gone, after, seat, seat.own + paid, True) for m in moves]
            worth += chance * _best_of(ends)
        return worth

    def _hit(self, left: Left, taken: int, hand: int, seat: _Seat) -> Floats:
        draws, following = self._next_cards(left, taken), self._next[hand]
        after = [self._best_move(rest, gone, following[v - 1], seat) for v, _, rest, gone in draws]
        return _mean([chance for _, chance, *_ in draws], after)

    def _end(
        self, move: Move, left: Left, taken: int, hand: int, seat: _Seat, own: int, doubled: bool
    ) -> Floats:
        """`own` is how many of the hand's stakes are the player's."""
        target = self._target_of(hand)
        worth = self._later_hands(left, seat.held, seat.waiting, seat.bets, target).copy()
        ends = self._dealer_turns(left, taken, target) if taken and hand != BUST else worth
        worth[_NET] += self._payments(move, hand, seat.held, seat.waiting, own, doubled) @ ends
        return worth

    @memoized
    def _payments(
        self, move: Move, hand: int, held: int, waiting: int, own: int, doubled: bool
    ) -> Floats:
        """The hand's net, at the place of each way for the dealer to end."""
        rules, pays = self._rules, np.full(self._width, -float(own))
        natural = hand == NATURAL and rules.naturals and held == 1
        if move is Move.SURRENDER:
            pays /= 2
        elif hand != BUST:
            wins = 2 if doubled else self._ratio(hand, held, waiting, natural)
            strength = 22 if natural else self._strengths[hand]
            lead = np.sign(strength - np.repeat(np.arange(17, 22), self._sizes))
            longer = np.sign(SIZE[hand] - np.tile(np.arange(self._sizes), 5))
            tie = {"push": 0, "dealer": -1, "more-cards": longer}[rules.payout.ties]
            pays[_TOTALS:] = np.array([0, wins, -own])[np.where(lead == 0, tie, lead)]
            pays[_BUST] = wins
            pays[_TWENTY_TWO] = 0 if rules.dealer.pushes_on_22 and strength < 22 else wins
        if natural:
            pays[_NATURAL] = pays[_BUST] * rules.payout.natural_wins_ties
        elif move is Move.SURRENDER and not doubled and rules.player.surrender != "late":
            pays[_NATURAL] = -0.5
        elif rules.dealer.hole_card == "original-bets-only":
            pays[_NATURAL] = -(held == waiting + 1)
        else:
            pays[_NATURAL] = -own
        pays[_NET] = 0
        return pays

    def _ratio(self, hand: int, held: int, waiting: int, natural: bool) -> float:
        """What a win pays, with any bonus."""
        position, least = self._position, self._rules.natural_pays if natural else Fraction(1)
        if not self._rules.payout.bonuses:
            return float(least)
        holdings = holdings_of(self._rules.payout.bonuses)
        suits = suit_shares(self._rules.decks, position.suited)
        draws = Draws(holdings, position.tens, suits, depletes=False)
        in_play = (held, waiting) == (position.held, position.waiting)
        shares = {holdings.of(position.cards): 1.0} if in_play else draws.first(self._pair)
        start = self._hand if in_play else hand_of([self._pair])
        for value in np.repeat(CARD_VALUES, (CARDS[hand] - CARDS[start])[:10]).tolist():
            shares = dict(draws.after(shares, value))
        pays = holdings.pays(least, split=held > 1)
        return float(sum(share * pays[holding] for holding, share in shares.items()))

    @memoized
    def _later_hands(
        self, left: Left, held: int, waiting: int, bets: float, target: Target
    ) -> Floats:
        if not waiting:
            return self._dealer_turns(left, 0, target)
        seat = _Seat(bool(self._position.split_costs), held, waiting - 1, bets)
        return self._hit(left, 0, hand_of([self._pair]), seat)

    # The dealer's hand

    @memoized
    def _target_of(self, hand: int) -> Target:
        hand = hand if hand != BUST else 0
        return dealer.chased(self._rules, min(int(self._strengths[hand]), 21), int(SIZE[hand]))

    @memoized
    def _dealer_stops(self, target: Target) -> list[int]:
        return _places(dealer.dealer_rules(self._rules), target)

    @memoized
    def _dealer_turns(self, left: Left, taken: int, target: Target) -> Floats:
        if self._rules.exposed:
            return self._dealer_draws(left, taken, self._up, target)
        worth = self._dealer_takes(left, taken, self._up, target)
        worth[_NATURAL] *= not self._rules.peeks
        return worth

    @memoized
    def _dealer_draws(self, left: Left, taken: int, hand: int, target: Target) -> Floats:
        if place := self._dealer_stops(target)[hand]:
            return _certain(place, self._width)
        if sum(left) <= self._position.face_down + self._position.later:
            return self._from_discards(taken, hand, target)
        return self._dealer_takes(left, taken, hand, target)

    def _dealer_takes(self, left: Left, taken: int, hand: int, target: Target) -> Floats:
        chances, after, hard = [], [], int(HARD[hand])
        for value, chance, rest in _take_one(left):
            chances.append(chance)
            if hard + value > 21:
                after.append(_certain(_TWENTY_TWO if hard + value == 22 else _BUST, self._width))
            else:
                after.append(
                    self._dealer_draws(rest, taken, self._dealer_next[hand][value - 1], target)
                )
        return _mean(chances, after)

    @memoized
    def _from_discards(self, taken: int, hand: int, target: Target) -> Floats:
        cards, ways, places = _ways_to_end(dealer.dealer_rules(self._rules), target, hand)
        chances = self._discards.chance(CARDS[taken] + cards) / self._discards.chance(CARDS[taken])
        worth = np.zeros(self._width)
        np.add.at(worth, places, ways * chances)
        worth[_BUST] = 1 - worth.sum()
        return worth


def _take_one(left: Left) -> Iterator[tuple[int, float, Left]]:
    size = sum(left)
    for place, count in enumerate(left):
        if count:
            yield place + 1, count / size, (*left[:place], count - 1, *left[place + 1 :])


def _mean(chances: list[float], worths: list[Floats]) -> Floats:
    mean: Floats = np.dot(chances, worths)
    return mean


def _best_of(worths: list[Floats]) -> Floats:
    """The first of those that are equal but for rounding."""
    return max(worths, key=lambda worth: round(worth.item(_NET), 13))


def _sizes(rules: BlackjackRules) -> int:
    return 22 if rules.payout.ties == "more-cards" else 1


@cache
def _certain(place: int, width: int) -> Floats:
    return np.eye(1, width, place).ravel()


@cache
def _following(by_size: bool, by_cards: bool) -> list[list[int]]:
    """`NEXT`, with one hand to stand for all that the rules treat alike."""
    sizes = SIZE if by_size else np.minimum(SIZE, 3)
    kinds = np.where(by_cards | (SIZE <= 2), -1 - np.arange(BUST), (HARD * 2 + SOFT) * 22 + sizes)
    _, first, kind = np.unique(kinds, return_index=True, return_inverse=True)
    following: list[list[int]] = np.append(first[kind], BUST)[NEXT].tolist()
    return following


@lru_cache(maxsize=32)
def _places(rules: BlackjackRules, target: Target) -> list[int]:
    """For each hand of the dealer's: its place in a worth, or 0 if the dealer draws to it."""
    places = _TOTALS + (hands.showdown_totals(rules) - 17) * _sizes(rules) + SIZE % _sizes(rules)
    if rules.naturals:
        places[NATURAL] = _NATURAL
    found: list[int] = np.where(dealer.draws(rules, *target), 0, places).tolist()
    return found


@lru_cache(maxsize=256)
def _ways_to_end(rules: BlackjackRules, target: Target, start: int) -> tuple[Ints, Ints, Ints]:
    """Each set of cards that ends the dealer's hand on 22 or less, its orders, and its place."""
    places, ways, ends = _places(rules, target), Counter({start: 1}), []
    for hand in filter(ways.__contains__, range(start, BUST)):
        if places[hand]:
            ends.append((CARDS[hand], ways[hand], places[hand]))
            continue
        for after in NEXT[hand].tolist():
            ways[after] += ways[hand]
        if HARD[hand] >= 12:
            ends.append((CARDS[hand] + CARD[21 - HARD[hand]], ways[hand], _TWENTY_TWO))
    cards, orders, found = map(np.array, zip(*ends, strict=True))
    return cards - CARDS[start], orders, found
