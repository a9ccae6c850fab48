"""Cards and moves as a person reads them, and a move as a program does."""

from collections.abc import Iterator, Sequence

from cardhall.core.cards import JOKERS, WILD, Card
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import ANSWERS, BIDS
from cardhall.doudizhu.engine.legality import kind_name, read_cards, read_suited, without_suits
from cardhall.doudizhu.engine.plays import PASS, Play, main_first, move_of
from cardhall.doudizhu.engine.ranks import spelled, with_jokers, without
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.engine.wild import read_as


def bare(move: str) -> str:
    """A legal move without any suits."""
    return move_of(_play(move)) if move not in ANSWERS and any(read_suited(move)) else move


def play_in(move: str, wild: str) -> Play | None:
    """The play that a legal move makes; `None` for a pass, or an answer before the play."""
    if move == PASS or move in ANSWERS:
        return None
    read = read_cards(without_suits(*read_suited(move)) or move)
    return read_as(*read, wild) if read else None


def as_read(cards: str, stand_ins: str) -> list[Card]:
    """The ranks as cards, with the stand-ins last and marked."""
    return [*map(Card, without(cards, stand_ins)), *(Card(rank, WILD) for rank in stand_ins)]


def written(cards: Sequence[Card]) -> Phrase:
    """As `spelled`, with each stand-in in brackets."""
    usual = (f"({c.label})" if c.suit == WILD else c.label for c in cards if c.rank not in JOKERS)
    return with_jokers(" ".join(usual), "".join(card.rank for card in cards))


def briefly(move: str) -> Phrase:
    """A legal move. A play is its cards, with any that it carries last."""
    if move in BIDS[1:]:
        return Phrase("doudizhu.said.bid", bid=BIDS.index(move))
    if move in ANSWERS or move == PASS:
        return Phrase(f"doudizhu.said.{'no_bid' if move in BIDS else move.replace(' ', '_')}")
    if (play := _play(move)) is None:
        return spelled(move)
    order = main_first(play)
    return written(sorted(as_read(play.cards, play.stand_ins), key=lambda c: order.index(c.rank)))


def described(move: str) -> Phrase:
    """A legal move. A play is named too."""
    if play := _play(move):
        return Phrase("doudizhu.said.play", cards=briefly(move), kind=kind_name(play))
    return briefly(move)


def _play(move: str) -> Play | None:
    """As far as the move alone tells: four wild cards read as a usual bomb."""
    return play_in(move, WILD)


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
    topics = {
        "no_shuffle": rules.deal.shuffle == "none",
        first: True,
        "wild": rules.plays.wild,
        "doubling": bidding.doubling,
        "open_hand": bidding.open_hand,
    }
    return [topic for topic, there in topics.items() if there]
