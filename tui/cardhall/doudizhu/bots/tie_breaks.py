"""What a partner would scold. The expert avoids it among moves that it values about the same."""

from cardhall.doudizhu.bots.position import LANDLORD, Position
from cardhall.doudizhu.engine.plays import Kind, Play
from cardhall.doudizhu.engine.ranks import ACE, RANKS, TWO

SMALL = (Kind.SINGLE, Kind.PAIR)


def faults(position: Position, play: Play | None) -> tuple[int, ...]:
    """The gravest first, so that the lesser of two results is the better move."""
    return (
        _lets_run(position, play),
        _ways_out(position, play),
        _leads_a_single_to_one_card(position, play),
        _overtakes_partner(position, play),
        wasted_kickers(play),
    )


def wasted_kickers(play: Play | None) -> int:
    """How many 2s and jokers the play throws away."""
    if play is None or play.explosive:
        return 0
    mains = RANKS[play.rank : play.rank + play.length]
    return sum(rank in RANKS[TWO:] and rank not in mains for rank in play.cards)


def _lets_run(position: Position, play: Play | None) -> bool:
    """Whether it passes on an opponent who has one or two cards left."""
    holder = position.holder
    return play is None and position.is_foe(holder) and position.counts[holder] <= 2


def _ways_out(position: Position, play: Play | None) -> int:
    """With how many ranks an opponent could go out on the single or pair that then stands."""
    standing = play or position.to_beat
    if standing is None or standing.kind not in SMALL:
        return 0
    size = len(standing.cards)
    if size not in position.foe_counts or _feeds_partner(position, size):
        return 0
    if play is None and position.holder == (position.role + 1) % len(position.counts):
        return 0
    cards = position.known if len(position.known) == size else position.unseen
    needed = 1 if position.wild and position.wild in cards else size
    return sum(rank * needed in cards for rank in RANKS[standing.rank + 1 :])


def _leads_a_single_to_one_card(position: Position, play: Play | None) -> bool:
    leads = position.to_beat is None and play is not None and play.kind is Kind.SINGLE
    return leads and 1 in position.foe_counts and not _feeds_partner(position, 1)


def _feeds_partner(position: Position, size: int) -> bool:
    """Whether the partner plays next and might go out on so many cards."""
    return position.role == LANDLORD + 1 and position.counts[-1] == size


def _overtakes_partner(position: Position, play: Play | None) -> bool:
    """Whether it beats a partner's ace or better."""
    to_beat = position.to_beat
    if play is None or to_beat is None or position.is_foe(position.holder):
        return False
    return to_beat.rank >= ACE
