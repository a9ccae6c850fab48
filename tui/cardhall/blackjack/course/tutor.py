"""Watches a counter at the table: asks for the count now and then, and judges their bets."""

import math
from collections.abc import Collection, Iterable
from random import Random
from typing import NamedTuple

from cardhall.blackjack import counting
from cardhall.blackjack.coach.ramp import ramp_for
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.course.counts import ramp_bet, tray_step
from cardhall.blackjack.course.exercise import signed
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.blackjack.preferences import Aids
from cardhall.core.cards import Card
from cardhall.core.game import Limits
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP

# The fewest and the most rounds from one question to the next.
QUIZ_GAP = 3, 6


class Verdict(NamedTuple):
    right: bool
    said: Phrase


class Tutor:
    def __init__(self) -> None:
        self.answers: list[Verdict] = []
        self.bets: list[Verdict] = []
        self._rng = Random()
        self._quiz_after = self._rng.randint(*QUIZ_GAP)

    def wants_count(self, rounds: int) -> bool:
        """Once the player has finished so many."""
        return rounds >= self._quiz_after

    def put_off(self, rounds: int) -> None:
        self._quiz_after = rounds + self._rng.randint(*QUIZ_GAP)

    def judge_count(
        self, rules: BlackjackRules, seen: Collection[Card], system: System, given: float
    ) -> Verdict:
        running = counting.running_count(rules, seen, system)
        right = given == running
        key = "drills.quiz.right" if right else "drills.quiz.wrong"
        self.answers.append(Verdict(right, Phrase(key, total=signed(running), given=signed(given))))
        return self.answers[-1]

    def judge_bet(
        self, view: BlackjackView, limits: Limits, balance: int, system: System, aids: Aids
    ) -> Verdict:
        """Each spot's, by the count before the deal. `balance` is what is left beside the bets."""
        bets = [view.seats[place].bet // CHIP for place in view.mine]
        count = counting.count(view.rules, view.earlier, system.for_bets)
        affordable = limits.within((balance // CHIP + sum(bets)) // len(bets))
        ramp = ramp_for(view.rules, system, aids.ramp)
        wanted = ramp_bet(affordable, ramp, count)
        estimates = [count] if aids.count else _estimates(view.rules, view.earlier, system.for_bets)
        near = set(bets) <= {ramp_bet(affordable, ramp, each) for each in estimates}
        key = "right" if set(bets) == {wanted} else "near" if near else "wrong"
        said = Phrase(f"drills.ramp.{key}", at=signed(count), bet=f"{wanted:,}")
        self.bets.append(Verdict(key != "wrong", said))
        return self.bets[-1]


def _estimates(rules: BlackjackRules, seen: Collection[Card], system: System) -> Iterable[int]:
    """The counts that a player may fairly arrive at, who judges the decks left by eye."""
    if not (system.balanced and rules.decks):
        return [counting.count(rules, seen, system)]
    gone, step = len(seen) / len(rules.deck), tray_step(rules)
    left = rules.decks - gone
    excess = sum(map(system.tag, seen)) - counting.deck_total(rules, system) * gone
    ends = [math.floor(excess / decks) for decks in (max(left - step, left / 2), left + step)]
    return range(min(ends), max(ends) + 1)


def score(verdicts: Collection[Verdict]) -> str:
    return f"{sum(verdict.right for verdict in verdicts)}/{len(verdicts)}"
