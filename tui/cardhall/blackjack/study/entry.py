"""Entering a blackjack hand: each card is asked for when it came, and the dealer's at the end."""

from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from cardhall.blackjack.engine.events import Turned
from cardhall.blackjack.engine.hand import VALUES, Move, total
from cardhall.blackjack.engine.legality import ANSWERS, Question
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.study.remembered import (
    OFFERS,
    RememberedRound,
    in_dealing_order,
    refusal,
    remember,
    started,
)
from cardhall.core.cards import RANKS, UNKNOWN, Card, known
from cardhall.core.entry import Choice, Prompt, card_choices
from cardhall.core.errors import CardhallError
from cardhall.core.game import Deal
from cardhall.core.language import Phrase

_CARDS = card_choices(RANKS[1:] + RANKS[0])
_NATURAL = Choice("natural", Phrase("blackjack_study.natural"), "b")
_NOT_SHOWN = Choice(UNKNOWN.rank, Phrase("blackjack_study.not_shown"), "x")
_ACTIONS = {Move.INSURE: "accept", Move.EVEN_MONEY: "accept"}


class BlackjackEntry(Struct, frozen=True, dict=True):
    deal: Deal[BlackjackRules]
    player: tuple[Card, ...] = ()
    dealer: tuple[Card, ...] = ()
    moves: tuple[str, ...] = ()
    natural: bool = False
    """The dealer's peek ended the hand, and the hole card has yet to be entered."""

    def prompt(self) -> Prompt:
        hand, asked = self._hand, self._asked
        cards = in_dealing_order(self.player, self.dealer)
        choices, at = list(_CARDS), None
        if asked == "player" and len(self.player) >= 2:
            at = hand.drawn_by(0)[len(self.player)] + 1
        elif asked == "move":
            choices = self._answers()
        elif asked in ("hole", "draw") and hand.turn is None:
            turned = next(n for n, event in enumerate(hand.events) if isinstance(event, Turned))
            at = max(hand.drawn_by(None)[len(self.dealer)], turned) + 1
            with suppress(CardhallError):
                self.after(_NOT_SHOWN.name)
                choices.append(_NOT_SHOWN)
        elif asked:
            at = hand.drawn_by(None)[1] + 1
        if not asked:
            cards, _ = remember(self.deal, [*self.player], [*self.dealer], self.moves)
            return Prompt(None, (), hand.view(0), 0, cards, self.moves)
        if asked == "move":
            decision = hand.view(0).decision
            asked = decision.question if decision else asked
        question = Phrase(f"blackjack_study.ask.{asked}")
        return Prompt(question, choices, hand.view(0, at), 0, cards + [UNKNOWN] * 30, self.moves)

    def after(self, choice: str) -> "BlackjackEntry":
        if choice == _NATURAL.name:
            return replace(self, natural=True)
        if self._asked == "move":
            hand = replace(self)._hand
            if hand.refusal(choice):
                hand.apply(Move.DECLINE)
            hand.apply(choice)
            return replace(self, moves=tuple(map(str, hand.moves)))
        card = Card(choice)
        self.deal.rules.check_cards(known([*self.player, *self.dealer, card]))
        if self._asked == "player":
            return replace(self, player=(*self.player, card))
        entry = replace(self, dealer=(*self.dealer, card), natural=False)
        is_natural = len(entry.dealer) == 2 and card != UNKNOWN and total(entry.dealer).points == 21
        if self.natural and not is_natural:
            raise refusal("no_natural")
        if is_natural and self.deal.rules.peeks and self._has_played:
            raise refusal("peeked")
        if self.natural or card == UNKNOWN:
            _, moves = remember(self.deal, [*entry.player], [*entry.dealer], entry.moves)
            return replace(entry, moves=tuple(moves))
        return entry

    @cached_property
    def _hand(self) -> RememberedRound:
        hand = started(self.deal, self.player, self.dealer)
        for move in self.moves:
            hand.apply(move)
        return hand

    @property
    def _asked(self) -> str:
        hand = self._hand
        if len(self.player) < len(hand.drawn_by(0)):
            return "player"
        if not self.dealer:
            return "up"
        if self.natural or (self.deal.rules.exposed and len(self.dealer) < 2):
            return "hole"
        if hand.turn is not None:
            return "move"
        if UNKNOWN in self.dealer or len(self.dealer) >= len(hand.drawn_by(None)):
            return ""
        return "hole" if len(self.dealer) < 2 else "draw"

    @property
    def _has_played(self) -> bool:
        """Whether a move has been made that comes after the dealer's peek."""
        hand = self._hand
        asked = (hand.view(0, n).decision for n, e in enumerate(hand.events) if e.kind == "move")
        return any(decision and decision.question not in OFFERS for decision in asked)

    def _answers(self) -> list[Choice]:
        """Someone who goes straight on to play has declined the offer."""
        hand, rules = replace(self)._hand, self.deal.rules
        moves = hand.legal_moves()
        if Move.DECLINE in moves:
            hand.apply(Move.DECLINE)
            moves += (
                m for m in hand.legal_moves() if m in ANSWERS[Question.PLAY] and m not in moves
            )
        choices = [
            Choice(move, Phrase(f"blackjack.move.{move}"), action=_ACTIONS.get(move, move))
            for move in moves
        ]
        may_have = rules.peeks and VALUES[self.dealer[0].rank] in (1, 10) and not self._has_played
        return choices + [_NATURAL] * may_have
