"""A counter's strategy: the chart and its indices, laid over the tables of the best strategy.

The best strategy stays where the chart is silent, or is a poor guide: see `goes_by_totals`.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from cardhall.blackjack.chart import Cell, Chart, Kind
from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.counting.index_plays import Indices, goes_by_totals
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.chart import column_of, row_of
from cardhall.blackjack.odds.hands import BUST, HARD, POINTS, SIZE, SOFT
from cardhall.blackjack.odds.holdings import holdings_of
from cardhall.blackjack.odds.play import may_double
from cardhall.blackjack.simulate.strategy import DECLINED, MOVES, RICH, SHORT, Strategy, origin

Legal = frozenset[Move]


def counted(
    rules: BlackjackRules, best: Strategy, chart: Chart, system: System | None, indices: Indices
) -> Strategy:
    moves, by_totals = best.moves.copy(), goes_by_totals(rules)
    plans = {plan.tobytes(): code for code, plan in enumerate(best.plans)}

    @cache
    def code_for(cell: Cell, legal: Legal, usual: int) -> int:
        plan = np.full(2 * FARTHEST + 1, usual, np.uint8)
        edges = {choice.at for choice in indices.choices.get(cell, ()) if choice.at is not None}
        for count in sorted({-FARTHEST, *edges}):
            move = indices.move(cell, count, legal)
            plan[count + FARTHEST :] = MOVES.index(move) if move else usual
        return plans.setdefault(plan.tobytes(), len(plans))

    for state, came_from in product((RICH, SHORT), ([0], [DECLINED], [*_split_origins(rules)])):
        origins, declined = np.array(came_from, int)[:, None], came_from == [DECLINED]
        split = came_from != [0] and not declined
        for (row, allowed), held in _alike(rules, short=state == SHORT, split=split).items():
            for column, up in enumerate(hands.ups(rules).tolist()):
                cell, legal = Cell(*row, column_of(rules, up)), allowed
                if declined or (rules.player.surrender == "early-ten" and HARD[up] == 1):
                    legal -= {Move.SURRENDER}
                charted = [move for move in chart.cells.get(cell, ()) if move in legal]
                table = moves[state, :, column]
                if by_totals and charted:
                    table[origins, held] = code_for(cell, legal, MOVES.index(charted[0]))
                elif cell in indices.choices:
                    codes = [code_for(cell, legal, usual) for usual in range(len(MOVES))]
                    table[origins, held] = np.take(codes, table[origins, held])
    return best._replace(
        moves=moves,
        plans=np.stack([np.frombuffer(plan, np.uint8) for plan in plans]),
        system=system,
        insurance=indices.insurance,
    )


def _split_origins(rules: BlackjackRules) -> Iterator[int]:
    """Those of the split hands that have a choice, and are played on the player's own stake."""
    player = rules.player
    for pair, later, again in product(range(1, 11), (False, True), (False, True)):
        house_stake = later and player.free_splits and pair != 10
        if (pair != 1 or player.hit_split_aces) and not house_stake:
            yield origin(pair, later, again)


def _alike(
    rules: BlackjackRules, *, short: bool, split: bool
) -> dict[tuple[tuple[Kind, int], Legal], list[int]]:
    """The holdings that have each row of the chart and each set of legal moves."""
    player = rules.player
    doubles = may_double(rules, np.arange(BUST), split) & (hands.doubles_free(rules) | (not short))
    sizes = SIZE >= 2 if goes_by_totals(rules) else SIZE == 2
    wanted = np.append(hands.may_draw(rules) & sizes, False)
    hand_of_holding = holdings_of(rules.payout.bonuses).hand
    groups = defaultdict[tuple[tuple[Kind, int], Legal], list[int]](list)
    for holding in np.flatnonzero(wanted[hand_of_holding]).tolist():
        hand = int(hand_of_holding[holding])
        row, legal = row_of(rules, hand), {Move.HIT, Move.STAND}
        free = player.free_splits and row[1] != 10
        if row[0] == "pair" and not split and (free or not short):
            legal.add(Move.SPLIT)
        else:
            row = "soft" if SOFT[hand] else "hard", int(POINTS[hand])
        if doubles[hand]:
            legal.add(Move.DOUBLE)
        if SIZE[hand] == 2 and not split and player.surrender != "none":
            legal.add(Move.SURRENDER)
        groups[row, frozenset(legal)].append(holding)
    return groups
