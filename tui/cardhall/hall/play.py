"""A hand at a table, with the people who are playing it."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from cardhall.game import Deal, Round
from cardhall.hall.people import Player, Seat
from cardhall.history.record import HandRecord


class Play(Struct, eq=False):
    number: int
    """Counted from 1 since the table was opened."""
    deal: Deal[Any]
    seats: Sequence[Seat]
    """In the round's order."""
    round: Round[Any]
    commitment: str
    shoe_left: float
    """The share of the shoe that was undealt before this hand."""
    results: dict[int, int] = field(default_factory=dict)
    """Once it is over: for each person's seat, the id of its line in their history."""

    @property
    def over(self) -> bool:
        return self.round.turn is None

    def seat_of(self, player: Player) -> int | None:
        places = (n for n, s in enumerate(self.seats) if not s.level and s.player.id == player.id)
        return next(places, None)

    def view(self, player: Player, at: int | None = None) -> Any:
        """What this person knows; a watcher gets only what is public."""
        return self.round.view(self.seat_of(player), at)

    def take_back(self) -> None:
        """Undo the last move, which could not be stored and so was never shown."""
        earlier = HandRecord("", self.deal, self.round.moves[:-1])
        self.round = earlier.play(to_the_end=False)
