"""Which moves and bets are allowed. Dimmed buttons and every refusal come from here."""

from enum import StrEnum
from typing import NamedTuple

from cardhall.blackjack.events import RoundState, SeatState
from cardhall.blackjack.hand import VALUES, Hand, Move
from cardhall.blackjack.rules import BlackjackRules
from cardhall.language import Phrase
from cardhall.money import chips, format_chips

DOUBLE_ON = {"9-11": range(9, 12), "10-11": range(10, 12)}


class Question(StrEnum):
    PLAY = "play"
    SURRENDER = "surrender"
    INSURANCE = "insurance"
    EVEN_MONEY = "even_money"


ANSWERS = {
    Question.PLAY: (Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER),
    Question.SURRENDER: (Move.SURRENDER, Move.DECLINE),
    Question.INSURANCE: (Move.INSURE, Move.DECLINE),
    Question.EVEN_MONEY: (Move.EVEN_MONEY, Move.DECLINE),
}


class Decision(NamedTuple):
    """Who is asked what, about which of their hands."""

    seat: int
    hand: int
    question: Question


def seat_counts(rules: BlackjackRules) -> range:
    """A dealer who draws against the player can face only one."""
    return range(1, 8 if rules.dealer.free_draw == "never" else 2)


def bet_refusal(rules: BlackjackRules, bet: int, bankroll: int | None) -> Phrase | None:
    stakes = rules.stakes
    if rules.for_points:
        return _no("no_bets") if bet else None
    if not stakes.min <= bet <= stakes.max or (bet - stakes.min) % stakes.step:
        return _no("limits", bet=bet, min=stakes.min, max=stakes.max, step=stakes.step)
    if bankroll is not None and chips(bet) > bankroll:
        return _no("bet_chips", bet=bet, bankroll=format_chips(bankroll))
    return None


def surrender_comes_first(rules: BlackjackRules, up: int) -> bool:
    """Whether surrender is offered before the peek, and so not again."""
    return rules.player.surrender == "early" and rules.peeks and up in (1, 10)


def needs_no_decision(rules: BlackjackRules, hand: Hand) -> bool:
    points, soft = hand.total
    if hand.ended_by or points > 21 or (rules.naturals and hand.two_card_21):
        return True
    if points == 21 and not (soft and rules.player.hit_soft_21):
        return True
    return rules.payout.five_cards != "none" and hand.five_cards


def refusal(
    rules: BlackjackRules, state: RoundState, decision: Decision, move: Move
) -> Phrase | None:
    """Why a move is not allowed; `None` if it is."""
    if move not in ANSWERS[decision.question]:
        return _no(f"asked_{decision.question}")
    if decision.question is not Question.PLAY or move is Move.STAND:
        return None
    seat = state.seats[decision.seat]
    hand = seat.hands[decision.hand]
    if move is Move.SPLIT:
        return _split_refusal(rules, seat, hand)
    if move is Move.SURRENDER:
        return _surrender_refusal(rules, hand, VALUES[state.dealer.cards[0].rank])
    if hand.split_ace and not rules.player.hit_split_aces:
        return _no("split_aces")
    return _double_refusal(rules, seat, hand) if move is Move.DOUBLE else None


def _double_refusal(rules: BlackjackRules, seat: SeatState, hand: Hand) -> Phrase | None:
    allowed = rules.player.double
    if allowed == "none":
        return _no("no_double")
    if len(hand.cards) != 2:
        return _no("double_two_cards")
    if hand.split and not rules.player.double_after_split:
        return _no("double_after_split")
    # No soft total is below 12, so these ranges hold only hard ones.
    if (totals := DOUBLE_ON.get(allowed)) and hand.total.points not in totals:
        return _no("double_total", low=totals[0], high=totals[-1])
    return _second_bet_refusal(seat)


def _split_refusal(rules: BlackjackRules, seat: SeatState, hand: Hand) -> Phrase | None:
    if rules.player.max_hands == 1:
        return _no("no_split")
    if len(hand.cards) != 2 or VALUES[hand.cards[0].rank] != VALUES[hand.cards[1].rank]:
        return _no("split_pair")
    if len(seat.hands) >= rules.player.max_hands:
        return _no("max_hands", count=rules.player.max_hands)
    if hand.split_ace and not rules.player.resplit_aces:
        return _no("resplit_aces")
    return _second_bet_refusal(seat)


def _surrender_refusal(rules: BlackjackRules, hand: Hand, up: int) -> Phrase | None:
    if rules.player.surrender == "none":
        return _no("no_surrender")
    if hand.split or len(hand.cards) != 2:
        return _no("surrender_first")
    return _no("surrender_declined") if surrender_comes_first(rules, up) else None


def _second_bet_refusal(seat: SeatState) -> Phrase | None:
    return None if seat.covers(seat.bet) else _no("second_bet", bet=format_chips(seat.bet))


def _no(reason: str, **values: object) -> Phrase:
    return Phrase(f"blackjack.refusal.{reason}", **values)
