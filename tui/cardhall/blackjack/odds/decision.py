"""The values of one decision."""

from typing import NamedTuple

import numpy as np

from cardhall.blackjack.hand import Move
from cardhall.blackjack.odds.dealer import finishes
from cardhall.blackjack.odds.hands import BUST, CARD, CARDS, NATURAL, NEXT, Floats, hand_of
from cardhall.blackjack.odds.play import Tree, natural_value, surrender_value, unsplit
from cardhall.blackjack.odds.showdown import Showdown
from cardhall.blackjack.odds.split import split
from cardhall.blackjack.position import Position, TooFewCards


class Prospects(NamedTuple):
    values: dict[Move, float]
    bust: float
    dealer: dict[str, float]


def prospects(position: Position) -> Prospects:
    """Of a hand about to be played: so, with a peek, against a dealer who has no natural."""
    rules, hand, up = position.rules, hand_of(position.hand), hand_of(position.shown)
    _check_cards_last(position, 1, 20 if Move.HIT in position.moves else None)
    start = hand_of(position.hand[:1]) if Move.SPLIT in position.moves else hand
    showdown = Showdown(rules, _counts_before_the_deal(position), position.tens, (up,), start)
    cards = CARDS[hand]
    weight = showdown.asked(cards)
    if hand == NATURAL and rules.naturals and position.held == 1:
        holding = showdown.draws.holdings.of(position.cards)
        weighted = {Move.STAND: natural_value(showdown, np.array([holding]), weight)}
    else:
        weighted = _played(showdown, position)
        if rules.dealer.hole_card == "original-bets-only" and position.held == position.waiting + 1:
            # The seat's first hand bears the one bet that a natural takes.
            lost = weight - showdown.played(cards)
            weighted = {move: value - lost for move, value in weighted.items()}
        if Move.SURRENDER in position.moves and not position.doubled:
            weighted[Move.SURRENDER] = surrender_value(showdown, cards)
    ends = finishes(rules, showdown.shoe, hand, up)
    dealer = {str(total): w / weight.item() for total, w in ends.items()}
    if position.hidden_natural and not rules.peeks:
        dealer["natural"] = position.hidden_natural
    dealer["bust"] = max(0.0, 1 - sum(dealer.values()))
    busting = showdown.asked(cards + CARD)[NEXT[hand] == BUST].sum()
    values = {move: (weighted[move] / weight).item() for move in position.moves}
    return Prospects(values, (busting / weight).item(), dealer)


def _played(showdown: Showdown, position: Position) -> dict[Move, Floats]:
    """The weighted values, over the deals in which the moves count."""
    hand, holdings, held = hand_of(position.hand), showdown.draws.holdings, position.held
    tree = Tree(showdown, hand, split=held > 1)
    standing, cases = unsplit(showdown, tree, own=position.own)
    [opening] = np.flatnonzero(tree.holdings[tree.openings] == holdings.of(position.cards))
    if position.doubled:
        staked = (1 + position.own) * showdown.played(CARDS[hand])
        stays, gives_up = tree.after_a_double(showdown, standing, cases)
        return {Move.STAND: stays[opening] - staked, Move.SURRENDER: gives_up[opening] - staked}
    play = tree.play(showdown, standing, cases)
    weighted = {move: values[opening] for move, values in play.values.items()}
    if Move.SPLIT in position.moves:
        pair, starts = position.hand[0], [holdings.of([card]) for card in position.cards]
        apart = split(showdown, pair, starts, own=position.own, held=held, waiting=position.waiting)
        hands = 2 + position.waiting + apart.resplits.item()
        _check_cards_last(position, hands, max(pair, apart.highest_draw()))
        weighted[Move.SPLIT] = apart.value
    return weighted


def _counts_before_the_deal(position: Position) -> list[int] | None:
    if position.unseen is None:
        return None
    dealt = [*position.hand, *position.shown]
    return [count + dealt.count(value) for value, count in enumerate(position.unseen, 1)]


def _check_cards_last(position: Position, hands: int, draws_on: int | None) -> None:
    """A shoe is safe if its values add up to more than a round can take before its last card.

    `draws_on` is the highest hard total on which any of the player's hands takes a card.
    """
    rules, unseen = position.rules, position.unseen
    if unseen is None:
        return
    pips = sum(value * count for value, count in enumerate(unseen, 1))
    highest = max(value for value, count in enumerate(unseen, 1) if count)
    player_takes, player_runs_out = 0, False
    if draws_on is not None:
        on_cloth = sum(position.hand) + (position.waiting * position.hand[0] if hands > 1 else 0)
        by_the_others = (draws_on + highest) * (hands - 1) - on_cloth
        # The dealer draws only if some hand is not bust.
        player_takes = by_the_others + min(21, draws_on + highest)
        # A hole card is unseen, but is not there to be drawn.
        player_runs_out = pips - (0 if rules.exposed else highest) <= by_the_others + draws_on
    dealer_takes = (16 if rules.dealer.free_draw == "never" else 20) - sum(position.shown)
    only_naturals = rules.peeks and position.hidden_natural == 1
    if player_runs_out or pips <= player_takes + dealer_takes or only_naturals:
        raise TooFewCards(sum(unseen))
