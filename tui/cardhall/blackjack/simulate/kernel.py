"""The engine's round for one seat, compiled by Numba. A test holds the two to the same results."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from cardhall.blackjack.game import GAME
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.hands import BUST, NATURAL, Floats
from cardhall.blackjack.rules import BlackjackRules
from cardhall.blackjack.simulate.batch import MIX_1, MIX_2, STRIDE, Batch, Progress, card_values
from cardhall.blackjack.simulate.strategy import DOUBLE, HIT, SPLIT, SURRENDER, Strategy

Function = TypeVar("Function", bound=Callable[..., Any])
Bytes = NDArray[np.uint8]
# What a shoe keeps: its random state, the top card's place, the end, and where the discards end.
RANDOM, TOP, END, DISCARDS = range(4)
# What is kept of each of the seat's hands that waits on the dealer.
HAND, STAKE = range(2)
U = np.uint64


class KernelRules(NamedTuple):
    """The rules as plain numbers, and tables over `odds.hands`."""

    infinite: bool
    cut: int
    naturals: bool
    peeks: bool
    surrender_holds: bool
    hits_soft_17: bool
    chases_soft: bool
    chases_hard: bool
    more_cards_win: bool
    dealer_wins_ties: bool
    five_cards_win: bool
    following: NDArray[np.uint16]
    total: Bytes
    size: Bytes
    soft: NDArray[np.bool_]
    moves: Bytes
    most_hands: Bytes


class KernelPlayer:
    def __init__(self, rules: BlackjackRules, strategy: Strategy) -> None:
        self._cards = np.array(card_values(rules), np.uint8) - 1
        self._natural_pays = rules.natural_pays
        self._table = KernelRules(
            infinite=rules.decks is None,
            cut=GAME.cut(rules),
            naturals=rules.naturals,
            peeks=rules.peeks,
            surrender_holds=rules.player.surrender == "early",
            hits_soft_17=rules.dealer.soft_17 == "hit",
            chases_soft=rules.dealer.free_draw != "never",
            chases_hard=rules.dealer.free_draw == "always",
            more_cards_win=rules.payout.ties == "more-cards",
            dealer_wins_ties=rules.payout.ties == "dealer",
            five_cards_win=rules.payout.five_cards == "win",
            following=hands.NEXT.astype(np.uint16),
            total=np.append(hands.showdown_totals(rules), 22).astype(np.uint8),
            size=np.append(hands.SIZE, 0).astype(np.uint8),
            soft=np.append(hands.SOFT, False),
            moves=strategy.moves,
            most_hands=strategy.most_hands,
        )
        # Compiling now keeps it out of the time that a run reports.
        self.play(Batch(0, 0, 1, 1, None), lambda rounds: None)

    def play(self, batch: Batch, progress: Progress) -> Floats:
        nets = np.empty(batch.sittings)
        shoe = np.array([batch.seed, 0, len(self._cards), 0], np.uint64)
        _sittings(
            self._table,
            self._cards.copy(),
            shoe,
            np.empty((4, 2), np.uint16),
            batch.length,
            float(batch.bet),
            float(int(batch.bet * self._natural_pays)),
            math.inf if batch.bankroll is None else float(batch.bankroll),
            nets,
        )
        progress(batch.sittings * batch.length)
        return nets


def _compiled(function: Function) -> Function:
    # Nothing here allocates, so there is no need to count references, which would triple the time.
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "forceinline": True}
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:
        # Numba has found no folder that it may write to.
        return cast(Function, numba.njit(function, **options))


@_compiled
def _sittings(
    table: KernelRules,
    cards: Bytes,
    shoe: NDArray[np.uint64],
    waiting: NDArray[np.uint16],
    length: int,
    bet: float,
    natural: float,
    bankroll: float,
    nets: Floats,
) -> None:
    for sitting in range(len(nets)):
        net = 0.0
        for _ in range(length):
            if bankroll + net < bet:
                break
            if shoe[TOP] >= U(table.cut) or shoe[END] < U(len(cards)):
                shoe[TOP], shoe[END] = 0, len(cards)
            shoe[DISCARDS] = shoe[TOP]
            net += _round(table, cards, shoe, waiting, bet, natural, bankroll + net)
        nets[sitting] = net


@_compiled
def _round(
    table: KernelRules,
    cards: Bytes,
    shoe: NDArray[np.uint64],
    waiting: NDArray[np.uint16],
    bet: float,
    natural: float,
    balance: float,
) -> float:
    first, up = _draw(table, cards, shoe), _draw(table, cards, shoe)
    hand = table.following[table.following[0, first], _draw(table, cards, shoe)]
    dealer = table.following[table.following[0, up], _draw(table, cards, shoe)]
    dealer_natural = table.naturals and dealer == NATURAL
    if table.naturals and hand == NATURAL:
        return 0.0 if dealer_natural else natural
    move = table.moves[int(2 * bet > balance), 0, up, hand]
    if move == SURRENDER:
        return -bet if dealer_natural and not table.surrender_holds else -bet / 2
    if dealer_natural and table.peeks:
        return -bet
    held = 2 if move == SPLIT else 1
    staked, played, waits, won = held, 0, 0, 0
    while played < held:
        origin = 0
        if held > 1:
            second = _draw(table, cards, shoe)
            full = held >= table.most_hands[first, up]
            if second == first and not full and (staked + 1) * bet <= balance:
                held, staked = held + 1, staked + 1
                continue
            hand = table.following[table.following[0, first], second]
            origin = 2 * int(first) + 1 + int(second == first and full)
            move = table.moves[int((staked + 1) * bet > balance), origin, up, hand]
        played, stake = played + 1, 1
        if move == DOUBLE:
            hand = table.following[hand, _draw(table, cards, shoe)]
            staked, stake = staked + 1, 2
        while move == HIT:
            hand = table.following[hand, _draw(table, cards, shoe)]
            move = table.moves[0, origin, up, hand]
        if hand == BUST:
            won -= stake
        elif table.five_cards_win and table.size[hand] >= 5:
            won += stake
        else:
            waiting[waits, HAND], waiting[waits, STAKE] = hand, stake
            waits += 1
    if dealer_natural:
        return -staked * bet
    while waits and _dealer_draws(table, dealer, waiting[0, HAND]):
        dealer = table.following[dealer, _draw(table, cards, shoe)]
    for place in range(waits):
        won += int(waiting[place, STAKE]) * _lead(table, waiting[place, HAND], dealer)
    return won * bet


@_compiled
def _dealer_draws(table: KernelRules, dealer: int, hand: int) -> bool:
    total, soft = table.total[dealer], table.soft[dealer]
    if total < 17 or (table.hits_soft_17 and total == 17 and soft):
        return True
    chases = table.chases_hard or (table.chases_soft and soft)
    return bool(chases and total < 21 and _lead(table, hand, dealer) > 0)


@_compiled
def _lead(table: KernelRules, hand: int, dealer: int) -> int:
    """1 if the player's hand wins, 0 for a push, -1 if it loses."""
    mine, theirs = table.total[hand], table.total[dealer] * (dealer != BUST)
    lead = int(mine > theirs) - int(mine < theirs)
    if table.more_cards_win and lead == 0:
        mine, theirs = table.size[hand], table.size[dealer]
        return int(mine > theirs) - int(mine < theirs)
    return -1 if table.dealer_wins_ties and lead == 0 else lead


@_compiled
def _draw(table: KernelRules, cards: Bytes, shoe: NDArray[np.uint64]) -> int:
    """A card's value less one. Picking each card as it is drawn makes a shuffle cost nothing."""
    if shoe[TOP] == shoe[END]:
        shoe[TOP], shoe[END] = 0, shoe[DISCARDS]
    shoe[RANDOM] = bits = shoe[RANDOM] + U(STRIDE)
    bits = (bits ^ bits >> U(30)) * U(MIX_1)
    bits = (bits ^ bits >> U(27)) * U(MIX_2)
    top = shoe[TOP]
    pick = top + (((bits ^ bits >> U(31)) >> U(11)) * (shoe[END] - top) >> U(53))
    card: int = cards[pick]
    if not table.infinite:
        cards[top], cards[pick] = card, cards[top]
        shoe[TOP] = top + U(1)
    return card
