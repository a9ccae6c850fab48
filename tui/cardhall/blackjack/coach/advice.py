"""The value of each answer to one question, from a given stock of unseen cards."""

import math
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from cardhall.blackjack import counting
from cardhall.blackjack.engine import legality
from cardhall.blackjack.engine.events import Dealt, RoundState, Stake
from cardhall.blackjack.engine.hand import VALUES, Move, total
from cardhall.blackjack.engine.legality import ANSWERS, Decision, Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds.position import Position, TooFewCards, most_cards
from cardhall.core.cards import Card
from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase

# Of moves that are worth the same, the one that risks and changes the least is called best.
_PLAINEST_FIRST = (Move.STAND, Move.DECLINE, *Move)
# The values of one hand's cards and the dealer's add up to less than this.
_LONGEST_ROUND = 60


class Advice(Struct, frozen=True):
    values: Mapping[Move, float]
    """Each legal move's expected net for one chip of the original bet."""
    best: Move
    bust: float | None
    """The chance that a hit busts, where hitting is legal."""
    dealer: Mapping[str, float]
    """The chances of "17" to "21", "22" (if it pushes), "natural" (while possible) and "bust"."""


def described(
    rules: BlackjackRules, cards: Sequence[Card], up: Sequence[Card], seen: Sequence[Card]
) -> Position:
    """The position that someone names by its cards, if a round can come to it."""
    if len(up) != 1 + rules.exposed:
        reason = "odds.refusal.both_up" if rules.exposed else "odds.refusal.up"
        raise CardhallError(Phrase(reason, count=len(up)))
    if rules.naturals and total(up).points == 21:
        raise CardhallError(Phrase("odds.refusal.shown_natural"))
    if len(cards) < 2:
        raise CardhallError(Phrase("odds.refusal.short_hand"))
    named = [*cards, *up, *seen]
    # A bare T stands for any ten-value card, so those are counted together.
    rules.check_cards([card for card in named if card != Card("T")])
    unseen = counting.unseen(rules, named)
    if unseen is not None and unseen[-1] < 0:
        count = sum(VALUES[card.rank] == 10 for card in named)
        raise CardhallError(Phrase("odds.refusal.tens", count=count, most=count + unseen[-1]))
    if (points := total(cards).points) > 21:
        raise CardhallError(Phrase("odds.refusal.bust", total=points))
    if len(cards) > (most := most_cards(rules)):
        raise CardhallError(Phrase("odds.refusal.long_hand", count=len(cards), most=most))
    if unseen is not None and not any(unseen):
        raise TooFewCards(0)
    moves = opening_moves(rules, cards, up[0])
    tens = counting.unseen_tens(rules, named)
    discards = discards_of(rules, seen)
    position = Position(rules, cards, up, unseen, tens, moves, discards=discards, suited=named)
    if rules.peeks and position.hidden_natural == 1:
        raise CardhallError(Phrase("odds.refusal.certain_natural"))
    return position


def discards_of(rules: BlackjackRules, cards: Sequence[Card]) -> Sequence[int]:
    """How many of each value. A deck stands in for so few that a round could use them up too."""
    values = [VALUES[card.rank] for card in cards]
    if sum(values) < _LONGEST_ROUND:
        return counting.one_deck(rules)
    return [values.count(value) for value in range(1, 11)]


def opening_moves(
    rules: BlackjackRules, cards: Sequence[Card], up: Card, spare: float = math.inf
) -> list[Move]:
    """The legal moves of an unsplit hand, with `spare` more bets. One without a decision stands."""
    state = RoundState([Stake(1, 1 + (spare >= 1))])
    for event in (Dealt(None, 0, up), *(Dealt(0, 0, card) for card in cards)):
        state.take(event)
    if legality.needs_no_decision(rules, state.seats[0].hands[0]):
        return [Move.STAND]
    decision = Decision(0, 0, Question.PLAY)
    return [m for m in ANSWERS[Question.PLAY] if not legality.refusal(rules, state, decision, m)]


def answer(position: Position, question: Question = Question.PLAY) -> Advice:
    from cardhall.blackjack.odds.decision import prospects

    natural = position.hidden_natural
    if question in (Question.PLAY, Question.RESCUE):
        values, bust, dealer = prospects(position)
        return _advice(values, bust if Move.HIT in values else None, dealer)
    values, _, dealer = prospects(position) if natural < 1 else ({}, 0.0, {"natural": 1.0})
    if position.rules.peeks and natural < 1:
        dealer = {end: chance * (1 - natural) for end, chance in dealer.items()}
        dealer["natural"] = natural
    if question is Question.INSURANCE:
        values = {Move.INSURE: _insuring(position), Move.DECLINE: 0.0}
    elif question is Question.EVEN_MONEY:
        values = {Move.EVEN_MONEY: 1.0, Move.DECLINE: position.natural_waits}
    else:
        # Only a seat that stays in is offered insurance.
        stays = (1 - natural) * max(values.values(), default=0) - natural
        stays += max(_insuring(position), 0)
        values = {Move.SURRENDER: -0.5, Move.DECLINE: stays}
    return _advice(values, None, dealer)


def _insuring(position: Position) -> float:
    """What insurance gains, less that of any double or split which its chips would have covered."""
    gain, insured = position.insurance, replace(position, spare=position.spare - 0.5)
    if gain is None or insured.spare < 0:
        return 0.0
    played = 1 - position.hidden_natural * position.rules.peeks
    if insured.bets_left == position.bets_left or not played:
        return gain
    poorer, richer = (
        replace(each, moves=opening_moves(each.rules, each.cards, each.up_cards[0], each.spare))
        for each in (insured, position)
    )
    if not poorer.short_of_chips:
        return gain
    less, more = (max(answer(each).values.values()) for each in (poorer, richer))
    return gain - played * (more - less)


def _advice(
    values: Mapping[Move, float], bust: float | None, dealer: Mapping[str, float]
) -> Advice:
    values = {move: _tidy(value) for move, value in values.items()}
    best = max((move for move in _PLAINEST_FIRST if move in values), key=values.__getitem__)
    ends = {end: _tidy(chance) for end, chance in dealer.items()}
    return Advice(values, best, None if bust is None else _tidy(bust), ends)


def _tidy(value: float) -> float:
    """Without the noise of rounding, so that equal moves are equal and nothing is minus zero."""
    return round(value, 13) + 0.0
