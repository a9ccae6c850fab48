"""Who is at a table: people's seats, the bots beside them, and those who are looking."""

import asyncio
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, Protocol

from msgspec import Struct, field

from cardhall.core.errors import IllegalMove
from cardhall.core.game import Spot
from cardhall.core.language import Phrase
from cardhall.hall.clock import later
from cardhall.hall.guest import Guest
from cardhall.hall.hand import TableHand
from cardhall.protocol.commands import Spots, Wager
from cardhall.protocol.people import Bot, BotChoice, Occupant, Person
from cardhall.protocol.snapshots import Notice
from cardhall.settings.presets import Preset

MISSES_UNTIL_AWAY = 2
MOVES_TOLD = 12


class Viewer(Protocol):
    """Someone who is looking at a table. No method may raise."""

    guest: Guest

    def table_changed(self) -> None: ...

    def notify(self, notice: Notice) -> None: ...

    def move_to(self, table: Any) -> None: ...


class Seat(Struct, eq=False):
    """A person's place at a table."""

    guest: Guest
    wager: Wager | None = None
    seen_from: int = 0
    """How far into the shoe they sat down."""
    bots_before: int | None = None
    """How many bots play before them, once they have chosen a place."""
    gone: bool = False
    """The person has left, and the seat is freed when the hand ends."""
    dropped: bool = False
    """The connection was lost, and the seat is being kept."""
    missed: int = 0
    """Bets and turns in a row for which the clock ran out."""
    with_bot: bool = False
    """Someone else has handed the seat to a bot, until the person comes back."""
    autoplay: bool = False
    """The person has handed the seat to a bot, until the hand ends."""
    played_for: list[Phrase] = field(default_factory=list)
    """The stand-in's moves that the person has yet to be told of."""

    @property
    def person(self) -> Person:
        return self.guest.person

    @property
    def away(self) -> bool:
        return self.with_bot or self.missed >= MISSES_UNTIL_AWAY

    @property
    def present(self) -> bool:
        return not (self.gone or self.dropped)

    def come_back(self) -> None:
        self.missed, self.with_bot = 0, False

    def note(self, played: Phrase) -> None:
        self.played_for = [*self.played_for[1 - MOVES_TOLD :], played]


class Seating:
    """With no choice of `bots`, it follows that of the person in the first seat."""

    def __init__(self, *guests: Guest, bots: BotChoice | None = None) -> None:
        self.seats = [Seat(guest) for guest in guests]
        self.viewers: list[Viewer] = []
        self.on_seat_lost: Callable[[], object] = tuple
        self._bots = bots
        self._kept: dict[Seat, asyncio.TimerHandle] = {}

    @property
    def bots(self) -> BotChoice:
        return self._bots or self.seats[0].guest.bots

    @property
    def watchers(self) -> tuple[str, ...]:
        people = {viewer.guest.person.id: viewer.guest.person for viewer in self.viewers}
        for seat in self.seats:
            people.pop(seat.person.id, None)
        return tuple(person.name for person in people.values())

    def seat_of(self, who: Occupant | None) -> Seat | None:
        if isinstance(who, Person):
            for seat in self.seats:
                if seat.guest.person.id == who.id:
                    return seat
        return None

    def is_looking(self, person: Person) -> bool:
        return any(viewer.guest.person.id == person.id for viewer in self.viewers)

    def notify(self, notice: Notice, person: Person | None = None) -> None:
        for viewer in self.viewers:
            if person is None or viewer.guest.person.id == person.id:
                viewer.notify(notice)

    def tell_what_was_played(self) -> None:
        for seat in self.seats:
            if seat.played_for and not seat.away and self.is_looking(seat.person):
                told, seat.played_for = seat.played_for, []
                moves = reduce(lambda some, move: Phrase("hall.then", some=some, move=move), told)
                notice = Notice.of("warning", Phrase("hall.played_for_you", moves=moves))
                self.notify(notice, seat.person)

    def take(self, guest: Guest, size: int, seen_from: int) -> None:
        """Take a free seat, or have one's own back."""
        if seat := self.seat_of(guest.person):
            seat.guest, seat.gone, seat.dropped = guest, False, False
            seat.come_back()
            self.stop_keeping(seat)
        elif len(self.seats) < size:
            self.seats.append(Seat(guest, seen_from=seen_from))
        else:
            raise IllegalMove(Phrase("hall.full"))

    def keep(self, seat: Seat, seconds: float) -> None:
        self.stop_keeping(seat)
        self._kept[seat] = later(seconds, self._give_up, seat)

    def stop_keeping(self, *seats: Seat) -> None:
        for seat in seats:
            if timer := self._kept.pop(seat, None):
                timer.cancel()

    def free_seats(self, hand: TableHand | None) -> None:
        """Those of the people who have left, unless they are in this hand."""
        self.seats = [s for s in self.seats if not s.gone or (hand and hand.seats_of(s.person))]

    def bots_beside(self, preset: Preset, people: int, first: int = 0) -> list[Bot]:
        game, choice = preset.game, self.bots
        allowed = game.seats(preset.rules)
        wanted = min(max(people + choice.seats, allowed[0]), allowed[-1])
        level = next((x for x in game.bot_levels if x == choice.level), game.bot_levels[-1])
        return [Bot.numbered(first + n, level) for n in range(wanted - people)]

    def in_order(self, preset: Preset, spots: int) -> list[Seat | Bot]:
        """The order of play, when people take so many spots."""
        bots = self.bots_beside(preset, spots)
        usual = 0 if preset.game.random_first_seat else self.bots.before
        order: list[Seat | Bot] = []
        placed = 0
        for seat in self.seats:
            before = max(usual if seat.bots_before is None else seat.bots_before, placed)
            order += [*bots[placed:before], seat]
            placed = before
        return [*order, *bots[placed:]]

    def rearrange(self, order: Sequence[Seat | Bot]) -> None:
        self.seats = []
        for place, seat in enumerate(order):
            if isinstance(seat, Seat):
                seat.bots_before = place - len(self.seats)
                self.seats.append(seat)

    def _give_up(self, seat: Seat) -> None:
        del self._kept[seat]
        seat.gone = True
        self.on_seat_lost()


def in_seats(bets: dict[Occupant, Spots]) -> tuple[list[Occupant], list[Spot]]:
    """Who is in each seat, and its bets."""
    seats = [(who, spot) for who, spots in bets.items() for spot in spots]
    return [who for who, _ in seats], [spot for _, spot in seats]
