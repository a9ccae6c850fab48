"""All that a bot may know when it must play: what a view holds, or a request of the protocol."""

from dataclasses import dataclass, field
from functools import cached_property

from cardhall.doudizhu.bots.features import KINDS, RECORD_SIZE, Move, note, open_record
from cardhall.doudizhu.engine.events import HAND
from cardhall.doudizhu.engine.plays import Play, plays_in
from cardhall.doudizhu.engine.ranks import PACK, RANKS, ranks_of, without
from cardhall.doudizhu.engine.round import standing
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.scoring import SEATS
from cardhall.doudizhu.engine.view import DouDizhuView

LANDLORD = 0

_PACKED = {rank: 1 << 4 * n for n, rank in enumerate(RANKS)}


def pack(cards: str) -> int:
    """Cards as the integer that `packed` works on."""
    return sum(map(_PACKED.__getitem__, cards))


def at_stake(view: DouDizhuView, more: int = 0) -> int:
    """The points that the seat wins or loses as things stand, or after `more` doubles."""
    between = view.doubles_between
    own = between.values() if view.seat == view.landlord else [between[view.seat or 0]]
    return sum(view.stake.between(doubles + more) for doubles in own)


def packed_move(play: Play | None) -> Move:
    """A play, or a pass, as the numbers that `features` works on."""
    if play is None:
        return Move(0, 0, 0, 0, 0)
    return Move(pack(play.spent), len(play.cards), KINDS[play.kind], play.rank, play.length)


@dataclass(frozen=True)
class Position:
    """Seats are roles: 0 is the landlord, then the peasants in playing order."""

    hand: str
    kitty: str
    plays: tuple[Play | None, ...]
    """Every turn so far, from the landlord's lead. `None` is a pass."""
    rules: DouDizhuRules = field(default_factory=DouDizhuRules)
    open_hand: str = ""
    """The landlord's cards, if they lie face up."""

    @classmethod
    def of(cls, view: DouDizhuView) -> "Position":
        plays = tuple(turn.play for turn in view.history)
        shown = view.hands[view.landlord or 0] if view.stake.open_hand else None
        return cls(
            ranks_of(view.hand), ranks_of(view.kitty), plays, view.rules, ranks_of(shown or ())
        )

    @property
    def role(self) -> int:
        return len(self.plays) % SEATS

    @property
    def to_beat(self) -> Play | None:
        return standing(self.plays)

    @property
    def holder(self) -> int:
        """The role whose play stands."""
        return (self.role - (1 if self.plays and self.plays[-1] else 2)) % SEATS

    @cached_property
    def played(self) -> tuple[str, ...]:
        """The cards that each role has played."""
        turns = (self.plays[role::SEATS] for role in range(SEATS))
        return tuple("".join(play.spent for play in plays if play) for plays in turns)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        dealt = (HAND + len(self.kitty), HAND, HAND)
        return tuple(size - len(cards) for size, cards in zip(dealt, self.played, strict=True))

    def is_foe(self, role: int) -> bool:
        return (role == LANDLORD) != (self.role == LANDLORD)

    @cached_property
    def foe_counts(self) -> tuple[int, ...]:
        return self.counts[1:] if self.role == LANDLORD else self.counts[:1]

    @cached_property
    def unseen(self) -> str:
        return without(PACK, self.hand + "".join(self.played))

    @property
    def known(self) -> str:
        """The unseen cards that the landlord must hold."""
        if self.role == LANDLORD:
            return ""
        return self.open_hand or without(self.kitty, self.played[LANDLORD])

    @cached_property
    def options(self) -> tuple[Play | None, ...]:
        """Every legal move."""
        plays = plays_in(self.hand, self.to_beat, fours=self.rules.plays.four_with_two)
        return (*plays, None) if self.to_beat else tuple(plays)

    def goes_out(self, play: Play | None) -> bool:
        return play is not None and play.cards == self.hand

    def record(self) -> list[int]:
        record = [0] * RECORD_SIZE
        open_record(record, pack(self.kitty))
        for play in self.plays:
            note(record, packed_move(play))
        return record
