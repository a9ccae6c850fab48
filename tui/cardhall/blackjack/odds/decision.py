"""The values of one decision."""

from typing import NamedTuple

from cardhall.blackjack.hand import Move
from cardhall.blackjack.odds.dealer import finishes
from cardhall.blackjack.odds.hands import BUST, CARD, CARDS, NATURAL, NEXT, hand_of
from cardhall.blackjack.odds.play import Tree, natural_value, play_unsplit, surrender_value
from cardhall.blackjack.odds.shoe import Composition
from cardhall.blackjack.odds.showdown import Showdown
from cardhall.blackjack.odds.split import split
from cardhall.blackjack.position import Position, TooFewCards


class Prospects(NamedTuple):
    values: dict[Move, float]
    bust: float
    dealer: dict[str, float]


def prospects(position: Position) -> Prospects:
    """Of a hand about to be played: so, with a peek, against a dealer who has no natural."""
    rules, hand = position.rules, hand_of(position.hand)
    _check_cards_last(position, 1, 20 if Move.HIT in position.moves else None)
    shoe, pair = _shoe_before_the_deal(position), position.hand[0]
    start = hand_of([pair]) if Move.SPLIT in position.moves else hand
    showdown = Showdown(rules, shoe, (position.up,), start)
    cards = CARDS[hand]
    weight = showdown.played(cards)
    weighted = {Move.SURRENDER: surrender_value(showdown, cards)}
    if hand == NATURAL and rules.naturals and position.held == 1:
        weighted[Move.STAND] = natural_value(showdown)
    else:
        play = play_unsplit(showdown, Tree(showdown, hand))
        weighted |= {move: values[0] for move, values in play.values.items()}
    if Move.SPLIT in position.moves:
        apart = split(showdown, pair, position.held, position.waiting)
        hands = 2 + position.waiting + apart.resplits.item()
        _check_cards_last(position, hands, max(pair, apart.highest_draw()))
        weighted[Move.SPLIT] = apart.value
    ends = finishes(rules, shoe, hand, position.up)
    dealer = {str(total): w / weight.item() for total, w in ends.items()}
    if position.hidden_natural and not rules.peeks:
        dealer["natural"] = position.hidden_natural
    dealer["bust"] = max(0.0, 1 - sum(dealer.values()))
    busting = showdown.played(cards + CARD)[NEXT[hand] == BUST].sum()
    values = {move: (weighted[move] / weight).item() for move in position.moves}
    return Prospects(values, (busting / weight).item(), dealer)


def _shoe_before_the_deal(position: Position) -> Composition:
    if position.unseen is None:
        return Composition(None)
    dealt = [*position.hand, position.up]
    return Composition(
        [count + dealt.count(value) for value, count in enumerate(position.unseen, 1)]
    )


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
        # The hole card is unseen, but is not there to be drawn.
        player_runs_out = pips - highest <= by_the_others + draws_on
    dealer_takes = (16 if rules.dealer.free_draw == "never" else 20) - position.up
    only_naturals = rules.peeks and position.hidden_natural == 1
    if player_runs_out or pips <= player_takes + dealer_takes or only_naturals:
        raise TooFewCards(sum(unseen))
