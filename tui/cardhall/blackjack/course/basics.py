"""Exercises on the rules: adding up a hand, the dealer's move, and what a round pays."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from cardhall.blackjack.course.cells import dealt
from cardhall.blackjack.course.exercise import Exercise, figure, signed
from cardhall.blackjack.engine.events import Result
from cardhall.blackjack.engine.hand import VALUES, Move, total
from cardhall.blackjack.engine.round import BlackjackRound
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.view import BlackjackView
from cardhall.core.cards import Card, shuffled
from cardhall.core.game import Deal
from cardhall.core.language import Phrase, named
from cardhall.core.money import CHIP

_ROUNDS_PLAYED = 200
_PLAIN_ENDINGS = ("win", "lose", "dealer_bust", "dealer_blackjack")


def rules_exercises(rules: BlackjackRules, count: int, rng: Random) -> list[Exercise]:
    """The rounds are played by the engine, so every house rule counts."""
    sums = [
        _sum(_hand(rules, rng, 2, lambda cards: cards[0].rank in "JQK")),
        _sum(_hand(rules, rng, 2, lambda cards: total(cards).soft)),
        _sum(_hand(rules, rng, 3, lambda c: c[0].rank == "A" and not total(c).soft)),
    ]
    dealer = [
        _dealer(rules, _hand(rules, rng, 2, lambda cards: total(cards) == (16, False)), rng),
        _dealer(rules, _hand(rules, rng, 2, lambda cards: total(cards) == (17, True)), rng),
    ]
    rounds = [_played(rules, rng) for _ in range(_ROUNDS_PLAYED)]
    # One of each ending, those that this table has to itself first.
    endings = {_ending(view): view for view in rounds}
    telling = [endings[end] for end in sorted(endings, key=lambda end: end in _PLAIN_ENDINGS)]
    chosen = [*telling, *rounds][: count - len(sums) - len(dealer)]
    return [*sums, *dealer, *map(_payout, rng.sample(chosen, len(chosen)))]


def _hand(
    rules: BlackjackRules, rng: Random, size: int, wanted: Callable[[list[Card]], bool]
) -> list[Card]:
    while not (wanted(cards := rng.sample(rules.deck, size)) and total(cards).points < 21):
        pass
    return cards


def _sum(cards: list[Card]) -> Exercise:
    points, soft = total(cards)
    values = [VALUES[card.rank] for card in cards]
    kind = "soft" if soft else "low_ace" if 1 in values else "hard"
    if soft:
        values[values.index(1)] = 11
    reason = Phrase(f"drills.basics.sum_{kind}", sum=" + ".join(map(str, values)), total=points)
    question = Phrase("drills.basics.sum")
    return Exercise(answer=points, reasons=(reason,), question=question, cards=tuple(cards))


def _dealer(rules: BlackjackRules, cards: list[Card], rng: Random) -> Exercise:
    """The player has less, so that a dealer who may draw freely has no cause to."""
    own = _hand(rules, rng, 2, lambda held: total(held) == (15, False) and not {*held} & {*cards})
    points, soft = total(cards)
    hits = points < 17 or (soft and rules.dealer.soft_17 == "hit")
    view = replace(
        dealt(rules, own, cards, reveal=True), answers=dict.fromkeys((Move.HIT, Move.STAND))
    )
    why: str = rules.dealer.soft_17 if soft else "low"
    if not hits and rules.dealer.free_draw != "never":
        why = "ahead"
    return Exercise(
        answer=Move.HIT if hits else Move.STAND,
        reasons=(Phrase(f"drills.basics.dealer_{why}"),),
        question=Phrase("drills.basics.dealer"),
        view=view,
    )


def _played(rules: BlackjackRules, rng: Random) -> BlackjackView:
    """A round in which the player draws to 16, as the dealer does."""
    bets = [] if rules.for_points else [rules.stakes.min]
    round_ = BlackjackRound(Deal(rules, shuffled(rules.deck, rng), bets))
    while round_.turn is not None:
        view = round_.view(0)
        move = Move.HIT if view.seats[0].hands[0].total.points < 17 else Move.STAND
        round_.apply(move if move in view.legal_moves else Move.DECLINE)
    return round_.view(0)


def _ending(view: BlackjackView) -> str:
    hand = view.seats[0].hands[0]
    assert hand.payment is not None
    if hand.payment.bonus:
        return "bonus"
    level = hand.total.points == view.dealer.total.points
    if (
        level
        and view.rules.payout.ties != "push"
        and hand.payment.result in (Result.WIN, Result.LOSE)
    ):
        return f"ties_{view.rules.payout.ties}"
    return hand.payment.result.value


def _payout(view: BlackjackView) -> Exercise:
    rules, seat = view.rules, view.seats[0]
    net = (seat.net or 0) / CHIP
    payment = seat.hands[0].payment
    bonus = payment.bonus if payment else None
    reason = Phrase(
        f"drills.ending.{_ending(view)}",
        mine=seat.hands[0].total.points,
        dealer=view.dealer.total.points,
        ratio=f"{bonus.ratio.numerator}:{bonus.ratio.denominator}"
        if bonus
        else rules.payout.blackjack,
        bonus=named(bonus.name) if bonus else "",
    )
    unpaid = replace(seat, hands=(replace(seat.hands[0], payment=None),), net=None)
    question = "drills.basics.points" if rules.for_points else "drills.basics.pays"
    result = Phrase("drills.basics.net", net=signed(net))
    return Exercise(
        answer=net,
        reasons=(reason, result),
        question=Phrase(question, bet=figure(rules.stakes.min)),
        view=replace(view, seats=(unpaid,)),
    )
