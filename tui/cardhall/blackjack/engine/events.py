"""What can happen in a round, and what each event does to its state."""

from collections.abc import Mapping
from enum import StrEnum
from typing import ClassVar, Literal, NamedTuple

from msgspec import Struct

from cardhall.blackjack.engine.hand import Hand, Move
from cardhall.blackjack.engine.paytable import Line
from cardhall.core.cards import Card

Kind = Literal["card", "move", "result"]


class Result(StrEnum):
    BLACKJACK = "blackjack"
    WIN = "win"
    DEALER_BUST = "dealer_bust"
    FIVE_CARDS = "five_cards"
    CHARLIE = "charlie"
    TWENTY_ONE = "twenty_one"
    EVEN_MONEY = "even_money"
    PUSH = "push"
    DEALER_22 = "dealer_22"
    LOSE = "lose"
    BUST = "bust"
    DEALER_BLACKJACK = "dealer_blackjack"
    SURRENDER = "surrender"


class Payment(NamedTuple):
    result: Result
    net: int
    bonus: Line | None = None


class SidePayment(NamedTuple):
    line: Line | None
    """The one that is paid; `None` if the side bet is lost."""
    net: int


class Settlement(NamedTuple):
    """One seat's payments: for each hand, for its insurance, and for each side bet."""

    hands: tuple[Payment, ...]
    insurance: int
    side_bets: Mapping[str, SidePayment]

    @property
    def side_net(self) -> int:
        return sum(payment.net for payment in self.side_bets.values())

    @property
    def net(self) -> int:
        return sum(hand.net for hand in self.hands) + self.insurance + self.side_net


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
    free: bool = False
    """The house puts up the stake for this double or split."""


class SideBetsDecided(Struct):
    """It follows the deal, if any seat has a side bet. One that waits on the dealer is left out."""

    kind: ClassVar[Kind] = "card"
    seats: tuple[Mapping[str, SidePayment], ...]
    seat: None = None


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


Event = Dealt | SideBetsDecided | Moved | Peeked | Turned | Settled


class Stake(NamedTuple):
    """What a seat brings to a round, in hundredths."""

    bet: int
    bankroll: int | None = None
    owner: int = 0
    """The first seat that draws on this bankroll."""
    side_bets: Mapping[str, int] = {}


class SeatState(Struct):
    bet: int
    bankroll: int | None
    owner: int
    side_bets: Mapping[str, int]
    hands: list[Hand]
    insurance: int = 0
    side_payments: Mapping[str, SidePayment] = {}

    @property
    def staked(self) -> int:
        beside = self.insurance + sum(self.side_bets.values())
        return sum(hand.stake for hand in self.hands) + beside


class RoundState:
    """Everything on the table, hidden cards too. Only events change it."""

    def __init__(self, stakes: list[Stake]) -> None:
        self.seats = [SeatState(*stake, [Hand(stake.bet)]) for stake in stakes]
        self.dealer = Hand()
        self.peeked = False
        self.turned = False
        self.settlements: tuple[Settlement, ...] = ()

    def chips_left(self, seat: SeatState) -> int | None:
        """What the seat's bankroll has beyond its stakes. Nothing won in this round counts."""
        staked = sum(other.staked for other in self.seats if other.owner == seat.owner)
        return None if seat.bankroll is None else seat.bankroll - staked

    def covers(self, seat: SeatState, amount: int) -> bool:
        left = self.chips_left(seat)
        return left is None or amount <= left

    def take(self, event: Event) -> None:
        match event:
            case Dealt(seat=None):
                self.dealer.cards.append(event.card)
            case Dealt(seat=int(seat)):
                self.seats[seat].hands[event.hand].cards.append(event.card)
            case Moved():
                self._move(self.seats[event.seat], event)
            case SideBetsDecided():
                for held, payments in zip(self.seats, event.seats, strict=True):
                    held.side_payments = payments
            case Peeked():
                self.peeked = True
            case Turned():
                self.turned = True
            case Settled():
                self.settlements = event.seats
                for held, paid in zip(self.seats, event.seats, strict=True):
                    held.side_payments = paid.side_bets

    @staticmethod
    def _move(seat: SeatState, event: Moved) -> None:
        hand, move = seat.hands[event.hand], event.move
        own, house = (0, seat.bet) if event.free else (seat.bet, 0)
        if move is Move.INSURE:
            seat.insurance = seat.bet // 2
        elif move is Move.SPLIT:
            hand.split = True
            second = Hand(own, [hand.cards.pop()], split=True, house_stake=house)
            seat.hands.insert(event.hand + 1, second)
        elif move not in (Move.HIT, Move.DECLINE):
            hand.ended_by = move
            if move is Move.DOUBLE:
                hand.doubled = True
                hand.stake += own
                hand.house_stake += house
