"""Fills the chart in from an analysis."""

from types import MappingProxyType

from cardhall.blackjack.chart import ACE_LAST, Cell, Chart, ChartMove, rows
from cardhall.blackjack.hand import Move
from cardhall.blackjack.odds.analysis import Analysis
from cardhall.blackjack.odds.hands import CARDS, POINTS, SOFT
from cardhall.blackjack.rules import BlackjackRules

_MAY_BE_REFUSED = (Move.DOUBLE, Move.SURRENDER)


def chart_of(rules: BlackjackRules, analysis: Analysis) -> Chart:
    """Each cell has the move that is best on average over the two-card hands in it."""
    hands = analysis.openings
    paired = (CARDS[hands, :10] == 2) & (rules.player.max_hands > 1)
    cells = {}
    for kind, total in rows(rules):
        if kind == "pair":
            members = paired[:, total - 1]
        else:
            members = (POINTS[hands] == total) & (SOFT[hands] == (kind == "soft"))
            members &= ~paired.any(axis=1)
        sums = {move: v[members].sum(axis=0).tolist() for move, v in analysis.play.values.items()}
        for up in ACE_LAST:
            best, *others = sorted(sums, key=lambda move: -sums[move][up - 1])
            otherwise = next(move for move in others if move not in _MAY_BE_REFUSED)
            cells[Cell(kind, total, up)] = ChartMove(
                best, otherwise if best in _MAY_BE_REFUSED else None
            )
    return Chart(MappingProxyType(cells))
