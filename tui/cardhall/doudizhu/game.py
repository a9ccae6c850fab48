"""Dou Dizhu's face to the rest of Cardhall."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from cardhall.core.cards import DECK, JOKERS, Card, check_copies, shuffled
from cardhall.core.game import CHART, DailyHand, Deal, Game, Review, Spot, Standard
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.file_keys import FILE_KEYS, read_moves, write_moves
from cardhall.doudizhu.engine.plays import PASS
from cardhall.doudizhu.engine.round import DouDizhuRound
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import bare, described
from cardhall.doudizhu.engine.view import DouDizhuView


class DouDizhu(Game[DouDizhuRules, DouDizhuView]):
    name = "doudizhu"
    rules_type = DouDizhuRules
    view_type = DouDizhuView
    daily_preset = "doudizhu"
    move_kinds = ("bid", "grab", "double", "open", "play", "chain", "bomb", "rocket", PASS)
    bot_levels = ("easy", "normal", "expert")
    special = "spring"
    random_first_seat = True
    advises_among_people = False
    deals_at_once = True
    roles: ClassVar[Mapping[str, str]] = {
        f"doudizhu.summary.{role}_{result}": f"doudizhu.wins_as.{role}"
        for role in ("landlord", "peasant")
        for result in ("won", "lost")
    }
    file_keys = FILE_KEYS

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
        added = {
            "grab": rules.bidding.style == "grab",
            "doubling": rules.bidding.doubling,
            "open_hand": rules.bidding.open_hand,
            "cap": rules.scoring.cap != "none",
        }
        return [
            *(Phrase(f"doudizhu.rule.{k}", cap=rules.scoring.cap) for k, on in added.items() if on),
            *(Phrase(f"doudizhu.rule.{key}_{'on' if on else 'off'}") for key, on in keys.items()),
        ]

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

    def forced_move(self, view: DouDizhuView) -> str | None:
        return PASS if view.must_pass else None

    def review(
        self, deal: Deal[DouDizhuRules], moves: Sequence[str], seat: int, standard: Standard = CHART
    ) -> Review:
        from cardhall.doudizhu.advice import review

        return review(deal, list(map(bare, moves)), seat)

    def describe(self, move: str) -> Phrase:
        return described(move)

    def bare_move(self, move: str) -> str:
        return bare(move)

    def public_view(self, view: DouDizhuView) -> dict[str, Any]:
        standing = view.to_beat.play if view.to_beat and view.phase != "over" else None
        shown = None if view.landlord is None else view.hands[view.landlord]
        return {
            "hand": list(map(str, view.hand)),
            "counts": list(view.counts),
            "landlord": view.landlord,
            "kitty": list(map(str, view.kitty)),
            "phase": view.phase,
            "doubles": list(view.doubles),
            "open_hand": list(map(str, shown or ())) if view.stake.open_hand else None,
            "to_beat": standing.cards if standing else None,
        }

    def write_moves(self, moves: Sequence[str]) -> dict[str, Any]:
        return write_moves(moves)

    def daily_hands(self, rules: DouDizhuRules, rng: Random) -> list[DailyHand]:
        from cardhall.doudizhu.daily import choose_hands

        return choose_hands(rules, lambda: self.shuffle(rules, rng), rng)

    def daily_score(self, rules: DouDizhuRules, hand: DailyHand, moves: Sequence[str]) -> int:
        from cardhall.doudizhu.daily import score

        return score(rules, hand, moves)

    def read_moves(self, rules: DouDizhuRules, keys: Mapping[str, Any]) -> list[str]:
        return read_moves(rules.bidding, keys)


GAME = DouDizhu()
