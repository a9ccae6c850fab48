"""What the coach knows: the value of each move, the house edge and the chart.

NumPy is loaded by the first call. Any number of threads may call at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count

from cardhall.blackjack import counting
from cardhall.blackjack.advice import Advice, Position, TooFewCards, answer, opening_moves
from cardhall.blackjack.chart import Cell, Chart, Entry, cell_of
from cardhall.blackjack.hand import VALUES, Move
from cardhall.blackjack.legality import Question
from cardhall.blackjack.rules import BlackjackRules, Shoe
from cardhall.blackjack.view import View
from cardhall.cards import DECK

__all__ = ["Advice", "Cell", "Chart", "Entry", "advise", "cell_of", "house_edge", "strategy_chart"]


def advise(view: View) -> Advice:
    """The values of the view's own decision, from the cards that it has seen and no others.

    Where the shoe may run out, they are those of a shoe topped up with a few of the discards.
    """
    decision = view.decision
    if decision is None or not view.answers:
        raise ValueError("the view has no decision of its own")
    hands = view.seats[decision.seat].hands
    cards, up = [card for card in hands[decision.hand].cards if card], view.showing[0]
    moves = view.legal_moves
    if decision.question is Question.SURRENDER:
        moves = opening_moves(view.rules, cards, up)
    elif decision.question is not Question.PLAY:
        moves = [Move.STAND]
    waiting = len(hands) - decision.hand - 1
    position = Position(view.rules, cards, up, None, moves, len(hands), waiting)
    shoes = _shoes(view)
    while True:
        try:
            return answer(replace(position, unseen=next(shoes)), decision.question)
        except TooFewCards:
            continue


def house_edge(rules: BlackjackRules) -> float:
    """The player's expectation for one chip off a fresh shoe: below 0 where the house gains."""
    return _off_the_top(_rules_of_play(rules))[0]


def strategy_chart(rules: BlackjackRules) -> Chart:
    return _off_the_top(_rules_of_play(rules))[1]


def _shoes(view: View) -> Iterator[Sequence[int] | None]:
    """The unseen cards; then the same with more and more discards, taken evenly, among them."""
    rules, showing = view.rules, view.showing
    left = counting.unseen(rules, [*view.earlier, *showing])
    off_the_cloth = counting.unseen(rules, showing)
    if left is None or off_the_cloth is None:
        yield None
        return
    hands = [view.dealer, *(hand for seat in view.seats for hand in seat.hands)]
    if min(left) < 0 or sum(left) < sum(hand.cards.count(None) for hand in hands):
        # More cards are out than the shoe held, so the discards are back in it already.
        left = off_the_cloth
    left = tuple(max(0, n) for n in left)
    yield left
    discards = [v for v in range(10) for _ in range(off_the_cloth[v] - left[v])]
    # Should the discards not be enough either, a deck stands in for the cards that are lacking.
    spare = sorted(VALUES[card.rank] - 1 for card in DECK)
    for extra in count(2, 2):
        added = _evenly(discards, min(extra, len(discards)))
        added += _evenly(spare, max(0, extra - len(discards)))
        yield tuple(n + added.count(value) for value, n in enumerate(left))


def _evenly(values: Sequence[int], number: int) -> list[int]:
    return [values[(2 * i + 1) * len(values) // (2 * number)] for i in range(number)]


def _rules_of_play(rules: BlackjackRules) -> BlackjackRules:
    """Tables that differ only in name, stakes or shuffling have the same values."""
    shoe = Shoe(decks=rules.shoe.decks)
    return BlackjackRules(shoe=shoe, dealer=rules.dealer, player=rules.player, payout=rules.payout)


@lru_cache(maxsize=128)
def _off_the_top(rules: BlackjackRules) -> tuple[float, Chart]:
    from cardhall.blackjack.odds.analysis import analyse
    from cardhall.blackjack.odds.chart import chart_of

    analysis = analyse(rules, counting.unseen(rules))
    return analysis.ev, chart_of(rules, analysis)
