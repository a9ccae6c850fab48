"""Judges a seat's decisions in a round, each by what the seat could see at the time."""

from collections.abc import Sequence

from cardhall.blackjack.chart import card_name, situation
from cardhall.blackjack.coach import advise, house_edge
from cardhall.blackjack.hand import Move
from cardhall.blackjack.legality import Question
from cardhall.blackjack.round import BlackjackRound
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.view import BlackjackView
from cardhall.game import Deal, Review, Verdict
from cardhall.language import Phrase
from cardhall.money import CHIP


def review(deal: Deal[BlackjackRules], moves: Sequence[str], seat: int) -> Review:
    round_ = BlackjackRound(deal)
    # A round for points has a stake of one.
    bet = round_.view(seat).seats[seat].bet / CHIP
    verdicts = []
    for index, made in enumerate(moves):
        view = round_.view(seat) if round_.turn == seat else None
        round_.apply(made)
        if view:
            advice, move = advise(view), Move(made)
            cost = bet * (advice.values[advice.best] - advice.values[move])
            best = advice.best if cost else move
            verdicts.append(Verdict(index, best.value, cost, habit(view, move)))
    return Review(verdicts, bet * house_edge(deal.rules))


def habit(view: BlackjackView, move: Move) -> Phrase:
    """A move in general words: "stands on soft 18 against a 9"."""
    assert view.decision is not None
    if view.decision.question in (Question.INSURANCE, Question.EVEN_MONEY):
        answer = "declines" if move is Move.DECLINE else "takes"
        return Phrase(f"odds.habit.{answer}_{view.decision.question}")
    kind, total, up = situation(view)
    # English says "an 8" and "an ace".
    against = {1: "ace", 8: "eight"}.get(up, "number")
    held = {"card": card_name(total)} if kind == "pair" else {"total": total}
    return Phrase(f"odds.habit.{against}.{move}_{kind}", **held, **({"up": up} if up > 1 else {}))
