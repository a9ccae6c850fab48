"""Cards and moves as a person reads them, and a move as a program does."""

from collections.abc import Iterator

from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import ANSWERS, BIDS
from cardhall.doudizhu.engine.legality import kind_name, read_suited
from cardhall.doudizhu.engine.plays import PASS, main_first, play_of
from cardhall.doudizhu.engine.ranks import ranks_of, spelled
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.view import DouDizhuView


def bare(move: str) -> str:
    """A legal move without any suits."""
    return ranks_of(cards) if move not in ANSWERS and (cards := read_suited(move)) else move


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


def own_terms(view: DouDizhuView) -> Iterator[tuple[int, Phrase]]:
    """Each peasant who plays for another amount than the stake, with how that comes about."""
    stake = view.stake
    for seat, doubles in view.doubles_between.items():
        points = stake.between(doubles)
        sums = {"stake": stake.total, "times": 1 << doubles, "points": points}
        if points < stake.total << doubles:
            key = "doubled_and_capped" if doubles else "capped"
            yield seat, Phrase(f"doudizhu.terms.{key}", **sums)
        elif doubles:
            yield seat, Phrase("doudizhu.terms.doubled", **sums)


def bidding_topics(rules: DouDizhuRules) -> list[str]:
    """The paragraphs of the help that tell what comes before the first lead."""
    bidding = rules.bidding
    first = "grabbing" if bidding.style == "grab" else "bidding"
    return [first, *["doubling"] * bidding.doubling, *["open_hand"] * bidding.open_hand]
