"""The best strategy off a fresh shoe, as tables for the kernel to follow."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.counting import FARTHEST
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.analysis import Analysis
from cardhall.blackjack.odds.hands import Flags, Floats, hand_of
from cardhall.blackjack.odds.holdings import holdings_of
from cardhall.blackjack.odds.play import BestPlay, Tree

MOVES = (Move.STAND, Move.HIT, Move.DOUBLE, Move.SPLIT, Move.SURRENDER)
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(MOVES))
# A hand is played with chips for another bet, or without; or it has doubled, and may be rescued.
RICH, SHORT, DOUBLED = range(3)
DECLINED = 41
"""The origin of a hand that was offered surrender before the peek, and is not offered it again."""
SPARE_TO_INSURE = 1.5
"""In bets: a player insures only if that leaves the chips to double."""


class Strategy(NamedTuple):
    """It sees the hand's own cards and the dealer's. Only a counter's sees the count too."""

    moves: NDArray[np.uint16]
    """Rows of `plans`: by `RICH`, `SHORT` or `DOUBLED`, `origin`, up and holding."""
    most_hands: NDArray[np.uint8]
    """How many hands to resplit to, by pair and up."""
    columns: NDArray[np.uint8]
    """For each hand that the dealer can show, its place among the ups."""
    plans: NDArray[np.uint8]
    """Places in `MOVES`, by count from `-FARTHEST`. The first rows are each of `MOVES` always."""
    system: System | None = None
    insurance: int | None = None
    """The count from which to insure."""


def origin(pair: int, later: bool, paired_again: bool) -> int:
    """Where a split hand's moves are: a seat's first, or a `later` one. Unsplit, they are at 0."""
    return 4 * pair - 3 + 2 * later + paired_again


def strategy_of(rules: BlackjackRules, analysis: Analysis) -> Strategy:
    ups, holdings = hands.ups(rules), holdings_of(rules.payout.bonuses)
    columns = np.zeros(ups[-1] + 1, np.uint8)
    columns[ups] = np.arange(len(ups))
    # A hand with no decision stands, and so does one that is bust.
    moves = np.zeros((3, DECLINED + 1, len(ups), len(holdings.hand)), np.uint16)
    most_hands = np.ones((10, len(ups)), np.uint8)
    for part in analysis.parts:
        some = slice(columns[part.ups[0]], columns[part.ups[-1]] + 1)
        _fill(moves[:, 0, some], rules, part.tree, part.play, 0)
        _fill(moves[:, DECLINED, some], rules, part.tree, part.play, 0, surrenders=False)
        for pair, (_, resplits, tree, play) in part.splits.items():
            most_hands[pair - 1, some] = 2 + resplits
            for case in range(4):
                place = origin(pair, *map(bool, divmod(case, 2)))
                _fill(moves[:, place, some], rules, tree, play, case % play.hits.shape[1])
    plans = np.arange(len(MOVES), dtype=np.uint8)[:, None].repeat(2 * FARTHEST + 1, axis=1)
    return Strategy(moves, most_hands, columns, plans)


def _fill(
    moves: NDArray[np.uint16],
    rules: BlackjackRules,
    tree: Tree,
    play: BestPlay,
    case: int,
    *,
    surrenders: bool = True,
) -> None:
    moves[:DOUBLED, :, tree.holdings] = np.where(play.hits[:, case], HIT, STAND).T
    doublers = tree.holdings[tree.doublers]
    moves[RICH][:, doublers] = np.where(play.doubles[:, case].T, DOUBLE, moves[RICH][:, doublers])
    if play.rescues is not None:
        moves[DOUBLED][:, tree.holdings] = np.where(play.rescues[:, case], SURRENDER, STAND).T
    never = np.full_like(play.values[Move.STAND], -np.inf)
    values: Floats = np.stack([play.values.get(move, never)[:, case] for move in MOVES])
    if not surrenders:
        values[SURRENDER] = -np.inf
    openings, held = tree.holdings[tree.openings], tree.hands[tree.openings]
    moves[RICH][:, openings] = values.argmax(axis=0).T
    free_splits: Flags = (held != hand_of([10, 10])) & rules.player.free_splits
    values[DOUBLE, ~hands.doubles_free(rules)[held]] = values[SPLIT, ~free_splits] = -np.inf
    moves[SHORT][:, openings] = values.argmax(axis=0).T
