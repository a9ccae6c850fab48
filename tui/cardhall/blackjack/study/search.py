"""A hand's situations, as tags such as "h16/K" and "=88/K", and the searches that find them."""

import re
from collections.abc import Iterable

from cardhall.blackjack.engine.events import Dealt, Moved, RoundState, Stake
from cardhall.blackjack.engine.round import BlackjackRound
from cardhall.core.cards import RANKS, Card, parse_cards
from cardhall.core.errors import CardhallError
from cardhall.core.game import Situations
from cardhall.core.language import Phrase

_VERSUS = re.compile(r"against|versus|vs?\.?|[对対]")
_KINDS = {"h": "hard h 硬 ハード", "s": "soft s 软 ソフト"}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_TOTAL = re.compile(rf"({'|'.join(_KIND_OF)})?\s*([4-9]|1[0-9]|2[01])点?")
_TENS = "[TJQK]"


def situations(hand: BlackjackRound, seat: int) -> Situations:
    state, tags = RoundState([Stake(1)] * hand.seats), set[str]()
    dealt = []
    for event in hand.events:
        if isinstance(event, Moved) and event.seat == seat:
            held, up = state.seats[seat].hands[event.hand], state.dealer.cards[0].rank
            points, soft = held.total
            tags |= {f"{'s' if soft else 'h'}{points}/{up}", f"={''.join(_ranks(held.cards))}/{up}"}
        elif isinstance(event, Dealt) and event.seat == seat:
            dealt.append(event.card.label)
        state.take(event)
    cards, up = " ".join(dealt[:2]), state.dealer.cards[0].label
    return Situations(Phrase("blackjack_study.opening", cards=cards, up=up), frozenset(tags))


def search_pattern(text: str) -> str | None:
    """A 10 or a T is any card worth ten."""
    hand, *against = map(str.strip, _VERSUS.split(text, maxsplit=1))
    up = _cards(re.sub(r"^an? (?=\S)", "", against[0])) if against else None
    if up is not None and len(up) != 1:
        return None
    end = f"/{_pattern(up) if up else '?'}"
    if total := _TOTAL.fullmatch(hand):
        return f" {_KIND_OF.get(total[1], '[hs]')}{total[2]}{end} "
    if len(cards := _cards(hand)) > 1:
        return f" ={_pattern(cards)}{end} "
    return f"{end} " if up and not hand else None


def _cards(text: str) -> list[Card]:
    """A word such as "task" is for the notes, though it could be read as cards."""
    if re.fullmatch(r"[a-z]{3,}", text):
        return []
    try:
        cards = parse_cards(text)
    except CardhallError:
        return []
    return cards if all(card.rank in RANKS for card in cards) else []


def _ranks(cards: Iterable[Card]) -> list[str]:
    return sorted((card.rank for card in cards), key=RANKS.index)


def _pattern(cards: list[Card]) -> str:
    ranks = "".join(_ranks(cards))
    return re.sub(_TENS, _TENS, ranks) if "T" in ranks else ranks
