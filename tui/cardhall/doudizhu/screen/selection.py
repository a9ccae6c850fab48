"""Which cards of a hand the player has raised, and the play that they are read as.

What the player picked is kept apart from what is raised. The raised cards may be more, to complete
an answer, or fewer, to leave the best play in a run. Each key works on the picks, so the ranks of a
play give that play whatever was raised on the way.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from cardhall.core.cards import DECK, JOKERS, Card, format_cards
from cardhall.doudizhu.engine.legality import first_of, suited_move, without_suits
from cardhall.doudizhu.engine.plays import Play, move_of, play_of
from cardhall.doudizhu.engine.ranks import fanned, in_order, ranks_of, without
from cardhall.doudizhu.screen.situation import (
    Situation,
    form_of,
    holds,
    is_run,
    mains_of,
    shared_cards,
)

RANK_KEYS = {key: key.upper() for key in "23456789tjqkabr"} | {"0": "T"}
SEEN = 0.5
"""The seconds for which cards must stand before a player can have seen them."""


def told_apart(hand: Sequence[Card]) -> list[Card]:
    """A hand file may leave suits out, and cards that are to be chosen among need them."""
    cards = list(hand)
    for place, card in enumerate(cards):
        spare = (other for other in DECK if other.rank == card.rank and other not in cards)
        cards[place] = card if card.suit else next(spare, card)
    return cards


class Pick(NamedTuple):
    card: Card | None
    """`None` is a key for which there was no card."""
    typed: str = ""
    """The rank that was typed for it."""


class Selection:
    """`clock` gives the time in seconds."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.hand: Sequence[Card] = ()
        self.situation = Situation()
        self.cursor: Card | None = None
        self.cards: list[Card] = []
        """Those that are raised."""
        self._clock = clock
        self._suited = True
        self._picks: list[Pick] = []
        self._reading: Play | None = None
        """The one that was asked for, or that the cards were raised for."""
        self._lowered: set[str] = set()
        """Ranks that the player put back in this turn. They do not rise by themselves again."""
        self._before_sweep: tuple[list[Pick], list[Card]] = [], []
        self._doubtful = False
        """The picks may be parts of two plays."""
        self._typed_at = self._tapped_at = self._interrupted_at = -inf

    @property
    def ranks(self) -> str:
        return ranks_of(self.cards)

    @property
    def play(self) -> Play | None:
        """The reading that was asked for, or that the typed ranks name, or else the strongest."""
        allows, (typed, stand_ins) = self.situation.allows, self._as_typed()
        by_key = any(p.typed and p.card.rank == self.situation.wild for p in self._picks if p.card)
        return min(
            (
                play
                for play in self.situation.readings(self.ranks)
                if play == self._reading or holds(play.stand_ins, stand_ins)
            ),
            key=lambda p: (not allows(p), p != self._reading, not (by_key and p.cards == typed)),
            default=None,
        )

    @property
    def readings(self) -> list[Play]:
        """Those that may be played, the strongest first, with one for each `form_of`."""
        play, forms = self.play, dict[object, Play]()
        for reading in filter(self.situation.allows, self.situation.readings(self.ranks)):
            if reading == play or form_of(reading) not in forms:
                forms[form_of(reading)] = reading
        return list(forms.values())

    @property
    def move(self) -> str:
        """With suits where the hand has them, so that these very cards leave."""
        if play := self.play:
            return suited_move(play, self.cards) if self._suited else move_of(play)
        typed, stand_ins = self._as_typed()
        if stand_ins or not self._suited:
            return without_suits(map(Card, without(typed, stand_ins)), map(Card, stand_ins))
        return format_cards(self.cards)

    def follow(self, given: Sequence[Card], situation: Situation) -> None:
        """Cards stay raised for as long as they are held."""
        hand = told_apart(given)
        if (hand, situation) == (self.hand, self.situation):
            return
        if situation != self.situation:
            self._lowered = set()
        before = self.play
        self.hand, self.situation, self._suited = hand, situation, list(given) == hand
        if any(card not in hand for card in self.cards):
            self._settle([card for card in self.cards if card in hand])
            self._doubtful = bool(self.cards)
        self._picks = [pick for pick in self._picks if pick.card is None or pick.card in hand]
        if self.play != before:
            self._typed_at = self._clock()
        if self.cursor not in hand:
            self.cursor = None

    def add_rank(self, rank: str) -> bool:
        """A wild card stands in for a rank that is lacking. Says whether there was a card."""
        now, picked = self._clock(), self._picked()
        if not self.cards and now - self._typed_at >= SEEN:
            self._settle([])
        self._doubtful |= now - self._interrupted_at < SEEN
        free = [card for card in self._raised_first() if card not in picked]
        ranks = rank + self.situation.wild * (rank not in JOKERS)
        card = next((card for wanted in ranks for card in free if card.rank == wanted), None)
        self._picks = [*self._picks, Pick(card, rank)]
        self._raise_picks()
        if not self._complete():
            self._cut_run()
        self._typed_at = self._clock()
        return card is not None

    def take_back(self) -> None:
        """Undo the last pick, and lower whatever rose with it."""
        before, was_cut = self.cards, any(card not in self.cards for card in self._picked())
        self._picks = self._picks[:-1]
        self._raise_picks()
        if was_cut:
            self._cut_run()
        self._lowered |= {card.rank for card in before if card not in self.cards}
        self._doubtful &= bool(self._picks)
        self._typed_at = self._clock()

    def choose(self, play: Play | None) -> None:
        """Raise just this play; or with `None`, start afresh."""
        self._picks = []
        self._settle(self._cards_of(play.spent if play else ""))
        self._reading, self._lowered = play, set()
        self._typed_at = self._interrupted_at = -inf

    def next_reading(self) -> None:
        if readings := self.readings:
            play = self.play
            place = readings.index(play) + 1 if play and play in readings else 0
            self._reading, self._typed_at = readings[place % len(readings)], self._clock()

    def move_cursor(self, step: int) -> None:
        if self.hand:
            place = self.hand.index(self.cursor) + step if self.cursor else min(step, 0)
            self.cursor = self.hand[place % len(self.hand)]

    def toggle(self, card: Card) -> None:
        """By a key, so perhaps without looking."""
        doubtful = self._doubtful or self._clock() - self._interrupted_at < SEEN
        self.sweep(card, card)
        self._doubtful, self._typed_at = doubtful and bool(self.cards), self._clock()

    def sweep(self, first: Card, last: Card, *, starting: bool = True) -> None:
        """Raise the best play from one card to the other; or lower all, if the first was raised."""
        if first not in self.hand or last not in self.hand:
            return
        if starting:
            # The second tap on a pair may be on its way before the pair has risen.
            early = self._clock() - self._tapped_at < SEEN
            early &= first in self.cards and first not in self._picked()
            self._picks = [pick for pick in self._picks if pick.card in self.cards]
            self._before_sweep = self._picks, self._picked() if early else self.cards
        (self._picks, self.cards), self._reading = self._before_sweep, None
        start, end = self.hand.index(first), self.hand.index(last)
        run = [*self.hand[min(start, end) : max(start, end) + 1]][:: 1 if start <= end else -1]
        if first in self.cards:
            self._lowered |= {card.rank for card in run if card in self.cards}
            self._settle([card for card in self.cards if card not in run])
        else:
            self._raise_run(run)
        self._doubtful, self._typed_at, self._tapped_at = False, -inf, self._clock()

    def interrupt(self) -> None:
        """A key did not do what a typist would expect, so those just after it may start anew."""
        self._interrupted_at = self._clock()

    def doubt(self) -> None:
        """The raised cards are not to be played until there has been time to see them."""
        self._doubtful, self._typed_at = bool(self.cards), self._clock()

    def confirm(self, pressed_at: float) -> bool:
        """Whether an order to play, given at that time, can have meant what is raised."""
        play = self.play
        if play is None or not self.situation.allows(play):
            return True
        # A slow typist may not have looked up, so after a key with no card the player is asked.
        mistyped = any(pick.card is None for pick in self._picks)
        if not mistyped and pressed_at - self._typed_at < SEEN and not self._is_as_picked(play):
            return False
        self._settle(self.cards)
        self._reading = play
        if mistyped:
            self.doubt()
        return not mistyped

    def _is_as_picked(self, play: Play) -> bool:
        if self._doubtful or set(self._picked()) != set(self.cards):
            return False
        typed = self._as_typed()[0]
        if self._reading:
            return play == self._reading
        return play.cards == typed or (len(self.readings) == 1 and not play_of(typed))

    def _picked(self) -> list[Card]:
        return [pick.card for pick in self._picks if pick.card]

    def _as_typed(self) -> tuple[str, str]:
        """The raised ranks, with each wild card as it was typed; and those stand-ins."""
        typed = {
            p.card: p.typed for p in self._picks if p.card and p.typed not in ("", p.card.rank)
        }
        stand_ins = in_order(typed[card] for card in self.cards if card in typed)
        return in_order(typed.get(card, card.rank) for card in self.cards), stand_ins

    def _raised_first(self) -> list[Card]:
        return [*self.cards, *(card for card in fanned(self.hand) if card not in self.cards)]

    def _cards_of(self, ranks: str) -> list[Card]:
        return list(first_of(ranks, self._raised_first()))

    def _settle(self, cards: list[Card]) -> None:
        """These cards are raised, and count as picked."""
        picks = {pick.card: pick for pick in self._picks}
        self.cards, self._picks = cards, [picks.get(card, Pick(card)) for card in cards]
        self._reading, self._doubtful = None, False

    def _raise_picks(self) -> None:
        self.cards, self._reading = self._picked(), None

    def _raise_run(self, run: list[Card]) -> None:
        """A tap adds its card. A drag that makes no play with those raised is cut down to one."""
        kept, added = self.ranks, [card for card in run if card not in self.cards]
        self._picks, self.cards = [*self._picks, *map(Pick, added)], [*self.cards, *added]
        if len(run) == 1 or self.situation.allows(self.play):
            self._complete()
            return

        ranks, hand, wild = self.ranks, ranks_of(self.hand), self.situation.wild
        # Wild cards lie apart, but a chain that passes their own rank still has them in its place.
        apart = wild * (hand.count(wild) - ranks.count(wild))

        def wanted(play: Play) -> bool:
            inside = apart and wild in mains_of(play)[1:-1] and not play.stand_ins
            adds = play.spent != kept and holds(play.spent, kept)
            return adds and bool(inside or holds(ranks, play.spent))

        def best(situation: Situation) -> Play | None:
            return situation.best_within(in_order(ranks + apart), hand, wanted)

        play = best(self.situation)
        # Cards that cannot answer may be the start of an answer, or be meant for a later lead.
        if not (play and not play.explosive) and self._complete():
            return
        if play := play or best(self.situation._replace(to_beat=None)):
            self._settle(self._cards_of(play.spent))
            self._reading = play

    def _complete(self) -> bool:
        """Raise the rest of the only answer with these cards. Says whether they are part of any."""
        if not self.cards or self.situation.allows(self.play):
            return True
        answers = self.situation.answers_with(self.ranks, ranks_of(self.hand), self._as_typed()[1])
        rest = without(shared_cards(answers), self.ranks)
        if rest and self._lowered.isdisjoint(rest):
            self.cards = self._cards_of(self.ranks + rest)
            self._reading = answers[0] if len(answers) == 1 else None
        return bool(answers)

    def _cut_run(self) -> None:
        typed, hand = self._as_typed()[0], ranks_of(self.hand)
        if self.situation.allows(self.play) or not is_run(typed, without(hand, self.ranks)):
            return
        if play := self.situation.best_within(self.ranks, hand, lambda p: holds(typed, p.cards)):
            self.cards, self._reading = self._cards_of(play.spent), play
