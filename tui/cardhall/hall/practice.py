"""A table for trying a hand again. It has a store of its own, in memory, so no bankroll moves."""

from collections import Counter
from random import Random

from msgspec.structs import replace

from cardhall.cards import Card
from cardhall.hall.people import Player, Seat
from cardhall.hall.play import Play
from cardhall.hall.table import Table
from cardhall.history.database import Database
from cardhall.history.ledger import Ledger
from cardhall.history.record import HandRecord
from cardhall.settings.presets import Preset


class PracticeTable(Table):
    """Takes a hand over after its first `moves`. Bots play the other seats."""

    def __init__(self, record: HandRecord, moves: int, seat: int, player: Player) -> None:
        preset = Preset(record.preset, record.deal.rules)
        super().__init__(Ledger(Database(), preset.key, None), preset)
        deal = replace(record.deal, cards=_same_cards_and_more(record))
        hand = replace(record, deal=deal, moves=record.moves[:moves]).play(to_the_end=False)
        self.seats = [Seat(player)]
        level = preset.game.bot_levels[-1]
        seats = [self.seats[0] if n == seat else Seat.bot(n, level) for n in range(hand.seats)]
        for other, name in zip(seats, record.names, strict=False):
            if other.level and name:
                other.player = Player.named(name)
        self.play = Play(1, deal, seats, hand, "", 1)

    def _save(self, play: Play) -> None:
        """Practice is not kept."""


def _same_cards_and_more(record: HandRecord) -> list[Card]:
    """Other moves may need more cards than the hand used.

    They are the shoe's own once it is revealed. Until then they must stay secret, so they are drawn
    at random from the cards that had not been seen.
    """
    cards, proof = list(record.deal.cards), record.proof
    if proof and proof.shoe and proof.shoe.gives(proof.offset, cards):
        return proof.shoe.order_from(proof.offset)
    used = Counter(card.rank for card in (*cards, *record.deal.seen))
    exact = Counter(cards)
    # A card that matches to the suit is set aside before one that only shares its rank.
    pack = record.game.shuffle(record.deal.rules, Random())
    rest = []
    for place, card in sorted(enumerate(pack), key=lambda placed: not exact[placed[1]]):
        if used[card.rank]:
            used[card.rank] -= 1
        else:
            rest.append((place, card))
    return cards + [card for _, card in sorted(rest)]
