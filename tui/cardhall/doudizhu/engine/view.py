"""What one seat knows, and the questions that the screen asks about it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from cardhall.core.cards import Card
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import DOUBLES, OPENS, SEATS, bid_moves
from cardhall.doudizhu.engine.events import Answer, Phase, RoundState, Turn
from cardhall.doudizhu.engine.legality import check_move, open_answers
from cardhall.doudizhu.engine.plays import PASS, Play, move_of
from cardhall.doudizhu.engine.ranks import PACK, RANKS, fanned, ranks_of, tally, without
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.scoring import Stake
from cardhall.doudizhu.engine.wild import wild_plays


@dataclass(frozen=True)
class DouDizhuView:
    """Seats count in bidding order, and cards run from low to high."""

    rules: DouDizhuRules
    seat: int | None
    """`None` is a watcher."""
    phase: Phase
    turn: int | None
    hands: tuple[tuple[Card, ...] | None, ...]
    """What each seat holds; `None` where that is hidden. All see an open hand."""
    counts: tuple[int, ...]
    bids: tuple[int, ...]
    """In the order spoken, from seat 0. A 0 is a pass, and a call or a grab is a 1."""
    answers: tuple[Answer, ...]
    """Every move before the first lead."""
    doubles: tuple[bool, ...]
    """Whether each seat has doubled."""
    landlord: int | None
    """`None` until the bidding ends, and when all have passed."""
    kitty: tuple[Card, ...]
    """Empty while it lies face down."""
    kitty_count: int
    """How many cards have been dealt to the kitty."""
    history: tuple[Turn, ...]
    stake: Stake
    net: tuple[int, ...] | None
    """Each seat's result in hundredths, once the phase is "over"."""
    wild: str = ""
    """The wild rank, if there is one, once the landlord has the kitty."""

    @property
    def hand(self) -> tuple[Card, ...]:
        return () if self.seat is None else self.hands[self.seat] or ()

    @property
    def question(self) -> Sequence[str]:
        """Before the play, each answer to what is being asked, allowed or not."""
        if self.landlord is None:
            return bid_moves(self.rules.bidding, self.bids) if self.phase != "over" else ()
        return {"doubling": DOUBLES, "opening": OPENS}.get(self.phase, ())

    @property
    def doubles_between(self) -> dict[int, int]:
        """For each peasant, how many doubles hold between that seat and the landlord."""
        if (landlord := self.landlord) is None:
            return {}
        return {n: self.doubles[n] + self.doubles[landlord] for n in range(SEATS) if n != landlord}

    def last_answer(self, seat: int) -> str | None:
        return next((answer.move for answer in self.answers[::-1] if answer.seat == seat), None)

    @property
    def to_beat(self) -> Turn | None:
        """The play that stands; `None` when the next player leads."""
        return next((turn for turn in self.history[:-SEATS:-1] if turn.play), None)

    @property
    def last_turns(self) -> tuple[Turn | None, ...]:
        """Each seat's latest play or pass."""
        latest = {turn.seat: turn for turn in self.history[-SEATS:]}
        return tuple(latest.get(seat) for seat in range(SEATS))

    @property
    def unseen(self) -> Mapping[str, int]:
        """How many of each rank have not been played and are not in this seat's hand."""
        played = [card for turn in self.history for card in turn.cards]
        left = without(PACK, ranks_of([*self.hand, *played]))
        return dict(zip(RANKS, tally(left), strict=True))

    @property
    def can_beat(self) -> bool:
        """Whether the hand holds any play that may follow the one that stands."""
        return any(self._plays())

    @property
    def must_pass(self) -> bool:
        """It is this seat's turn, and nothing that it holds beats the play."""
        mine = self.turn is not None and self.turn == self.seat
        return mine and self.to_beat is not None and not self.can_beat

    def legal_moves(self) -> list[str]:
        """Empty unless it is this seat's turn."""
        if self.turn is None or self.turn != self.seat:
            return []
        if self.phase != "playing":
            return open_answers(self.rules, self.phase, self.bids)
        return [*map(move_of, self._plays()), *[PASS] * bool(self.to_beat)]

    def refusal(self, move: str) -> Phrase | None:
        """Why the seat may not make this move now: the round's own check."""
        if self.phase == "over":
            return Phrase("doudizhu.refused.over")
        if self.turn is None or self.turn != self.seat:
            return Phrase("doudizhu.refused.not_your_turn")
        to_beat = self._standing()
        checked = check_move(
            move, self.rules, self.phase, self.turn, self.bids, self.hand, to_beat, self.wild
        )
        return checked if isinstance(checked, Phrase) else None

    def _standing(self) -> Play | None:
        return self.to_beat.play if self.to_beat else None

    def _plays(self) -> Iterable[Play]:
        fours = self.rules.plays.four_with_two
        return wild_plays(ranks_of(self.hand), self.wild, self._standing(), fours=fours)


def look(state: RoundState, seat: int | None, reveal: bool) -> DouDizhuView:
    over = state.phase == "over"
    shown = range(SEATS) if over or reveal else (seat, state.landlord if state.open_hand else seat)
    arranged = fanned if state.phase == "dealing" else tuple
    return DouDizhuView(
        rules=state.rules,
        seat=seat,
        phase=state.phase,
        turn=state.turn,
        hands=tuple(arranged(hand) if n in shown else None for n, hand in enumerate(state.hands)),
        counts=tuple(map(len, state.hands)),
        bids=tuple(state.bids),
        answers=tuple(state.answers),
        doubles=tuple(state.doubles),
        landlord=state.landlord,
        kitty=fanned(state.kitty) if state.landlord is not None or over or reveal else (),
        kitty_count=len(state.kitty),
        history=tuple(state.history),
        stake=state.stake(over=over),
        net=state.net,
        wild="" if state.landlord is None else state.wild,
    )
