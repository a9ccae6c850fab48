"""What one seat knows. A hidden card is `None` here, so nothing that reads a view can leak it."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from cardhall.blackjack.engine.events import Payment, RoundState, SidePayment
from cardhall.blackjack.engine.hand import Hand, Move, Total, total
from cardhall.blackjack.engine.legality import ANSWERS, Decision, is_free, refusal
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.settle import showdown_total
from cardhall.core.cards import Card
from cardhall.core.game import Deal
from cardhall.core.language import Phrase


class HandView(Struct, frozen=True, array_like=True):
    cards: tuple[Card | None, ...]
    total: Total
    """Of the cards that show."""
    stake: int = 0
    split: bool = False
    natural: bool = False
    ended_by: Move | None = None
    payment: Payment | None = None
    doubled: bool = False
    house_stake: int = 0


class SideBetView(Struct, frozen=True, array_like=True):
    name: str
    stake: int
    payment: SidePayment | None
    """Once the cards that decide it show."""


class SeatView(Struct, frozen=True, array_like=True):
    bet: int
    hands: tuple[HandView, ...]
    insurance: int
    staked: int
    """All that the seat has on the cloth."""
    side_bets: Mapping[str, SideBetView]
    owner: int
    """The first seat that the same person plays."""
    insurance_net: int = 0
    net: int | None = None


class BlackjackView(Struct, frozen=True, omit_defaults=True):
    rules: BlackjackRules
    me: int | None
    dealer: HandView
    seats: tuple[SeatView, ...]
    decision: Decision | None
    """`None` while cards are on their way, and at the end."""
    answers: Mapping[Move, Phrase | None]
    """If the decision is this person's: each answer to it, with why it is refused, or `None`."""
    peeked: bool
    """The dealer is known to have no natural."""
    earlier: tuple[Card, ...]
    """Cards shown in earlier rounds from this shoe."""
    free: frozenset[Move] = frozenset()
    """The legal moves for which the house would put up the stake."""
    chips: int | None = None
    """If the decision is this person's: their hundredths that are not on the cloth, if limited."""
    redealt: tuple[Card, ...] = ()
    """With a decision: the discards that have been dealt again, the shoe having run out."""
    invented: tuple[Card, ...] = ()
    """In practice, the cards on the cloth that are not the real shoe's."""

    @property
    def mine(self) -> list[int]:
        """Every seat that this person plays."""
        owner = None if self.me is None else self.seats[self.me].owner
        return [place for place, seat in enumerate(self.seats) if seat.owner == owner]

    @property
    def legal_moves(self) -> list[Move]:
        return [move for move, refused in self.answers.items() if refused is None]

    @property
    def hands(self) -> list[HandView]:
        """The dealer's, then every seat's."""
        return [self.dealer, *(hand for seat in self.seats for hand in seat.hands)]

    @property
    def cards_out(self) -> int:
        """How many cards this round has taken from the shoe."""
        return sum(len(hand.cards) for hand in self.hands)

    @property
    def showing(self) -> list[Card]:
        """Every card that is face up on the cloth."""
        return [card for hand in self.hands for card in hand.cards if card]


def look(
    deal: Deal[BlackjackRules],
    state: RoundState,
    decision: Decision | None,
    me: int | None,
    reveal: bool,
) -> BlackjackView:
    rules = deal.rules
    all_up = reveal or state.turned
    owner = None if me is None else state.seats[me].owner
    seats = []
    for place, seat in enumerate(state.seats):
        paid = state.settlements[place] if state.settlements else None
        down = rules.shoe.face_down and seat.owner != owner and not all_up
        hands = []
        for number, hand in enumerate(seat.hands):
            # The two cards dealt face down lead the seat's first hand, or are split between hands.
            hidden = range((1 if hand.split else 2) if down else 0)
            hands.append(_hand(rules, hand, hidden, paid.hands[number] if paid else None))
        side_bets = {
            key: SideBetView(
                rules.side_bets[key].name or key,
                stake,
                None if down else seat.side_payments.get(key),
            )
            for key, stake in seat.side_bets.items()
        }
        held = seat.bet, tuple(hands), seat.insurance, seat.staked, side_bets, seat.owner
        seats.append(SeatView(*held, *((paid.insurance, paid.net) if paid else ())))
    answers, free = {}, frozenset[Move]()
    if decision and state.seats[decision.seat].owner == owner:
        answers = {m: refusal(rules, state, decision, m) for m in ANSWERS[decision.question]}
        hand = state.seats[decision.seat].hands[decision.hand]
        free = frozenset(m for m, no in answers.items() if not no and is_free(rules, hand, m))
    dealer = _hand(rules, state.dealer, range(0) if all_up or rules.exposed else range(1, 2), None)
    view = BlackjackView(rules, me, dealer, tuple(seats), decision, answers, state.peeked, (), free)
    if decision and answers:
        chips = state.chips_left(state.seats[decision.seat])
        view = replace(view, chips=chips, redealt=_redealt(deal, view))
    if deal.invented_from is not None:
        view = replace(view, invented=tuple(deal.cards[deal.invented_from : view.cards_out]))
    return from_seat(deal, view, me)


def _redealt(deal: Deal[BlackjackRules], view: BlackjackView) -> tuple[Card, ...]:
    """None if the shoe ran out during the deal, as some of them may then lie face down."""
    in_shoe = len(deal.rules.deck) * (deal.rules.decks or 0) - len(deal.seen)
    lasted = in_shoe >= 2 * (len(view.seats) + 1)
    return tuple(deal.cards[in_shoe : view.cards_out]) if lasted else ()


def from_seat(deal: Deal[BlackjackRules], view: BlackjackView, me: int | None) -> BlackjackView:
    """The same cards, for someone who may have sat down at another time."""
    missed = deal.seen_from[me] if deal.seen_from and me is not None else 0
    return replace(view, me=me, earlier=tuple(deal.seen[missed:]))


def _hand(rules: BlackjackRules, hand: Hand, hidden: range, payment: Payment | None) -> HandView:
    cards = tuple(None if place in hidden else card for place, card in enumerate(hand.cards))
    shown = total(card for card in cards if card)
    whole = None not in cards
    if whole and (points := showdown_total(rules, hand)) != shown.points:
        shown = Total(points, False)
    natural = whole and rules.naturals and hand.two_card_21
    return HandView(
        cards,
        shown,
        hand.stake,
        hand.split,
        natural,
        hand.ended_by,
        payment,
        hand.doubled,
        hand.house_stake,
    )
