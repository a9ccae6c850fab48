"""What can happen in a round, and what each event does to its state."""

from enum import StrEnum
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from cardhall.blackjack.hand import Hand, Move
from cardhall.cards import Card

Kind = Literal["card", "move", "result"]


class Result(StrEnum):
    BLACKJACK = "blackjack"
    WIN = "win"
    DEALER_BUST = "dealer_bust"
    FIVE_CARDS = "five_cards"
    EVEN_MONEY = "even_money"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    DEALER_BLACKJACK = "dealer_blackjack"
    SURRENDER = "surrender"


class Payment(NamedTuple):
    result: Result
    net: int


class Settlement(NamedTuple):
    """One seat's payments: for each hand, and for its insurance."""

    hands: tuple[Payment, ...]
    insurance: int

    @property
    def net(self) -> int:
        return sum(hand.net for hand in self.hands) + self.insurance


class Dealt(Struct):
    kind: ClassVar[Kind] = "card"
    seat: int | None
    """`None` is the dealer."""
    hand: int
    card: Card


class Moved(Struct):
    kind: ClassVar[Kind] = "move"
    seat: int
    hand: int
    move: Move


class Peeked(Struct):
    """The dealer has looked at the hole card and has no natural."""

    kind: ClassVar[Kind] = "card"
    seat: None = None


class Turned(Struct):
    """The showdown: the hole card and any face-down cards are turned up."""

    kind: ClassVar[Kind] = "card"
    seat: None = None


class Settled(Struct):
    kind: ClassVar[Kind] = "result"
    seats: tuple[Settlement, ...]
    seat: None = None


Event = Dealt | Moved | Peeked | Turned | Settled


class SeatState(Struct):
    bet: int
    bankroll: int | None
    hands: list[Hand]
    insurance: int = 0

    @property
    def staked(self) -> int:
        return sum(hand.stake for hand in self.hands) + self.insurance

    def covers(self, amount: int) -> bool:
        return self.bankroll is None or self.staked + amount <= self.bankroll


class RoundState:
    """Everything on the table, hidden cards too. Only events change it."""

    def __init__(self, stakes: list[tuple[int, int | None]]) -> None:
        self.seats = [SeatState(bet, bankroll, [Hand(bet)]) for bet, bankroll in stakes]
        self.dealer = Hand()
        self.peeked = False
        self.turned = False
        self.settlements: tuple[Settlement, ...] = ()

    def take(self, event: Event) -> None:
        match event:
            case Dealt(seat=None):
                self.dealer.cards.append(event.card)
            case Dealt(seat=int(seat)):
                self.seats[seat].hands[event.hand].cards.append(event.card)
            case Moved():
                self._move(self.seats[event.seat], event.hand, event.move)
            case Peeked():
                self.peeked = True
            case Turned():
                self.turned = True
            case Settled():
                self.settlements = event.seats

    @staticmethod
    def _move(seat: SeatState, place: int, move: Move) -> None:
        hand = seat.hands[place]
        if move is Move.INSURE:
            seat.insurance = seat.bet // 2
        elif move is Move.SPLIT:
            hand.split = True
            seat.hands.insert(place + 1, Hand(seat.bet, [hand.cards.pop()], split=True))
        elif move not in (Move.HIT, Move.DECLINE):
            hand.ended_by = move
            if move is Move.DOUBLE:
                hand.stake += seat.bet
