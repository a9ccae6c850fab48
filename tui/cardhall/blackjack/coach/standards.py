"""The move that the chart or a count calls for, and why the coach may call for another."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from cardhall.blackjack import counting
from cardhall.blackjack.chart import situation
from cardhall.blackjack.coach import position_of, strategy_chart
from cardhall.blackjack.coach.advice import Advice, answer
from cardhall.blackjack.coach.indices import indices, known
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.odds.position import Position, TooFewCards
from cardhall.core.game import Standard
from cardhall.core.language import Phrase

# The places of each kind of card among the counts of unseen values.
_KINDS = {"aces": range(1), "low": range(1, 6), "middle": range(6, 9), "tens": range(9, 10)}
_SHOE = 400


def standard_move(view: BlackjackView, standard: Standard) -> Move | None:
    """`None` where the standard is perfect play."""
    if standard.kind == "perfect":
        return None
    if standard.kind == "count":
        rules, system = view.rules, standard.system
        found = known(rules, system) or (standard.indices or partial(indices, system=system))(rules)
        count = counting.count(rules, (*view.earlier, *view.showing), system)
        return found.move_for(view, count) or chart_move(view)
    return chart_move(view)


def chart_move(view: BlackjackView) -> Move:
    """For a hand that the chart has no row for, the best move off a fresh shoe."""
    assert view.decision is not None
    question = view.decision.question
    if question in (Question.INSURANCE, Question.EVEN_MONEY):
        return Move.DECLINE
    if question is Question.SURRENDER:
        # The chart has one answer for this question and the next.
        opening = dict.fromkeys(position_of(view).moves)
        entry = strategy_chart(view.rules).cells.get(situation(replace(view, answers=opening)))
        return Move.SURRENDER if entry and entry.best is Move.SURRENDER else Move.DECLINE
    entry = strategy_chart(view.rules).cells.get(situation(view))
    for move in entry if entry and question is Question.PLAY else ():
        if move in view.legal_moves:
            return move
    return answer(_from_a_fresh_shoe(position_of(view)), question).best


def departure(view: BlackjackView, advice: Advice) -> Phrase | None:
    """Why the coach's move is not the chart's; `None` if it is."""
    assert view.decision is not None
    usual, question = chart_move(view), view.decision.question
    if advice.values[usual] >= advice.values[advice.best]:
        return None
    position = position_of(view)
    fresh, said = _from_a_fresh_shoe(position), {"move": Phrase(f"blackjack.move.{usual}")}

    def gain(unseen: Sequence[int] | None) -> float:
        values = answer(replace(position, unseen=unseen), question).values
        return values[advice.best] - values[usual]

    if position.unseen is None or fresh.unseen is None or gain(fresh.unseen) > 0:
        return Phrase("odds.departs.hand", **said)
    # The cause is the kind of card that gains the most if only its share is as it is now.
    shares = {
        kind: (_share(position.unseen, at), _share(fresh.unseen, at)) for kind, at in _KINDS.items()
    }
    try:
        kind = max(
            _KINDS, key=lambda k: gain(_with_share(fresh.unseen or (), _KINDS[k], shares[k][0]))
        )
    except TooFewCards:
        return Phrase("odds.departs.hand", **said)
    now, usually = shares[kind]
    return Phrase(
        f"odds.departs.{'more' if now > usually else 'fewer'}",
        cards=Phrase(f"odds.departs.{kind}"),
        now=f"{now:.1%}",
        usually=f"{usually:.1%}",
        **said,
    )


def _from_a_fresh_shoe(position: Position) -> Position:
    """As if the hand and the dealer's cards were all that had been seen."""
    rules, cards = position.rules, [*position.cards, *position.up_cards]
    unseen, tens = counting.unseen(rules, cards), counting.unseen_tens(rules, cards)
    return replace(position, unseen=unseen, tens=tens, suited=cards)


def _share(unseen: Sequence[int], places: range) -> float:
    return sum(unseen[place] for place in places) / max(sum(unseen), 1)


def _with_share(unseen: Sequence[int], places: range, share: float) -> list[int]:
    """A large shoe, so that rounding to whole cards changes little."""
    usually = _share(unseen, places)
    inside, outside = share / (usually or 1), (1 - share) / (1 - usually)
    scale = _SHOE / sum(unseen)
    return [round(scale * n * (inside if at in places else outside)) for at, n in enumerate(unseen)]
