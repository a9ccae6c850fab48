"""One hand as it is kept: its deal and its moves."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from random import Random
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from cardhall.core.cards import Card, format_cards
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.game import CHART, AnyRules, Deal, GameRound, Review, Standard
from cardhall.core.games import AnyGame, game_of
from cardhall.core.language import Phrase
from cardhall.core.shoe import Shoe

LONGEST_NOTE = 500


class Proof(Struct, frozen=True):
    """Where in a committed shoe a hand began."""

    commitment: str
    offset: int
    shoe: Shoe | None = None
    """Only once the shoe is finished."""


class HandRecord(Struct, frozen=True):
    preset: str
    deal: Deal[AnyRules]
    moves: Sequence[str]
    names: Sequence[str] = field(default_factory=tuple)
    seat: int = 0
    """Whose hand this is."""
    time: datetime | None = None
    proof: Proof | None = None
    automatic: frozenset[int] = frozenset()
    """The indices in `moves` of those that the clock or autoplay made for a person."""
    note: str = ""
    star: bool = False

    @property
    def game(self) -> AnyGame:
        return game_of(self.deal.rules)

    @property
    def seats(self) -> list[int]:
        """That seat, and any others that the same person played."""
        return self.deal.seats_with(self.seat)

    @property
    def seen(self) -> Sequence[Card]:
        """The cards of earlier rounds that the person saw, with their suits if those count."""
        seen = self.deal.seen[self.deal.seen_from[self.seat] if self.deal.seen_from else 0 :]
        return seen if self.game.suits_count(self.deal.rules) else [Card(c.rank) for c in seen]

    def review(self, seat: int, standard: Standard = CHART) -> Review:
        """Of the moves that the seat's player chose. May think for a while."""
        review = self.game.review(self.deal, self.moves, seat, standard)
        return Review(
            [v for v in review.verdicts if v.index not in self.automatic], review.expected
        )

    def play(self, *, to_the_end: bool = True) -> GameRound[Any]:
        """Put the hand through its engine. The `CardhallError` names the move at fault."""
        hand = self.game.start(self.deal)
        for number, move in enumerate(self.moves, 1):
            try:
                hand.apply(move)
            except CardhallError as error:
                reason = error.reasons[0]
                at = Phrase("hands.at_move", number=number, move=quoted(move), reason=reason)
                raise CardhallError(at) from None
        if to_the_end and hand.turn is not None:
            raise CardhallError(Phrase("hands.too_few_moves", number=len(self.moves) + 1))
        return hand

    def with_more_cards(self) -> Deal[Any]:
        """Other moves may need more cards than the hand used.

        They are the shoe's own once it is revealed. Until then they must stay secret, so they are
        invented from the cards that had not been seen, the same ones at every try.
        """
        deal, cards, proof = self.deal, list(self.deal.cards), self.proof
        if proof and proof.shoe and proof.shoe.gives(proof.offset, cards):
            return replace(deal, cards=proof.shoe.order_from(proof.offset))
        used, exact = Counter(card.rank for card in (*cards, *deal.seen)), Counter(cards)
        # A card that matches to the suit is set aside before one that only shares its rank.
        pack = self.game.shuffle(deal.rules, Random(format_cards(cards)))
        rest = []
        for place, card in sorted(enumerate(pack), key=lambda placed: not exact[placed[1]]):
            if used[card.rank]:
                used[card.rank] -= 1
            else:
                rest.append((place, card))
        # A shoe that runs out goes on with its discards.
        discards = Random(0).sample(deal.seen, len(deal.seen))
        spare = iter([*(card for _, card in sorted(rest)), *discards])
        filled = self.game.without_unknown(deal, spare)
        # With no card to spare, any that were unknown are simply the rest of the pack.
        more = list(spare) if len(cards) < len(pack) or deal.seen else []
        return replace(deal, cards=[*filled, *more], invented_from=len(cards) if more else None)
