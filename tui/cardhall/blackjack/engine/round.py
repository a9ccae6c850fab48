"""One round of blackjack, from the deal to the payments."""

from collections.abc import Generator, Sequence
from fractions import Fraction

from cardhall.blackjack.engine import legality
from cardhall.blackjack.engine.events import (
    Dealt,
    Event,
    Moved,
    Peeked,
    Result,
    RoundState,
    Settled,
    SideBetsDecided,
    Turned,
)
from cardhall.blackjack.engine.hand import VALUES, Move
from cardhall.blackjack.engine.legality import ANSWERS, Decision, Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.settle import (
    dealer_draws,
    decide_side_bets,
    is_natural,
    settle,
    showdown_total,
)
from cardhall.blackjack.engine.stakes import stakes_of
from cardhall.blackjack.engine.view import BlackjackView, from_seat, look
from cardhall.core.errors import IllegalMove, OutOfCards, quoted
from cardhall.core.game import Deal, Outcome
from cardhall.core.language import Phrase, named

# Yields each decision, and is sent the move that answers it.
Script = Generator[Decision, Move, None]
_MOVES = {move.value: move for move in Move}


class BlackjackRound:
    """Plays itself up to each decision, and waits there for `apply`."""

    def __init__(self, deal: Deal[BlackjackRules]) -> None:
        self._deal = deal
        self._rules = deal.rules
        self._stakes = stakes_of(deal)
        self.seats = len(self._stakes)
        self._play_through([])

    @property
    def turn(self) -> int | None:
        return self._decision.seat if self._decision else None

    @property
    def net(self) -> list[int]:
        return [seat.net for seat in self._state.settlements]

    def legal_moves(self) -> list[Move]:
        answers = ANSWERS[self._decision.question] if self._decision else ()
        return [move for move in answers if self.refusal(move) is None]

    def refusal(self, move: str) -> Phrase | None:
        if move not in _MOVES:
            return Phrase("blackjack.refusal.unknown", found=quoted(move), moves=", ".join(Move))
        if self._decision is None:
            return Phrase("blackjack.refusal.over")
        return legality.refusal(self._rules, self._state, self._decision, _MOVES[move])

    def apply(self, move: str) -> list[Event]:
        if reason := self.refusal(move):
            raise IllegalMove(reason)
        before = len(self.events)
        try:
            self._answer(_MOVES[move])
        except OutOfCards:
            self._play_through(self.moves[:-1])
            raise
        return self.events[before:]

    def view(
        self, seat: int | None, at: int | None = None, *, reveal: bool = False
    ) -> BlackjackView:
        latest, seats = len(self.events), self._state.seats
        at = latest if at is None else min(at, latest)
        decision = self._decision if at == latest else self._asked.get(at)
        asked = decision and seat is not None and seats[seat].owner == seats[decision.seat].owner
        if reveal or asked or self._rules.shoe.face_down:
            return look(self._deal, self._state_at(at), decision, seat, reveal)
        # Everyone who is not being asked sees the same.
        if at not in self._shown:
            self._shown[at] = look(self._deal, self._state_at(at), decision, None, reveal)
        return from_seat(self._deal, self._shown[at], seat)

    def outcome(self, seat: int) -> Outcome:
        state, payments = self._state, self._state.settlements[seat].hands
        result = payments[0].result
        if len(payments) > 1:
            summary = Phrase("blackjack.log.split", count=len(payments))
        elif payments[0].bonus:
            summary = named(payments[0].bonus.name)
        elif result in (Result.WIN, Result.PUSH, Result.LOSE):
            mine = showdown_total(self._rules, state.seats[seat].hands[0])
            dealer = showdown_total(self._rules, state.dealer)
            summary = Phrase("blackjack.log.totals", mine=mine, dealer=dealer)
        else:
            summary = Phrase(f"blackjack.log.{result}")
        return Outcome(
            bet=0 if self._rules.for_points else state.seats[seat].bet,
            net=self.net[seat],
            summary=summary,
            moves=frozenset(
                e.move.value for e in self.events if isinstance(e, Moved) and e.seat == seat
            ),
            special=is_natural(self._rules, state.seats[seat].hands[0]),
            side_bet=sum(state.seats[seat].side_bets.values()),
            side_net=state.settlements[seat].side_net,
        )

    def _state_at(self, at: int) -> RoundState:
        if at == len(self.events):
            return self._state
        state = RoundState(self._stakes)
        for event in self.events[:at]:
            state.take(event)
        return state

    def _play_through(self, moves: Sequence[Move]) -> None:
        self.events: list[Event] = []
        self.moves: list[Move] = []
        self.drawn = 0
        self._state = RoundState(self._stakes)
        self._script = self._round()
        self._decision: Decision | None = next(self._script, None)
        self._asked: dict[int, Decision] = {}
        self._shown: dict[int, BlackjackView] = {}
        for move in moves:
            self._answer(move)

    def _answer(self, move: Move) -> None:
        assert self._decision is not None
        self._asked[len(self.events)] = self._decision
        self.moves.append(move)
        seat, hand, _ = self._decision
        free = legality.is_free(self._rules, self._state.seats[seat].hands[hand], move)
        self._emit(Moved(seat, hand, move, free))
        try:
            self._decision = self._script.send(move)
        except StopIteration:
            self._decision = None

    def _round(self) -> Script:
        rules, state = self._rules, self._state
        for _ in range(2):
            for seat in (*range(self.seats), None):
                self._draw(seat)
        dealt = [(seat, tuple(seat.hands[0].cards)) for seat in state.seats]
        if any(seat.side_bets for seat in state.seats):
            decided = (decide_side_bets(rules, *d, state.dealer, finished=False) for d in dealt)
            self._emit(SideBetsDecided(tuple(decided)))
        up = VALUES[state.dealer.cards[0].rank]
        yield from self._offers(up)
        if not ((rules.peeks or rules.exposed) and is_natural(rules, state.dealer)):
            if rules.peeks and up in (1, 10):
                self._emit(Peeked())
            for seat in range(self.seats):
                yield from self._play_seat(seat)
        self._emit(Turned())
        while dealer_draws(rules, state.dealer, state.seats):
            self._draw(None)
        self._emit(Settled(tuple(settle(rules, *each, state.dealer) for each in dealt)))

    def _offers(self, up: int) -> Script:
        """Early surrender, then insurance: both come before the dealer peeks."""
        rules, seats = self._rules, self._state.seats
        if legality.surrender_comes_first(rules, up):
            for place, seat in enumerate(seats):
                if not seat.hands[0].two_card_21:
                    yield Decision(place, 0, Question.SURRENDER)
        if up == 1 and rules.insures:
            for place, seat in enumerate(seats):
                hand = seat.hands[0]
                if hand.two_card_21 and rules.payout.natural_wins_ties:
                    continue
                if hand.two_card_21 and rules.natural_pays == Fraction(3, 2):
                    yield Decision(place, 0, Question.EVEN_MONEY)
                elif not hand.ended_by and self._state.covers(seat, seat.bet // 2):
                    yield Decision(place, 0, Question.INSURANCE)

    def _play_seat(self, seat: int) -> Script:
        # A split inserts a hand into the list while it is being walked.
        for place, hand in enumerate(self._state.seats[seat].hands):
            decision = Decision(seat, place, Question.PLAY)
            while True:
                if len(hand.cards) == 1:
                    self._draw(seat, place)
                if legality.needs_no_decision(self._rules, hand) or self._can_only_stand(decision):
                    break
                if (yield decision) in (Move.HIT, Move.DOUBLE):
                    self._draw(seat, place)
            if legality.may_rescue(self._rules, hand):
                yield Decision(seat, place, Question.RESCUE)

    def _can_only_stand(self, decision: Decision) -> bool:
        others = (move for move in ANSWERS[Question.PLAY] if move is not Move.STAND)
        return all(legality.refusal(self._rules, self._state, decision, move) for move in others)

    def _draw(self, seat: int | None, hand: int = 0) -> None:
        if self.drawn >= len(self._deal.cards):
            raise OutOfCards
        self._emit(Dealt(seat, hand, self._deal.cards[self.drawn]))
        self.drawn += 1

    def _emit(self, event: Event) -> None:
        self.events.append(event)
        self._state.take(event)
