"""Judges a seat's decisions in a round, each by what the seat could see at the time."""

from collections.abc import Sequence

from msgspec.structs import replace

from cardhall.blackjack.chart import card_name, column_words, situation
from cardhall.blackjack.coach import advise, house_edge
from cardhall.blackjack.coach.standards import standard_move
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.round import BlackjackRound
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.core.game import Deal, Review, Standard, Verdict
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP


def review(
    deal: Deal[BlackjackRules], moves: Sequence[str], seat: int, standard: Standard
) -> Review:
    """What it expects leaves side bets out."""
    round_ = BlackjackRound(deal)
    # A round for points has a stake of one.
    bet = round_.view(seat).seats[seat].bet / CHIP
    verdicts = []
    for index, made in enumerate(moves):
        view = round_.view(seat) if round_.turn == seat else None
        round_.apply(made)
        if view:
            advice, move = advise(view), Move(made)
            values, due = advice.values, standard_move(view, standard) or advice.best
            # A move that does as well as the standard's, with the cards seen, is no mistake either.
            best = max(move, due, key=values.__getitem__)
            cost, more = (
                bet * (values[a] - values[b]) for a, b in ((best, move), (advice.best, best))
            )
            verdict = Verdict(index, best.value, cost, habit(view, move))
            usual = due.value if values[move] > values[due] else ""
            verdicts.append(replace(verdict, perfect=advice.best.value, more=more, usual=usual))
    return Review(verdicts, bet * house_edge(deal.rules))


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
