"""What each move is worth in shoes of one true count after another.

The unseen cards are a random part of the shoe, about which only the count is known. So they are
stood in for by a whole shoe, in which each value has gained or lost cards in proportion to its tag.
"""

from typing import NamedTuple

import numpy as np

from cardhall.blackjack import counting
from cardhall.blackjack.counting.index_plays import goes_by_totals
from cardhall.blackjack.counting.systems import System
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.odds import hands
from cardhall.blackjack.odds.analysis import Analysis, Part, analyse
from cardhall.blackjack.odds.hands import BUST, CARD, CARDS, NEXT, SIZE, Floats, Ints
from cardhall.blackjack.odds.shoe import Composition

SHOES = 11
# The end shoes are at Hi-Lo counts of ±15, or the like in another system; and no value loses so
# many cards that one deck could not deal three of it.
_WIDEST_TILT, _MOST_LOST = 0.33, 0.45
_LONGEST_HAND = 6


class Deals(NamedTuple):
    """Each hand that has a decision, against each up."""

    hands: Ints
    ups: Ints
    chances: Floats
    """That of coming to it in a round off a fresh shoe."""
    values: dict[Move, Floats]
    """By deal and shoe. Only their differences mean anything. Not a number where not allowed."""
    tens: Floats
    """By deal and shoe: the chance that the next card is a ten."""
    tilts: Floats
    """Each shoe's count for each 52 cards before the deal, from low to high."""


def centred_tags(rules: BlackjackRules, system: System) -> Floats:
    """Each tag less that of the average card, so that a deck adds up to 0."""
    tags = np.array(system.tags, float)
    centred: Floats = tags - np.average(tags, weights=counting.one_deck(rules))
    return centred


def tag_variance(rules: BlackjackRules, system: System) -> float:
    return counting.covariance(rules, system, system)


def deals_of(rules: BlackjackRules, system: System, fresh: Analysis) -> Deals:
    full, tags = np.array(counting.unseen(rules), float), centred_tags(rules, system)
    variance = tag_variance(rules, system)
    widest = 52 * min(_WIDEST_TILT * variance**0.5, _MOST_LOST * variance / np.abs(tags).max())
    tilts = np.linspace(-widest, widest, SHOES)
    ways = np.hstack([_ways(rules, part) for part in fresh.parts])
    held, columns = np.nonzero(ways)
    ups = hands.ups(rules)[columns]
    cards = CARDS[held] + CARDS[ups]
    orders = ways[held, columns] * hands.orders(ups)
    chances, tens, values = [], [], []
    for place, tilt in enumerate(tilts):
        counts = (full * (1 - tags * tilt / 52 / variance)).tolist()
        analysis = fresh if place == SHOES // 2 else analyse(rules, counts)
        shoe = Composition(counts, infinite=False)
        chances.append(shoe.chance(cards))
        tens.append(shoe.chance(cards + CARD[9]))
        values.append(
            {
                move: np.hstack([_weighted(part, move) for part in analysis.parts])[held, columns]
                for move in analysis.parts[0].play.values
            }
        )
    dealt = np.array(chances).T
    possible = np.flatnonzero(dealt.min(axis=1) > 0)

    def given_the_deal(weighted: list[Floats]) -> Floats:
        found: Floats = np.array(weighted).T[possible] / dealt[possible]
        return np.where(np.isfinite(found), found, np.nan)

    return Deals(
        held[possible],
        ups[possible],
        (orders * dealt[:, SHOES // 2])[possible],
        {move: given_the_deal([each[move] for each in values]) for move in values[0]},
        given_the_deal(tens),
        tilts,
    )


def _ways(rules: BlackjackRules, part: Part) -> Floats:
    """By hand and up: in how many orders the best play comes to it. Splits are left out."""
    ways = np.zeros((BUST + 1, len(part.ups)))
    ways[part.openings] = hands.orders(part.openings)[:, None]
    if goes_by_totals(rules):
        values = part.play.values
        hits = np.zeros_like(ways, np.bool_)
        hits[part.tree.hands] = part.play.hits[:, 0]
        hits[part.openings] &= (values[Move.HIT] == np.maximum.reduce([*values.values()]))[:, 0]
        for size in range(2, _LONGEST_HAND):
            held = np.flatnonzero(size == SIZE)
            np.add.at(ways, NEXT[held], (ways * hits)[held, None])
    decides = hands.may_draw(rules) | (SIZE == 2)
    return np.where(decides[:, None], ways[:BUST], 0)


def _weighted(part: Part, move: Move) -> Floats:
    """By hand and up, over all the suits that a hand can have."""
    weighted = np.full((BUST, len(part.ups)), np.nan)
    if move in (Move.HIT, Move.STAND):
        weighted[part.tree.hands] = part.play.hit_gains[:, 0] if move is Move.HIT else 0
    weighted[part.openings] = 0
    shares = part.shares / np.outer(hands.orders(part.openings), hands.orders(part.ups))
    np.add.at(
        weighted, part.openings, np.where(shares > 0, part.play.values[move][:, 0], 0) * shares
    )
    return weighted
