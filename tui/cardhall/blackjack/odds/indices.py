"""Finds each index: the whole count at which changing a move gains the most over a shoe."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np

from cardhall.blackjack import counting
from cardhall.blackjack.chart import Cell, ChartMove
from cardhall.blackjack.counting.index_plays import ORDER, Choice, IndexPlay, Indices, choose
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds.analysis import Analysis, analyse
from cardhall.blackjack.odds.chart import chart_of, column_of, row_of
from cardhall.blackjack.odds.depths import COUNTS, Depths
from cardhall.blackjack.odds.hands import CARDS, NATURAL, SIZE, Flags, Floats, Ints, hand_of
from cardhall.blackjack.odds.tilted import SHOES, deals_of

LEAST_GAIN = 1e-7
"""A play that gains less in a round is left out."""


def work_out(rules: BlackjackRules, system: System) -> Indices:
    fresh = analyse(rules, counting.unseen(rules))
    chart, search = chart_of(rules, fresh), _Search(rules, system, fresh)
    members = defaultdict[Cell, list[int]](list)
    deals = search.deals
    for place, (hand, up) in enumerate(zip(deals.hands.tolist(), deals.ups.tolist(), strict=True)):
        members[Cell(*row_of(rules, hand), column_of(rules, up))].append(place)
    plays, choices = list[IndexPlay](), {}
    for cell, entry in chart.cells.items():
        gains = dict(search.choices(np.array(members[cell]), entry)) if members[cell] else {}
        if found := list(_plays(cell, gains)):
            plays += found
            choices[cell] = tuple(gains)
    insurance, gain = search.insurance() if rules.insures else (None, 0.0)
    return Indices(insurance, gain, tuple(sorted(plays, key=lambda play: -play.gain)), choices)


class _Search:
    def __init__(self, rules: BlackjackRules, system: System, fresh: Analysis) -> None:
        self._rules = rules
        self.deals = deals = deals_of(rules, system, fresh)
        self._weights = cache(Depths(rules, system, deals.tilts).weights)
        out = CARDS[deals.hands] + CARDS[deals.ups]
        self._out: Floats = np.column_stack([out[:, 10], out[:, :10] @ system.tags])

    def choices(self, members: Ints, entry: ChartMove) -> Iterator[tuple[Choice, float]]:
        """Each move that a cell's first two cards allow, with what its index gains."""
        values = {move: each[members] for move, each in self.deals.values.items()}
        opening = SIZE[self.deals.hands[members]] == 2
        moves = [m for m in (*ORDER, Move.HIT) if np.isfinite(values[m][opening]).any()]
        # The counts at which a hand of two cards has made none of the moves so far.
        undecided = np.ones(len(COUNTS), np.bool_)
        for place, move in enumerate(moves[:-1]):
            others = np.fmax.reduce([values[other] for other in moves[place + 1 :]])
            leads = np.nan_to_num(values[move] - others)
            gains = self._by_count(members[opening], leads[opening]) * undecided
            gains += self._by_count(members[~opening], leads[~opening])
            if any(charted in moves[place:] for charted in entry):
                usual = move is next(charted for charted in entry if charted in moves[place:])
            else:
                usual = bool(self.deals.chances[members] * opening @ leads[:, SHOES // 2] > 0)
            choice, gain = _best_index(move, usual, gains)
            yield choice, gain
            undecided &= ~_made(choice)

    def insurance(self) -> tuple[int | None, float]:
        deals = self.deals
        offered = (deals.ups == hand_of([1])) & (SIZE[deals.hands] == 2)
        offered &= (deals.hands != NATURAL) | (not self._rules.payout.natural_wins_ties)
        members = np.flatnonzero(offered)
        gains = self._by_count(members, (3 * deals.tens[members] - 1) / 2)
        choice, gain = _best_index(Move.INSURE, False, gains)
        return (choice.at, gain) if choice.rising else (None, 0.0)

    def _by_count(self, members: Ints, leads: Floats) -> Floats:
        """What making a move at each count gains for a round, from its lead in each shoe."""
        alike = defaultdict[tuple[int, float], Floats](lambda: np.zeros(SHOES))
        weighted = leads * self.deals.chances[members, None]
        for (cards, tags), row in zip(self._out[members].tolist(), weighted, strict=True):
            alike[int(cards), tags] += row
        return sum((self._weights(*out) @ row for out, row in alike.items()), np.zeros(len(COUNTS)))


def _best_index(move: Move, usual: bool, gains: Floats) -> tuple[Choice, float]:
    """It has an index only if that beats both always making the move and never making it."""
    below = gains.cumsum() - gains
    always = float(gains.sum())
    rising = bool(always - below.min() >= below.max())
    totals = always - below if rising else below
    best = int(totals.argmax())
    if totals[best] - max(always, 0) < LEAST_GAIN:
        return Choice(move, usual), 0.0
    return Choice(move, usual, int(COUNTS[best]), rising), float(totals[best]) - always * usual


def _made(choice: Choice) -> Flags:
    made = np.full(len(COUNTS), choice.usual)
    return made if choice.at is None else (choice.at <= COUNTS) == choice.rising


def _plays(cell: Cell, gains: dict[Choice, float]) -> Iterator[IndexPlay]:
    choices = list(gains)
    for place, (choice, gain) in enumerate(gains.items()):
        if choice.at is not None:
            sides = (
                choose(choices[place:], count, [*Move]) for count in (choice.at, choice.at - 1)
            )
            yield IndexPlay(cell, choice.at, next(sides), next(sides), gain)
