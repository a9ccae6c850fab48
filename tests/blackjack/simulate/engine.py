"""Plays a batch on the real engine: slow, but what the kernel is tested against."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardhall.blackjack.counting import FARTHEST, count_after
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.legality import ANSWERS, Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.game import GAME
from cardhall.blackjack.odds.hands import Floats, hand_of
from cardhall.blackjack.odds.holdings import holdings_of
from cardhall.blackjack.simulate.batch import MIX_1, MIX_2, STRIDE, Batch, fresh_shoe
from cardhall.blackjack.simulate.lab import ALONE, Conditions
from cardhall.blackjack.simulate.strategy import (
    DECLINED,
    DOUBLED,
    MOVES,
    SPARE_TO_INSURE,
    Strategy,
    origin,
)
from cardhall.core.cards import Card
from cardhall.core.game import Deal
from cardhall.core.money import CHIP

_64_BITS = 2**64 - 1


def move_by(
    strategy: Strategy, view: BlackjackView, count: int = 0, spare: float = math.inf
) -> Move:
    """`spare` is how many more bets the bankroll covers."""
    assert view.decision is not None
    if view.decision.question in (Question.INSURANCE, Question.EVEN_MONEY):
        insures = strategy.insurance is not None and count >= strategy.insurance
        return ANSWERS[view.decision.question][not (insures and spare >= SPARE_TO_INSURE)]
    held = view.seats[view.decision.seat].hands
    hand, question = held[view.decision.hand], view.decision.question
    cards = [card for card in hand.cards if card]
    up = strategy.columns[hand_of(VALUES[card.rank] for card in view.dealer.cards if card)]
    pair, second = (VALUES[card.rank] for card in cards[:2])
    came_from = 0
    if len(held) > 1:
        full = len(held) >= strategy.most_hands[pair - 1, up]
        if not full and Move.SPLIT in view.legal_moves:
            return Move.SPLIT
        came_from = origin(pair, view.decision.hand > 0, bool(pair == second and full))
    state = DOUBLED if question is Question.RESCUE else int(spare < 1)
    holding = holdings_of(view.rules.payout.bonuses).of(cards)
    plans = strategy.moves[state, [came_from, DECLINED], up, holding]
    move, otherwise = (MOVES[code] for code in strategy.plans[plans, count + FARTHEST])
    if question in (Question.PLAY, Question.RESCUE):
        return otherwise if move is Move.SURRENDER and move not in view.legal_moves else move
    return move if move is Move.SURRENDER else Move.DECLINE


class EnginePlayer:
    def __init__(
        self,
        rules: BlackjackRules,
        strategy: Strategy,
        chart: Strategy | None = None,
        conditions: Conditions = ALONE,
    ) -> None:
        self._rules, self._conditions = rules, conditions
        self._strategy, self._chart = strategy, chart or strategy

    def play(self, batch: Batch, sums: Floats | None = None) -> Floats:
        shoe = _Shoe(self._rules, batch.seed, self._strategy.system, self._conditions)
        seated, enter_at = False, batch.ramp.enter_at
        nets = np.empty(batch.sittings)
        for sitting in range(batch.sittings):
            net = 0
            for _ in range(batch.length):
                balance = None if batch.bankroll is None else batch.bankroll + net
                if balance is None or balance >= batch.bet:
                    shoe.next_round()
                    units = batch.ramp.units(count := shoe.count(betting=True))
                    seated = units > 0 and (seated or enter_at is None or count >= enter_at)
                    waiting, units = units > 0 and not seated, units * seated
                    if balance is not None:
                        units = min(units, balance // batch.bet)
                        balance = balance // units if units else None
                    won = self._round(shoe, batch.bet, balance)
                    net += round(units * won)
                    if sums is not None:
                        sums[int(waiting), count + FARTHEST] += 1, won, float(won) ** 2
            nets[sitting] = net
        return nets

    def _round(self, shoe: "_Shoe", bet: int, balance: int | None) -> int:
        """One unit's round, with its share of the bankroll."""
        last = self._conditions.players - 1
        bets = [0 if self._rules.for_points else bet // CHIP] * (last + 1)
        bankrolls = None if balance is None else [*[1000 * bet] * last, balance]
        round_ = GAME.start(Deal(self._rules, shoe, bets, bankrolls))
        while round_.turn is not None:
            view = round_.view(round_.turn)
            if round_.turn < last:
                round_.apply(move_by(self._chart, view))
                continue
            spare = math.inf if balance is None else (balance - view.seats[last].staked) / bet
            round_.apply(move_by(self._strategy, view, shoe.count(view.showing), spare))
        return round_.net[last]


class _Shoe(Sequence[Card]):
    """The cards of one round. Each is picked only when it is drawn, just as the kernel picks it."""

    def __init__(
        self, rules: BlackjackRules, seed: int, system: System | None, conditions: Conditions
    ) -> None:
        self._rules, self._system, self._estimate = rules, system, conditions.estimate
        self._seen: list[Card] = []
        self._cards = fresh_shoe(rules)
        self._infinite, self._cut = rules.decks is None, GAME.cut(rules)
        self._random = seed
        self._top, self._end, self._discards = 0, len(self._cards), 0
        self._drawn: list[Card] = []

    def count(self, showing: Sequence[Card] = (), *, betting: bool = False) -> int:
        """Of earlier rounds' cards and these; 0 for a player who does not count."""
        if self._system is None:
            return 0
        system, seen = self._system.for_bets if betting else self._system, [*self._seen, *showing]
        tags = sum(map(system.tag, seen))
        count = count_after(self._rules, system, tags, len(seen), self._estimate)
        return max(-FARTHEST, min(count, FARTHEST))

    def next_round(self) -> None:
        self._seen += self._drawn
        if self._top >= self._cut or self._end < len(self._cards):
            self._top, self._end, self._seen = 0, len(self._cards), []
        self._discards = self._top
        self._drawn = []

    def __len__(self) -> int:
        return len(self._cards)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return self._drawn[place]
        while len(self._drawn) <= place:
            self._drawn.append(self._draw())
        return self._drawn[place]

    def _draw(self) -> Card:
        if self._top == self._end:
            self._top, self._end = 0, self._discards
        self._random = bits = (self._random + STRIDE) & _64_BITS
        bits = (bits ^ bits >> 30) * MIX_1 & _64_BITS
        bits = (bits ^ bits >> 27) * MIX_2 & _64_BITS
        cards, top = self._cards, self._top
        pick = top + (((bits ^ bits >> 31) >> 11) * (self._end - top) >> 53)
        if self._infinite:
            return cards[pick]
        cards[top], cards[pick] = cards[pick], cards[top]
        self._top += 1
        return cards[top]
