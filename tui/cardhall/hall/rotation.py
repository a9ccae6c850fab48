"""Who plays which hand, where a game has fewer seats than there are people."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, cycle
from math import ceil, exp, gcd
from random import Random

from cardhall.core.language import Phrase
from cardhall.hall.dealer import BankrollDealer
from cardhall.hall.hand import TableHand
from cardhall.hall.seating import Seat, Seating
from cardhall.protocol.commands import Wager
from cardhall.protocol.people import Person
from cardhall.settings.presets import Preset
from cardhall.store.ledger import Ledger
from cardhall.store.matches import Rotation

MOST_AT_ONE_TABLE = 8
SWAPS_TRIED = 10_000

Pairs = Counter[tuple[int, int]]


def equal_rounds(players: int, seats: int, wanted: int) -> int:
    """The fewest, from `wanted` up, in which everyone sits out equally often."""
    turn = players // gcd(players, players % seats)
    return ceil(wanted / turn) * turn


def plan_rotation(players: int, seats: int, wanted: int) -> Rotation:
    """All play equally often, and meet as evenly as a short search can make them.

    The last to come are the first to sit out.
    """
    resting = _resting(players, players % seats)
    rounds: Rotation = []
    for _ in range(equal_rounds(players, seats, wanted)):
        playing = sorted(set(range(players)) - {players - 1 - n for n in next(resting)})
        rounds.append([playing[n : n + seats] for n in range(0, len(playing), seats)])
    if players >= 2 * seats:
        _mix(rounds)
    firsts = Counter[int]()
    for table in (table for tables in rounds for table in tables):
        table.sort(key=firsts.__getitem__)
        firsts[table[0]] += 1
    return rounds


def _resting(players: int, count: int) -> Iterator[set[int]]:
    """Each time around, people sit out with another neighbour, and none twice running."""
    last: set[int] = set()
    for step in cycle(n for n in range(1, players // 2 + 1) if gcd(n, players) == 1):
        turn = range(equal_rounds(players, players - count, 1))
        groups = [{(n * count + k) * step % players for k in range(count)} for n in turn]
        first = next((n for n, group in enumerate(groups) if not group & last), 0)
        yield from groups[first:] + groups[:first]
        last = groups[first - 1]


def _pairs(table: Iterable[int]) -> Iterator[tuple[int, int]]:
    return combinations(sorted(table), 2)


def _mix(rounds: Rotation) -> None:
    """Simulated annealing on the sum of the squares of how often each pair meets."""
    rng = Random(0)
    met = Pairs(pair for tables in rounds for table in tables for pair in _pairs(table))

    def swap(one: list[int], other: list[int], a: int, b: int) -> int:
        change = 0
        for pair in (*_pairs(one), *_pairs(other)):
            met[pair] -= 1
            change -= met[pair]
        one[a], other[b] = other[b], one[a]
        for pair in (*_pairs(one), *_pairs(other)):
            change += met[pair]
            met[pair] += 1
        return change

    for left in range(SWAPS_TRIED, 0, -1):
        one, other = rng.sample(rng.choice(rounds), 2)
        move = one, other, rng.randrange(len(one)), rng.randrange(len(other))
        if (worse := swap(*move)) > 0 and rng.random() > exp(-2 * worse * SWAPS_TRIED / left):
            swap(*move)


class RotatingDealer(BankrollDealer):
    """Outside a match people come and go, so each hand's players are chosen when it is due."""

    def __init__(
        self, ledger: Ledger, preset: Preset, seating: Seating, rng: Random | None
    ) -> None:
        super().__init__(ledger, preset, seating, rng)
        self._hands, self._met = Counter[int](), Pairs()
        self._last: set[int] = set()

    @property
    def capacity(self) -> int:
        return MOST_AT_ONE_TABLE

    def sits_out(self, person: Person) -> bool:
        if self.hand and self.in_play:
            return len(self.seating.seats) > self.size and not self.hand.seats_of(person)
        seats = [seat for seat in self.seating.seats if not seat.gone]
        if len(seats) <= self.size:
            return False
        playing = min(combinations(seats, self.size), key=self._unfairness)
        return all(seat.person.id != person.id for seat in playing)

    def wager_refusal(self, person: Person, wager: Wager) -> Phrase | None:
        if self.sits_out(person):
            return Phrase("pace.sitting_out")
        return super().wager_refusal(person, wager)

    def _unfairness(self, seats: Sequence[Seat]) -> tuple[int, ...]:
        people = [seat.person.id for seat in seats]
        return (
            sum(seat.away or not seat.present for seat in seats),
            -sum(person not in self._last for person in people),
            sum(map(self._hands_of, people)),
            sum(self._met[pair] for pair in _pairs(people)),
        )

    def _hands_of(self, person: int) -> int:
        """Nobody is owed hands for the time before they came, or while they were away."""
        return max(self._hands[person], max(self._hands.values(), default=0) - 1)

    async def _store(self, hand: TableHand) -> None:
        await super()._store(hand)
        if hand.over and not hand.came_to_nothing:
            self._last = {who.id for who in hand.occupants if isinstance(who, Person)}
            counted = {person: self._hands_of(person) + 1 for person in self._last}
            self._hands = Counter({**self._hands, **counted})
            self._met.update(_pairs(self._last))
