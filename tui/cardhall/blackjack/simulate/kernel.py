"""The engine's round, compiled by Numba. A test holds the two to the same results."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.counting import FARTHEST, deck_total, judged
from cardhall.blackjack.counting.systems import HI_LO
from cardhall.blackjack.engine.hand import VALUES
from cardhall.blackjack.engine.legality import surrender_comes_first
from cardhall.blackjack.engine.paytable import MOST_LINES
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.game import GAME
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.dealer import may_chase, must_draw
from cardhall.blackjack.odds.hands import BUST, NATURAL, NEXT, Flags, Floats
from cardhall.blackjack.odds.holdings import FACES, holdings_of
from cardhall.blackjack.simulate.batch import (
    MIX_1,
    MIX_2,
    STRIDE,
    Batch,
    fresh_shoe,
    no_sums,
    units_by_count,
)
from cardhall.blackjack.simulate.lab import ALONE, MOST_PLAYERS, Conditions
from cardhall.blackjack.simulate.strategy import (
    DECLINED,
    DOUBLE,
    DOUBLED,
    HIT,
    RICH,
    SPARE_TO_INSURE,
    SPLIT,
    SURRENDER,
    Strategy,
)
from cardhall.core.cards import RANKS, Card

Function = TypeVar("Function", bound=Callable[..., Any])
Bytes = NDArray[np.uint8]
Shorts = NDArray[np.uint16]
# What a shoe keeps: its random state, the top card's place, the end, where the discards end,
# the random bits for the next card, the sum of the tags of the cards drawn, and what less the top
# card's place is the number unseen. Among others: the tags of their cards that lie face down, which
# that sum lacks, and the dealer's hand if they wait on it.
RANDOM, TOP, END, DISCARDS, BITS, TAGS, UNSEEN, DOWN_TAGS, AWAITED = range(9)
# What a round keeps: the holdings that wait on the dealer, a stack of the cards split off, and
# each other player's first and second card.
HAND, CARD, FIRST, SECOND = range(4)
# The outcomes of a hand that waits.
LOSS, PUSH, WIN = range(3)
# A card has its value less one in its low bits, then a bit for red, then its column in `following`.
VALUE, RED, TAGGED, FACE_SHIFT = 15, 16, 31, 5
# Tags are in halves. Below them, the same sum counts the aces.
ACES, TAG_SHIFT = 0xFFFF, 16
# The prizes are those of `Holdings.ratios`, and then that of a double.
DOUBLED_PRIZE = MOST_LINES + 1
# An index that no count reaches.
NEVER = FARTHEST + 1
# More than a product of floats is out by, and less than a true count can be short of a whole one.
ROUNDING = 1e-6
U = np.uint64
NOBODY = np.int64(0)


class KernelRules(NamedTuple):
    """The rules as plain numbers, and tables over `odds.holdings`."""

    infinite: bool
    cut: int
    peeks: bool
    exposed: bool
    original_bets_only: bool
    natural_wins_ties: bool
    surrender_holds: bool
    free_splits: bool
    rescue: bool
    more_cards_win: bool
    dealer_wins_ties: bool
    pushing: int
    """One more place in the tables, for a dealer's 22 that pushes."""
    firsts: Shorts
    """The holding of each card alone."""
    following: Shorts
    dealer_after: Shorts
    total: Bytes
    size: Bytes
    must_draw: Flags
    chases: Flags
    natural: Flags
    outright: Flags
    doubles_free: Flags
    bonus: Bytes
    moves: Shorts
    most_hands: Bytes
    columns: Bytes
    plans: Bytes
    counts: bool
    balanced: bool
    start: int
    tags: NDArray[np.uint64]
    """By a card's `TAGGED` bits. Those below 0 are in two's complement."""
    ace_side_count: int
    judged: NDArray[np.int64]
    """How many cards the counter takes to be left, by how many are."""
    per_half: Floats
    """One over twice that: to multiply is quicker than to divide."""
    shoe_size: int
    deck_size: int
    deck_total: int
    insurance: int
    even_money: bool
    surrender_first: bool
    """Against an ace, surrender is offered before insurance."""
    surrender_first_ten: bool
    others: int
    """How many play before the counter."""
    chart: Shorts
    """Their `moves`."""
    face_down: bool


class KernelPlayer:
    def __init__(
        self,
        rules: BlackjackRules,
        strategy: Strategy,
        chart: Strategy,
        conditions: Conditions = ALONE,
    ) -> None:
        """The other players follow the `chart`."""
        self._natural_pays = rules.natural_pays
        holdings = holdings_of(rules.payout.bonuses)
        self._ratios = holdings.ratios
        # Where only values count, the table is a fifth of the size, and stays in the cache.
        by_face = holdings.uneven.any()
        values = np.array([VALUES[card.rank] - 1 for card in fresh_shoe(rules)])
        faces = np.array([FACES.index(card) for card in fresh_shoe(rules)]) if by_face else values
        reds = np.array([RED * (card.suit in "hd") for card in fresh_shoe(rules)])
        self._cards = (faces << FACE_SHIFT | reds | values).astype(np.uint16)
        following = np.ascontiguousarray(holdings.following if by_face else NEXT, np.uint16)
        pushing = len(holdings.hand)
        pushes = (hands.HARD[:, None] + hands.CARD_VALUES == 22) & rules.dealer.pushes_on_22

        def by_holding(of_hands: NDArray[Any], bust: int, kind: type[Any]) -> NDArray[Any]:
            return np.append(of_hands, bust).astype(kind).take(np.append(holdings.hand, BUST))

        system = strategy.system or HI_LO
        tags = np.zeros((2, RED), np.int64)
        tags[:, :10] = [[2 * system.tag(Card(rank, suit)) for rank in RANKS[:10]] for suit in "sh"]
        tags = tags << TAG_SHIFT | (np.arange(RED) == 0)
        lefts = np.array([judged(rules, n, conditions.estimate) for n in range(len(values) + 1)])
        self._table = KernelRules(
            infinite=rules.decks is None,
            cut=GAME.cut(rules),
            peeks=rules.peeks,
            exposed=rules.exposed,
            original_bets_only=rules.dealer.hole_card == "original-bets-only",
            natural_wins_ties=rules.payout.natural_wins_ties,
            surrender_holds=rules.player.surrender.startswith("early"),
            free_splits=rules.player.free_splits,
            rescue=rules.player.rescue,
            more_cards_win=rules.payout.ties == "more-cards",
            dealer_wins_ties=rules.payout.ties == "dealer",
            firsts=following[holdings.empty].copy(),
            pushing=pushing,
            following=following,
            dealer_after=np.where(pushes, pushing, NEXT).astype(np.uint16),
            total=by_holding(hands.showdown_totals(rules), 0, np.uint8),
            size=by_holding(hands.SIZE, 0, np.uint8),
            must_draw=by_holding(must_draw(rules), False, np.bool_),
            chases=by_holding(may_chase(rules), False, np.bool_),
            natural=(holdings.hand == NATURAL) & rules.naturals,
            outright=by_holding(hands.wins_outright(rules), False, np.bool_),
            doubles_free=by_holding(hands.doubles_free(rules), False, np.bool_),
            bonus=holdings.bonus.astype(np.uint8),
            moves=strategy.moves,
            most_hands=strategy.most_hands,
            columns=strategy.columns,
            plans=strategy.plans,
            counts=strategy.system is not None,
            balanced=system.balanced,
            start=system.start_with(rules.decks or 1),
            tags=tags.ravel().view(np.uint64),
            ace_side_count=round(2 * system.ace_side_count),
            judged=lefts.astype(np.int64),
            per_half=0.5 / np.maximum(lefts, 1),
            shoe_size=len(self._cards),
            deck_size=len(rules.deck),
            deck_total=round(2 * deck_total(rules, system)),
            insurance=NEVER if strategy.insurance is None else strategy.insurance,
            even_money=rules.natural_pays == Fraction(3, 2),
            surrender_first=surrender_comes_first(rules, 1),
            surrender_first_ten=surrender_comes_first(rules, 10),
            others=conditions.players - 1,
            chart=chart.moves,
            face_down=rules.shoe.face_down,
        )
        # Compiling now keeps it out of the time that a run reports.
        self.play(Batch(0, 0, 1, 1, None))

    def play(self, batch: Batch, sums: Floats | None = None) -> Floats:
        """Each sitting's net, in hundredths.

        To its count's row of `sums`, a round adds 1, its net for one unit, and the square of that.
        """
        nets = np.empty(batch.sittings)
        size = len(self._cards)
        shoe = np.array([batch.seed, 0, size, 0, 0, 0, size, 0, BUST], np.uint64)
        # The prizes of a hand that wins, and of a natural.
        pays = np.full((2, DOUBLED_PRIZE + 1), 2.0 * batch.bet)
        for row, least in zip(pays, (Fraction(1), self._natural_pays), strict=True):
            row[: len(self._ratios)] = [int(batch.bet * max(r, least)) for r in self._ratios]
        _sittings(
            self._table,
            self._cards.copy(),
            shoe,
            np.empty((MOST_PLAYERS, 4), np.uint16),
            np.zeros((4, 3)),
            batch.length,
            float(batch.bet),
            pays,
            math.inf if batch.bankroll is None else float(batch.bankroll),
            units_by_count(batch.ramp),
            -FARTHEST if batch.ramp.enter_at is None else batch.ramp.enter_at,
            nets,
            no_sums() if sums is None else sums,
        )
        return nets


def _compiled(function: Function) -> Function:
    # Nothing here allocates, so there is no need to count references, which would triple the time.
    options: dict[str, Any] = {
        "nogil": True,
        "_nrt": False,
        "forceinline": True,
        "error_model": "numpy",
    }
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:
        # Numba has found no folder that it may write to.
        return cast(Function, numba.njit(function, **options))


@_compiled
def _sittings(
    table: KernelRules,
    cards: Shorts,
    shoe: NDArray[np.uint64],
    kept: Shorts,
    outcomes: Floats,
    length: int,
    bet: float,
    pays: Floats,
    bankroll: float,
    ramp: Floats,
    enter_at: int,
    nets: Floats,
    sums: Floats,
) -> None:
    _mix(shoe)
    seated = False
    for sitting in range(len(nets)):
        net = 0.0
        for _ in range(length):
            if bankroll + net < bet:
                break
            if shoe[TOP] >= U(table.cut) or shoe[END] < U(len(cards)):
                shoe[TOP], shoe[END], shoe[TAGS], shoe[UNSEEN] = 0, len(cards), 0, len(cards)
            shoe[DISCARDS] = shoe[TOP]
            row, units, balance, waiting = FARTHEST, 1.0, bankroll + net, 0
            if table.counts:
                row += _count(table, shoe, 0, 0, table.ace_side_count)
                bets = ramp[row] > 0
                seated = bets & (seated | (row - FARTHEST >= enter_at))
                units, waiting = ramp[row] * seated, int(bets != seated)
                if balance < math.inf:
                    units = min(units, np.floor(balance / bet))
                    # A round that is sat out is played by someone who has the chips for it.
                    balance = np.floor(balance / units) if units else math.inf
            if table.others:
                won = _round(table, cards, shoe, kept, outcomes, bet, pays, balance, table.others)
                _end_for_others(table, cards, shoe)
            else:
                # A copy of its own, from which the compiler drops all that is about the others.
                won = _round(table, cards, shoe, kept, outcomes, bet, pays, balance, NOBODY)
            net += np.rint(units * won)
            if table.counts:
                sums[waiting, row, 0] += 1
                sums[waiting, row, 1] += won
                sums[waiting, row, 2] += won * won
        nets[sitting] = net


@_compiled
def _round(
    table: KernelRules,
    cards: Shorts,
    shoe: NDArray[np.uint64],
    kept: Shorts,
    outcomes: Floats,
    bet: float,
    pays: Floats,
    balance: float,
    others: Any,
) -> float:
    if others:
        _deal_to_others(table, cards, shoe, kept, FIRST)
    card, up = _draw(table, cards, shoe), _draw(table, cards, shoe) & VALUE
    if others:
        _deal_to_others(table, cards, shoe, kept, SECOND)
    second, hole = _draw(table, cards, shoe), _draw(table, cards, shoe) & TAGGED
    hand = _after(table, table.firsts[card >> FACE_SHIFT], second)
    dealer = table.dealer_after[table.dealer_after[0, up], hole & VALUE]
    dealer_natural = table.natural[dealer]
    insures = (
        table.insurance != NEVER
        and up == 0
        and balance >= (1 + SPARE_TO_INSURE) * bet
        and _count(table, shoe, hole, 1, 0) >= table.insurance
    )
    # What insurance comes to, and then the hands.
    net = (bet if dealer_natural else -bet / 2) if insures else 0.0
    if table.exposed and not dealer_natural:
        up = table.columns[dealer]
    short = int(2 * bet > balance)
    plan = table.moves[short, 0, up, hand]
    if others:
        # A surrender that is offered first is answered before the others' cards change the count.
        first = (up == 0 and table.surrender_first) or (up == 9 and table.surrender_first_ten)
        gives_up = first and _move(table, shoe, hole, plan) == SURRENDER
        if not (dealer_natural and (table.peeks or table.exposed)):
            shoe[AWAITED] = dealer if _others_play(table, cards, shoe, kept, up) else BUST
        if gives_up:
            plan = SURRENDER
        elif first and _move(table, shoe, hole, plan) == SURRENDER:
            plan = table.moves[short, DECLINED, up, hand]
    if table.natural[hand]:
        won = float(pays[1, table.bonus[0, hand]])
        if table.natural_wins_ties:
            return won
        return bet if insures and table.even_money else net + (0.0 if dealer_natural else won)
    if table.exposed and dealer_natural:
        return -bet
    move = _move(table, shoe, hole, plan)
    if move == SURRENDER:
        lost = bet if dealer_natural and not table.surrender_holds else bet / 2
        return -lost if table.surrender_first else net - lost
    if dealer_natural and table.peeks:
        return net - bet
    insured = net
    if insures:
        balance -= bet / 2
    pair, split = card & VALUE, move == SPLIT
    # Stakes are counted in bets. `paid` is what a split takes from the player.
    held, staked, paid, played, waits = 1, 1, 1, 0, 0
    if split:
        paid = int(not table.free_splits or pair == 9)
        held, staked, kept[0, CARD] = 2, 1 + paid, second
    while played < held:
        origin, own = 0, 1
        if split:
            own = paid if played else 1
            second = _draw(table, cards, shoe)
            paired, full = second & VALUE == pair, held >= table.most_hands[pair, up]
            if paired and not full and (staked + paid) * bet <= balance:
                kept[held - played - 1, CARD] = second
                held, staked = held + 1, staked + paid
                continue
            hand = _after(table, table.firsts[card >> FACE_SHIFT], second)
            origin = 4 * int(pair) + 1 + 2 * int(played > 0) + int(paired and full)
            short = int((staked + 1) * bet > balance)
            move = _move(table, shoe, hole, table.moves[short, origin, up, hand])
            card = kept[max(held - played - 2, 0), CARD]
        played += 1
        while move == HIT:
            hand = _after(table, hand, _draw(table, cards, shoe))
            short = int((staked + 1) * bet > balance)
            move = _move(table, shoe, hole, table.moves[short, origin, up, hand])
        if move == DOUBLE:
            extra = int(not table.doubles_free[hand])
            hand = _after(table, hand, _draw(table, cards, shoe))
            staked, own, prize = staked + extra, own + extra, DOUBLED_PRIZE
            if table.rescue and table.moves[DOUBLED, origin, up, hand] == SURRENDER:
                net -= own * bet / 2
                continue
        else:
            prize = int(table.bonus[int(split), hand])
        if hand == BUST:
            net -= own * bet
        elif table.outright[hand]:
            net += pays[0, prize]
        else:
            kept[waits, HAND] = hand
            outcomes[waits, LOSS], outcomes[waits, WIN] = -own * bet, pays[0, prize]
            waits += 1
    if dealer_natural:
        return insured - (bet if table.original_bets_only else staked * bet)
    while waits and _dealer_draws(table, dealer, kept[0, HAND]):
        dealer = table.dealer_after[dealer, _draw(table, cards, shoe) & VALUE]
    if others and waits:
        shoe[AWAITED] = BUST
    if dealer == table.pushing:
        return net
    for place in range(waits):
        # Looked up, because the processor cannot foresee which way a branch would go.
        net += outcomes[place, PUSH + _lead(table, kept[place, HAND], dealer)]
    return net


@_compiled
def _deal_to_others(
    table: KernelRules, cards: Shorts, shoe: NDArray[np.uint64], kept: Shorts, which: int
) -> None:
    for seat in range(table.others):
        kept[seat, which] = card = _draw(table, cards, shoe)
        _hide(table, shoe, card)


@_compiled
def _hide(table: KernelRules, shoe: NDArray[np.uint64], card: int) -> None:
    """In a pitch game, the card that begins another player's hand is not seen until the end."""
    if table.face_down:
        shoe[UNSEEN] += U(1)
        shoe[TAGS] -= table.tags[card & TAGGED]
        shoe[DOWN_TAGS] += table.tags[card & TAGGED]


@_compiled
def _others_play(
    table: KernelRules, cards: Shorts, shoe: NDArray[np.uint64], kept: Shorts, up: int
) -> bool:
    """Whether any of their hands waits on the dealer. They never run short, and never insure."""
    waits = False
    for seat in range(table.others):
        card, second = kept[seat, FIRST], kept[seat, SECOND]
        hand = _after(table, table.firsts[card >> FACE_SHIFT], second)
        move, pair = table.chart[RICH, 0, up, hand], card & VALUE
        if table.natural[hand] or move == SURRENDER:
            continue
        split, held, played, origin = move == SPLIT, 1, 0, 0
        if split:
            held, kept[0, CARD] = 2, second
        while played < held:
            if split:
                second = _draw(table, cards, shoe)
                paired, full = second & VALUE == pair, held >= table.most_hands[pair, up]
                if paired and not full:
                    _hide(table, shoe, second)
                    kept[held - played - 1, CARD] = second
                    held += 1
                    continue
                hand = _after(table, table.firsts[card >> FACE_SHIFT], second)
                origin = 4 * int(pair) + 1 + 2 * int(played > 0) + int(paired and full)
                move = table.chart[RICH, origin, up, hand]
                card = kept[max(held - played - 2, 0), CARD]
            played += 1
            while move == HIT:
                hand = _after(table, hand, _draw(table, cards, shoe))
                move = table.chart[RICH, origin, up, hand]
            if move == DOUBLE:
                hand = _after(table, hand, _draw(table, cards, shoe))
                if table.rescue and table.chart[DOUBLED, origin, up, hand] == SURRENDER:
                    continue
            waits |= (hand != BUST) & (not table.outright[hand])
    return waits


@_compiled
def _end_for_others(table: KernelRules, cards: Shorts, shoe: NDArray[np.uint64]) -> None:
    """The dealer draws, if only they were waiting, and every card is turned up."""
    dealer = np.uint16(shoe[AWAITED])
    while table.must_draw[dealer]:
        dealer = table.dealer_after[dealer, _draw(table, cards, shoe) & VALUE]
    shoe[TAGS] += shoe[DOWN_TAGS]
    shoe[UNSEEN], shoe[DOWN_TAGS], shoe[AWAITED] = len(cards), 0, BUST


@_compiled
def _move(table: KernelRules, shoe: NDArray[np.uint64], hole: int, plan: int) -> int:
    if plan <= SURRENDER:
        return np.int64(plan).item()
    count = _count(table, shoe, hole, int(not table.exposed), 0)
    return np.int64(table.plans[plan, count + FARTHEST]).item()


@_compiled
def _count(
    table: KernelRules, shoe: NDArray[np.uint64], hole: int, hidden: int, for_an_ace: int
) -> int:
    """As `counting.count_after`. `hidden` is 1 while the `hole` card is drawn and not seen."""
    sums = np.int64(shoe[TAGS] - U(hidden) * table.tags[hole]).item()
    halves = (sums >> TAG_SHIFT) - for_an_ace * (sums & ACES)
    unseen = np.int64(shoe[UNSEEN] - shoe[TOP]).item() + hidden
    if not table.balanced:
        count = table.start + (halves >> 1)
    elif unseen <= 0:
        count = 0
    else:
        left, usual = table.judged[U(unseen)], table.deck_total - 4 * for_an_ace
        excess = halves * table.deck_size - usual * (table.shoe_size - left)
        count = math.floor(excess * table.per_half[U(unseen)] + ROUNDING)
    return max(-FARTHEST, min(count, FARTHEST))


@_compiled
def _after(table: KernelRules, hand: int, card: int) -> int:
    held: int = table.following[hand, card >> FACE_SHIFT]
    return held


@_compiled
def _dealer_draws(table: KernelRules, dealer: int, hand: int) -> bool:
    return bool(
        table.must_draw[dealer] or (table.chases[dealer] and _lead(table, hand, dealer) > 0)
    )


@_compiled
def _lead(table: KernelRules, hand: int, dealer: int) -> int:
    """1 if the player's hand wins, 0 for a push, -1 if it loses."""
    mine, theirs = table.total[hand], table.total[dealer]
    lead = int(mine > theirs) - int(mine < theirs)
    if table.more_cards_win and lead == 0:
        mine, theirs = table.size[hand], table.size[dealer]
        return int(mine > theirs) - int(mine < theirs)
    return lead - int(table.dealer_wins_ties & (lead == 0))


@_compiled
def _draw(table: KernelRules, cards: Shorts, shoe: NDArray[np.uint64]) -> int:
    """Picking each card as it is drawn makes a shuffle cost nothing."""
    if shoe[TOP] == shoe[END]:
        shoe[UNSEEN] -= shoe[END]
        # With no discards either, one card is dealt over and over: nothing is read past the end.
        shoe[TOP], shoe[END] = 0, max(shoe[DISCARDS], U(1))
    top = shoe[TOP]
    pick = top + (shoe[BITS] * (shoe[END] - top) >> U(53))
    card: int = cards[pick]
    if not table.infinite:
        cards[top], cards[pick] = card, cards[top]
        shoe[TOP] = top + U(1)
    shoe[TAGS] += table.tags[card & TAGGED]
    _mix(shoe)
    return card


@_compiled
def _mix(shoe: NDArray[np.uint64]) -> None:
    """The bits are made one card ahead, so that the next decision does not wait for them."""
    shoe[RANDOM] = bits = shoe[RANDOM] + U(STRIDE)
    bits = (bits ^ bits >> U(30)) * U(MIX_1)
    bits = (bits ^ bits >> U(27)) * U(MIX_2)
    shoe[BITS] = (bits ^ bits >> U(31)) >> U(11)
