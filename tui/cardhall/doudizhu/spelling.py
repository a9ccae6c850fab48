"""Cards and moves as a person reads them, and a move as a program does."""

from functools import reduce

from cardhall.cards import JOKERS, Card
from cardhall.doudizhu.bidding import ANSWERS, BIDS
from cardhall.doudizhu.legality import kind_name, read_suited
from cardhall.doudizhu.plays import PASS, main_first, play_of
from cardhall.doudizhu.ranks import ranks_of
from cardhall.language import Phrase


def bare(move: str) -> str:
    """A legal move without any suits."""
    return ranks_of(cards) if move not in ANSWERS and (cards := read_suited(move)) else move


def spelled(ranks: str) -> Phrase:
    """Ranks with spaces between, 10 for a ten, and the jokers by name, last."""
    jokers = "".join(joker for joker in JOKERS if joker in ranks)
    usual = " ".join(Card(rank).label for rank in ranks if rank not in JOKERS)
    parts = [Phrase("doudizhu.cards.usual", cards=usual)] if usual or not jokers else []
    parts += [Phrase(f"doudizhu.cards.{jokers}")] if jokers else []
    return reduce(lambda some, more: Phrase("doudizhu.cards.beside", some=some, more=more), parts)


def briefly(move: str) -> Phrase:
    """A legal move. A play is its cards, with any that it carries last."""
    if move in BIDS[1:]:
        return Phrase("doudizhu.said.bid", bid=BIDS.index(move))
    if move in ANSWERS or move == PASS:
        return Phrase(f"doudizhu.said.{'no_bid' if move in BIDS else move.replace(' ', '_')}")
    play = play_of(bare(move))
    return spelled("".join(main_first(play)) if play else move)


def described(move: str) -> Phrase:
    """A legal move. A play is named too."""
    if move not in ANSWERS and move != PASS and (play := play_of(bare(move))):
        return Phrase("doudizhu.said.play", cards=briefly(move), kind=kind_name(play))
    return briefly(move)
