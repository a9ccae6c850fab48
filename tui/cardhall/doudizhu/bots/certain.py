"""Searches for a win that is certain from one seat's view.

An opponent may make any play that the unseen cards and its count allow, so a line that wins here
wins on every deal. A partner is trusted only to pass, and to go out when it can.
"""

from collections.abc import Iterator, Sequence
from math import ceil, inf
from typing import NamedTuple

from cardhall.doudizhu.bots.position import LANDLORD, Position
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.plays import ROCKET, Kind, Play, play_of
from cardhall.doudizhu.engine.ranks import RANKS, without
from cardhall.doudizhu.engine.wild import sparing_plays, wild_plays

MOST_WORK = 16_000
"""Positions visited and plays listed. When they are spent, the wins found so far stand."""
LONG_HAND, LONG_HAND_WORK = 11, 4000
"""A hand of so many cards seldom wins through replies, so it gets less work to search them."""
FEW_CARDS = 12
"""An opponent who gets the lead is searched only if its cards are among as few as this."""
BOMB_WORTH, SPRING_WORTH = 2, 1
"""Each is one double. A game has one spring at most, so these order by doubles, then by bombs."""
WILD_WORK = 20
"""What a list of plays costs on top of its length, if the cards include a wild one."""
UNCERTAIN = -inf
_ANY_BOMB = Play("", Kind.SOFT_BOMB, -1)
"""Every bomb beats this, and nothing else does."""


class Stage(NamedTuple):
    """How far one pass of the search goes."""

    replies: int
    """The most plays by opponents in one line."""
    trusts_partner: bool = True


STAGES = (Stage(0, trusts_partner=False), Stage(0), Stage(1), Stage(3), Stage(40))


class Proof(NamedTuple):
    """The greater of two is the better win."""

    worth: float
    """Of the doubles that are certain too."""
    directness: int
    """Higher for an earlier stage, in which the other players have less say."""

    @property
    def doubles(self) -> int:
        return ceil(self.worth / BOMB_WORTH)


class _State(NamedTuple):
    hand: str
    unseen: str
    known: str
    """The unseen cards that the landlord must hold."""
    counts: tuple[int, ...]
    turn: int
    to_beat: Play | None
    holder: int
    spring: bool
    """Whether going out now would be a spring that doubles."""
    replies: int


def certain_wins(position: Position, options: Sequence[Play | None]) -> dict[Play | None, Proof]:
    """Those of the moves that are found to win for certain. Give the likeliest first."""
    return _prove(position, options)[0]


def certain_doubles(position: Position, play: Play | None) -> tuple[int | None, bool]:
    """How many more doubles a move is found certain to win with; `None` if no win is found.

    Also says whether the search was finished. If not, the move may be better than was found.
    """
    proofs, finished = _prove(position, [play])
    return proofs[play].doubles if proofs else None, finished


def _prove(
    position: Position, options: Sequence[Play | None]
) -> tuple[dict[Play | None, Proof], bool]:
    search, proofs = _Search(position), dict[Play | None, Proof]()
    foe_plays = sum(
        play is not None for n, play in enumerate(position.plays) if position.is_foe(n % SEATS)
    )
    spring = position.rules.scoring.spring_doubles and foe_plays == (position.role != LANDLORD)
    # Among many cards, wild ones make too many replies to follow.
    wild = position.wild and position.wild in position.unseen and len(position.unseen) > FEW_CARDS
    for number, stage in enumerate(STAGES):
        if stage.replies and wild:
            break
        search.begin(stage)
        state = _State(
            position.hand,
            position.unseen,
            position.known,
            position.counts,
            position.role,
            position.to_beat,
            position.holder,
            spring,
            stage.replies,
        )
        most = search.most_worth(state)
        for play in options:
            found = proofs[play].worth if play in proofs else UNCERTAIN
            if found < most and (worth := search.after(state, play)) > found:
                proofs[play] = Proof(worth, -number)
    return proofs, not wild and search.work_left >= 0


class _Search:
    """Minimax. A value is the worth of the doubles still to come in a certain win."""

    def __init__(self, position: Position) -> None:
        self._role, self._fours = position.role, position.rules.plays.four_with_two
        self._wild, scoring = position.wild, position.rules.scoring
        self._soft_worth = BOMB_WORTH * scoring.bombs_double
        self._hard_worth = self._soft_worth << scoring.hard_bombs_quadruple
        self._foes = [position.is_foe(role) for role in range(SEATS)]
        self.work_left, self._long_hand = MOST_WORK, len(position.hand) >= LONG_HAND
        self._listed: dict[tuple[object, ...], list[Play]] = {}
        self._explosives: dict[str, list[Play]] = {}

    def begin(self, stage: Stage) -> None:
        if stage.replies and self._long_hand:
            self.work_left = min(self.work_left, LONG_HAND_WORK)
        self._trusts_partner = stage.trusts_partner
        self._values: dict[_State, float] = {}

    def most_worth(self, state: _State) -> int:
        """Not less than any line is worth, unless opponents add bombs of their own."""
        bombs = self._bombs(state.hand)
        soft = min(sum(play.kind is Kind.SOFT_BOMB for play in bombs), state.hand.count(self._wild))
        hard = sum(play.kind is not Kind.SOFT_BOMB for play in bombs)
        return self._soft_worth * soft + self._hard_worth * hard + SPRING_WORTH * state.spring

    def _worth(self, play: Play) -> int:
        if play.kind is Kind.SOFT_BOMB:
            return self._soft_worth
        return self._hard_worth if play.explosive else 0

    def after(self, state: _State, play: Play | None) -> float:
        """The value of a move: the seat's own, an opponent's, or a partner's pass."""
        hand, unseen, known, counts, turn, to_beat, holder, spring, replies = state
        worth = 0
        if play:
            worth, left = self._worth(play), counts[turn] - len(play.cards)
            if turn == self._role:
                if not left:
                    return worth + SPRING_WORTH * spring
                hand = without(hand, play.spent)
            elif left and replies:
                unseen, known = without(unseen, play.spent), without(known, play.spent)
                spring, replies = False, replies - 1
            else:
                return UNCERTAIN
            counts, to_beat, holder = (*counts[:turn], left, *counts[turn + 1 :]), play, turn
        turn = (turn + 1) % SEATS
        to_beat = None if turn == holder else to_beat
        return worth + self._value(
            _State(hand, unseen, known, counts, turn, to_beat, holder, spring, replies)
        )

    def _value(self, state: _State) -> float:
        self.work_left -= 1
        if (value := self._values.get(state)) is None:
            if self.work_left < 0:
                return UNCERTAIN
            if state.turn == self._role:
                value = self._own_turn(state)
            elif self._foes[state.turn]:
                value = self._foes_turn(state)
            else:
                value = self._partners_turn(state)
            self._values[state] = value
        return value

    def _own_turn(self, state: _State) -> float:
        best, most = UNCERTAIN, self.most_worth(state)
        for play in self._plays(state.hand, state.to_beat, len(state.hand)):
            if (best := max(best, self.after(state, play))) >= most:
                return best
        return max(best, self.after(state, None)) if state.to_beat else best

    def _foes_turn(self, state: _State) -> float:
        count, known, worst = state.counts[state.turn], state.known, inf
        cards = known if len(known) == count else state.unseen
        if not state.to_beat and len(cards) > FEW_CARDS:
            return UNCERTAIN
        for play in self._others_plays(cards, state.to_beat, count):
            if len(play.cards) + len(without(known, play.spent)) > count:
                continue
            if (worst := min(worst, self.after(state, play))) == UNCERTAIN:
                return worst
        return min(worst, self.after(state, None)) if state.to_beat else worst

    def _partners_turn(self, state: _State) -> float:
        count, to_beat = state.counts[state.turn], state.to_beat
        cards, out = without(state.unseen, state.known), SPRING_WORTH * state.spring
        if to_beat is None:
            return out if count == 1 or (len(cards) == count and play_of(cards)) else UNCERTAIN
        if count == 1 and to_beat.kind is Kind.SINGLE and RANKS.index(cards[0]) > to_beat.rank:
            return out
        most = inf
        if self._trusts_partner and count not in (len(to_beat.cards), 2, 4):
            return self.after(state, None)
        for play in self._others_plays(cards, to_beat, count):
            if len(play.cards) == count:
                most = min(most, out + self._worth(play))
                if most == out and self._trusts_partner:
                    break
            elif not self._trusts_partner:
                return UNCERTAIN
        return min(most, self.after(state, None))

    def _others_plays(self, cards: str, to_beat: Play | None, longest: int) -> Iterator[Play]:
        """Another seat holds only some of the cards, so it may need a wild one for any of them."""
        if not (self._wild and self._wild in cards):
            yield from self._plays(cards, to_beat, longest)
            return
        if to_beat and not to_beat.explosive and len(to_beat.cards) > longest:
            to_beat = _ANY_BOMB
        self.work_left -= WILD_WORK
        for play in wild_plays(cards, self._wild, to_beat, fours=self._fours):
            self.work_left -= 1
            if len(play.cards) <= longest:
                yield play

    def _plays(self, cards: str, to_beat: Play | None, longest: int) -> Iterator[Play]:
        """The strongest first. A bomb often settles the matter before the rest are listed."""
        for play in self._bombs(cards):
            if len(play.cards) <= longest and (to_beat is None or play.beats(to_beat)):
                yield play
        if to_beat and (to_beat.explosive or len(to_beat.cards) > longest):
            return
        if (key := (cards, to_beat and to_beat[1:4])) not in self._listed:
            listed = sparing_plays(cards, self._wild, to_beat, fours=self._fours)
            plays = [play for play in listed if not play.explosive]
            self.work_left -= WILD_WORK * cards.count(self._wild) ** 2 if self._wild else 0
            self._listed[key] = sorted(plays, key=lambda play: (-len(play.cards), -play.rank))
            self.work_left -= len(plays) + (3 if to_beat else 12)
        yield from (play for play in self._listed[key] if len(play.cards) <= longest)

    def _bombs(self, cards: str) -> list[Play]:
        if cards in self._explosives:
            return self._explosives[cards]
        if self._wild and self._wild in cards:
            self.work_left -= WILD_WORK
            self._explosives[cards] = sparing_plays(cards, self._wild, _ANY_BOMB)[::-1]
        else:
            fours = (play_of(rank * 4) for rank in reversed(RANKS) if rank * 4 in cards)
            self._explosives[cards] = [ROCKET] * (ROCKET.cards in cards) + [*filter(None, fours)]
        return self._explosives[cards]
