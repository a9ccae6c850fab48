"""What the coach knows: the value of each move, the house edge and the chart.

NumPy is loaded by the first call. Any number of threads may call at once.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from cardhall.blackjack import counting
from cardhall.blackjack.advice import Advice, answer, mean_advice, opening_moves
from cardhall.blackjack.chart import Chart
from cardhall.blackjack.hand import VALUES, Move
from cardhall.blackjack.legality import Question
from cardhall.blackjack.position import Position, TooFewCards
from cardhall.blackjack.rules import BlackjackRules, ShoeRules
from cardhall.blackjack.view import BlackjackView

_TOP_UPS = 8


def advise(view: BlackjackView) -> Advice:
    """The values of the view's own decision, from the cards that it has seen and no others.

    Where the shoe may run out, they are an average over shoes topped up with a few discards.
    """
    position, discards = position_of(view)
    assert view.decision is not None
    try:
        return answer(position, view.decision.question)
    except TooFewCards:
        return _topped_up(position, view.decision.question, discards)


def position_of(view: BlackjackView) -> tuple[Position, list[int]]:
    """With the values of the discards."""
    decision = view.decision
    if decision is None or not view.answers:
        raise ValueError("the view has no decision of its own")
    hands = view.seats[decision.seat].hands
    rules, hand = view.rules, hands[decision.hand]
    cards, up = ([card for card in held.cards if card] for held in (hand, view.dealer))
    moves = view.legal_moves
    if decision.question is Question.SURRENDER:
        moves = opening_moves(rules, cards, up[0])
    elif decision.question in (Question.INSURANCE, Question.EVEN_MONEY):
        moves = [Move.STAND]
    left, discards = _shoe(view)
    position = Position(
        rules,
        cards,
        up,
        left,
        counting.unseen_tens(rules, [*view.earlier, *view.showing]),
        moves,
        held=len(hands),
        waiting=len(hands) - decision.hand - 1,
        own=not hand.house_stake,
        doubled=hand.doubled,
    )
    return position, discards


def house_edge(rules: BlackjackRules) -> float:
    """The player's expectation for one chip off a fresh shoe: below 0 where the house gains."""
    return _edge_and_chart(rules_of_play(rules))[0]


def strategy_chart(rules: BlackjackRules) -> Chart:
    return _edge_and_chart(rules_of_play(rules))[1]


def _shoe(view: BlackjackView) -> tuple[Sequence[int] | None, list[int]]:
    """How many cards of each value are unseen, and the discards' values from low to high."""
    left = counting.unseen(view.rules, [*view.earlier, *view.showing])
    not_showing = counting.unseen(view.rules, view.showing)
    if left is None or not_showing is None:
        return None, []
    if min(left) < 0 or sum(left) < sum(hand.cards.count(None) for hand in view.hands):
        # More cards are out than the shoe held, so the discards are back in it already.
        return [max(0, count) for count in not_showing], []
    return left, sorted(VALUES[card.rank] for card in view.earlier)


def _topped_up(position: Position, question: Question, discards: Sequence[int]) -> Advice:
    """The mean over shoes that each get just enough cards, spread evenly over the discards."""
    # Where nearly every card is on the table, a deck has to stand in for the discards.
    spare = discards or sorted(VALUES[card.rank] for card in position.rules.deck)
    found: list[Advice] = []
    number = 1
    while len(found) < _TOP_UPS:
        offset = (len(found) + 0.5) / _TOP_UPS
        added = Counter(spare[int((i + offset) * len(spare) / number)] for i in range(number))
        unseen = [count + added[value] for value, count in enumerate(position.unseen or (), 1)]
        try:
            found.append(answer(replace(position, unseen=unseen), question))
        except TooFewCards:
            number += 1 + number // 4
    return mean_advice(found)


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
