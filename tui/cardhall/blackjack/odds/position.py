"""One decision, as the odds need it."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec import Struct

from cardhall.blackjack import counting
from cardhall.blackjack.engine import legality
from cardhall.blackjack.engine.hand import VALUES, Move, total
from cardhall.blackjack.engine.paytable import best_line
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.cards import Card
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase


def most_cards(rules: BlackjackRules) -> int:
    """The number of cards at which a hand ends, whatever its total."""
    if rules.payout.five_cards != "none":
        return 5
    return 21 if rules.payout.charlie == "none" else rules.payout.charlie


class Position(Struct, frozen=True):
    """One hand against the dealer's, and what is known of the shoe."""

    rules: BlackjackRules
    cards: Sequence[Card]
    up_cards: Sequence[Card]
    """One, or two where the hole card is exposed."""
    unseen: Sequence[int] | None
    """How many of each value, the hole card among them; `None` for the infinite deck."""
    tens: Sequence[int]
    """How many of each rank among the ten-value cards."""
    moves: Sequence[Move]
    """The legal moves when the hand comes to be played."""
    held: int = 1
    """The seat's number of hands."""
    waiting: int = 0
    """How many of them have yet to get a second card."""
    own: bool = True
    """The hand's opening stake is the player's, and not the house's."""
    doubled: bool = False
    """What is left is to stand, or to surrender the double."""
    spare: float = math.inf
    """The player's chips that are not on the cloth, in opening bets."""
    discards: Sequence[int] = ()
    """How many of each value would be shuffled in, should the shoe run out."""
    face_down: int = 0
    """How many of the unseen cards lie before other seats."""
    later: int = 0
    """How many cards the seats that have yet to play are expected to draw."""
    suited: Sequence[Card] = ()
    """The cards seen from this shoe, for a bonus that asks for suits."""

    @property
    def hand(self) -> list[int]:
        return [VALUES[card.rank] for card in self.cards]

    @property
    def shown(self) -> list[int]:
        return [VALUES[card.rank] for card in self.up_cards]

    @property
    def up(self) -> int:
        return self.shown[0]

    @property
    def bets_left(self) -> float:
        return self.spare if self.spare == math.inf else math.floor(self.spare)

    @property
    def room(self) -> int:
        """How many more splits the rules allow the seat."""
        player = self.rules.player
        if self.held == 1 and Move.SPLIT not in self.moves:
            return 0
        most = player.max_hands if self.hand[0] != 1 or player.resplit_aces else 2
        return most - self.held

    @property
    def split_costs(self) -> int:
        return int(not self.rules.player.free_splits or self.hand[0] == 10)

    @property
    def short_of_chips(self) -> bool:
        """Whether they may not cover every split that there is room for, and every double."""
        return self.spare < self.room * self.split_costs + 1 + self.waiting + self.room

    def counts_with(self, values: Sequence[int]) -> list[int] | None:
        """The shoe before these cards and the dealer's came out of it."""
        if self.unseen is None:
            return None
        dealt = [*values, *self.shown]
        return [count + dealt.count(value) for value, count in enumerate(self.unseen, 1)]

    @property
    def hidden_natural(self) -> float:
        """The chance that the dealer has a natural, before any peek."""
        if not self.rules.naturals or self.rules.exposed or self.up not in (1, 10):
            return 0.0
        counts = self.unseen or counting.one_deck(self.rules)
        return counts[10 - self.up] / sum(counts)

    @property
    def insurance(self) -> float | None:
        """What insuring, or even money, gains over declining, if the table offers it here."""
        rules, natural = self.rules, len(self.cards) == 2 and total(self.cards).points == 21
        if self.up != 1 or not rules.insures or (natural and rules.payout.natural_wins_ties):
            return None
        if natural and rules.natural_pays == Fraction(3, 2):
            return 1 - self.natural_waits
        return (3 * self.hidden_natural - 1) / 2

    @property
    def natural_waits(self) -> float:
        """What these cards expect as a natural that declines even money."""
        bonus = best_line(self.rules.payout.bonuses, self.cards)
        pays = max(self.rules.natural_pays, bonus.ratio if bonus else 0)
        return float(pays) * (1 - self.hidden_natural)

    @property
    def surrenders_first(self) -> bool:
        """Whether an unsplit hand like this one is offered surrender before the peek."""
        dealt = len(self.cards) == 2 and total(self.cards).points < 21
        return dealt and legality.surrender_comes_first(self.rules, self.up)


class Prospects(NamedTuple):
    values: dict[Move, float]
    bust: float
    dealer: dict[str, float]


class TooFewCards(CardhallError):
    """The unseen cards do not settle what the moves are worth."""

    def __init__(self, count: int) -> None:
        super().__init__(Phrase("odds.refusal.depleted", count=count))
