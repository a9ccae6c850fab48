"""What one seat knows, and the questions that the screen asks about it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from cardhall.cards import Card
from cardhall.doudizhu.legality import check_bid, check_play, kind_name, open_bids
from cardhall.doudizhu.plays import PASS, Play, plays_in
from cardhall.doudizhu.ranks import PACK, RANKS, ranks_of, tally, without
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.doudizhu.scoring import SEATS, Stake
from cardhall.language import Phrase

Phase = Literal["dealing", "bidding", "playing", "over"]


@dataclass(frozen=True)
class Turn:
    """One play or pass."""

    seat: int
    play: Play | None
    """`None` is a pass."""
    cards: tuple[Card, ...] = ()


@dataclass(frozen=True)
class DouDizhuView:
    """Seats count in bidding order, and cards run from low to high."""

    rules: DouDizhuRules
    seat: int | None
    """`None` is a watcher."""
    phase: Phase
    turn: int | None
    hands: tuple[tuple[Card, ...] | None, ...]
    """What each seat holds; `None` where that is hidden."""
    counts: tuple[int, ...]
    bids: tuple[int, ...]
    """Those made so far, from seat 0. A 0 is a pass."""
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

    @property
    def hand(self) -> tuple[Card, ...]:
        return () if self.seat is None else self.hands[self.seat] or ()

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
        return bool(self._plays())

    def legal_moves(self) -> list[str]:
        """Empty unless it is this seat's turn."""
        if self.turn is None or self.turn != self.seat:
            return []
        if self.phase == "bidding":
            return open_bids(self.bids)
        return [play.cards for play in self._plays()] + [PASS] * bool(self.to_beat)

    def refusal(self, move: str) -> Phrase | None:
        """Why the seat may not make this move now: the round's own check."""
        if self.phase == "over":
            return Phrase("doudizhu.refused.over")
        if self.turn is None or self.turn != self.seat:
            return Phrase("doudizhu.refused.not_your_turn")
        if self.phase == "bidding":
            checked: object = check_bid(move, self.bids)
        else:
            checked = check_play(move, ranks_of(self.hand), self._standing(), self.rules)
        return checked if isinstance(checked, Phrase) else None

    def name_of(self, selection: Iterable[Card]) -> Phrase | None:
        """The kind of play that some of the hand's cards make here, whoever's turn it is."""
        cards = ranks_of(selection)
        checked = check_play(cards, cards, None, self.rules)
        return kind_name(checked) if isinstance(checked, Play) else None

    def _standing(self) -> Play | None:
        return self.to_beat.play if self.to_beat else None

    def _plays(self) -> Sequence[Play]:
        fours = self.rules.plays.four_with_two
        return plays_in(ranks_of(self.hand), self._standing(), fours=fours)
