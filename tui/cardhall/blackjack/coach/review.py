"""Judges a seat's decisions in a round, each by what the seat could see at the time."""

from collections.abc import Sequence

from msgspec.structs import replace

from cardhall.blackjack.chart import card_name, column_words, situation
from cardhall.blackjack.coach import advise, house_edge
from cardhall.blackjack.coach.standards import standard_move
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.study.remembered import start
from cardhall.core.game import Deal, Review, Standard, Verdict
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP


def review(
    deal: Deal[BlackjackRules], moves: Sequence[str], seat: int, standard: Standard
) -> Review:
    """What it expects leaves side bets out."""
    round_ = start(deal)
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
            ranked = sorted(values, key=lambda each: (each != advice.best, -values[each]))
            verdict = Verdict(
                index,
                best.value,
                cost,
                habit(view, move),
                values=[(each.value, bet * values[each]) for each in ranked],
                leak=f"blackjack_study.leak.{_leak(view, move, best)}" if cost else "",
            )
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


def _leak(view: BlackjackView, made: Move, best: Move) -> str:
    """The kind of mistake, as a teacher would group them."""
    if Move.INSURE in view.answers or Move.EVEN_MONEY in view.answers:
        return "misses_insurance" if made is Move.DECLINE else "insures"
    for move in (Move.SPLIT, Move.DOUBLE, Move.SURRENDER):
        if move in (made, best):
            return f"misses_{move}" if move is best else f"{move}s"
    kind, _, up = situation(view)
    if kind == "soft":
        return "soft"
    weak = 2 <= up <= 6 if isinstance(up, int) else 12 <= up.points <= 16 and not up.soft
    return f"{made}s_{'low' if weak else 'high'}"
