"""Which moves are allowed. Dimmed buttons and every refusal of a move come from here."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from cardhall.blackjack.engine.events import RoundState, SeatState
from cardhall.blackjack.engine.hand import VALUES, Hand, Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.settle import showdown_total, wins_outright
from cardhall.core.language import Phrase
from cardhall.core.money import format_chips

FREE_DOUBLES = range(9, 12)


class Question(StrEnum):
    PLAY = "play"
    SURRENDER = "surrender"
    INSURANCE = "insurance"
    EVEN_MONEY = "even_money"
    RESCUE = "rescue"


ANSWERS = {
    Question.PLAY: (Move.HIT, Move.STAND, Move.DOUBLE, Move.SPLIT, Move.SURRENDER),
    Question.SURRENDER: (Move.SURRENDER, Move.DECLINE),
    Question.INSURANCE: (Move.INSURE, Move.DECLINE),
    Question.EVEN_MONEY: (Move.EVEN_MONEY, Move.DECLINE),
    Question.RESCUE: (Move.STAND, Move.SURRENDER),
}


class Decision(NamedTuple):
    """Who is asked what, about which of their hands."""

    seat: int
    hand: int
    question: Question


def surrender_comes_first(rules: BlackjackRules, up: int) -> bool:
    """Whether surrender is offered before the peek, and so not again."""
    against = {"early": (1, 10), "early-ten": (10,)}.get(rules.player.surrender, ())
    return rules.peeks and up in against


def needs_no_decision(rules: BlackjackRules, hand: Hand) -> bool:
    points, soft = hand.total
    if hand.ended_by or points > 21 or (rules.naturals and hand.two_card_21):
        return True
    if points == 21 and not (soft and rules.player.hit_soft_21):
        return True
    five_cards = rules.payout.five_cards != "none" and hand.five_cards
    return five_cards or wins_outright(rules, hand) is not None


def may_rescue(rules: BlackjackRules, hand: Hand) -> bool:
    """Whether a double that has had its card may still be given up."""
    waiting = showdown_total(rules, hand) < 21 and not wins_outright(rules, hand)
    return rules.player.rescue and hand.ended_by is Move.DOUBLE and waiting


def is_free(rules: BlackjackRules, hand: Hand, move: Move) -> bool:
    """Whether the house puts up the stake, where the move is allowed."""
    if move is Move.SPLIT:
        return rules.player.free_splits and VALUES[hand.cards[0].rank] != 10
    hard_9_to_11 = len(hand.cards) == 2 and hand.total.points in FREE_DOUBLES
    return move is Move.DOUBLE and rules.player.free_doubles and hard_9_to_11


def refusal(
    rules: BlackjackRules, state: RoundState, decision: Decision, move: Move
) -> Phrase | None:
    """Why a move is not allowed; `None` if it is."""
    if move not in ANSWERS[decision.question]:
        return refused(f"asked_{decision.question}")
    if decision.question is not Question.PLAY or move is Move.STAND:
        return None
    seat = state.seats[decision.seat]
    hand = seat.hands[decision.hand]
    if move is Move.SURRENDER:
        return _surrender_refusal(rules, hand, VALUES[state.dealer.cards[0].rank])
    if move is not Move.SPLIT and hand.split_ace and not rules.player.hit_split_aces:
        return refused("split_aces")
    if move is Move.HIT:
        return None
    splitting = move is Move.SPLIT
    if reason := _split_refusal(rules, seat, hand) if splitting else _double_refusal(rules, hand):
        return reason
    covered = is_free(rules, hand, move) or state.covers(seat, seat.bet)
    return None if covered else refused("second_bet", bet=format_chips(seat.bet))


def _double_refusal(rules: BlackjackRules, hand: Hand) -> Phrase | None:
    if rules.player.double == "none":
        return refused("no_double")
    if len(hand.cards) != 2 and not rules.player.double_any_cards:
        return refused("double_two_cards")
    if hand.split and not rules.player.double_after_split:
        return refused("double_after_split")
    totals = rules.player.double_totals
    if totals and (hand.total.soft or hand.total.points not in totals):
        return refused("double_total", totals=totals_in_words(totals))
    return None


def _split_refusal(rules: BlackjackRules, seat: SeatState, hand: Hand) -> Phrase | None:
    if rules.player.max_hands == 1:
        return refused("no_split")
    if len(hand.cards) != 2 or VALUES[hand.cards[0].rank] != VALUES[hand.cards[1].rank]:
        return refused("split_pair")
    if len(seat.hands) >= rules.player.max_hands:
        return refused("max_hands", count=rules.player.max_hands)
    if hand.split_ace and not rules.player.resplit_aces:
        return refused("resplit_aces")
    return None


def _surrender_refusal(rules: BlackjackRules, hand: Hand, up: int) -> Phrase | None:
    if rules.player.surrender == "none":
        return refused("no_surrender")
    if hand.split or len(hand.cards) != 2:
        return refused("surrender_first")
    if rules.player.surrender == "early-ten" and up == 1:
        return refused("surrender_ace")
    return refused("surrender_declined") if surrender_comes_first(rules, up) else None


def totals_in_words(totals: Sequence[int]) -> Phrase:
    low, high = totals[0], totals[-1]
    if low == high:
        return Phrase("blackjack.totals.only", low=low)
    return Phrase(f"blackjack.totals.{'two' if high == low + 1 else 'range'}", low=low, high=high)


def refused(reason: str, /, **values: object) -> Phrase:
    return Phrase(f"blackjack.refusal.{reason}", **values)
