"""One deal, from the first card to the score."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cardhall.cards import Card
from cardhall.doudizhu.legality import BIDS, check_bid, check_play
from cardhall.doudizhu.plays import PASS, Play, move_of
from cardhall.doudizhu.ranks import PACK, fanned, without
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.doudizhu.scoring import SEATS, settle, stake_of
from cardhall.doudizhu.view import DouDizhuView, Phase, Turn
from cardhall.errors import IllegalMove, OutOfCards
from cardhall.game import Deal, Outcome
from cardhall.language import Phrase

HAND = 17
KITTY = slice(SEATS * HAND, len(PACK))


class DouDizhuEvent(NamedTuple):
    """It names no card, so anyone may be told of it. A card with no seat goes to the kitty."""

    kind: Literal["card", "move", "result"]
    seat: int | None = None


_DEALING = tuple(
    DouDizhuEvent("card", n % SEATS if n < KITTY.start else None) for n in range(len(PACK))
)
_MOVES = tuple(DouDizhuEvent("move", seat) for seat in range(SEATS))


def landlord_of(bids: Sequence[int]) -> int | None:
    """The highest bidder, once the bidding has ended."""
    return bids.index(max(bids)) if any(bids) and _bidding_ended(bids) else None


def _bidding_ended(bids: Sequence[int]) -> bool:
    return len(bids) == SEATS or len(BIDS) - 1 in bids


class DouDizhuRound:
    """Seats count in bidding order. A move is "bid 0" to "bid 3", "pass", or a play's ranks."""

    seats = SEATS
    drawn = len(PACK)

    def __init__(self, deal: Deal[DouDizhuRules]) -> None:
        if any(deal.bets):
            raise IllegalMove(Phrase("doudizhu.refused.no_bets"))
        if len(deal.cards) < len(PACK):
            raise OutOfCards
        self.rules = deal.rules
        self.events = list(_DEALING)
        self.moves: list[str] = []
        self.turn: int | None = 0
        self.net: tuple[int, ...] = ()
        self._dealt = [tuple(deal.cards[n : n + HAND]) for n in range(0, KITTY.start, HAND)]
        self._kitty = tuple(deal.cards[KITTY])
        self._held = ["".join([card.rank for card in cards]) for cards in self._dealt]
        self._bids: list[int] = []
        self._landlord: int | None = None
        self._plays: list[Play | None] = []

    def legal_moves(self) -> list[str]:
        return self.view(self.turn).legal_moves()

    def refusal(self, move: str) -> Phrase | None:
        checked = self._check(move)
        return checked if isinstance(checked, Phrase) else None

    def apply(self, move: str) -> Sequence[DouDizhuEvent]:
        checked = self._check(move)
        if isinstance(checked, Phrase):
            raise IllegalMove(checked)
        seat, start = self.turn or 0, len(self.events)
        self.events.append(_MOVES[seat])
        self.turn = self._bid(checked) if isinstance(checked, int) else self._play(seat, checked)
        if self.turn is None:
            stake = stake_of(self.rules.scoring, max(self._bids), self._plays, over=True)
            self.net = settle(stake, self._landlord, self._plays)
            self.events.append(DouDizhuEvent("result"))
        return self.events[start:]

    def view(
        self, seat: int | None, at: int | None = None, *, reveal: bool = False
    ) -> DouDizhuView:
        events = self.events[:at]
        made = sum(event.kind == "move" for event in events)
        over = self.turn is None and len(events) == len(self.events)
        bids = tuple(self._bids[:made])
        plays = self._plays[: made - len(bids)]
        landlord = landlord_of(bids)
        kitty = self._kitty[: max(0, len(events) - KITTY.start)]
        hands = [
            list(fanned(cards[: len(range(n, len(events), SEATS))] + kitty * (n == landlord)))
            for n, cards in enumerate(self._dealt)
        ]
        first = landlord or 0
        history = tuple(_take(hands, (first + n) % SEATS, play) for n, play in enumerate(plays))
        phase: Phase = "bidding" if landlord is None else "playing"
        turn: int | None = len(bids) if landlord is None else (first + len(plays)) % SEATS
        if len(events) < len(_DEALING):
            phase, turn = "dealing", None
        elif self.turn is None and made == len(self.moves):
            phase, turn = "over" if over else phase, None
        return DouDizhuView(
            rules=self.rules,
            seat=seat,
            phase=phase,
            turn=turn,
            hands=tuple(
                tuple(hand) if n == seat or over or reveal else None for n, hand in enumerate(hands)
            ),
            counts=tuple(map(len, hands)),
            bids=bids,
            landlord=landlord,
            kitty=fanned(kitty) if landlord is not None or over or reveal else (),
            kitty_count=len(kitty),
            history=history,
            stake=stake_of(self.rules.scoring, max(bids, default=0), plays, over=over),
            net=self.net if over else None,
        )

    def outcome(self, seat: int) -> Outcome:
        kinds = {"bid"} if any(self._bids[seat : seat + 1]) else set()
        if self._landlord is None:
            return Outcome(0, 0, Phrase("doudizhu.summary.all_passed"), frozenset())
        own = self._plays[(seat - self._landlord) % SEATS :: SEATS]
        kinds |= {move_kind(play) for play in own}
        stake = stake_of(self.rules.scoring, max(self._bids), self._plays, over=True)
        role = "landlord" if seat == self._landlord else "peasant"
        summary = Phrase(f"doudizhu.summary.{role}_{'won' if self.net[seat] > 0 else 'lost'}")
        return Outcome(0, self.net[seat], summary, frozenset(kinds), special=stake.spring)

    def _check(self, move: str) -> int | Play | Phrase | None:
        if self.turn is None:
            return Phrase("doudizhu.refused.over")
        if self._landlord is None:
            return check_bid(move, self._bids)
        return check_play(move, self._held[self.turn], standing(self._plays), self.rules)

    def _bid(self, bid: int) -> int | None:
        """Take a bid, and say who is next."""
        self._bids.append(bid)
        self.moves.append(BIDS[bid])
        if not _bidding_ended(self._bids):
            return len(self._bids)
        self._landlord = landlord_of(self._bids)
        if self._landlord is not None:
            self._held[self._landlord] += "".join(card.rank for card in self._kitty)
        return self._landlord

    def _play(self, seat: int, play: Play | None) -> int | None:
        """Take a play or a pass, and say who is next."""
        self._plays.append(play)
        self.moves.append(move_of(play))
        if play:
            self._held[seat] = without(self._held[seat], play.cards)
        return (seat + 1) % SEATS if self._held[seat] else None


def standing(plays: Sequence[Play | None]) -> Play | None:
    """The play to beat after these turns. Two passes clear it."""
    return plays[-1] or plays[-2] if plays else None


def move_kind(play: Play | None) -> str:
    """Which of the game's `move_kinds` a turn is."""
    if play is None:
        return PASS
    return str(play.kind) if play.explosive else "chain" if play.length > 1 else "play"


def _take(hands: Sequence[list[Card]], seat: int, play: Play | None) -> Turn:
    """Remove a play's cards from a hand. A move names no suits, so the first of a rank goes."""
    hand = hands[seat]
    cards = [
        hand.pop(next(n for n, card in enumerate(hand) if card.rank == rank))
        for rank in (play.cards if play else "")
    ]
    return Turn(seat, play, tuple(cards))
