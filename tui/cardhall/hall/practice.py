"""A table for trying a hand again. It has a store of its own, in memory, so no bankroll moves."""

from collections import Counter
from random import Random
from typing import Any

from msgspec.structs import replace

from cardhall.core.cards import format_cards
from cardhall.core.game import Deal
from cardhall.core.record import HandRecord
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.hall.seats import Seat
from cardhall.hall.table import Table
from cardhall.protocol.people import Bot, Occupant
from cardhall.settings.presets import Preset
from cardhall.store.database import Database


class PracticeTable(Table):
    """Takes a hand over after its first `moves`. Bots play the other seats."""

    practice = True

    def __init__(self, record: HandRecord, moves: int, guest: Guest) -> None:
        super().__init__(Database(), Preset(record.preset, record.deal.rules), None)
        self.seats = [Seat(guest)]
        deal = _with_more_cards(record)
        hand = TableHand.start(1, deal, (), self.shoe_state, record.moves[:moves])
        level, names = record.game.bot_levels[-1], dict(enumerate(record.names))
        occupants: list[Occupant] = [
            Bot.named(names[seat], level) if names.get(seat) else Bot.numbered(seat, level)
            for seat in range(hand.round.seats)
        ]
        for seat in deal.seats_with(hand.round.turn or 0):
            occupants[seat] = guest.person
        self.hand = replace(hand, occupants=tuple(occupants))

    async def _store(self, hand: TableHand) -> None:
        self.hand = hand


def _with_more_cards(record: HandRecord) -> Deal[Any]:
    """Other moves may need more cards than the hand used.

    They are the shoe's own once it is revealed. Until then they must stay secret, so they are
    invented from the cards that had not been seen, the same ones at every try.
    """
    cards, proof = list(record.deal.cards), record.proof
    if proof and proof.shoe and proof.shoe.gives(proof.offset, cards):
        return replace(record.deal, cards=proof.shoe.order_from(proof.offset))
    used = Counter(card.rank for card in (*cards, *record.deal.seen))
    exact = Counter(cards)
    # A card that matches to the suit is set aside before one that only shares its rank.
    pack = record.game.shuffle(record.deal.rules, Random(format_cards(cards)))
    rest = []
    for place, card in sorted(enumerate(pack), key=lambda placed: not exact[placed[1]]):
        if used[card.rank]:
            used[card.rank] -= 1
        else:
            rest.append((place, card))
    # A shoe that runs out goes on with its discards.
    discards = Random(0).sample(record.deal.seen, len(record.deal.seen))
    invented = [*(card for _, card in sorted(rest)), *discards]
    return replace(record.deal, cards=cards + invented, invented_from=len(cards))
