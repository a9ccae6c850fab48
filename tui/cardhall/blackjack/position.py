"""One decision, as the odds need it."""

from collections.abc import Sequence

from msgspec import Struct

from cardhall.blackjack import legality
from cardhall.blackjack.hand import VALUES, Move, total
from cardhall.blackjack.rules import BlackjackRules
from cardhall.cards import Card
from cardhall.errors import CardhallError
from cardhall.language import Phrase


class Position(Struct, frozen=True):
    """One hand against an up card, and what is known of the shoe."""

    rules: BlackjackRules
    cards: Sequence[Card]
    up_card: Card
    unseen: Sequence[int] | None
    """How many of each value, the hole card among them; `None` for the infinite deck."""
    moves: Sequence[Move]
    """The legal moves when the hand comes to be played."""
    held: int = 1
    """The seat's number of hands."""
    waiting: int = 0
    """How many of them have yet to get a second card."""

    @property
    def hand(self) -> list[int]:
        return [VALUES[card.rank] for card in self.cards]

    @property
    def up(self) -> int:
        return VALUES[self.up_card.rank]

    @property
    def hidden_natural(self) -> float:
        """The chance that the dealer has a natural, before any peek."""
        if not self.rules.naturals or self.up not in (1, 10):
            return 0.0
        counts = self.unseen or [1] * 9 + [4]
        return counts[10 - self.up] / sum(counts)

    @property
    def insurance(self) -> float | None:
        """What insuring gains over declining, if the table offers it against this card."""
        offered = self.up == 1 and self.rules.naturals and self.rules.player.insurance
        return (3 * self.hidden_natural - 1) / 2 if offered else None

    @property
    def surrenders_first(self) -> bool:
        """Whether an unsplit hand like this one is offered surrender before the peek."""
        dealt = len(self.cards) == 2 and total(self.cards).points < 21
        return dealt and legality.surrender_comes_first(self.rules, self.up)


class TooFewCards(CardhallError):
    """The unseen cards do not settle what the moves are worth."""

    def __init__(self, count: int) -> None:
        super().__init__(Phrase("odds.refusal.depleted", count=count))
