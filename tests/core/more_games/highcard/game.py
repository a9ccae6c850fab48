"""High card: each of two players may swap their one card, and the higher wins a point."""

from msgspec import Struct

from cardhall.core.cards import RANKS, Card
from cardhall.core.errors import IllegalMove, OutOfCards
from cardhall.core.game import Game, Outcome, Rules
from cardhall.core.language import Phrase
from cardhall.core.money import CHIP
from cardhall.protocol.snapshots import Step

MOVES = ("keep", "swap")


class HighCardRules(Rules, frozen=True, kw_only=True):
    game: str = "highcard"


class View(Struct, frozen=True):
    cards: tuple[Card | None, ...]


class Round:
    seats = 2

    def __init__(self, deal):
        if len(deal.cards) < 2:
            raise OutOfCards
        self._cards, self._held = deal.cards, [tuple(deal.cards[:2])] * 2
        self.events, self.moves = [Step("card", None)], []
        self.turn, self.drawn, self.net = 0, 2, ()

    def legal_moves(self):
        return () if self.turn is None else MOVES

    def refusal(self, move):
        return None if move in self.legal_moves() else Phrase("highcard.refused")

    def apply(self, move):
        if refusal := self.refusal(move):
            raise IllegalMove(refusal)
        held, before = list(self._held[-1]), len(self.events)
        if move == "swap":
            if self.drawn == len(self._cards):
                raise OutOfCards
            held[self.turn], self.drawn = self._cards[self.drawn], self.drawn + 1
        self._held.append(tuple(held))
        self.moves.append(move)
        self.events.append(Step("move", self.turn))
        self.turn = 1 if self.turn == 0 else None
        if self.turn is None:
            first, second = (RANKS.index(card.rank) for card in held)
            won = CHIP * ((first > second) - (first < second))
            self.net = won, -won
            self.events.append(Step("result", None))
        return self.events[before:]

    def view(self, seat, at=None, *, reveal=False):
        at = len(self.events) if at is None else at
        over = at == len(self._held)  # Only the result comes after the last change of cards.
        held = self._held[min(at, len(self._held) - 1)]
        return View(tuple(c if over or reveal or n == seat else None for n, c in enumerate(held)))

    def outcome(self, seat):
        summary = Phrase("highcard.held", card=self._held[-1][seat].label)
        return Outcome(0, self.net[seat], summary, frozenset())


class HighCard(Game):
    name, rules_type, view_type = "highcard", HighCardRules, View

    def seats(self, rules):
        return range(2, 3)

    def summary(self, rules):
        return [Phrase("highcard.rule")]

    def start(self, deal):
        return Round(deal)

    def bot_move(self, view, level):
        return "keep"


GAME = HighCard()
