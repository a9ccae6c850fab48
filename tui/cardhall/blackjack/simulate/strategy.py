"""The best strategy off a fresh shoe, as tables that both the engine and the kernel can follow."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.hand import VALUES, Move
from cardhall.blackjack.legality import Question
from cardhall.blackjack.odds.analysis import Analysis
from cardhall.blackjack.odds.hands import BUST, Floats, hand_of
from cardhall.blackjack.odds.play import BestPlay, Tree
from cardhall.blackjack.view import BlackjackView

MOVES = (Move.STAND, Move.HIT, Move.DOUBLE, Move.SPLIT, Move.SURRENDER)
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(MOVES))


class Strategy(NamedTuple):
    """It sees the hand's own cards and the up card. It does not count, and never insures."""

    moves: NDArray[np.uint8]
    """Places in `MOVES`: by whether chips are short, `origin`, up card and hand."""
    most_hands: NDArray[np.uint8]
    """How many hands to resplit to, by pair and up card."""

    def move(self, view: BlackjackView, *, short: bool = False) -> Move:
        """`short` says that the bankroll cannot cover another bet."""
        assert view.decision is not None
        hands = view.seats[view.decision.seat].hands
        values = [VALUES[card.rank] for card in hands[view.decision.hand].cards if card]
        up, pair, paired = VALUES[view.showing[0].rank], values[0], values[0] == values[1]
        came_from = 0
        if len(hands) > 1:
            full = len(hands) >= self.most_hands[pair - 1, up - 1]
            if paired and len(values) == 2 and not (full or short):
                return Move.SPLIT
            came_from = origin(pair, bool(paired and full))
        move = MOVES[int(self.moves[int(short), came_from, up - 1, hand_of(values)])]
        if view.decision.question is Question.PLAY:
            return move
        gives_up = view.decision.question is Question.SURRENDER and move is Move.SURRENDER
        return move if gives_up else Move.DECLINE


def origin(pair: int, paired_again: bool) -> int:
    """Where a split hand's moves are. An unsplit hand's are at 0."""
    return 2 * pair - 1 + paired_again


def strategy_of(analysis: Analysis) -> Strategy:
    # A hand with no decision stands, and so does one that is bust.
    moves = np.full((2, 21, 10, BUST + 1), STAND, np.uint8)
    most_hands = np.ones((10, 10), np.uint8)
    _fill(moves[:, 0], analysis.tree, analysis.play)
    for pair, split in analysis.splits.items():
        most_hands[pair - 1] = 2 + split.resplits
        for again in (0, 1):
            values = {move: v[:, again] for move, v in split.play.values.items()}
            play = BestPlay(values, split.play.hits[:, again])
            _fill(moves[:, origin(pair, bool(again))], split.tree, play)
    return Strategy(moves, most_hands)


def _fill(moves: NDArray[np.uint8], tree: Tree, play: BestPlay) -> None:
    never = np.full_like(play.values[Move.STAND], -np.inf)
    values: Floats = np.stack([play.values.get(move, never) for move in MOVES])
    moves[..., tree.hands] = np.where(play.hits, HIT, STAND).T
    moves[0][:, tree.hands[tree.openings]] = values.argmax(axis=0).T
    values[[DOUBLE, SPLIT]] = -np.inf
    moves[1][:, tree.hands[tree.openings]] = values.argmax(axis=0).T
