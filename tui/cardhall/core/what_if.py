"""A finished hand played another way, and how much of the difference was luck."""

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.game import Review, Verdict
from cardhall.core.money import CHIP
from cardhall.core.record import HandRecord


class WhatIf(Struct, frozen=True):
    """Amounts are hundredths, for all of the person's seats."""

    record: HandRecord
    verdict: Verdict
    """On the real move."""
    move: str
    net: int
    real: int
    skill: int
    """The part of the difference that could be expected from the moves."""
    invented: bool
    """It took cards that the real hand did not show."""

    @property
    def luck(self) -> int:
        return self.net - self.real - self.skill


def what_if(record: HandRecord, review: Review, verdict: Verdict, move: str) -> WhatIf:
    """After the move, the strongest bot plays every seat. Slow; raises `CardhallError`."""
    game, deal, real = record.game, record.with_more_cards(), record.play()
    hand = game.start(deal)
    for made in [*record.moves[: verdict.index], move]:
        hand.apply(made)
    while hand.turn is not None:
        hand.apply(game.bot_move(hand.view(hand.turn), game.bot_levels[-1]))
    values = dict(verdict.values)
    gain = (values[move] - values[game.bare_move(record.moves[verdict.index])]) * verdict.worth
    # The bot makes none of the player's later mistakes.
    gain += sum(v.cost * v.worth for v in review.mistakes if v.index > verdict.index)
    gain += sum(v.more for v in review.verdicts if v.index > verdict.index)
    net, was = (sum(each.net[seat] for seat in record.seats) for each in (hand, real))
    drawn = list(deal.cards[: hand.drawn])
    real_cards = list(record.deal.cards[: hand.drawn])
    other = replace(record, deal=deal, moves=list(map(str, hand.moves)), automatic=frozenset())
    made_up = deal.invented_from is not None and drawn != real_cards
    return WhatIf(other, verdict, move, net, was, round(gain * CHIP), made_up)
