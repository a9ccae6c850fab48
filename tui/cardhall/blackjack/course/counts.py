"""Exercises on counting: the running count, the discard tray, the true count and the bet."""

import math
from random import Random

from cardhall.blackjack.coach.ramp import Ramp, limits_of
from cardhall.blackjack.counting import deck_total
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.course.exercise import Exercise, figure, signed
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.game import Limits
from cardhall.core.language import Phrase


def count_name(system: System) -> Phrase:
    """Of the count that bets and indices go by."""
    return Phrase(f"drills.count.{'true' if system.balanced else 'running'}")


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
    step = 0.5 if any(system.tag(card) % 1 for card in rules.deck) else 1
    return Exercise(
        answer=sum(tags),
        reasons=(reason,),
        question=question,
        passing=cards,
        step=step,
        is_count=True,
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
        step=tray_step(rules),
        within=tray_leeway(rules),
    )


def true_exercise(rules: BlackjackRules, system: System, wanted: int, rng: Random) -> Exercise:
    """Its answer is near the `wanted` count."""
    return _true_exercise(rules, system, *_shoe_near(rules, wanted, rng))


def _shoe_near(rules: BlackjackRules, count: int, rng: Random) -> tuple[float, float]:
    """The decks dealt, and how far the running count is above the usual."""
    gone, left = _depth(rules, rng)
    return gone, math.ceil((count + 0.9 * rng.random()) * left)


def _true_exercise(rules: BlackjackRules, system: System, gone: float, excess: float) -> Exercise:
    left, usual = (rules.decks or 1) - gone, round(deck_total(rules, system) * gone)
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
    step, reasons = None, tuple[Phrase, ...]()
    if system.balanced:
        gone, excess = _shoe_near(rules, count, rng)
        step = _true_exercise(rules, system, gone, excess)
        assert step.question is not None
        count, reasons, facts = int(step.answer), step.reasons, step.question.values
        question = Phrase("drills.count.ask_bet", unit=rules.stakes.min, **facts)
        if system.ace_side_count:
            # That count is the one for betting, so what is told lacks the aces' part.
            due = round(4 * gone)
            spare = rng.randint(max(-3, due - 4 * (rules.decks or 1)), min(3, due))
            added = spare * system.ace_side_count
            running = excess + round(deck_total(rules, system) * gone) - added
            told = {"running": signed(running), "left": facts["left"], "aces": due - spare}
            question = Phrase("drills.count.ask_bet_aces", unit=rules.stakes.min, **told)
            sums = {"spare": signed(spare), "added": signed(added), "total": facts["running"]}
            reasons = (Phrase("drills.count.aces", due=due, **sums), *reasons)
    bet = bet_at(rules, ramp, count)
    reason = Phrase(
        "drills.count.bet", at=signed(count), count=round(ramp.units(count)), bet=f"{bet:,}"
    )
    return Exercise(
        answer=bet,
        reasons=(*reasons, reason),
        question=question,
        tray=step.tray if step else None,
    )


def _depth(rules: BlackjackRules, rng: Random) -> tuple[float, float]:
    """The decks dealt and left, somewhere up to the cut card."""
    decks, step = rules.decks or 1, tray_step(rules)
    gone = step * rng.randint(1, max(int(decks * rules.shoe.penetration / step), 3))
    return gone, decks - gone
