"""What the coach knows: the value of each move, the house edge and the chart.

NumPy is loaded by the first call. Any number of threads may call at once.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from cardhall.blackjack import counting
from cardhall.blackjack.chart import Chart
from cardhall.blackjack.coach.advice import Advice, answer, discards_of, opening_moves
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.rules import BlackjackRules, ShoeRules
from cardhall.blackjack.engine.view import BlackjackView, HandView
from cardhall.blackjack.odds.position import Position
from cardhall.core.cards import Card


def advise(view: BlackjackView) -> Advice:
    """The values of the view's own decision, from the cards that it has seen and no others."""
    position = position_of(view)
    assert view.decision is not None
    return answer(position, view.decision.question)


def position_of(view: BlackjackView) -> Position:
    decision = view.decision
    if decision is None or not view.answers:
        raise ValueError("the view has no decision of its own")
    seat = view.seats[decision.seat]
    rules, hand = view.rules, seat.hands[decision.hand]
    cards, up = ([card for card in held.cards if card] for held in (hand, view.dealer))
    moves, spare = view.legal_moves, math.inf if view.chips is None else view.chips / seat.bet
    if decision.question is Question.SURRENDER:
        moves = opening_moves(rules, cards, up[0], spare)
    elif decision.question in (Question.INSURANCE, Question.EVEN_MONEY):
        moves = [Move.STAND]
    left, discards = _shoe(view)
    seen = [*view.earlier, *view.showing]
    later = (other.hands[0] for other in view.seats[decision.seat + 1 :])
    return Position(
        rules,
        cards,
        up,
        left,
        counting.unseen_tens(rules, seen),
        moves,
        held=len(seat.hands),
        waiting=len(seat.hands) - decision.hand - 1,
        own=not hand.house_stake,
        doubled=hand.doubled,
        suited=seen if rules.payout.bonuses else (),
        spare=spare,
        discards=discards_of(rules, discards),
        face_down=sum(held.cards.count(None) for held in view.hands[1:]),
        later=round(sum(_cards_wanted(held, up[0]) for held in later)),
    )


def house_edge(rules: BlackjackRules) -> float:
    """The player's expectation for one chip off a fresh shoe: below 0 where the house gains."""
    return _edge_and_chart(rules_of_play(rules))[0]


def strategy_chart(rules: BlackjackRules) -> Chart:
    return _edge_and_chart(rules_of_play(rules))[1]


def _cards_wanted(hand: HandView, up: Card) -> float:
    """Roughly, for a hand that draws to 17, or to 12 against a 2 to 6."""
    enough = 12 if 2 <= VALUES[up.rank] <= 6 else 17
    if None in hand.cards:
        return 0.4 if enough == 12 else 0.9
    short = (18 if hand.total.soft else enough) - hand.total.points
    return 0 if hand.ended_by or short <= 0 else 1 + (short - 1) / 9


def _shoe(view: BlackjackView) -> tuple[Sequence[int] | None, Sequence[Card]]:
    """How many cards of each value are unseen, and the discards that would follow them."""
    rules, again = view.rules, Counter(Card(card.rank) for card in view.redealt)
    discards = list((Counter(Card(card.rank) for card in view.earlier) - again).elements())
    left = counting.unseen(rules, [*discards, *view.showing])
    not_showing = counting.unseen(rules, view.showing)
    if left is None or not_showing is None:
        return None, ()
    hidden = sum(hand.cards.count(None) for hand in view.hands)
    up = VALUES[view.showing[0].rank]
    only_naturals = view.peeked and left[10 - up] == sum(left)
    if min(left) < 0 or sum(left) < hidden or only_naturals:
        # The shoe ran out during the deal, so any card that does not show may be anywhere.
        return [max(0, count) for count in not_showing], ()
    return left, discards


def rules_of_play(rules: BlackjackRules) -> BlackjackRules:
    """Tables that differ only in name, stakes, side bets or shuffling have the same values."""
    shoe = ShoeRules(decks=rules.shoe.decks, pip_tens=rules.shoe.pip_tens)
    return BlackjackRules(shoe=shoe, dealer=rules.dealer, player=rules.player, payout=rules.payout)


@lru_cache(maxsize=128)
def _edge_and_chart(rules: BlackjackRules) -> tuple[float, Chart]:
    from cardhall.blackjack.odds.analysis import analyse
    from cardhall.blackjack.odds.chart import chart_of

    analysis = analyse(rules, counting.unseen(rules))
    return analysis.ev, chart_of(rules, analysis)
