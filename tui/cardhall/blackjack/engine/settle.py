"""The dealer's drawing, and who wins what."""

from collections.abc import Iterator
from fractions import Fraction

from cardhall.blackjack.engine.events import Payment, Result, SeatState, Settlement, SidePayment
from cardhall.blackjack.engine.hand import Hand, Move
from cardhall.blackjack.engine.paytable import best_line
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.core.cards import Card


def is_natural(rules: BlackjackRules, hand: Hand) -> bool:
    return rules.naturals and hand.two_card_21


def showdown_total(rules: BlackjackRules, hand: Hand) -> int:
    return 21 if rules.payout.five_cards == "twenty-one" and hand.five_cards else hand.total.points


def wins_outright(rules: BlackjackRules, hand: Hand) -> Result | None:
    """How a player's hand wins against anything but a natural, if it does."""
    payout = rules.payout
    if payout.five_cards == "win" and hand.five_cards:
        return Result.FIVE_CARDS
    if payout.charlie != "none" and len(hand.cards) >= payout.charlie and not hand.bust:
        return Result.CHARLIE
    if payout.twenty_one_wins and showdown_total(rules, hand) == 21:
        return Result.TWENTY_ONE
    return None


def dealer_draws(rules: BlackjackRules, dealer: Hand, hands: list[Hand]) -> bool:
    waiting = [hand for hand in hands if _decided(rules, hand, dealer) is None]
    points, soft = showdown_total(rules, dealer), dealer.total.soft
    if not waiting or points >= 21:
        return False
    if points < 17 or (points == 17 and soft and rules.dealer.soft_17 == "hit"):
        return True
    free = rules.dealer.free_draw == "always" or (rules.dealer.free_draw == "soft" and soft)
    return free and _compare(rules, waiting[0], dealer) is Result.WIN


def decide_side_bets(rules: BlackjackRules, seat: SeatState, up: Card) -> dict[str, SidePayment]:
    """From the seat's first two cards."""
    payments = {}
    for name, stake in seat.side_bets.items():
        bet = rules.side_bets[name]
        line = best_line(bet.lines, [*seat.hands[0].cards, up][: bet.size])
        payments[name] = SidePayment(line, int(stake * line.ratio) if line else -stake)
    return payments


def settle(rules: BlackjackRules, seat: SeatState, dealer: Hand) -> Settlement:
    natural = is_natural(rules, dealer)
    payments = [_payment(rules, hand, dealer) for hand in seat.hands]
    if natural and rules.dealer.hole_card == "original-bets-only":
        payments = list(_capped(payments, seat.bet))
    side_bets = sum(payment.net for payment in seat.side_payments.values())
    return Settlement(tuple(payments), seat.insurance * (2 if natural else -1), side_bets)


def _decided(rules: BlackjackRules, hand: Hand, dealer: Hand) -> Result | None:
    """The result of a hand that does not wait on the dealer's total."""
    if hand.ended_by is Move.EVEN_MONEY:
        return Result.EVEN_MONEY
    if hand.bust:
        return Result.BUST
    surrendered = hand.ended_by is Move.SURRENDER
    if is_natural(rules, dealer):
        if surrendered and not hand.doubled and rules.player.surrender.startswith("early"):
            return Result.SURRENDER
        if not hand.two_card_21:
            return Result.DEALER_BLACKJACK
        return Result.BLACKJACK if rules.payout.natural_wins_ties else Result.PUSH
    if surrendered:
        return Result.SURRENDER
    return Result.BLACKJACK if is_natural(rules, hand) else wins_outright(rules, hand)


def _compare(rules: BlackjackRules, hand: Hand, dealer: Hand) -> Result:
    if dealer.bust:
        pushes = rules.dealer.pushes_on_22 and dealer.total.points == 22
        return Result.DEALER_22 if pushes else Result.DEALER_BUST
    lead = showdown_total(rules, hand) - showdown_total(rules, dealer)
    if lead == 0 and rules.payout.ties == "more-cards":
        lead = len(hand.cards) - len(dealer.cards)
    if lead == 0 and rules.payout.ties != "dealer":
        return Result.PUSH
    return Result.WIN if lead > 0 else Result.LOSE


def _payment(rules: BlackjackRules, hand: Hand, dealer: Hand) -> Payment:
    match result := _decided(rules, hand, dealer) or _compare(rules, hand, dealer):
        case Result.PUSH | Result.DEALER_22:
            return Payment(result, 0)
        case Result.SURRENDER:
            return Payment(result, -hand.stake // 2)
        case Result.LOSE | Result.BUST | Result.DEALER_BLACKJACK:
            return Payment(result, -hand.stake)
        case Result.EVEN_MONEY:
            return Payment(result, hand.stake)
    stake = hand.stake + hand.house_stake
    ratio = rules.natural_pays if result is Result.BLACKJACK else Fraction(1)
    bonus = None if hand.doubled else best_line(rules.payout.bonuses, hand.cards, split=hand.split)
    if bonus and bonus.ratio > ratio:
        return Payment(result, int(stake * bonus.ratio), bonus)
    return Payment(result, int(stake * ratio))


def _capped(payments: list[Payment], most: int) -> Iterator[Payment]:
    """Together they lose no more than `most`, which the first hands bear."""
    for payment in payments:
        net = max(payment.net, -most)
        most += min(net, 0)
        yield payment._replace(net=net)
