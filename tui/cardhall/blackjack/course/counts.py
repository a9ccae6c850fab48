"""Exercises on counting: the running count, the discard tray, the true count and the bet."""

import math
from random import Random

from cardhall.blackjack.coach.ramp import Ramp, limits_of
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.course.exercise import Exercise, figure, signed
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.game import Limits
from cardhall.core.language import Phrase


def count_name(system: System) -> Phrase:
    """Of the count that bets and indices go by."""
    return Phrase(f"drills.count.{'true' if system.balanced else 'running'}")


def drift(rules: BlackjackRules, system: System) -> int:
    """What one of this table's decks adds up to."""
    return sum(map(system.tag, rules.deck))


def ramp_bet(limits: Limits, ramp: Ramp, count: int) -> int:
    """In whole chips: a unit is the smallest bet, and the limits hold."""
    return limits.nearest(round(ramp.units(count) * limits.min))


def bet_at(rules: BlackjackRules, ramp: Ramp, count: int) -> int:
    return ramp_bet(limits_of(rules), ramp, count)


def running_exercise(rules: BlackjackRules, system: System, size: int, rng: Random) -> Exercise:
    cards = tuple(rng.sample(rules.deck, size))
    tags = [system.tag(card) for card in cards]
    reason = Phrase(
        "drills.count.sum",
        plus=signed(sum(tag for tag in tags if tag > 0)),
        minus=signed(sum(tag for tag in tags if tag < 0)),
        total=signed(sum(tags)),
    )
    question = Phrase("drills.count.ask_running")
    return Exercise(
        answer=sum(tags), reasons=(reason,), question=question, passing=cards, is_count=True
    )


def tray_step(rules: BlackjackRules) -> float:
    """The part of a deck that the tray is read to."""
    return 0.5 if (rules.decks or 0) > 2 else 0.25


def tray_leeway(rules: BlackjackRules) -> float:
    return 0.5 if (rules.decks or 0) > 3 else 0


def tray_exercise(rules: BlackjackRules, rng: Random) -> Exercise:
    gone, left = _depth(rules, rng)
    cards = round(gone * len(rules.deck))
    reason = Phrase(
        "drills.count.tray", cards=cards, gone=figure(gone), decks=rules.decks, left=figure(left)
    )
    question = Phrase("drills.count.ask_tray", step=figure(tray_step(rules)))
    return Exercise(
        answer=left,
        reasons=(reason,),
        question=question,
        tray=cards,
        hides_scale=True,
        within=tray_leeway(rules),
    )


def true_exercise(rules: BlackjackRules, system: System, wanted: int, rng: Random) -> Exercise:
    """Its answer is near the `wanted` count."""
    gone, left = _depth(rules, rng)
    usual = round(drift(rules, system) * gone)
    excess = math.ceil((wanted + 0.9 * rng.random()) * left)
    answer, running = math.floor(excess / left), signed(excess + usual)
    division = Phrase(
        "drills.count.divided" if excess % left else "drills.count.divided_evenly",
        running=signed(excess),
        left=figure(left),
        exact=signed(excess / left),
        total=signed(answer),
    )
    first = Phrase("drills.count.drift", running=running, usual=signed(usual), rest=signed(excess))
    return Exercise(
        answer=answer,
        reasons=(first, division) if usual else (Phrase("drills.count.divide"), division),
        question=Phrase("drills.count.ask_true", running=running, left=figure(left)),
        tray=round(gone * len(rules.deck)),
        is_count=True,
    )


def bet_exercise(rules: BlackjackRules, system: System, ramp: Ramp, rng: Random) -> Exercise:
    """With a balanced system, the true count has to be worked out first."""
    count = rng.choice([ramp.steps[0][0] - 1, *(at for at, _ in ramp.steps)])
    count += rng.choice((0, 0, 0, -1, 1))
    question = Phrase("drills.count.ask_bet_running", running=signed(count), unit=rules.stakes.min)
    step = true_exercise(rules, system, count, rng) if system.balanced else None
    if step and step.question:
        count = int(step.answer)
        question = Phrase("drills.count.ask_bet", unit=rules.stakes.min, **step.question.values)
    bet = bet_at(rules, ramp, count)
    reason = Phrase(
        "drills.count.bet", at=signed(count), count=round(ramp.units(count)), bet=f"{bet:,}"
    )
    return Exercise(
        answer=bet,
        reasons=(*(step.reasons if step else ()), reason),
        question=question,
        tray=step.tray if step else None,
    )


def _depth(rules: BlackjackRules, rng: Random) -> tuple[float, float]:
    """The decks dealt and left, somewhere up to the cut card."""
    decks, step = rules.decks or 1, tray_step(rules)
    gone = step * rng.randint(1, max(int(decks * rules.shoe.penetration / step), 3))
    return gone, decks - gone
