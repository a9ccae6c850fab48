"""The dealer's drawing, and who wins what."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from cardhall.blackjack.engine.events import Payment, Result, SeatState, Settlement, SidePayment
from cardhall.blackjack.engine.hand import Hand, Move
from cardhall.blackjack.engine.paytable import Line, SideBet, best_line, may_hide_natural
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


def must_draw(rules: BlackjackRules, dealer: Hand) -> bool:
    """By the house rule."""
    points, hits_soft = showdown_total(rules, dealer), rules.dealer.soft_17 == "hit"
    return points < 17 or (points == 17 and dealer.total.soft and hits_soft)


def dealer_draws(rules: BlackjackRules, dealer: Hand, seats: Sequence[SeatState]) -> bool:
    waiting = [h for seat in seats for h in seat.hands if _decided(rules, h, dealer) is None]
    if must_draw(rules, dealer):
        placed = (rules.side_bets[name] for seat in seats for name in seat.side_bets)
        return bool(waiting) or any(bet.cards == "dealer" for bet in placed)
    if not waiting or showdown_total(rules, dealer) >= 21:
        return False
    free_draw = rules.dealer.free_draw
    free = free_draw == "always" or (free_draw == "soft" and dealer.total.soft)
    return free and _compare(rules, waiting[0], dealer) is Result.WIN


def decide_side_bets(
    rules: BlackjackRules, seat: SeatState, dealt: Sequence[Card], dealer: Hand, *, finished: bool
) -> dict[str, SidePayment]:
    """Those that the cards face up decide. `dealt` is the seat's first two.

    Until the dealer has `finished`, a hidden hole card makes no difference to the answer.
    """
    payments = {}
    for name, stake in seat.side_bets.items():
        lines = _possible_lines(rules, rules.side_bets[name], dealt, dealer, finished)
        if len(lines) == 1:
            line = lines.pop()
            payments[name] = SidePayment(line, int(stake * line.ratio) if line else -stake)
    return payments


def _possible_lines(
    rules: BlackjackRules, bet: SideBet, dealt: Sequence[Card], dealer: Hand, finished: bool
) -> set[Line | None]:
    """Those that may yet be paid. There is no telling for a dealer who has still to play."""
    if bet.cards == "dealer" and not finished:
        return set()
    up = dealer.cards[0]
    cards = {"hand": dealt, "hand+up": [*dealt, up], "dealer": dealer.cards}[bet.cards]
    unknown = not (finished or rules.exposed) and rules.naturals and may_hide_natural(up)
    naturals = (False, True) if unknown else (is_natural(rules, dealer),)
    return {best_line(bet.lines, cards, dealer_natural=natural) for natural in naturals}


def settle(
    rules: BlackjackRules, seat: SeatState, dealt: Sequence[Card], dealer: Hand
) -> Settlement:
    natural = is_natural(rules, dealer)
    payments = [_payment(rules, hand, dealer) for hand in seat.hands]
    if natural and rules.dealer.hole_card == "original-bets-only":
        payments = list(_capped(payments, seat.bet))
    side_bets = decide_side_bets(rules, seat, dealt, dealer, finished=True)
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
