"""What can happen in a deal, and what each event does to its state."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from msgspec import Struct

from cardhall.core.cards import WILD, Card
from cardhall.doudizhu.engine.bidding import (
    DOUBLES,
    OPENS,
    SEATS,
    bid_moves,
    doubling_order,
    last_bidder,
    next_bidder,
)
from cardhall.doudizhu.engine.plays import Play, main_first
from cardhall.doudizhu.engine.ranks import PACK, fanned
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.scoring import Stake, stake_of

HAND = 17
KITTY = len(PACK) - SEATS * HAND

Kind = Literal["card", "move", "result"]
Phase = Literal["dealing", "bidding", "doubling", "opening", "playing", "over"]


class Dealt(Struct, frozen=True):
    kind: ClassVar[Kind] = "card"
    seat: int | None
    """`None` is the kitty."""
    card: Card


class Answer(Struct, frozen=True):
    """One move before the first lead."""

    kind: ClassVar[Kind] = "move"
    seat: int
    move: str


@dataclass(frozen=True)
class Turn:
    """One play or pass."""

    kind: ClassVar[Kind] = "move"
    seat: int
    play: Play | None
    """`None` is a pass."""
    cards: tuple[Card, ...] = ()

    @property
    def laid(self) -> list[Card]:
        """The main cards, and then any that they carry. A stand-in has the rank that it is for."""
        if (play := self.play) is None:
            return []
        cards, ranks = list(self.cards), main_first(play)
        wilds = [card for card in cards if card.rank == play.wild]
        for card, rank in zip(wilds, play.stand_ins, strict=False):
            cards.remove(card)
            cards.append(Card(rank, WILD))
        return sorted(cards, key=lambda card: ranks.index(card.rank))


class Settled(Struct, frozen=True):
    kind: ClassVar[Kind] = "result"
    net: tuple[int, ...]
    seat: None = None


Event = Dealt | Answer | Turn | Settled


class RoundState:
    """Everything on the table, hidden cards too. Only events change it."""

    def __init__(self, rules: DouDizhuRules, wild: str = "") -> None:
        self.rules = rules
        self.wild = wild
        """A secret until there is a landlord."""
        self.phase: Phase = "dealing"
        self.turn: int | None = None
        self.hands: list[list[Card]] = [[] for _ in range(SEATS)]
        """In any order until the deal is done; then from low to high."""
        self.kitty: list[Card] = []
        self.answers: list[Answer] = []
        self.bids: list[int] = []
        self.landlord: int | None = None
        self.doubles = [False] * SEATS
        self.open_hand = False
        self.history: list[Turn] = []
        self.net: tuple[int, ...] | None = None

    @property
    def plays(self) -> list[Play | None]:
        return [turn.play for turn in self.history]

    def stake(self, *, over: bool) -> Stake:
        return stake_of(self.rules, self.bids, self.plays, open_hand=self.open_hand, over=over)

    def take(self, event: Event) -> None:
        match event:
            case Dealt(seat=int(seat)):
                self.hands[seat].append(event.card)
            case Dealt():
                self.kitty.append(event.card)
                if len(self.kitty) == KITTY:
                    self.hands = [list(fanned(hand)) for hand in self.hands]
                    self.phase, self.turn = "bidding", 0
            case Answer():
                self.answers.append(event)
                self._answer(event)
            case Turn():
                self.history.append(event)
                hand = self.hands[event.seat]
                for card in event.cards:
                    hand.remove(card)
                self.turn = (event.seat + 1) % SEATS if hand else None
            case Settled():
                self.phase, self.net = "over", event.net

    def _answer(self, answer: Answer) -> None:
        if self.landlord is None:
            self._bid(bid_moves(self.rules.bidding, self.bids).index(answer.move))
        elif self.phase == "opening":
            self.phase, self.open_hand = "playing", bool(OPENS.index(answer.move))
        else:
            self.doubles[answer.seat] = bool(DOUBLES.index(answer.move))
            if answer.seat == self.landlord:
                self._after_doubling()
            else:
                self.turn = (answer.seat + 1) % SEATS

    def _bid(self, bid: int) -> None:
        self.bids.append(bid)
        self.turn = next_bidder(self.rules.bidding, self.bids)
        if self.turn is not None or (landlord := last_bidder(self.bids)) is None:
            return
        self.landlord = landlord
        self.hands[landlord] = list(fanned([*self.hands[landlord], *self.kitty]))
        if self.rules.bidding.doubling:
            self.phase, self.turn = "doubling", doubling_order(landlord)[0]
        else:
            self._after_doubling()

    def _after_doubling(self) -> None:
        self.phase = "opening" if self.rules.bidding.open_hand else "playing"
        self.turn = self.landlord
