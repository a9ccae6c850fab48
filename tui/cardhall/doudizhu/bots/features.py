"""What the expert's network is told. Play and training run these same functions.

Each slot of a row holds a whole number below `VALUES`, and 0 means that it has nothing to say.
Changing any slot needs new weights. Seats here are roles: 0 is the landlord.
"""

from collections.abc import MutableSequence
from typing import NamedTuple

from cardhall.doudizhu.bots.packed import (
    ALL_CARDS,
    JOKERS,
    RANK_COUNT,
    above,
    at_least,
    bombs_in,
    count_of,
    lacking,
    plain,
    ranks_in,
    runs,
    wilds_in,
)
from cardhall.doudizhu.bots.split import Split, wild_split
from cardhall.doudizhu.engine.plays import SHAPES, Kind
from cardhall.doudizhu.engine.ranks import TWO

Row = MutableSequence[int]

VALUES = 104
HAND_SLOTS, TABLE_SLOTS, QUESTION_SLOTS = 32, 66, 8
MOVE_SLOTS = HAND_SLOTS + 9
"""How many slots describe a hand, the table, a question before the first lead, and a move."""

KINDS = {kind: number for number, kind in enumerate(Kind, 1)}
"""A pass is kind 0."""
WIDTHS = (0, *(SHAPES[kind].width if kind in SHAPES else 4 for kind in Kind))
SINGLE, PAIR, TRIO, TRIO_SINGLE, TRIO_PAIR = range(1, 6)
SOFT_BOMB, BOMB, WILD_BOMB, ROCKET = range(KINDS[Kind.SOFT_BOMB], len(Kind) + 1)

# A *record* is all that the table has seen. It starts with the fields that `before` fills.
SAID, DOUBLED, OPENED, WILD, UNSHUFFLED, BEFORE_SIZE = 0, 3, 6, 7, 8, 9
DECLINED, ACCEPTED = 1, 2
"""An answer in DOUBLED or OPENED. 0 is for a question that was not asked."""
# Like SAID and DOUBLED, these have one entry for each role,
PLAYED, LEFT, LED_KIND, LED_RANK, LAST_SINGLE, LAST_PAIR, CARRIED = range(BEFORE_SIZE, 30, 3)
DUCKED_SINGLE, DUCKED_PAIR, DUCKED_TRIO = range(30, 39, 3)
# and these have one in all. KIND, RANK and LENGTH are of the play to beat.
TURN, PASSES, KIND, RANK, LENGTH, SHOWN, BOMBS, RECORD_SIZE = range(39, 47)


class Move(NamedTuple):
    cards: int
    """Those that leave the hand."""
    size: int
    kind: int
    rank: int
    length: int


def open_record(record: Row, shown: int) -> None:
    """Start the play. `shown` is the kitty, or all the landlord's cards if they lie open."""
    record[LEFT], record[LEFT + 1], record[LEFT + 2], record[SHOWN] = 20, 17, 17, shown


def note(record: Row, move: Move) -> None:
    """Enter the next turn in the record."""
    role, kind = record[TURN], record[KIND]
    record[TURN] = (role + 1) % 3
    if move.kind:
        if not kind:
            record[LED_KIND + role], record[LED_RANK + role] = move.kind, move.rank + 1
        if move.kind <= PAIR:
            # The rank, and by how much it topped the last: a leap tells of cards not held.
            leap = 1 + min((move.rank - record[RANK]) // 2, 3) if kind else 0
            field = LAST_SINGLE if move.kind == SINGLE else LAST_PAIR
            record[field + role] = move.rank + 1 + 16 * leap
        elif TRIO <= move.kind <= TRIO_PAIR:
            record[CARRIED + role] = 1
            for rank in range(RANK_COUNT):
                if rank != move.rank and count_of(move.cards, rank):
                    record[CARRIED + role] = 2 + rank + 16 * (move.kind == TRIO_PAIR)
        record[PLAYED + role] += move.cards
        record[LEFT + role] -= move.size
        record[KIND], record[RANK], record[LENGTH] = move.kind, move.rank, move.length
        record[PASSES] = 0
        record[BOMBS] += move.kind >= SOFT_BOMB
        return
    # To duck is to let an opponent's play stand. The lowest one ducked says the most.
    if kind <= TRIO_PAIR and (role == 0 or role == record[PASSES] + 1):
        field = DUCKED_SINGLE + 3 * (min(kind, TRIO) - 1) + role
        record[field] = max(record[field], RANK_COUNT - record[RANK])
    if record[PASSES]:
        record[KIND] = record[RANK] = record[LENGTH] = 0
    record[PASSES] = 1 - record[PASSES]


def unseen_by(record: Row, hand: int) -> int:
    return ALL_CARDS - hand - record[PLAYED] - record[PLAYED + 1] - record[PLAYED + 2]


def foes_cards(record: Row, hand: int) -> int:
    """Those that the opponents of the role to move may hold."""
    if record[TURN] and record[OPENED] == ACCEPTED:
        return record[SHOWN] - record[PLAYED]
    return unseen_by(record, hand)


def variant(wild: int, unshuffled: int) -> int:
    """0 for the usual game."""
    return int(wild > 0) + 2 * unshuffled


def situation(record: Row) -> int:
    """From 0 to 8: the role to move, and whether it leads, follows, or follows after a pass."""
    return record[TURN] * 3 + (1 + record[PASSES] if record[KIND] else 0)


def longest_foe(record: Row, role: int) -> int:
    """The most cards that an opponent holds."""
    return record[LEFT] if role else max(record[LEFT + 1], record[LEFT + 2])


def put(row: Row, at: int, values: tuple[int, ...]) -> int:
    for value in values:
        row[at] = value
        at += 1
    return at


def describe_table(row: Row, record: Row, hand: int) -> None:
    """Fill `TABLE_SLOTS` with what is the same for every move."""
    role, wild, unseen = record[TURN], record[WILD], unseen_by(record, hand)
    after, before = (role + 1) % 3, (role + 2) % 3
    kept = lacking(record[SHOWN], record[PLAYED]) if role else 0
    opened = role > 0 and record[OPENED] == ACCEPTED
    for rank in range(RANK_COUNT):
        known = 4 + count_of(kept, rank) if opened else count_of(kept, rank)
        row[rank] = count_of(unseen, rank) + 5 * known + (45 if known and role == 2 else 0)
        shown = count_of(record[PLAYED + after], rank) + 5 * count_of(record[PLAYED + before], rank)
        row[RANK_COUNT + rank] = shown + 25 * role if shown else 0
        if count_of(wild, rank):
            row[rank], row[RANK_COUNT + rank] = VALUES - 1, 0
    at = 2 * RANK_COUNT
    for other in (after, before):
        at = put(
            row,
            at,
            (
                record[LEFT + other] + 21 * role,
                record[DUCKED_SINGLE + other] + 16 * role,
                record[DUCKED_PAIR + other] + 16 * role,
                by_role(record[DUCKED_TRIO + other], 16, role),
                record[LED_KIND + other] + 17 * role,
                record[LED_RANK + other] + 16 * min(record[LED_KIND + other], 3),
                record[LAST_SINGLE + other],
                record[LAST_PAIR + other],
                by_role(record[CARRIED + other], 33, role),
                by_role(wilds_in(record[PLAYED + other], wild), 5, role),
            ),
        )
    for other in range(3):
        said, doubled = record[SAID + other], record[DOUBLED + other]
        at = put(row, at, (by_role(said, 25, role), by_role(doubled, 3, role)))
    foes, foe = plain(foes_cards(record, hand), wild), longest_foe(record, role)
    threats = ranks_in(at_least(foes, 4)) if foe > 3 else 0
    wilds = wilds_in(unseen, wild) + 5 * wilds_in(kept, wild)
    game = variant(wild, record[UNSHUFFLED])
    put(
        row,
        at,
        (
            1 + situation(record),
            record[KIND],
            record[RANK] + 16 * WIDTHS[record[KIND]],
            1 + min(threats, 6) + 7 * (foes & JOKERS == JOKERS) + 14 * game,
            1 + min(ranks_in(at_least(foes, 2)), 9) + 10 * min(ranks_in(at_least(foes, 3)), 6),
            1 + min(foe, 8) + 9 * situation(record),
            1 + min(record[LEFT + after] // 2, 9) + 10 * min(record[LEFT + before] // 2, 9),
            by_role(record[OPENED], 3, role),
            by_role(game, 4, role),
            by_role(wilds, 25, role),
        ),
    )


def by_role(value: int, values: int, role: int) -> int:
    return value + values * role if value else 0


def describe_move(row: Row, record: Row, hand: int, move: Move, split: Split) -> None:
    """Fill `MOVE_SLOTS` with a move and the hand that it leaves, whose best split is `split`."""
    role, wild, foes = record[TURN], record[WILD], foes_cards(record, hand)
    foes, foes_wilds = plain(foes, wild), wilds_in(foes, wild)
    foe, width = longest_foe(record, role), WIDTHS[move.kind]
    beaten = mine = 0
    if move.kind:
        if move.kind < WILD_BOMB and move.size <= foe:
            beaten = above(runs(foes, width, move.length), move.rank)
        mine = answers(split.cards, foes, move)
    family = 5 if move.kind >= SOFT_BOMB else 4 if move.length > 1 else min(move.kind, 3)
    after, before = record[LEFT + (role + 1) % 3], record[LEFT + (role + 2) % 3]
    close = min(after, 3) - 1 + 3 * (min(before, 3) - 1)
    describe_hand(row, 0, split, wilds_in(hand - move.cards, wild), foes, foe)
    put(
        row,
        HAND_SLOTS,
        (
            1 + move.kind + 17 * (record[KIND] > 0) + 34 * role,
            move.rank + 16 * family,
            1 + family + 6 * situation(record),
            min(beaten, 9) + 10 * family,
            1 + mine + 3 * min(beaten, 3) + 12 * family,
            1 + close + 9 * role + 27 * min(move.size, 2) if move.size < 3 else 82 + close,
            1 + record[LEFT + role] - move.size + 21 * role,
            move.size + 20 * min(beaten, 4) if move.size > 2 else 0,
            wilds_in(move.cards, wild) + 5 * min(foes_wilds, 2) + 15 * family if wild else 0,
        ),
    )


def answers(hand: int, foes: int, move: Move) -> int:
    """0: the hand has nothing higher of this shape. 1: it has. 2: the foes cannot top its best."""
    width = WIDTHS[move.kind]
    own = runs(hand, width, move.length) >> 4 * move.rank + 4
    theirs = runs(foes, width, move.length) >> 4 * move.rank + 4
    return 0 if not own else 2 if own > theirs >> 1 else 1


def describe_hand(row: Row, at: int, split: Split, wilds: int, foes: int, foe_size: int) -> int:
    """Fill `HAND_SLOTS` with a hand's best split, and how it stands up to the foes' cards."""
    hand = split.cards
    for slot in range(at + RANK_COUNT, at + HAND_SLOTS):
        row[slot] = 0
    lowest, highest = at + RANK_COUNT, at + RANK_COUNT + 6
    higher = (
        at_least(foes, 1),
        at_least(foes, 2) * (foe_size > 1),
        at_least(foes, 3) * (foe_size > 2),
    )
    carriers = split.carriers
    singles = pairs = weak_singles = weak_pairs = weak = strong = fair = 0
    for rank in range(RANK_COUNT):
        count, loose = count_of(hand, rank), count_of(split.loose, rank)
        row[at + rank] = count + 5 * loose + 25 * min(count_of(foes, rank), 2) if count else 0
        if not 0 < loose < 4:
            continue
        beaten = above(higher[loose - 1], rank)
        grade = 1 + min(beaten, 9)
        if loose < 3 and carriers and beaten and rank < TWO:
            carriers -= 1
            continue
        # The grades of the two highest plays of this size.
        row[highest + loose - 1] = grade + 11 * min(row[highest + loose - 1] % 11, 7)
        if loose == 1:
            if singles < 3:
                row[lowest + singles] = grade
            singles += 1
            weak_singles += beaten > 0
        elif loose == 2:
            if pairs < 2:
                row[lowest + 3 + pairs] = grade
            pairs += 1
            weak_pairs += beaten > 0
        elif not row[lowest + 5]:
            row[lowest + 5] = grade
        weak += beaten > 0
        fair += beaten == 1
        strong += beaten == 0
    bombs = min(bombs_in(split.loose), 2)
    return put(
        row,
        highest + 3,
        (
            1 + min(split.plays, 11) + 12 * bombs,
            1 + min(max(split.burden + 40, 0), 130) // 3,
            1 + min(weak, 7) + 8 * min(strong, 3) + 32 * min(bombs, 2),
            1 + min(weak_singles, 6) + 7 * min(singles - weak_singles, 3) + 28 * min(carriers, 2),
            1 + min(weak_pairs, 5) + 6 * min(pairs - weak_pairs, 2) + 18 * min(fair, 3),
            1 + min(split.chains, 3) + 4 * min(split.carriers, 3) + 16 * min(weak, 4),
            1 + min(split.plays, 5) + 6 * min(weak + split.chains, 3) + 24 * min(foe_size - 1, 3),
            wilds + 5 * bombs + 15 * min(split.plays, 5) if wilds else 0,
        ),
    )


def describe_dealt(row: Row, hand: int, wild: int) -> None:
    """Fill `HAND_SLOTS` with a hand before the first lead."""
    foes = plain(ALL_CARDS - hand, wild)
    describe_hand(row, 0, wild_split(hand, wild), wilds_in(hand, wild), foes, 17)
