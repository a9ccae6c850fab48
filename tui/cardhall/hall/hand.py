"""A hand at a table, as it is stored. A move makes a new one, so nobody sees an unstored move."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from cardhall.core.game import Deal, GameRound, Spot
from cardhall.core.games import AnyGame, game_of
from cardhall.core.record import HandRecord
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.protocol.snapshots import ShoeState
from cardhall.store.ledger import Paid, ShoeInPlay
from cardhall.store.rows import Sitter


class TableHand(Struct, frozen=True, eq=False):
    number: int
    deal: Deal[Any]
    occupants: tuple[Occupant, ...]
    """In the round's order."""
    shoe: ShoeState
    round: GameRound[Any]
    paid: Mapping[int, Paid] = field(default_factory=dict)
    """Once it is over, for each person's seat."""
    automatic: frozenset[int] = frozenset()
    """The indices of the moves that the clock or autoplay made for a person."""

    @classmethod
    def start(
        cls,
        number: int,
        deal: Deal[Any],
        occupants: Sequence[Occupant],
        shoe: ShoeState,
        moves: Sequence[str] = (),
    ) -> "TableHand":
        return cls(number, deal, tuple(occupants), shoe, _played(deal, moves))

    @property
    def game(self) -> AnyGame:
        return game_of(self.deal.rules)

    @property
    def over(self) -> bool:
        return self.round.turn is None

    @property
    def came_to_nothing(self) -> bool:
        """It is over, and does not count: its players get new cards at once."""
        return self.over and self.game.deals_again(self.round.view(0))

    @property
    def to_move(self) -> Occupant | None:
        return None if self.round.turn is None else self.occupants[self.round.turn]

    @property
    def among_people(self) -> bool:
        return len({who.id for who in self.occupants if isinstance(who, Person)}) > 1

    @property
    def forced_move(self) -> str | None:
        return None if self.over else self.game.forced_move(self.round.view(self.round.turn))

    @property
    def sitters(self) -> list[Sitter]:
        return [
            Sitter(who.name, None, who.level)
            if isinstance(who, Bot)
            else Sitter(who.name, who.id, seen_from=self.deal.seen_from[seat])
            for seat, who in enumerate(self.occupants)
        ]

    def wager_of(self, seats: Sequence[int]) -> tuple[Spot, ...]:
        return tuple(spot for seat, spot in enumerate(self.deal.spots) if seat in seats)

    def seats_of(self, person: Person) -> tuple[int, ...]:
        places = enumerate(self.occupants)
        return tuple(n for n, who in places if isinstance(who, Person) and who.id == person.id)

    def after(self, move: str, *, by_bot: bool = False) -> "TableHand":
        """Raises `IllegalMove` or `OutOfCards`."""
        moved = _played(self.deal, self.round.moves)
        moved.apply(move)
        made = {len(self.round.moves)} if by_bot and isinstance(self.to_move, Person) else set()
        return replace(self, round=moved, automatic=self.automatic | made)


def deal_from(
    table: ShoeInPlay,
    occupants: Sequence[Occupant],
    spots: Sequence[Spot],
    bankrolls: Sequence[int] | None,
    seen_from: Sequence[int],
) -> Deal[Any]:
    """The shoe's next hand. Each list has an entry for each seat."""
    side_bets = [spot.side_bets for spot in spots]
    owners = [occupants.index(who) for who in occupants]
    return Deal(
        table.rules,
        table.shoe.order_from(table.dealt),
        [spot.bet for spot in spots],
        bankrolls,
        table.shoe.cards[: table.dealt],
        seen_from,
        side_bets if any(side_bets) else (),
        owners if len(set(owners)) < len(owners) else (),
    )


def _played(deal: Deal[Any], moves: Sequence[str]) -> GameRound[Any]:
    return HandRecord("", deal, moves).play(to_the_end=False)
