"""Exercises on the chart, and why each answer is right."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from random import Random

from cardhall.blackjack.chart import ACE_LAST, Cell, Chart, Kind, card_name
from cardhall.blackjack.coach.advice import Advice, answer, described
from cardhall.blackjack.course.cells import situation
from cardhall.blackjack.course.exercise import Exercise, move_name
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.core.cards import Card, parse_cards
from cardhall.core.language import Phrase

_TRIES = 8
# A move that leads by less than this share of the bet is a close call.
_CLOSE = 0.01


def chart_exercise(rules: BlackjackRules, chart: Chart, cell: Cell, rng: Random) -> Exercise:
    """The hand is one for which the chart's move is also the best for those very cards."""
    best = chart.cells[cell].best
    for _ in range(_TRIES):
        view = situation(rules, cell, rng)
        advice, values = _worth(view)
        if agrees := values[best] >= max(values.values()):
            break
    reasons = [_reason(view, best, advice, values)]
    others = max(value for move, value in values.items() if move != best)
    if not agrees or values[best] - others < _CLOSE:
        reasons.append(Phrase("drills.why.close" if agrees else "drills.why.on_average"))
    against = {
        move: fault for move in values if move != best and (fault := _fault(view, move, best))
    }
    return Exercise(
        answer=best, reasons=tuple(reasons), view=view, cell=cell, values=values, against=against
    )


def rules_of_thumb(chart: Chart, kind: Kind) -> Iterator[tuple[str, list[Phrase]]]:
    """Each band of rows in words, without surrender. For a chart whose columns are up cards."""

    def row(points: int) -> list[Move]:
        cells = (chart.cells[Cell(kind, points, up)] for up in ACE_LAST)
        return [c.otherwise if c.best is Move.SURRENDER and c.otherwise else c.best for c in cells]

    for moves, alike in groupby(chart.totals(kind), row):
        # The usual move is hitting, wherever a row has any.
        usual = Move.HIT if Move.HIT in moves else moves[-1]
        said = [
            Phrase(
                "course.thumb.against", move=move_name(move), ups=_spans([m is move for m in moves])
            )
            for move in dict.fromkeys(moves)
            if move is not usual
        ]
        last = Phrase(
            "course.thumb.otherwise" if said else "course.thumb.always", move=move_name(usual)
        )
        yield band_name(kind, list(alike)), [*said, last]


def dealer_busts(rules: BlackjackRules) -> dict[str, str]:
    """The up cards with which the dealer busts most and least often, against a hard 16."""
    hand = parse_cards("K 6")
    ups = {card_name(VALUES[rank]): [Card(rank)] for rank in "23456789QA"}
    busts = {n: answer(described(rules, hand, up, [])).dealer["bust"] for n, up in ups.items()}
    weak, strong = max(busts, key=busts.__getitem__), min(busts, key=busts.__getitem__)
    return {
        "weak": weak,
        "often": f"{busts[weak]:.0%}",
        "strong": strong,
        "seldom": f"{busts[strong]:.0%}",
    }


def band_name(kind: Kind, totals: list[int]) -> str:
    if kind == "pair":
        return " ".join(f"{card_name(n)},{card_name(n)}" for n in totals)
    return f"{totals[0]}–{totals[-1]}" if totals[1:] else str(totals[0])


def _spans(marked: list[bool]) -> str:
    """The marked up cards, as "2–6, 9"."""
    runs = groupby(zip(marked, map(card_name, ACE_LAST), strict=True), lambda pair: pair[0])
    spans = [[name for _, name in run] for wanted, run in runs if wanted]
    return ", ".join(f"{span[0]}–{span[-1]}" if span[1:] else span[0] for span in spans)


def _worth(view: BlackjackView) -> tuple[Advice, Mapping[Move, float]]:
    """Where surrender comes before the peek, so do all the values."""
    cards, up = ([c for c in hand.cards if c] for hand in (view.seats[0].hands[0], view.dealer))
    position = described(view.rules, cards, up, [])
    advice = answer(position)
    if not position.surrenders_first:
        return advice, advice.values
    natural = position.hidden_natural
    values = {move: (1 - natural) * value - natural for move, value in advice.values.items()}
    return advice, values | {Move.SURRENDER: -0.5}


def _reason(
    view: BlackjackView, best: Move, advice: Advice, values: Mapping[Move, float]
) -> Phrase:
    points = view.seats[0].hands[0].total.points
    dealer_busts = advice.dealer.get("bust", 0)
    lower = sum(p for end, p in advice.dealer.items() if end.isdigit() and int(end) < points)
    next_best = max(value for move, value in values.items() if move != best)
    certain = view.rules.exposed and advice.dealer.get(str(view.dealer.total.points), 0) > 0.999
    if best in view.free:
        key = f"free_{best}"
    elif best is Move.STAND and certain and lower:
        key = "stand_ahead"
    elif best is Move.HIT and certain and not lower:
        key = "hit_beaten"
    elif best is Move.STAND:
        key = "stand_stiff" if advice.bust and points < 17 else "stand"
    elif best is Move.HIT:
        key = "hit_risky" if advice.bust else "hit_safe"
    elif best is Move.SPLIT:
        key = "split_less" if values[best] < 0 else "split_turns" if next_best < 0 else "split_more"
    else:
        key = "double_rescue" if best is Move.DOUBLE and values[best] < 0 else best.value
    return Phrase(
        f"drills.why.{key}",
        total=points,
        theirs=view.dealer.total.points,
        bust=f"{advice.bust or 0:.0%}",
        dealer=f"{dealer_busts:.0%}",
        wins=f"{dealer_busts + lower:.0%}",
        best=f"{100 * abs(values[best]):.1f}",
        other=f"{100 * abs(next_best):.1f}",
    )


def _fault(view: BlackjackView, move: Move, best: Move) -> Phrase | None:
    if move is Move.DOUBLE and best is Move.HIT:
        return Phrase("drills.fault.double")
    if move is Move.SPLIT and best is not Move.SURRENDER:
        return Phrase("drills.fault.split", total=view.seats[0].hands[0].total.points)
    return Phrase("drills.fault.surrender") if move is Move.SURRENDER else None
