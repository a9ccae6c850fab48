"""People's seats at a table, and the order in which they and the bots play."""

from collections.abc import Sequence

from msgspec import Struct, field

from cardhall.core.game import Spot
from cardhall.core.language import Phrase
from cardhall.hall.guest import Guest
from cardhall.protocol.commands import Spots, Wager
from cardhall.protocol.people import Bot, Occupant

MISSES_UNTIL_AWAY = 2
MOVES_TOLD = 12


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
    autoplay: bool = False
    """The person has handed the seat to a bot, until the hand ends."""
    played_for: list[Phrase] = field(default_factory=list)
    """The stand-in's moves that the person has yet to be told of."""

    @property
    def away(self) -> bool:
        return self.missed >= MISSES_UNTIL_AWAY

    @property
    def present(self) -> bool:
        return not (self.gone or self.dropped)

    def note(self, played: Phrase) -> None:
        self.played_for = [*self.played_for[1 - MOVES_TOLD :], played]


def in_order(seats: Sequence[Seat], bots: Sequence[Bot], usual: int) -> list[Seat | Bot]:
    """`usual` is how many bots play before someone who has not chosen a place."""
    order: list[Seat | Bot] = []
    placed = 0
    for seat in seats:
        before = max(usual if seat.bots_before is None else seat.bots_before, placed)
        order += [*bots[placed:before], seat]
        placed = before
    return [*order, *bots[placed:]]


def seated_as(order: Sequence[Seat | Bot]) -> list[Seat]:
    """The seats, changed so that `in_order` gives this order."""
    seats: list[Seat] = []
    for place, seat in enumerate(order):
        if isinstance(seat, Seat):
            seat.bots_before = place - len(seats)
            seats.append(seat)
    return seats


def in_seats(bets: dict[Occupant, Spots]) -> tuple[list[Occupant], list[Spot]]:
    """Who is in each seat, and its bets."""
    seats = [(who, spot) for who, spots in bets.items() for spot in spots]
    return [who for who, _ in seats], [spot for _, spot in seats]
