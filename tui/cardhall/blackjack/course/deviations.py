"""Where a count changes the best move."""

from itertools import cycle, islice, takewhile
from random import Random

from msgspec.structs import replace

from cardhall.blackjack import counting
from cardhall.blackjack.chart import Cell, cell_words
from cardhall.blackjack.coach.indices import indices
from cardhall.blackjack.counting.index_plays import ORDER, IndexPlay, Indices, choose
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.course.cells import situation
from cardhall.blackjack.course.counts import count_name
from cardhall.blackjack.course.exercise import Exercise, move_name, signed
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.language import Phrase

PLAYS_TAUGHT = 10
# A count that would take more than this share of any value out of the shoe gets no figures.
_MOST_LOST = 0.45


def shoe_at(rules: BlackjackRules, system: System, count: int) -> list[float] | None:
    """A whole shoe in which each value has gained or lost cards in proportion to its tag."""
    from cardhall.blackjack.odds.tilted import centred_tags, tag_variance

    tilt = counting.mean_true_count(rules, system, count) / len(rules.deck)
    lost = (centred_tags(rules, system) * tilt / tag_variance(rules, system)).tolist()
    full = counting.unseen(rules) or ()
    return (
        None if max(lost) > _MOST_LOST else [n * (1 - x) for n, x in zip(full, lost, strict=True)]
    )


def index_lines(rules: BlackjackRules, system: System) -> list[tuple[str, Phrase]]:
    """Each index taught, and what to do from there up."""
    found = indices(rules, system)
    lines = [
        (
            signed(play.at).rjust(3),
            Phrase(
                "course.index.without" if _set_aside(found, play) else "course.index.play",
                hand=cell_words(play.cell),
                above=move_name(play.above),
                below=move_name(play.below),
                other=move_name(next(iter(_set_aside(found, play)), play.below)),
            ),
        )
        for play in found.plays[:PLAYS_TAUGHT]
    ]
    if found.insurance is not None:
        lines.insert(0, (signed(found.insurance).rjust(3), Phrase("course.index.insurance")))
    return lines


def index_exercises(
    rules: BlackjackRules, system: System, size: int, rng: Random
) -> list[Exercise]:
    found = indices(rules, system)
    plays, made = found.plays[:PLAYS_TAUGHT], []
    if found.insurance is not None:
        question = Phrase("drills.index.ask_insurance", name=count_name(system))
        reason = Phrase("drills.index.insurance", at=signed(found.insurance))
        view = situation(rules, Cell("hard", 19, 1), rng)
        made.append(
            Exercise(
                answer=found.insurance,
                reasons=(reason,),
                question=question,
                view=view,
                is_count=True,
            )
        )
    for play in islice(cycle(plays), size - len(made)):
        made.append(index_exercise(rules, system, play, rng.choice((-2, -1, 0, 1)), rng))
    return rng.sample(made, len(made))


def index_exercise(
    rules: BlackjackRules, system: System, play: IndexPlay, offset: int, rng: Random
) -> Exercise:
    """At a count that is `offset` from the index."""
    found, view, count = indices(rules, system), situation(rules, play.cell, rng), play.at + offset
    aside = _set_aside(found, play)
    refused = dict.fromkeys(aside, Phrase("drills.index.set_aside"))
    view = replace(view, answers={**view.answers, **refused})
    expected = play.above if count >= play.at else play.below
    if choose(found.choices[play.cell], count, view.legal_moves) is not expected:
        # Another of the cell's indices lies close by.
        count = play.at - (count < play.at)
    reasons = [
        Phrase(
            f"drills.index.{'above' if count >= play.at else 'below'}",
            at=signed(play.at),
            now=signed(count),
            move=move_name(expected),
        )
    ]
    if shoe := shoe_at(rules, system, count):
        usual = counting.one_deck(rules)[-1] / len(rules.deck)
        reasons.append(
            Phrase("drills.index.tens", now=f"{shoe[-1] / sum(shoe):.1%}", usual=f"{usual:.1%}")
        )
    question = Phrase(
        "drills.index.ask_without" if aside else "drills.index.ask",
        name=count_name(system),
        now=signed(count),
        other=move_name(next(iter(aside), expected)),
    )
    return Exercise(answer=expected, reasons=tuple(reasons), question=question, view=view)


def _set_aside(found: Indices, play: IndexPlay) -> list[Move]:
    """The moves that would come first: 16 has an index to stand only if it cannot surrender."""
    earlier = takewhile(lambda move: move not in (play.above, play.below), ORDER)
    made = {c.move for c in found.choices[play.cell] if c.made(play.at) or c.made(play.at - 1)}
    return [move for move in earlier if move in made]
