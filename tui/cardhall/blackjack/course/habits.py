"""The drill of a habit from the review, or of a leak."""

from collections.abc import Iterator
from itertools import cycle
from random import Random

from cardhall.blackjack.chart import Cell, Column
from cardhall.blackjack.coach import advise
from cardhall.blackjack.coach.indices import indices
from cardhall.blackjack.course import cells
from cardhall.blackjack.course.counts import count_name
from cardhall.blackjack.course.deviations import index_exercise
from cardhall.blackjack.course.exercise import Exercise, signed
from cardhall.blackjack.course.lessons import Course
from cardhall.blackjack.engine.hand import VALUES, Move, total
from cardhall.blackjack.engine.legality import ANSWERS, Question
from cardhall.blackjack.engine.round import BlackjackRound
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.summary import offer
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.core.cards import shuffled
from cardhall.core.game import Deal
from cardhall.core.language import Phrase

_ROUNDS = 400
_LEAK_SIZE = 12
# From an index, the counts that a counter is asked about.
_OFFSETS = (-2, -1, 0, 0, 1, -1)


def habit_exercises(course: Course, habit: Phrase, counting: bool, rng: Random) -> list[Exercise]:
    """With `counting`, a hand that has an index is asked on both sides of it.

    A leak names its `habits`. There are none if these rules never put the habit's question.
    """
    if isinstance(several := habit.values.get("habits"), list):
        each = (habit_exercises(course, one, counting, rng) for one in several)
        made = [found for some in each for found in some[: _LEAK_SIZE // len(several)]]
        return rng.sample(made, len(made))
    kind, points, up = cells.read_habit(habit)
    if kind in ("insurance", "money"):
        question = Question.INSURANCE if kind == "insurance" else Question.EVEN_MONEY
        return _insurance(course, question, counting, rng)
    if kind == "double":
        return _rescues(course.rules, points, up, rng)
    # A hand of three cards can have a total that the chart has no row for.
    column = [cell for cell in course.chart.cells if (cell.kind, cell.up) == (kind, up)]
    if not column:
        return []
    return _around(course, min(column, key=lambda cell: abs(cell.total - points)), counting, rng)


def _around(course: Course, cell: Cell, counting: bool, rng: Random) -> list[Exercise]:
    """The cell at the start, in the middle and at the end, among its neighbours."""
    rules, system = course.rules, course.system
    plays = [play for play in indices(rules, system).plays if play.cell == cell] if counting else []
    if plays:
        asked = zip(cycle(plays), rng.sample(_OFFSETS, len(_OFFSETS)))
        return [index_exercise(rules, system, play, offset, rng) for play, offset in asked]
    near = cells.neighbours(course.chart, cell)
    near, half = rng.sample(near, len(near)), len(near) // 2
    return course.exercises([cell, *near[:half], cell, *near[half:], cell], rng)


def _insurance(course: Course, question: Question, counting: bool, rng: Random) -> list[Exercise]:
    rules, system, take = course.rules, course.system, ANSWERS[question][0]
    index = indices(rules, system).insurance if counting else None
    views, made = _asking(rules, question, 1, rng), []
    for view, offset in zip(views, rng.sample(_OFFSETS, len(_OFFSETS)), strict=False):
        if index is None:
            left = rules.deck * (rules.decks or 1)
            seen = view.showing if rules.decks else ()
            tens = [sum(VALUES[card.rank] == 10 for card in cards) for cards in (left, seen)]
            share = (tens[0] - tens[1]) / (len(left) - len(seen))
            reasons = [Phrase(f"drills.why.no_{question}", tens=f"{share:.1%}")]
            answer, asked = Move.DECLINE, offer(view)
        else:
            answer = take if offset >= 0 else Move.DECLINE
            now, name = signed(index + offset), count_name(system)
            asked = Phrase("drills.index.ask_offer", name=name, now=now, offer=offer(view))
            reasons = [
                Phrase("drills.index.now", name=name, now=now),
                Phrase("drills.index.insurance", at=signed(index)),
            ]
        made.append(Exercise(answer=answer, reasons=tuple(reasons), question=asked, view=view))
    return made


def _rescues(rules: BlackjackRules, points: int, up: Column, rng: Random) -> list[Exercise]:
    """The habit's total three times, among the totals nearest to it."""
    by_total: dict[int, list[BlackjackView]] = {}
    for view in _asking(rules, Question.RESCUE, up, rng):
        by_total.setdefault(view.seats[0].hands[0].total.points, []).append(view)
    nearest = sorted(by_total, key=lambda other: abs(other - points))
    views = [view for at in nearest for view in by_total[at][: 3 if at == points else 1]][:9]
    made = []
    for view in rng.sample(views, len(views)):
        advice = advise(view)
        kept = advice.values[Move.STAND]
        reason = Phrase(
            f"drills.why.kept_{'wins' if kept > 0 else 'loses'}", best=f"{abs(100 * kept):.1f}"
        )
        made.append(
            Exercise(
                answer=advice.best,
                reasons=(reason,),
                question=offer(view),
                view=view,
                values=advice.values,
            )
        )
    return made


def _asking(
    rules: BlackjackRules, question: Question, up: Column, rng: Random
) -> Iterator[BlackjackView]:
    """Rounds played as far as that question, by a player who doubles any hand under 12."""
    for _ in range(_ROUNDS):
        deck = shuffled(rules.deck, rng)
        shown = cells.dealer_cards(deck, up)
        first, second, *rest = shuffled([card for card in deck if card not in shown], rng)
        if question is Question.RESCUE and total((first, second)).points > 11:
            continue
        cards = [first, shown[0], second, shown[1], *rest]
        round_ = BlackjackRound(Deal(rules, cards, [] if rules.for_points else [rules.stakes.min]))
        while (decision := (view := round_.view(0)).decision) and decision.question is not question:
            moves = (Move.DECLINE, Move.DOUBLE, Move.STAND)
            round_.apply(next(move for move in moves if move in view.legal_moves))
        if decision:
            yield view
