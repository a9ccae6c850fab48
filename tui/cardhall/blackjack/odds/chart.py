"""Fills the chart in from an analysis."""

from types import MappingProxyType

import numpy as np

from cardhall.blackjack.chart import Cell, Chart, ChartMove, Column, Kind, columns, rows
from cardhall.blackjack.engine.hand import Move, Total
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds.analysis import Analysis, Part
from cardhall.blackjack.odds.hands import CARDS, HARD, POINTS, SIZE, SOFT, Floats

_MAY_BE_REFUSED = (Move.DOUBLE, Move.SURRENDER)


def chart_of(rules: BlackjackRules, analysis: Analysis) -> Chart:
    """Each cell has the move that is best on average over the deals in it."""
    parts, hands = analysis.parts, analysis.parts[0].openings
    moves = list(parts[0].play.values)
    values = np.stack([np.hstack([_added(part, move) for part in parts]) for move in moves])
    ups = [column_of(rules, up) for part in parts for up in part.ups.tolist()]
    by_column = {
        column: values[..., [up == column for up in ups]].sum(axis=-1) for column in columns(rules)
    }
    values = np.stack(list(by_column.values()))
    paired = (CARDS[hands, :10] == 2) & (rules.player.max_hands > 1)
    refused = np.array([-np.inf if move in _MAY_BE_REFUSED else 0 for move in moves])
    cells = {}
    for kind, total in rows(rules):
        if kind == "pair":
            members = paired[:, total - 1]
        else:
            members = (POINTS[hands] == total) & (SOFT[hands] == (kind == "soft"))
            members &= ~paired.any(axis=1)
        sums = values[..., members].sum(axis=-1)
        bests, others = (each.argmax(axis=1).tolist() for each in (sums, sums + refused))
        for column, best, other in zip(by_column, bests, others, strict=True):
            otherwise = None if best == other else moves[other]
            cells[Cell(kind, total, column)] = ChartMove(moves[best], otherwise)
    return Chart(MappingProxyType(cells))


def _added(part: Part, move: Move) -> Floats:
    """What each opening adds to a cell. One that is never dealt adds nothing."""
    return np.where(part.shares > 0, part.play.values[move][:, 0], 0) * part.shares


def row_of(rules: BlackjackRules, hand: int) -> tuple[Kind, int]:
    """Of an unsplit hand, whether or not the chart has that row."""
    if SIZE[hand] == 2 == CARDS[hand, :10].max() and rules.player.max_hands > 1:
        return "pair", int(HARD[hand]) // 2
    return "soft" if SOFT[hand] else "hard", int(POINTS[hand])


def column_of(rules: BlackjackRules, up: int) -> Column:
    return Total(int(POINTS[up]), bool(SOFT[up])) if rules.exposed else int(HARD[up])
