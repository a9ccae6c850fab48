"""Endgames of three open hands, in which the peasants play together. The search is exact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.doudizhu.endgames.hands import PASSED, RANKS_EACH, Hands, packed, strength
from cardhall.doudizhu.endgames.runs import Runs
from cardhall.doudizhu.endgames.solver import WORK_LIMIT, Solver, TooMuchWork
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.plays import Kind, Play, move_of, plays_in
from cardhall.doudizhu.engine.ranks import RANKS, ranks_of, without
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.engine.view import DouDizhuView

LANDLORD = 0
REPLAY_LIMIT = 400_000
"""A replay gives up sooner than the command does, as someone is waiting at the screen."""
WINS_NAMED = 4


class ThreePosition(NamedTuple):
    hands: tuple[str, ...]
    """The landlord's, and then the peasants' in playing order."""
    turn: int = LANDLORD
    to_beat: Play | None = None
    passed: bool = False
    """The seat before has passed on that play, so it is the next seat's."""

    @property
    def hand(self) -> str:
        return self.hands[self.turn]

    @property
    def over(self) -> bool:
        return not all(self.hands)

    def after(self, play: Play | None) -> "ThreePosition":
        following = (self.turn + 1) % SEATS
        if play is None:
            standing = None if self.passed else self.to_beat
            return ThreePosition(self.hands, following, standing, standing is not None)
        hands = list(self.hands)
        hands[self.turn] = without(self.hand, play.cards)
        return ThreePosition(tuple(hands), following, play)


class ThreeSolver:
    """For one endgame, and any position that follows from it. It may raise `TooMuchWork`."""

    def __init__(
        self, start: ThreePosition, limit: int = WORK_LIMIT, *, fours: bool = True
    ) -> None:
        self.start = start
        self.work = 0
        """How many positions have been searched."""
        self._limit, self._fours = limit, fours
        self._seats = [Hands(hand, fours=fours) for hand in start.hands]
        self._known: defaultdict[tuple[int, ...], dict[str, bool]] = defaultdict(dict)
        landlord, *peasants = start.hands
        self._duels = [Solver(landlord, hand, limit, fours=fours) for hand in peasants]
        self._runs = Runs(*self._seats)
        self._killers: dict[tuple[int, ...], int] = {}
        self._shapes: list[dict[int, int]] = [{} for _ in start.hands]

    def options(self, position: ThreePosition) -> list[Play | None]:
        """Every legal move: the most natural play first, and any pass last."""
        seat, hand = self._seats[position.turn], packed(position.hand)
        plays = plays_in(position.hand, position.to_beat, fours=self._fours)
        plays.sort(key=lambda p: seat.awkwardness((strength(p), hand - packed(p.cards))))
        return [*plays, *[None] * bool(position.to_beat)]

    def wins(self, position: ThreePosition) -> bool:
        """Whether the side to move wins against any defence."""
        return self._landlord_wins(position) == (position.turn == LANDLORD)

    def keeps_win(self, position: ThreePosition, play: Play | None) -> bool:
        return self._landlord_wins(position.after(play)) == (position.turn == LANDLORD)

    def winning(self, position: ThreePosition) -> list[Play | None]:
        return [play for play in self.options(position) if self.keeps_win(position, play)]

    def best(self, position: ThreePosition) -> Play | None:
        """The most natural win; or in a lost position, what leaves the fewest ways to answer it."""
        options = self.options(position)
        if self.wins(position):
            return next(play for play in options if self.keeps_win(position, play))
        return min(options, key=lambda play: self._ease(position.after(play)))

    def line(self, position: ThreePosition) -> Iterator[Play | None]:
        """The best moves of all three, to the end."""
        while not position.over:
            yield (play := self.best(position))
            position = position.after(play)

    def _ease(self, position: ThreePosition) -> float:
        """The share of the winners' moves that keep the win, when they next move."""
        if not self.wins(position):
            position = position.after(self.options(position)[-1 if position.to_beat else 0])
        return 1 if position.over else len(self.winning(position)) / len(self.options(position))

    def _landlord_wins(self, position: ThreePosition) -> bool:
        if position.over:
            return not position.hands[LANDLORD]
        hands, turn = list(map(packed, position.hands)), position.turn
        return self._search(hands, turn, strength(position.to_beat), position.passed)

    def _search(self, hands: list[int], turn: int, to_beat: int, passed: bool) -> bool:
        """Whether the landlord wins. `hands` is changed on the way, and put back."""
        seats = self._seats
        # Seats that cannot beat the play are passed over.
        while not (moves := seats[turn].moves(hands[turn], to_beat)):
            turn, to_beat, passed = (turn + 1) % SEATS, PASSED if passed else to_beat, not passed
        mine = turn == LANDLORD
        if not moves[0][1]:
            return mine
        following = (turn + 1) % SEATS
        # Only the order of ranks counts, and which of them join, as in an endgame of two.
        shapes = self._shapes
        try:
            held = shapes[0][hands[0]] | shapes[1][hands[1]] | shapes[2][hands[2]]
        except KeyError:
            held = self._shape(0, hands[0]) | self._shape(1, hands[1]) | self._shape(2, hands[2])
        key = held.to_bytes(2 * len(RANKS)).decode("utf-16-be").replace("\0", "")
        answers = -1
        if to_beat and not passed:
            answers = len(seats[following].moves(hands[following], to_beat))
        known = self._known[turn, to_beat // RANKS_EACH, len(moves), answers]
        if (won := known.get(key)) is not None:
            return won
        self.work += 1
        if self.work > self._limit:
            raise TooMuchWork(self._limit)
        if mine and self._runs.landlord_runs_out(hands[0], hands[1], hands[2], to_beat):
            won = True
        elif self._one_peasant_wins(hands, turn, to_beat, passed):
            won = False
        else:
            won = self._try_moves(hands, turn, to_beat, passed, moves) == mine
        known[key] = won
        return won

    def _one_peasant_wins(self, hands: list[int], turn: int, to_beat: int, passed: bool) -> bool:
        """While the other only passes. That is an endgame of two, which is far smaller."""
        owner = (turn + 1 if passed else turn - 1) % SEATS if to_beat else turn
        if turn == LANDLORD:
            return any(
                not self._duels[n - 1].search(0, hands[LANDLORD], hands[n], to_beat)
                for n in ((owner,) if to_beat else (1, 2))
            )
        if owner not in (turn, LANDLORD):
            return False
        return any(
            self._duels[n - 1].search(1, hands[n], hands[LANDLORD], to_beat)
            for n in (range(turn, SEATS) if to_beat else (turn,))
        )

    def _try_moves(
        self,
        hands: list[int],
        turn: int,
        to_beat: int,
        passed: bool,
        moves: Sequence[tuple[int, int]],
    ) -> bool:
        """Whether the seat's side wins."""
        mine, following, hand = turn == LANDLORD, (turn + 1) % SEATS, hands[turn]
        after_pass = following, PASSED if passed else to_beat, not passed
        seats = self._seats
        # A peasant most often leaves a play of the other's alone.
        partner = 3 - turn
        partners = to_beat and not mine and (turn == 1) == passed
        yields = partners and seats[partner].turns(hands[partner]) <= seats[turn].turns(hand)
        if yields and not self._search(hands, *after_pass):
            return True
        situation = turn, hand, to_beat, passed
        killer = self._killers.get(situation, 0)
        if killer == len(moves) and not yields and self._search(hands, *after_pass) == mine:
            return True
        for place in (killer, *range(len(moves))) if 0 < killer < len(moves) else range(len(moves)):
            play, hands[turn] = moves[place]
            won = self._search(hands, following, play, False) == mine
            hands[turn] = hand
            if won:
                self._killers[situation] = place
                return True
        if to_beat and not yields and self._search(hands, *after_pass) == mine:
            self._killers[situation] = len(moves)
            return True
        return False

    def _shape(self, seat: int, hand: int) -> int:
        """Two bytes for each rank, of which each seat has four bits."""
        if (shape := self._shapes[seat].get(hand)) is None:
            wide = self._seats[seat].linked(hand).to_bytes(len(RANKS)).decode().encode("utf-16-be")
            shape = self._shapes[seat][hand] = int.from_bytes(wide) << 4 * seat
        return shape


def solve_view(view: DouDizhuView) -> Phrase:
    """Who wins with every card known to all, and by which moves."""
    if view.phase != "playing" or view.turn is None or (landlord := view.landlord) is None:
        raise CardhallError(Phrase("doudizhu_study.solve.not_playing"))
    hands = tuple(ranks_of(view.hands[(landlord + n) % SEATS] or ()) for n in range(SEATS))
    standing, turn = view.to_beat, (view.turn - landlord) % SEATS
    wild_bomb = (
        standing and standing.play and standing.play.kind in (Kind.SOFT_BOMB, Kind.WILD_BOMB)
    )
    if view.wild and (wild_bomb or view.wild in "".join(hands)):
        raise CardhallError(Phrase("doudizhu_study.solve.wild"))
    passed = standing is not None and view.history[-1].play is None
    start = ThreePosition(hands, turn, standing.play if standing else None, passed)
    solver = ThreeSolver(start, REPLAY_LIMIT, fours=view.rules.plays.four_with_two)
    try:
        winning = [briefly(move_of(play)) for play in solver.winning(start)]
    except TooMuchWork:
        raise CardhallError(Phrase("doudizhu_study.solve.too_large")) from None
    side = "landlord" if (turn == LANDLORD) == bool(winning) else "peasants"
    if len(winning) in (0, len(solver.options(start))):
        return Phrase(f"doudizhu_study.solve.{side}_anyway")
    moves = reduce(lambda a, b: Phrase("doudizhu_study.solve.or", a=a, b=b), winning[:WINS_NAMED])
    if more := winning[WINS_NAMED:]:
        moves = Phrase("doudizhu_study.solve.more", moves=moves, count=len(more))
    return Phrase(f"doudizhu_study.solve.{side}", moves=moves)
