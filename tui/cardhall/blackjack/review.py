"""Judges a person's decisions in a round, each by what they could see at the time."""

from collections.abc import Sequence

from cardhall.blackjack.chart import card_name, column_words, situation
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
    """Of every spot that the seat's person plays. What it expects leaves side bets out."""
    round_ = BlackjackRound(deal)
    dealt = round_.view(seat)
    # A round for points has a stake of one.
    bets = {spot: dealt.seats[spot].bet / CHIP for spot in dealt.mine}
    verdicts = []
    for index, made in enumerate(moves):
        view = round_.view(seat) if round_.turn in bets else None
        round_.apply(made)
        if view and view.decision:
            advice, move = advise(view), Move(made)
            cost = bets[view.decision.seat] * (advice.values[advice.best] - advice.values[move])
            best = advice.best if cost else move
            verdicts.append(Verdict(index, best.value, cost, habit(view, move)))
    return Review(verdicts, sum(bets.values()) * house_edge(deal.rules))


def habit(view: BlackjackView, move: Move) -> Phrase:
    """A move in general words: "stands on soft 18 against a 9"."""
    assert view.decision is not None
    if view.decision.question in (Question.INSURANCE, Question.EVEN_MONEY):
        answer = "declines" if move is Move.DECLINE else "takes"
        return Phrase(f"odds.habit.{answer}_{view.decision.question}")
    kind, total, up = situation(view)
    # English says "an 8" and "an ace".
    against = "ace" if up == 1 else "eight" if up == 8 else "number"
    held = {"card": card_name(total)} if kind == "pair" else {"total": total}
    shown = {} if up == 1 else {"up": up if isinstance(up, int) else column_words(up)}
    what = "double" if view.decision.question is Question.RESCUE else kind
    return Phrase(f"odds.habit.{against}.{move}_{what}", **held, **shown)
