"""Choosing a casino's table by its placard: what each line on one costs in an hour."""

from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from cardhall.blackjack.coach import house_edge
from cardhall.blackjack.coach.side_odds import side_bet_edges
from cardhall.blackjack.course.exercise import Exercise
from cardhall.blackjack.engine.paytable import SideBet
from cardhall.blackjack.engine.rules import BlackjackRules, Dealer, Payout
from cardhall.blackjack.simulate.lab import ROUNDS_PER_HOUR
from cardhall.core.language import Phrase, named
from cardhall.settings.folders import shipped, toml_files
from cardhall.settings.presets import Presets

PLAYERS = 5
ROUNDS = ROUNDS_PER_HOUR[PLAYERS - 1]
# A continuous shuffler deals about a fifth more rounds, by Michael Shackleford's reckoning.
SHUFFLER_ROUNDS = round(1.2 * ROUNDS)
# Two placards are set side by side only if one costs this many times as much as the other.
_CLEARLY_DEARER = 1.15


class Placard(NamedTuple):
    """A table of six decks, with the default rules but for these."""

    six_to_five: bool = False
    hits_soft_17: bool = False
    shuffler: bool = False
    side_bet: str = ""
    """The id of a well-known one, which the player makes in every round."""

    def cost(self, bet: int) -> float:
        """What the chart loses in an hour, in chips."""
        rules = BlackjackRules(
            dealer=Dealer(soft_17="hit" if self.hits_soft_17 else "stand"),
            payout=Payout(blackjack="6:5" if self.six_to_five else "3:2"),
        )
        won = bet * house_edge(rules)
        if self.side_bet:
            offered = replace(rules, side_bets={self.side_bet: well_known()[self.side_bet]})
            won += side_stake(bet) * side_bet_edges(offered)[self.side_bet]
        return -won * (SHUFFLER_ROUNDS if self.shuffler else ROUNDS)

    @property
    def lines(self) -> tuple[Phrase, ...]:
        return (
            Phrase("placards.placard.pays", ratio="6:5" if self.six_to_five else "3:2"),
            Phrase(f"placards.placard.{'hits' if self.hits_soft_17 else 'stands'}"),
            Phrase(f"placards.placard.{'shuffler' if self.shuffler else 'shoe'}"),
            *([named(well_known()[self.side_bet].name)] if self.side_bet else []),
        )


GOOD = Placard()
WORST = Placard(True, True, True, "ladies")


@cache
def well_known() -> dict[str, SideBet]:
    tables = (
        Presets().load(str(file)) for file in toml_files(shipped("config") / "side_bets").values()
    )
    rules = (table.rules for table in tables if isinstance(table.rules, BlackjackRules))
    return {key: bet for each in rules for key, bet in each.offered.items()}


def side_stake(bet: int) -> int:
    return max(bet // 2, 1)


def amount(chips: float) -> str:
    return f"{chips:,.2f}"


def extra_costs(bet: int) -> list[tuple[str, Phrase]]:
    """What each line of a placard adds to an hour at the good table."""
    said = {
        GOOD._replace(six_to_five=True): Phrase("placards.cost.six_to_five"),
        GOOD._replace(hits_soft_17=True): Phrase("placards.cost.soft_17"),
        GOOD._replace(shuffler=True): Phrase("placards.cost.shuffler", rounds=SHUFFLER_ROUNDS),
    }
    for side in sorted((Placard(side_bet=key) for key in well_known()), key=lambda p: -p.cost(bet)):
        name = named(well_known()[side.side_bet].name)
        said[side] = Phrase("placards.cost.side_bet", name=name, side=f"{side_stake(bet):,}")
    return [(f"+{amount(each.cost(bet) - GOOD.cost(bet))}", why) for each, why in said.items()]


def placard_exercises(bet: int, size: int, rng: Random) -> list[Exercise]:
    """The first pairs differ in one line, each in another, and the rest in any."""
    switches = (False, True)
    every = [Placard(*p) for p in product(switches, switches, switches, ("", "", *well_known()))]
    faults = (
        Placard(True),
        Placard(False, True),
        Placard(False, False, True),
        Placard(side_bet="pairs"),
    )
    pairs = [rng.sample((GOOD, fault), 2) for fault in faults]
    while len(pairs) < size:
        pair = rng.sample(every, 2)
        low, high = sorted(placard.cost(bet) for placard in pair)
        if high >= _CLEARLY_DEARER * low:
            pairs.append(pair)
    return [_exercise(bet, *pair) for pair in pairs[:size]]


def _exercise(bet: int, one: Placard, other: Placard) -> Exercise:
    costs = one.cost(bet), other.cost(bet)
    asked = "placards.ask_side" if one.side_bet or other.side_bet else "placards.ask"
    return Exercise(
        answer=1 + costs.index(min(costs)),
        reasons=(Phrase("placards.costs", one=amount(costs[0]), other=amount(costs[1])),),
        question=Phrase(asked, bet=f"{bet:,}", side=f"{side_stake(bet):,}"),
        placards=(one.lines, other.lines),
    )
