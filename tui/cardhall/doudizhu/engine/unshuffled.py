"""A pack that was gathered after a game and not shuffled (不洗牌), so that bombs stay together."""

from random import Random

from cardhall.core.cards import DECK, JOKERS, Card, shuffled
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.ranks import ACE, BLACK_JOKER, RANKS

CUTS = 3
PACKETS = (6, 6, 5)
"""How many cards each seat is given at a time."""
WHOLE = 0.55
"""How often what is left of a rank lies together."""


def unshuffled(rng: Random) -> list[Card]:
    """Each seat's 17 cards, and then the kitty."""
    pack = _gathered(rng)
    for _ in range(CUTS):
        cut = rng.randrange(len(pack))
        pack = pack[cut:] + pack[:cut]
    hands: list[list[Card]] = [[] for _ in range(SEATS)]
    for size in PACKETS:
        for hand in hands:
            hand += pack[:size]
            del pack[:size]
    # Any seat may get any hand, so that no place in the bidding is favoured.
    rng.shuffle(hands)
    return [card for hand in hands for card in hand] + pack


def _gathered(rng: Random) -> list[Card]:
    """Plays in any order: a straight at most, and sets of one rank."""
    cards = shuffled(DECK, rng)
    sets = [[card for card in cards if card.rank == rank] for rank in RANKS[:BLACK_JOKER]]
    plays = []
    if rng.randrange(2):
        low = rng.randrange(ACE - 3)
        plays.append([same.pop() for same in sets[low : low + 5]])
    for same in (*sets, shuffled([*map(Card, JOKERS)], rng)):
        part = len(same) if rng.random() < WHOLE else rng.randrange(1, len(same))
        plays += same[:part], same[part:]
    rng.shuffle(plays)
    return [card for play in plays for card in play]
