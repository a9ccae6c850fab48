"""The values of one decision."""

import numpy as np

from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.odds.chips import OUT_OF_REACH, SplitHands
from cardhall.blackjack.odds.dealer import finishes
from cardhall.blackjack.odds.hands import BUST, CARD, CARDS, NATURAL, NEXT, Floats, hand_of
from cardhall.blackjack.odds.play import Tree, natural_value, surrender_value, unsplit
from cardhall.blackjack.odds.position import Position, Prospects, TooFewCards
from cardhall.blackjack.odds.running_out import LastCards, can_follow
from cardhall.blackjack.odds.showdown import Showdown
from cardhall.blackjack.odds.split import Split, split


class _MayRunOut(Exception):
    pass


def prospects(position: Position) -> Prospects:
    """Of a hand about to be played: so, with a peek, against a dealer who has no natural."""
    if position.rules.peeks and position.hidden_natural == 1:
        raise TooFewCards(sum(position.unseen or ()))
    try:
        return _from_the_shoe(position)
    except _MayRunOut:
        return LastCards(position).prospects()


def _from_the_shoe(position: Position) -> Prospects:
    rules, hand, up = position.rules, hand_of(position.hand), hand_of(position.shown)
    _check_cards_last(position, 1, 20 if Move.HIT in position.moves else None)
    start = hand_of(position.hand[:1]) if Move.SPLIT in position.moves else hand
    counts = position.counts_with(position.hand)
    showdown = Showdown(rules, counts, position.tens, (up,), start, position.suited)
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
    shared = position.short_of_chips and (position.waiting or Move.SPLIT in position.moves)
    sharing = SplitHands(position) if shared else None
    price = sharing.price() if sharing else 0 if position.bets_left else OUT_OF_REACH
    standing, cases = unsplit(showdown, tree, own=position.own, price=price)
    [opening] = np.flatnonzero(tree.holdings[tree.openings] == holdings.of(position.cards))
    if position.doubled:
        staked = (1 + position.own) * showdown.played(CARDS[hand])
        stays, gives_up = tree.after_a_double(showdown, standing, cases)
        return {Move.STAND: stays[opening] - staked, Move.SURRENDER: gives_up[opening] - staked}
    play = tree.play(showdown, standing, cases)
    weighted = {move: values[opening] for move, values in play.values.items()}
    if Move.SPLIT in position.moves:
        apart, more = _split(showdown, position, sharing)
        hands = 2 + position.waiting + apart.resplits.item()
        _check_cards_last(position, hands, max(position.hand[0], apart.highest_draw()))
        weighted[Move.SPLIT] = apart.value + more * showdown.played(CARDS[hand])
    return weighted


def _split(
    showdown: Showdown, position: Position, sharing: SplitHands | None
) -> tuple[Split, float]:
    """An exact split, and what to add to it for the chips that its hands have to share.

    It is the nearer of two: with chips for everything, and with none for doubles.
    """
    most, price, more = position.room, 0.0, 0.0
    if sharing:
        bets = position.bets_left
        value = sharing.split(bets)
        more, above = value - sharing.split(np.inf), value - sharing.split(bets, doubles=False)
        if abs(above) <= abs(more):
            most, price, more = int(bets) if position.split_costs else most, OUT_OF_REACH, above
    apart = split(
        showdown,
        position.hand[0],
        [showdown.draws.holdings.of([card]) for card in position.cards],
        own=position.own,
        held=position.held,
        waiting=position.waiting,
        most=most,
        price=price,
    )
    return apart, more


def _check_cards_last(position: Position, hands: int, draws_on: int | None) -> None:
    """A shoe is safe if its values add up to more than a round can take before its last card.

    `draws_on` is the highest hard total on which any of the player's hands takes a card.
    """
    rules, unseen = position.rules, position.unseen
    if unseen is None:
        return
    highest = max((value for value, count in enumerate(unseen, 1) if count), default=0)
    elsewhere = (position.face_down + position.later) * highest
    if hands == 1:
        elsewhere += position.waiting * (20 + highest - position.hand[0])
    pips = sum(value * count for value, count in enumerate(unseen, 1)) - elsewhere
    player_takes, player_runs_out = 0, False
    if draws_on is not None:
        on_cloth = sum(position.hand) + (position.waiting * position.hand[0] if hands > 1 else 0)
        by_the_others = (draws_on + highest) * (hands - 1) - on_cloth
        # The dealer draws only if some hand is not bust.
        player_takes = by_the_others + min(21, draws_on + highest)
        # A hole card is unseen, but is not there to be drawn.
        player_runs_out = pips - (0 if rules.exposed else highest) <= by_the_others + draws_on
    dealer_takes = (16 if rules.dealer.free_draw == "never" else 20) - sum(position.shown)
    too_few = player_runs_out or pips <= max(player_takes + dealer_takes, 0)
    if too_few and can_follow(position):
        raise _MayRunOut
