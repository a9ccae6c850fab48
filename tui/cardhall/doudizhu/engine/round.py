"""One deal, from the first card to the score."""

from collections.abc import Sequence
from dataclasses import replace

from cardhall.core.cards import UNKNOWN, Card, known
from cardhall.core.errors import IllegalMove, OutOfCards
from cardhall.core.game import Deal, Outcome
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import BIDS, CALLS, DOUBLES, GRABS, OPENS, SEATS
from cardhall.doudizhu.engine.events import HAND, Answer, Dealt, Event, RoundState, Settled, Turn
from cardhall.doudizhu.engine.legality import check_move, first_of, suited_move
from cardhall.doudizhu.engine.plays import PASS, ROCKET, Play, move_of
from cardhall.doudizhu.engine.ranks import PACK, ranks_of, without
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.scoring import landlord_won, settle
from cardhall.doudizhu.engine.view import DouDizhuView, look

# The history's filter word for each answer that raises the stake.
_ANSWER_KINDS = dict.fromkeys((*BIDS[1:], CALLS[1]), "bid")
_ANSWER_KINDS |= {moves[1]: moves[1] for moves in (GRABS, DOUBLES, OPENS)}


class DouDizhuRound:
    """Seats count in bidding order. A move is one of `ANSWERS`, "pass", or a play's ranks.

    Of each rank, the first cards in the hand go. To choose others, a play names its suits.

    With wild cards, the deal's cards end with one more after the pack: the wild rank. So it is
    sealed, stored and shared with them.
    """

    seats = SEATS

    def __init__(self, deal: Deal[DouDizhuRules]) -> None:
        if any(deal.bets):
            raise IllegalMove(Phrase("doudizhu.refused.no_bets"))
        self.drawn = len(PACK) + deal.rules.plays.wild
        if len(deal.cards) < self.drawn:
            raise OutOfCards
        self.rules = deal.rules
        self.events: list[Event] = []
        self.moves: list[str] = []
        self._state = RoundState(deal.rules, wild_of(deal))
        pack = deal.cards[: len(PACK)]
        # The seats, and after them the kitty, that have cards which were never shown.
        self._unknown = {n // HAND for n, card in enumerate(pack) if card == UNKNOWN}
        cards = completed(pack) if self._unknown else pack
        # The deal lists each hand whole, and the cards go round the table.
        for place in range(HAND):
            for seat in range(SEATS):
                self._happen(Dealt(seat, cards[seat * HAND + place]))
        for card in cards[SEATS * HAND :]:
            self._happen(Dealt(None, card))

    @property
    def turn(self) -> int | None:
        return self._state.turn

    @property
    def net(self) -> tuple[int, ...]:
        return self._state.net or ()

    def legal_moves(self) -> list[str]:
        return look(self._state, self.turn, False).legal_moves()

    def refusal(self, move: str) -> Phrase | None:
        checked = self._check(move)
        return checked if isinstance(checked, Phrase) else None

    def apply(self, move: str) -> Sequence[Event]:
        checked = self._check(move)
        if isinstance(checked, Phrase):
            raise IllegalMove(checked)
        start = len(self.events)
        self.moves.append(checked.move if isinstance(checked, Answer) else self._spelled(checked))
        self._happen(checked)
        if self.turn is None:
            self._happen(Settled(self._settled()))
        return self.events[start:]

    def view(
        self, seat: int | None, at: int | None = None, *, reveal: bool = False
    ) -> DouDizhuView:
        state = self._state
        if at is not None and at < len(self.events):
            state = RoundState(self.rules, state.wild)
            for event in self.events[:at]:
                state.take(event)
        view = look(state, seat, reveal)
        if not self._unknown:
            return view
        hidden = self._unknown | ({view.landlord} if SEATS in self._unknown else set())
        hands = tuple(None if n in hidden else hand for n, hand in enumerate(view.hands))
        return replace(view, hands=hands, kitty=() if SEATS in hidden else view.kitty)

    def outcome(self, seat: int) -> Outcome:
        state = self._state
        if state.landlord is None:
            return Outcome(0, 0, Phrase("doudizhu.summary.all_passed"), frozenset())
        said = {answer.move for answer in state.answers if answer.seat == seat}
        kinds = {kind for move, kind in _ANSWER_KINDS.items() if move in said}
        kinds |= {move_kind(turn.play) for turn in state.history if turn.seat == seat}
        role = "landlord" if seat == state.landlord else "peasant"
        summary = Phrase(f"doudizhu.summary.{role}_{'won' if self.net[seat] > 0 else 'lost'}")
        spring = state.stake(over=True).spring
        return Outcome(0, self.net[seat], summary, frozenset(kinds), special=spring)

    def _happen(self, event: Event) -> None:
        self.events.append(event)
        self._state.take(event)

    def _check(self, move: str) -> Answer | Turn | Phrase:
        state = self._state
        if state.turn is None:
            return Phrase("doudizhu.refused.over")
        to_beat = standing([turn.play for turn in state.history[-2:]])
        hand = state.hands[state.turn]
        return check_move(
            move, self.rules, state.phase, state.turn, state.bids, hand, to_beat, state.wild
        )

    def _spelled(self, turn: Turn) -> str:
        if turn.play and turn.cards != first_of(turn.play.spent, self._state.hands[turn.seat]):
            return suited_move(turn.play, turn.cards)
        return move_of(turn.play)

    def _settled(self) -> tuple[int, ...]:
        state = self._state
        if state.landlord is None:
            return (0,) * SEATS
        won = landlord_won(state.plays)
        return settle(state.stake(over=True), state.landlord, state.doubles, won=won)


def wild_of(deal: Deal[DouDizhuRules]) -> str:
    """The deal's wild rank; "" if it has none, or if that was never shown."""
    return ranks_of(known(deal.cards[len(PACK) :][:1])) if deal.rules.plays.wild else ""


def completed(cards: Sequence[Card]) -> list[Card]:
    """With the rest of the pack standing in for those that are unknown."""
    pack = cards[: len(PACK)]
    rest = map(Card, without(PACK, ranks_of(known(pack))))
    return [*(next(rest) if card == UNKNOWN else card for card in pack), *cards[len(PACK) :]]


def standing(plays: Sequence[Play | None]) -> Play | None:
    """The play to beat after these turns. Two passes clear it."""
    return plays[-1] or plays[-2] if plays else None


def move_kind(play: Play | None) -> str:
    """Which of the game's `move_kinds` a turn is."""
    if play is None:
        return PASS
    if play.explosive:
        return "rocket" if play == ROCKET else "bomb"
    return "chain" if play.length > 1 else "play"
