"""All that a bot may know when it must play: what a view holds, or a request of the protocol."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from cardhall.doudizhu.bots.before import before
from cardhall.doudizhu.bots.features import KINDS, RECORD_SIZE, Move, note, open_record
from cardhall.doudizhu.bots.kickers import lowest_kickers
from cardhall.doudizhu.bots.packed import lacking
from cardhall.doudizhu.bots.split import Split, wild_split
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.events import HAND
from cardhall.doudizhu.engine.plays import SHAPES, Play
from cardhall.doudizhu.engine.ranks import PACK, RANKS, ranks_of, without
from cardhall.doudizhu.engine.round import standing
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.engine.wild import sparing_plays

LANDLORD = 0

_PACKED = {rank: 1 << 4 * n for n, rank in enumerate(RANKS)}


def pack(cards: str) -> int:
    """Cards as the integer that `packed` works on."""
    return sum(map(_PACKED.__getitem__, cards))


@lru_cache(maxsize=2048)
def split_of(cards: str, wild: str = "") -> Split:
    return wild_split(pack(cards), pack(wild))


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
    wild: str = ""
    bids: tuple[int, ...] = ()
    """In the order spoken. There are none if what was said before the play is not known."""
    doubles: tuple[bool, ...] = ()
    also: tuple[Play, ...] = ()
    """Legal plays that are to be among the `options`, even if they waste a wild card."""

    @classmethod
    def of(cls, view: DouDizhuView) -> "Position":
        plays = tuple(turn.play for turn in view.history)
        landlord = view.landlord or 0
        shown = view.hands[landlord] if view.stake.open_hand else None
        return cls(
            ranks_of(view.hand),
            ranks_of(view.kitty),
            plays,
            view.rules,
            ranks_of(shown or ()),
            view.wild,
            view.bids,
            view.doubles[landlord:] + view.doubles[:landlord],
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
        """Every legal move but those that waste a wild card."""
        fours = self.rules.plays.four_with_two
        plays = filter(
            self._carries_well, sparing_plays(self.hand, self.wild, self.to_beat, fours=fours)
        )
        return (*dict.fromkeys((*plays, *self.also)), *[None] * bool(self.to_beat))

    def _carries_well(self, play: Play) -> bool:
        """A play that uses a wild card is worth weighing only with the lowest kickers."""
        shape = SHAPES.get(play.kind)
        if not (shape and shape.kickers and self.wild and self.wild in play.spent):
            return True
        main = shape.width * pack(RANKS[play.rank : play.rank + play.length])
        loose = lacking(split_of(self.hand.replace(self.wild, "")).loose, main)
        lowest = lowest_kickers(loose, shape.kicker_width, play.length)
        return self.goes_out(play) or pack(play.cards) == main + lowest

    def goes_out(self, play: Play | None) -> bool:
        return play is not None and len(play.cards) == len(self.hand)

    def split_after(self, play: Play | None) -> Split:
        return split_of(without(self.hand, play.spent if play else ""), self.wild)

    def record(self) -> list[int]:
        bidding = self.rules.bidding
        start = before(
            bidding,
            self.bids,
            self.doubles if bidding.doubling and self.doubles else (None,) * SEATS,
            bool(self.open_hand) if bidding.open_hand else None,
            pack(self.wild),
            self.rules.deal.shuffle == "none",
        )
        record = [*start, *[0] * (RECORD_SIZE - len(start))]
        shown = self.open_hand + self.played[LANDLORD] if self.open_hand else self.kitty
        open_record(record, pack(shown))
        for play in self.plays:
            note(record, packed_move(play))
        return record
