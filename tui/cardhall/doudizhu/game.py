"""Dou Dizhu's face to the rest of Cardhall."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from cardhall.cards import DECK, JOKERS, Card, check_copies, shuffled
from cardhall.doudizhu.legality import BIDS, kind_name
from cardhall.doudizhu.plays import PASS, play_of
from cardhall.doudizhu.round import DouDizhuRound
from cardhall.doudizhu.rules import DouDizhuRules
from cardhall.doudizhu.scoring import SEATS
from cardhall.doudizhu.view import DouDizhuView
from cardhall.errors import CardhallError, quoted
from cardhall.game import Deal, Game, Review, Spot
from cardhall.language import Phrase


class DouDizhu(Game[DouDizhuRules, DouDizhuView]):
    name = "doudizhu"
    rules_type = DouDizhuRules
    move_kinds = ("bid", "play", "chain", "bomb", "rocket", PASS)
    bot_levels = ("easy", "normal", "expert")
    special = "spring"
    random_first_seat = True
    advises_among_people = False
    file_keys = ("bids", "moves")

    def seats(self, rules: DouDizhuRules) -> range:
        return range(SEATS, SEATS + 1)

    def wager_refusal(
        self, rules: DouDizhuRules, spots: Sequence[Spot], bankroll: int
    ) -> Phrase | None:
        return Phrase("doudizhu.refused.no_bets") if list(spots) != [Spot(0)] else None

    def summary(self, rules: DouDizhuRules) -> list[Phrase]:
        keys = {
            "bombs": rules.scoring.bombs_double,
            "spring": rules.scoring.spring_doubles,
            "fours": rules.plays.four_with_two,
        }
        return [Phrase(f"doudizhu.rule.{key}_{'on' if on else 'off'}") for key, on in keys.items()]

    def shuffle(self, rules: DouDizhuRules, rng: Random) -> list[Card]:
        return shuffled([*DECK, *map(Card, JOKERS)], rng)

    def check_cards(self, rules: DouDizhuRules, cards: Sequence[Card]) -> None:
        check_copies(cards, 1, jokers=True)

    def start(self, deal: Deal[DouDizhuRules]) -> DouDizhuRound:
        return DouDizhuRound(deal)

    def deals_again(self, view: DouDizhuView) -> bool:
        return view.landlord is None

    def bot_move(self, view: DouDizhuView, level: str) -> str:
        from cardhall.doudizhu.advice import hints

        return hints(view, level)[0].move

    def review(self, deal: Deal[DouDizhuRules], moves: Sequence[str], seat: int) -> Review:
        from cardhall.doudizhu.advice import review

        return review(deal, moves, seat)

    def describe(self, move: str) -> Phrase:
        if move in BIDS:
            bid = BIDS.index(move)
            return Phrase("doudizhu.said.bid", bid=bid) if bid else Phrase("doudizhu.said.no_bid")
        if move != PASS and (play := play_of(move)):
            return Phrase("doudizhu.said.play", cards=move, kind=kind_name(play))
        return Phrase("doudizhu.said.pass")

    def public_view(self, view: DouDizhuView) -> dict[str, Any]:
        standing = view.to_beat.play if view.to_beat and view.phase != "over" else None
        return {
            "hand": list(map(str, view.hand)),
            "counts": list(view.counts),
            "landlord": view.landlord,
            "kitty": list(map(str, view.kitty)),
            "to_beat": standing.cards if standing else None,
        }

    def write_moves(self, moves: Sequence[str]) -> dict[str, list[Any]]:
        return {
            "bids": [BIDS.index(move) for move in moves if move in BIDS],
            "moves": [move for move in moves if move not in BIDS],
        }

    def read_moves(self, keys: Mapping[str, Sequence[str]]) -> list[str]:
        moves = keys.get("moves", ())
        for move in moves:
            if move.lower().startswith("bid"):
                raise CardhallError(Phrase("doudizhu.refused.bid_in_moves", found=quoted(move)))
        return [*(f"bid {bid}" for bid in keys.get("bids", ())), *moves]


GAME = DouDizhu()
