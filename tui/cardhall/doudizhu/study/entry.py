"""Entering a deal from one seat: its cards, the bids, the kitty, any wild rank, and every turn."""

from dataclasses import replace as replace_fields
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.cards import UNKNOWN, Card, check_copies
from cardhall.core.entry import Choice, Prompt, card_choices
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import BIDS, SEATS
from cardhall.doudizhu.engine.events import HAND, KITTY
from cardhall.doudizhu.engine.plays import PASS, as_held, bracketed
from cardhall.doudizhu.engine.ranks import PACK, RANKS, fanned, in_order, ranks_of, spelled, without
from cardhall.doudizhu.engine.round import DouDizhuRound
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import as_read, briefly, written
from cardhall.doudizhu.engine.wild import WILD_RANKS
from cardhall.doudizhu.study.remembered import remember

_CARDS = [
    choice._replace(label=spelled(choice.name)) if choice.name in "BR" else choice
    for choice in card_choices(RANKS)
]
_PLAY = Choice("play", Phrase("doudizhu_ui.play"), "enter space")
_PASS = Choice(PASS, briefly(PASS), action=PASS)


class DouDizhuEntry(Struct, frozen=True, dict=True):
    deal: Deal[DouDizhuRules]
    seat: int | None = None
    player: str = ""
    kitty: str = ""
    wild: str = ""
    moves: tuple[str, ...] = ()
    picked: str = ""
    """The ranks so far of the play that is being entered, as it is read."""
    stand_ins: str = ""
    wild_picked: bool = False
    """The rank that it stands for comes next."""

    def prompt(self) -> Prompt:
        asked, seat = self._asked, self.seat or 0
        cards, hand = self._hand
        view, choices = hand.view(seat), _CARDS
        turn = ("you", "next", "previous")[((hand.turn or 0) - seat) % SEATS]
        who = Phrase(f"doudizhu_study.who.{turn}")
        if asked == "seat":
            labels = (Phrase(f"doudizhu_study.seat.{n}") for n in range(1, SEATS + 1))
            choices = [Choice(str(n), label, str(n + 1)) for n, label in enumerate(labels)]
        elif asked == "answer":
            choices = [self._answer(move, hand) for move in hand.legal_moves()]
        elif asked in ("wild", "stand_in"):
            choices = card_choices(WILD_RANKS)
        elif asked in ("play", "picked"):
            choices = [*_CARDS, *([_PLAY] if self.picked else [_PASS] * bool(view.to_beat))]
        if asked in ("seat", "player", "kitty"):
            own = fanned(map(Card, self.player))
            hands = tuple(own if n == seat else None for n in range(SEATS))
            counts = tuple(len(own) if n == seat else HAND for n in range(SEATS))
            view = replace_fields(view, hands=hands, counts=counts, turn=None)
        left = (KITTY - len(self.kitty)) if asked == "kitty" else HAND - len(self.player)
        so_far = spelled(in_order(self.kitty)) if asked == "kitty" else written(self._picked)
        facts = {"who": who, "count": left, "cards": so_far, "rank": Card(self.wild).label}
        key = "play_with_wild" if asked == "play" and self.wild else asked
        question = Phrase(f"doudizhu_study.ask.{key}", **facts)
        if not asked:
            return Prompt(None, (), view, seat, cards, self.moves)
        moves = () if asked in ("kitty", "wild") else self.moves
        return Prompt(question, choices, view, seat, cards, moves)

    def after(self, choice: str) -> "DouDizhuEntry":
        asked = self._asked
        if asked == "seat":
            return replace(self, seat=int(choice))
        if asked in ("player", "kitty"):
            check_copies(list(map(Card, self.player + self.kitty + choice)), 1, jokers=True)
            return replace(self, **{asked: getattr(self, asked) + choice})
        if asked == "wild":
            return replace(self, wild=choice)
        if asked != "answer" and choice in RANKS:
            return self._pick(choice)
        move = bracketed(self.picked, self.stand_ins) if choice == _PLAY.name else choice
        entry = replace(self, moves=(*self.moves, move), picked="", stand_ins="")
        try:
            entry._hand  # noqa: B018
        except CardhallError as error:
            # The move's number would say nothing here.
            first = error.reasons[0]
            reason = first.values.get("reason", first) if isinstance(first, Phrase) else first
            if isinstance(reason, Phrase) and reason.key.endswith("wild.unspelled"):
                reason = Phrase("doudizhu_study.refused.unspelled", rank=Card(self.wild).label)
            raise CardhallError(reason if isinstance(reason, Phrase) else first) from None
        return entry

    def _pick(self, rank: str) -> "DouDizhuEntry":
        if len(self.picked) == HAND + KITTY:
            return self
        if rank == self.wild and not self.wild_picked:
            return replace(self, wild_picked=True)
        stands_in = rank != self.wild and (self.wild_picked or self._needs_wild(rank))
        stand_ins = self.stand_ins + rank * stands_in
        return replace(self, picked=self.picked + rank, stand_ins=stand_ins, wild_picked=False)

    def _needs_wild(self, rank: str) -> bool:
        """As at the table, one of the player's wild cards fills a gap in what they type."""
        view = self._hand[1].view(self.seat)
        if not (self.wild and view.turn == self.seat and rank in WILD_RANKS):
            return False
        left = without(ranks_of(view.hand), as_held(self.picked, self.stand_ins, self.wild))
        return rank not in left and self.wild in left

    @property
    def _picked(self) -> list[Card]:
        return sorted(as_read(self.picked, self.stand_ins), key=lambda c: RANKS.index(c.rank))

    @cached_property
    def _hand(self) -> tuple[list[Card], DouDizhuRound]:
        has_wild, seat = self.deal.rules.plays.wild, self.seat or 0
        cards = [UNKNOWN] * (len(PACK) + has_wild)
        cards[seat * HAND : seat * HAND + len(self.player)] = map(Card, self.player)
        if len(self.kitty) == KITTY:
            own, kitty = list(map(Card, self.player)), list(map(Card, self.kitty))
            cards[SEATS * HAND : len(PACK)] = kitty
            if self.wild or not has_wild:
                cards, _ = remember(self.deal, own, kitty, self.wild, self.moves, seat)
        hand = DouDizhuRound(replace(self.deal, cards=cards))
        for move in self.moves:
            hand.apply(move)
        return cards, hand

    @property
    def _asked(self) -> str:
        if self.seat is None:
            return "seat"
        if len(self.player) < HAND:
            return "player"
        view = self._hand[1].view(None)
        if view.landlord is not None and len(self.kitty) < KITTY:
            return "kitty"
        if view.landlord is not None and self.deal.rules.plays.wild and not self.wild:
            return "wild"
        if self.wild_picked:
            return "stand_in"
        if view.phase == "playing":
            return "picked" if self.picked else "play"
        return "" if view.phase == "over" else "answer"

    @staticmethod
    def _answer(move: str, hand: DouDizhuRound) -> Choice:
        if move == hand.legal_moves()[0]:
            return Choice(move, briefly(move), "0", PASS)
        if move in BIDS:
            return Choice(move, briefly(move), str(BIDS.index(move)))
        return Choice(move, briefly(move), action="call")
