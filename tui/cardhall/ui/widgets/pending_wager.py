"""A wager that is being put together, and which of its bets is being changed."""

from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from cardhall.core.game import Limits, Spot


class Place(NamedTuple):
    """Where chips can go: on a spot's hand, or on one of its side bets."""

    spot: int = 0
    side_bet: str = ""


class PendingWager(Struct, frozen=True):
    limits: Limits = Limits(1, 1, 1, 1)
    purse: int = 1
    """Whole chips."""
    spots: tuple[Spot, ...] = (Spot(1),)
    chosen: Place = Place()

    @property
    def places(self) -> list[Place]:
        kinds = ("", *self.limits.side_bets)
        return [Place(spot, kind) for spot in range(len(self.spots)) for kind in kinds]

    @property
    def staked(self) -> int:
        return sum(spot.staked for spot in self.spots)

    @property
    def amount(self) -> int:
        return self.amount_on(self.chosen)

    @property
    def allowed(self) -> Limits:
        """For the chosen bet, with what the others leave of the purse."""
        limits = self.limits
        if side_bet := limits.side_bets.get(self.chosen.side_bet):
            limits = replace(limits, min=0, max=side_bet.max, step=1)
        return limits.within(self.purse - self.staked + self.amount)

    def amount_on(self, place: Place) -> int:
        spot = self.spots[place.spot]
        return spot.side_bets.get(place.side_bet, 0) if place.side_bet else spot.bet

    def at(self, place: Place) -> Self:
        return replace(self, chosen=place if place in self.places else Place())

    def at_next(self) -> Self:
        places = self.places
        return self.at(places[(places.index(self.chosen) + 1) % len(places)])

    def under(self, limits: Limits, purse: int) -> Self:
        fitted = replace(self, limits=limits, purse=purse, spots=limits.fit(self.spots, purse))
        return fitted.at(self.chosen)

    def with_amount(self, amount: int) -> Self:
        """Or the nearest that is allowed."""
        amount, (number, side_bet) = self.allowed.nearest(amount), self.chosen
        spots = list(self.spots)
        bet, beside = spots[number].bet, spots[number].side_bets | {side_bet: amount}
        beside = {key: beside[key] for key in self.limits.side_bets if beside.get(key)}
        spots[number] = Spot(bet if side_bet else amount, beside)
        return replace(self, spots=tuple(spots))

    def with_another_spot(self) -> Self:
        """Like the last one, or with as much of it as the purse covers."""
        spots = (*self.spots, *self.limits.fit(self.spots[-1:], self.purse - self.staked))
        return replace(self, spots=spots, chosen=Place(len(self.spots)))

    def without_chosen_spot(self) -> Self:
        number = self.chosen.spot
        spots = self.spots[:number] + self.spots[number + 1 :]
        return replace(self, spots=spots, chosen=Place(min(number, len(spots) - 1)))
