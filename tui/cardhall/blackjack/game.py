"""Blackjack, as the hall sees it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from cardhall.blackjack.coach import advise, house_edge
from cardhall.blackjack.coach.review import review
from cardhall.blackjack.coach.shipped_edges import EDGES, fingerprint
from cardhall.blackjack.coach.side_odds import side_bet_edges
from cardhall.blackjack.coach.standards import chart_move
from cardhall.blackjack.daily import choose_hands, score
from cardhall.blackjack.engine.contradictions import contradictions
from cardhall.blackjack.engine.hand import Move
from cardhall.blackjack.engine.round import BlackjackRound
from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.engine.stakes import most_spots, seat_counts, wager_refusal
from cardhall.blackjack.engine.summary import summary
from cardhall.blackjack.engine.view import BlackjackView, HandView
from cardhall.blackjack.study import remembered, search
from cardhall.blackjack.study.entry import BlackjackEntry
from cardhall.core.cards import Card, shuffled
from cardhall.core.game import (
    CHART,
    DailyHand,
    Deal,
    Game,
    GameRound,
    Limits,
    Review,
    SideLimit,
    Situations,
    Spot,
    Standard,
)
from cardhall.core.language import Phrase

# The infinite deck is drawn anew for each round, in a number that seven seats do not get through.
INFINITE_DRAW = 160


class Blackjack(Game[BlackjackRules, BlackjackView]):
    name = "blackjack"
    rules_type = BlackjackRules
    view_type = BlackjackView
    daily_preset = "vegas-strip"
    featured = ("vegas-strip", "atlantic-city", "european", "macau")
    move_kinds = tuple(move.value for move in Move)
    special = "blackjack"
    held_keys = ("player", "dealer")

    def seats(self, rules: BlackjackRules) -> range:
        return seat_counts(rules)

    def limits(self, rules: BlackjackRules) -> Limits | None:
        stakes = rules.stakes
        if rules.for_points:
            return None
        beside = {key: SideLimit(bet.name, bet.max) for key, bet in rules.offered.items()}
        return Limits(
            stakes.min, stakes.max, stakes.step, stakes.bankroll, most_spots(rules), beside
        )

    def wager_refusal(
        self, rules: BlackjackRules, spots: Sequence[Spot], bankroll: int
    ) -> Phrase | None:
        return wager_refusal(rules, spots, bankroll)

    def contradictions(self, rules: BlackjackRules) -> Iterator[tuple[str, Phrase]]:
        return contradictions(rules)

    def summary(self, rules: BlackjackRules) -> list[Phrase]:
        return summary(rules)

    def shuffle(self, rules: BlackjackRules, rng: Random) -> list[Card]:
        if rules.decks is None:
            return rng.choices(rules.deck, k=INFINITE_DRAW)
        return shuffled(rules.deck * rules.decks, rng)

    def cut(self, rules: BlackjackRules) -> int:
        return math.ceil(round((rules.decks or 0) * len(rules.deck) * rules.shoe.penetration, 6))

    def check_cards(self, rules: BlackjackRules, cards: Sequence[Card]) -> None:
        rules.check_cards(cards)

    def suits_count(self, rules: BlackjackRules) -> bool:
        return any(line.suits for line in rules.payout.bonuses)

    def start(self, deal: Deal[BlackjackRules]) -> BlackjackRound:
        return remembered.start(deal)

    def staked(self, view: BlackjackView) -> int:
        return sum(view.seats[seat].staked for seat in view.mine)

    def bot_move(self, view: BlackjackView, level: str) -> str:
        return advise(view).best

    def stand_in_move(self, view: BlackjackView) -> str:
        """The chart's, of the moves that neither stake more chips nor give any up."""
        if Move.HIT not in view.legal_moves:
            return Move.STAND if Move.STAND in view.legal_moves else Move.DECLINE
        return chart_move(replace(view, answers=dict.fromkeys([Move.HIT, Move.STAND])))

    def public_view(self, view: BlackjackView) -> dict[str, Any]:
        def hand(held: HandView) -> dict[str, Any]:
            cards = [str(card) for card in held.cards if card]
            return {"cards": cards, "total": held.total.points, "soft": held.total.soft}

        return {
            "dealer": hand(view.dealer),
            "hands": [hand(own) for own in view.seats[0].hands],
            "active": view.decision.hand if view.decision else None,
        }

    def edge(self, rules: BlackjackRules) -> float:
        return house_edge(rules)

    def shipped_edge(self, rules: BlackjackRules) -> float | None:
        return EDGES.get(fingerprint(rules))

    def side_edges(self, rules: BlackjackRules) -> dict[str, float]:
        names = {key: bet.name for key, bet in rules.offered.items()}
        shared = {name for name, count in Counter(names.values()).items() if count > 1}
        return {
            f"{names[key]} ({key})" if names[key] in shared else names[key]: ev
            for key, ev in side_bet_edges(rules).items()
        }

    def review(
        self,
        deal: Deal[BlackjackRules],
        moves: Sequence[str],
        seat: int,
        standard: Standard = CHART,
    ) -> Review:
        return review(deal, moves, seat, standard)

    def situations(self, hand: GameRound[BlackjackView], seat: int) -> Situations:
        assert isinstance(hand, BlackjackRound)
        return search.situations(hand, seat)

    def search_pattern(self, text: str) -> str | None:
        return search.search_pattern(text)

    def remember(
        self,
        deal: Deal[BlackjackRules],
        held: Mapping[str, list[Card]],
        moves: Sequence[str],
        seat: int,
    ) -> tuple[list[Card], list[str]]:
        return remembered.remember(deal, held["player"], held["dealer"], moves)

    def held(self, deal: Deal[BlackjackRules], moves: Sequence[str], seat: int) -> dict[str, str]:
        return remembered.held(deal, moves)

    def entry(self, deal: Deal[BlackjackRules]) -> BlackjackEntry:
        return BlackjackEntry(deal)

    def without_unknown(self, deal: Deal[BlackjackRules], spare: Iterator[Card]) -> Sequence[Card]:
        return remembered.without_unknown(deal, spare)

    def daily_hands(self, rules: BlackjackRules, rng: Random) -> list[DailyHand]:
        return choose_hands(rules, lambda: self.shuffle(rules, rng))

    def daily_score(self, rules: BlackjackRules, hand: DailyHand, moves: Sequence[str]) -> int:
        return score(rules, hand, moves)

    def read_moves(self, rules: BlackjackRules, keys: Mapping[str, Any]) -> list[str]:
        return ["-".join(m.lower().replace("_", " ").split()) for m in keys.get("moves", ())]


GAME = Blackjack()
