"""A deal as one seat saw it. The others' cards are known only as they are played."""

from collections.abc import Sequence

from msgspec.structs import replace

from cardhall.core.cards import UNKNOWN, Card, check_copies, format_cards, known
from cardhall.core.errors import CardhallError, quoted
from cardhall.core.game import Deal
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import ANSWERS, SEATS
from cardhall.doudizhu.engine.events import HAND, KITTY
from cardhall.doudizhu.engine.legality import read_cards, read_suited, without_suits
from cardhall.doudizhu.engine.ranks import PACK, in_order, ranks_of, spelled, without
from cardhall.doudizhu.engine.round import DouDizhuRound, completed
from cardhall.doudizhu.engine.rules import DouDizhuRules


def remember(
    deal: Deal[DouDizhuRules],
    player: list[Card],
    kitty: list[Card],
    wild: str,
    moves: Sequence[str],
    seat: int,
) -> tuple[list[Card], list[str]]:
    """The moves may stop before the end."""
    if seat >= SEATS:
        raise CardhallError(Phrase("hands.no_seat", seat=seat + 1, count=SEATS))
    drawn = [Card(wild) if wild else UNKNOWN] * deal.rules.plays.wild
    bidding = DouDizhuRound(replace(deal, cards=[UNKNOWN] * len(PACK) + drawn))
    kitty = known(kitty)
    for move in moves:
        if bidding.view(None).phase == "playing" or bidding.refusal(move):
            break
        bidding.apply(move)
    landlord, asked = bidding.view(None).landlord, len(bidding.moves)
    if len(kitty) != KITTY and (kitty or landlord is not None):
        raise refusal("kitty", found=len(kitty))
    if landlord is not None and UNKNOWN in drawn:
        raise refusal("wild")
    if landlord == seat and len(player) == HAND + KITTY:
        player = _less(player, kitty)
    if len(player) != HAND or UNKNOWN in player:
        raise refusal("player", found=len(known(player)))
    check_copies([*player, *kitty], 1, jokers=True)
    hands, made = [[] if n != seat else player for n in range(SEATS)], list(moves)
    unseen, in_kitty = without(PACK, ranks_of([*player, *kitty])), ranks_of(kitty)
    for turn, move in enumerate(moves[asked:] if landlord is not None else ()):
        who = ((landlord or 0) + turn) % SEATS
        if who == seat or move in ANSWERS:
            continue
        unsuited = without_suits(*read_suited(move)) or move
        if not (read := read_cards(unsuited)):
            continue
        made[asked + turn] = unsuited
        ranks = in_order(without(*read) + wild * len(read[1]))
        if who == landlord:
            ranks, in_kitty = without(ranks, in_kitty), without(in_kitty, ranks)
        reason = None
        if missing := without(ranks, unseen):
            reason = Phrase("doudizhu_study.refused.none_left", cards=spelled(missing))
        elif len(hands[who]) + len(ranks) > HAND:
            reason = Phrase("doudizhu_study.refused.too_many", seat=who + 1)
        if reason:
            number = asked + turn + 1
            raise CardhallError(
                Phrase("hands.at_move", number=number, move=quoted(move), reason=reason)
            )
        unseen = without(unseen, ranks)
        hands[who] += map(Card, ranks)
    cards = [card for hand in hands for card in [*hand, *[UNKNOWN] * HAND][:HAND]]
    return [*cards, *(kitty or [UNKNOWN] * KITTY), *drawn], made


def held(deal: Deal[DouDizhuRules], seat: int) -> dict[str, str]:
    hands = {
        "player": deal.cards[seat * HAND :][:HAND],
        "kitty": known(deal.cards[SEATS * HAND : len(PACK)]),
        "wild": known(deal.cards[len(PACK) :]),
    }
    return {
        key: format_cards(cards).replace(" ", " " * any(card.suit for card in cards))
        for key, cards in hands.items()
        if cards
    }


def without_unknown(deal: Deal[DouDizhuRules]) -> Sequence[Card]:
    """Where only one seat has cards that it never played, they are the rest of the pack."""
    if len({place // HAND for place, card in enumerate(deal.cards) if card == UNKNOWN}) > 1:
        raise refusal("unknown")
    return completed(deal.cards)


def refusal(reason: str, **values: object) -> CardhallError:
    return CardhallError(Phrase(f"doudizhu_study.refused.{reason}", **values))


def _less(cards: list[Card], gone: list[Card]) -> list[Card]:
    """A card that matches to the suit goes before one that only shares its rank."""
    rest = list(cards)
    for card in gone:
        if alike := [other for other in rest if other.rank == card.rank]:
            rest.remove(card if card in alike else alike[0])
    return rest
