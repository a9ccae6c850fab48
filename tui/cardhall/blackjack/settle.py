"""The dealer's drawing, and who wins what."""

from cardhall.blackjack.events import Payment, Result, SeatState, Settlement
from cardhall.blackjack.hand import Hand, Move
from cardhall.blackjack.rules import BlackjackRules


def is_natural(rules: BlackjackRules, hand: Hand) -> bool:
    return rules.naturals and hand.two_card_21


def showdown_total(rules: BlackjackRules, hand: Hand) -> int:
    return 21 if rules.payout.five_cards == "twenty-one" and hand.five_cards else hand.total.points


def dealer_draws(rules: BlackjackRules, dealer: Hand, hands: list[Hand]) -> bool:
    waiting = [hand for hand in hands if _decided(rules, hand, dealer) is None]
    points, soft = showdown_total(rules, dealer), dealer.total.soft
    if not waiting or points >= 21:
        return False
    if points < 17 or (points == 17 and soft and rules.dealer.soft_17 == "hit"):
        return True
    free = rules.dealer.free_draw == "always" or (rules.dealer.free_draw == "soft" and soft)
    return free and _compare(rules, waiting[0], dealer) is Result.WIN


def settle(rules: BlackjackRules, seat: SeatState, dealer: Hand) -> Settlement:
    results = (_decided(rules, h, dealer) or _compare(rules, h, dealer) for h in seat.hands)
    payments = tuple(
        Payment(result, _net(rules, result, hand.stake))
        for result, hand in zip(results, seat.hands, strict=True)
    )
    return Settlement(payments, seat.insurance * (2 if is_natural(rules, dealer) else -1))


def _decided(rules: BlackjackRules, hand: Hand, dealer: Hand) -> Result | None:
    """The result of a hand that does not wait on the dealer's total."""
    if hand.ended_by is Move.EVEN_MONEY:
        return Result.EVEN_MONEY
    if hand.bust:
        return Result.BUST
    surrendered = hand.ended_by is Move.SURRENDER
    if is_natural(rules, dealer):
        if surrendered and rules.player.surrender == "early":
            return Result.SURRENDER
        return Result.PUSH if hand.two_card_21 else Result.DEALER_BLACKJACK
    if surrendered:
        return Result.SURRENDER
    if is_natural(rules, hand):
        return Result.BLACKJACK
    return Result.FIVE_CARDS if rules.payout.five_cards == "win" and hand.five_cards else None


def _compare(rules: BlackjackRules, hand: Hand, dealer: Hand) -> Result:
    if dealer.bust:
        return Result.DEALER_BUST
    lead = showdown_total(rules, hand) - showdown_total(rules, dealer)
    if lead == 0 and rules.payout.ties == "more-cards":
        lead = len(hand.cards) - len(dealer.cards)
    if lead == 0 and rules.payout.ties != "dealer":
        return Result.PUSH
    return Result.WIN if lead > 0 else Result.LOSE


def _net(rules: BlackjackRules, result: Result, stake: int) -> int:
    match result:
        case Result.BLACKJACK:
            return int(stake * rules.natural_pays)
        case Result.WIN | Result.DEALER_BUST | Result.FIVE_CARDS | Result.EVEN_MONEY:
            return stake
        case Result.PUSH:
            return 0
        case Result.SURRENDER:
            return -stake // 2
        case Result.LOSE | Result.BUST | Result.DEALER_BLACKJACK:
            return -stake
