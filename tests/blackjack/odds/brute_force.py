"""Values found by putting every order of a small shoe through the real engine."""

from collections import Counter, defaultdict
from typing import NamedTuple

from cardhall.blackjack.game import GAME
from cardhall.core.errors import OutOfCards
from cardhall.core.game import Deal

# Every ratio that the tests use pays this bet without rounding.
BET = 300


class Line(NamedTuple):
    chance: float
    cards: tuple
    round: object


class BruteForce:
    """Takes the best move at each view, or the one that `policy` gives, if it gives one."""

    def __init__(self, rules, shoe, policy=None, only_hand=None, discards=(), **deal):
        self.deal = deal
        self.rules, self.shoe, self.discards = rules, Counter(shoe), Counter(discards)
        self.policy = policy or (lambda view: None)
        self.only_hand = only_hand
        self.decisions = []
        """Each view that was met, with the value of each move that was tried there."""

    def value(self, cards=()):
        """The expected net for one chip, of a round that starts with these cards."""
        return self._best(self._lines(1.0, tuple(cards), ()), ())

    def _lines(self, chance, cards, moves):
        """Draws just enough cards, in every way, for the round to get past these moves."""
        try:
            round_ = GAME.start(
                Deal(self.rules, cards, [0 if self.rules.for_points else BET], **self.deal)
            )
            for move in moves:
                round_.apply(move)
        except OutOfCards:
            gone = Counter(cards if self.rules.decks else ())
            left = self.shoe - gone or self.shoe + self.discards - gone
            if not left:
                raise
            for card, count in left.items():
                yield from self._lines(chance * count / left.total(), (*cards, card), moves)
        else:
            yield Line(chance, cards, round_)

    def _best(self, lines, moves):
        total, alike = 0.0, defaultdict(list)
        for line in lines:
            if line.round.turn is None:
                total += line.chance * self._net(line.round)
            else:
                # The fourth card is the hole card, which the player may not see.
                seen = line.cards if self.rules.exposed else line.cards[:3] + line.cards[4:]
                alike[seen].append(line)
        for group in alike.values():
            view, values = group[0].round.view(0), {}
            for move in [forced] if (forced := self.policy(view)) else view.legal_moves:
                made = (*moves, move)
                after = (new for line in group for new in self._lines(*line[:2], made))
                values[move] = self._best(after, made)
            chance = sum(line.chance for line in group)
            self.decisions.append((view, {move: v / chance for move, v in values.items()}))
            total += max(values.values())
        return total

    def _net(self, round_):
        stake = 100 if self.rules.for_points else 100 * BET
        if self.only_hand is not None and len(hands := round_.view(0).seats[0].hands) > 1:
            return hands[self.only_hand].payment.net / stake
        return round_.net[0] / stake
