"""Dou Dizhu's face to the rest of Cardhall."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from cardhall.core.cards import DECK, JOKERS, Card, check_copies, format_cards, known, shuffled
from cardhall.core.errors import CardhallError
from cardhall.core.game import (
    CHART,
    DailyHand,
    Deal,
    Game,
    GameRound,
    Review,
    Situations,
    Spot,
    Standard,
)
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.bidding import SEATS
from cardhall.doudizhu.engine.file_keys import FILE_KEYS, read_moves, read_wild, write_moves
from cardhall.doudizhu.engine.plays import PASS, move_of
from cardhall.doudizhu.engine.ranks import PACK, ranks_of
from cardhall.doudizhu.engine.round import DouDizhuRound, wild_of
from cardhall.doudizhu.engine.rules import DouDizhuRules
from cardhall.doudizhu.engine.spelling import bare, briefly, described
from cardhall.doudizhu.engine.unshuffled import unshuffled
from cardhall.doudizhu.engine.view import DouDizhuView
from cardhall.doudizhu.engine.wild import WILD_RANKS
from cardhall.doudizhu.study import remembered, search
from cardhall.doudizhu.study.entry import DouDizhuEntry


class DouDizhu(Game[DouDizhuRules, DouDizhuView]):
    name = "doudizhu"
    rules_type = DouDizhuRules
    view_type = DouDizhuView
    daily_preset = "doudizhu"
    featured = ("doudizhu", "doudizhu-grab")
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
    held_keys = ("player", "kitty")
    drawn_keys = ("wild",)
    solves = True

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
            "wild": rules.plays.wild,
            "no_shuffle": rules.deal.shuffle == "none",
            "quadruple": rules.scoring.bombs_double and rules.scoring.hard_bombs_quadruple,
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
        full = rules.deal.shuffle == "full"
        pack = shuffled([*DECK, *map(Card, JOKERS)], rng) if full else unshuffled(rng)
        return [*pack, Card(rng.choice(WILD_RANKS))] if rules.plays.wild else pack

    def check_cards(self, rules: DouDizhuRules, cards: Sequence[Card]) -> None:
        rest = list(cards)
        if rules.plays.wild and len(rest) == len(PACK):
            raise CardhallError(Phrase("doudizhu.refused.wild.missing"))
        if rules.plays.wild and rest[len(PACK) :]:
            read_wild(rules, known([rest.pop(len(PACK))]))
        check_copies(rest, 1, jokers=True)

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

    def situations(self, hand: GameRound[DouDizhuView], seat: int) -> Situations:
        return search.situations(hand.view(seat))

    def search_pattern(self, text: str) -> str | None:
        return search.search_pattern(text)

    def remember(
        self,
        deal: Deal[DouDizhuRules],
        held: Mapping[str, list[Card]],
        moves: Sequence[str],
        seat: int,
    ) -> tuple[list[Card], list[str]]:
        wild = ranks_of(read_wild(deal.rules, held.get("wild", ())))
        return remembered.remember(deal, held["player"], held["kitty"], wild, moves, seat)

    def held(self, deal: Deal[DouDizhuRules], moves: Sequence[str], seat: int) -> dict[str, str]:
        return remembered.held(deal, seat)

    def entry(self, deal: Deal[DouDizhuRules]) -> DouDizhuEntry:
        return DouDizhuEntry(deal)

    def without_unknown(self, deal: Deal[DouDizhuRules], spare: Iterator[Card]) -> Sequence[Card]:
        return remembered.without_unknown(deal)

    def solve(self, view: DouDizhuView) -> Phrase:
        from cardhall.doudizhu.endgames.three import solve_view

        return solve_view(view)

    def describe(self, move: str) -> Phrase:
        return described(move)

    def briefly(self, move: str) -> Phrase:
        return briefly(move)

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
            "to_beat": move_of(standing) if standing else None,
            "wild": view.wild or None,
        }

    def write_cards(self, deal: Deal[DouDizhuRules]) -> dict[str, str]:
        keys = {"cards": format_cards(deal.cards[: len(PACK)])}
        return keys | {"wild": wild} if (wild := wild_of(deal)) else keys

    def read_cards(
        self, rules: DouDizhuRules, cards: list[Card], drawn: Mapping[str, list[Card]]
    ) -> list[Card]:
        if not (wild := read_wild(rules, drawn["wild"])):
            return cards
        check_copies(cards, 1, jokers=True)
        return cards + wild if len(cards) == len(PACK) else cards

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
