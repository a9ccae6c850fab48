"""A hand as its player remembers it: their cards, the dealer's, and the moves.

The engine draws a stand-in for a card that was never shown. No view has it, and the hand is taken
only if any other card would have given the same result.
"""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from cardhall.blackjack.engine.events import Dealt
from cardhall.blackjack.engine.hand import Hand, Move, total
from cardhall.blackjack.engine.legality import Question
from cardhall.blackjack.engine.round import BlackjackRound
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.settle import must_draw
from cardhall.blackjack.engine.view import BlackjackView, HandView
from cardhall.core.cards import UNKNOWN, Card, format_cards, known
from cardhall.core.errors import CardhallError, OutOfCards, quoted
from cardhall.core.game import Deal
from cardhall.core.language import Phrase

HOLE = 3
"""The place of the dealer's second card in a deal to one seat."""
MOST_BET = 1_000_000
OFFERS = (Question.SURRENDER, Question.INSURANCE, Question.EVEN_MONEY)
# It makes no natural. It is told from a real seven by being this very object.
_STAND_IN = Card("7")
_PADDING = [UNKNOWN] * 30
_MOST_TRIES = 3000


class RememberedRound(BlackjackRound):
    def __init__(self, deal: Deal[BlackjackRules]) -> None:
        rules, cards = deal.rules, [_STAND_IN if c == UNKNOWN else c for c in deal.cards]
        if len(deal.bets) > 1 or not (deal.bets or rules.for_points):
            raise refusal("one_bet", found=len(deal.bets))
        if not (rules.for_points or 1 <= deal.bets[0] <= MOST_BET):
            raise refusal("bet", most=f"{MOST_BET:,}")
        stakes = replace(rules.stakes, min=1, max=MOST_BET, step=1)
        beside = {name: replace(bet, max=MOST_BET) for name, bet in rules.side_bets.items()}
        rules = replace(rules, stakes=stakes, side_bets=beside)
        super().__init__(replace(deal, rules=rules, cards=cards))

    def view(
        self, seat: int | None, at: int | None = None, *, reveal: bool = False
    ) -> BlackjackView:
        view = super().view(seat, at, reveal=reveal)
        seats = [replace(each, hands=tuple(map(_as_shown, each.hands))) for each in view.seats]
        return replace(view, dealer=_as_shown(view.dealer), seats=tuple(seats))

    def drawn_by(self, seat: int | None) -> list[int]:
        """The places among the events of the cards of the seat, or of the dealer."""
        return [n for n, e in enumerate(self.events) if isinstance(e, Dealt) and e.seat == seat]


def start(deal: Deal[BlackjackRules]) -> BlackjackRound:
    return RememberedRound(deal) if deal.remembered else BlackjackRound(deal)


def in_dealing_order(player: Sequence[Card], dealer: Sequence[Card]) -> list[Card]:
    first, second, up, hole = (*[*player, *_PADDING][:2], *[*dealer, *_PADDING][:2])
    return [first, up, second, hole, *player[2:], *dealer[2:]]


def started(
    deal: Deal[BlackjackRules], player: Sequence[Card], dealer: Sequence[Card]
) -> RememberedRound:
    """With unknown cards for as many more as it takes."""
    return RememberedRound(replace(deal, cards=in_dealing_order(player, dealer) + _PADDING))


def remember(
    deal: Deal[BlackjackRules], player: list[Card], dealer: list[Card], moves: Sequence[str]
) -> tuple[list[Card], list[str]]:
    if len(known(player[:2])) < 2:
        raise refusal("first_two")
    if not known(dealer[:1]):
        raise refusal("up_card")
    hand = started(deal, player, dealer[:2])
    _make_moves(hand, moves)
    if extra := player[(needed := len(hand.drawn_by(0))) :]:
        raise refusal("extra_player", cards=format_cards(extra))
    player, made = [*player, *_PADDING][:needed], list(map(str, hand.moves))
    hand = _played(started(deal, player, dealer), made)
    needed = len(hand.drawn_by(None))
    # The dealer may have gone on drawing for other seats.
    for place in range(needed, len(dealer)):
        if UNKNOWN in dealer[: place + 1]:
            break
        if not must_draw(deal.rules, Hand(cards=dealer[:place])):
            raise refusal("extra_dealer", cards=format_cards(dealer[place:]))
    cards = in_dealing_order(player, [*dealer, *_PADDING][: max(needed, len(dealer))])
    if UNKNOWN in cards[: hand.drawn] and not _always_gives(deal, cards, made, hand.net):
        raise refusal("player_depends" if UNKNOWN in player else "dealer_depends")
    return cards, made


def held(deal: Deal[BlackjackRules], moves: Sequence[str]) -> dict[str, str]:
    end, cards = len(_played(RememberedRound(deal), moves).drawn_by(0)) + 2, deal.cards
    player, dealer = [*cards[:4:2], *cards[4:end]], [*cards[1:4:2], *cards[end:]]
    return {"player": format_cards(player), "dealer": format_cards(dealer)}


def without_unknown(deal: Deal[BlackjackRules], spare: Iterator[Card]) -> list[Card]:
    """The hole card makes no natural, which would have ended the hand."""
    cards = list(deal.cards)
    if cards[HOLE] == UNKNOWN:
        cards[HOLE] = next(card for card in spare if total((cards[1], card)).points != 21)
    return [next(spare) if card == UNKNOWN else card for card in cards]


def refusal(reason: str, **values: object) -> CardhallError:
    return CardhallError(Phrase(f"blackjack_study.refused.{reason}", **values))


def _make_moves(hand: RememberedRound, moves: Sequence[str]) -> None:
    """People tell neither that they declined an offer, nor whether they were asked on 21."""
    for number, move in enumerate([*moves, ""], 1):
        while (view := hand.view(0)).decision:
            mine = view.seats[0].hands[view.decision.hand]
            if None in mine.cards or (view.rules.exposed and None in view.dealer.cards):
                raise refusal("seen_then", number=number)
            if view.decision.question not in OFFERS or move in view.answers:
                break
            hand.apply(Move.DECLINE)
        if number > len(moves):
            break
        on_21 = view.decision is None and view.seats[0].hands[-1].total.points == 21
        if on_21 and move == Move.STAND and number == len(moves):
            continue
        if reason := hand.refusal(move):
            at = Phrase("hands.at_move", number=number, move=quoted(move), reason=reason)
            raise CardhallError(at)
        hand.apply(move)
    if hand.turn is not None:
        raise CardhallError(Phrase("hands.too_few_moves", number=len(moves) + 1))


def _always_gives(
    deal: Deal[BlackjackRules], cards: list[Card], moves: Sequence[str], net: list[int]
) -> bool:
    """Whether every choice of the unknown cards that fits the moves gives this result."""
    rules, tries = deal.rules, count()
    suited = any(deal.side_bets) or rules.payout.bonuses
    choices = list(dict.fromkeys(card if suited else Card(card.rank) for card in rules.deck))

    def gives(chosen: list[Card]) -> bool:
        following = cards[len(chosen) : len(chosen) + 1]
        if known(following):
            return gives(chosen + following)
        if next(tries) > _MOST_TRIES:
            return False
        try:
            rules.check_cards(chosen + known(cards[len(chosen) :]))
            hand = _played(RememberedRound(replace(deal, cards=chosen)), moves)
        except OutOfCards:
            return all(gives([*chosen, card]) for card in choices)
        except CardhallError:
            return True
        return hand.turn is not None or hand.net == net

    return gives([])


def _played(hand: RememberedRound, moves: Sequence[str]) -> RememberedRound:
    for move in moves:
        hand.apply(move)
    return hand


def _as_shown(hand: HandView) -> HandView:
    if not any(card is _STAND_IN for card in hand.cards):
        return hand
    cards = tuple(None if card is _STAND_IN else card for card in hand.cards)
    return replace(hand, cards=cards, total=total(card for card in cards if card))
