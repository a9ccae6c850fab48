"""Every key of a blackjack preset. The checks, the schema and the editor are made from this."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from cardhall.game import Rules
from cardhall.language import Phrase


def read_ratio(text: str) -> str:
    """People write 3:2 as "3/2" and "3 to 2" too."""
    return re.sub(r"\s*(?:to|[:/])\s*", ":", text.lower())


USUAL_RATIOS = ("none", "1:1", "6:5", "7:5", "3:2", "2:1")
Chips = Annotated[int, Meta(ge=1, le=999_999_999)]
Share = Annotated[float, Meta(ge=0, le=0.9)]
Ratio = Annotated[
    str,
    Meta(
        pattern="^(none|[1-9][0-9]{0,3}:[1-9][0-9]{0,3})$",
        extra={"form": "ratio", "read": read_ratio, "usual": USUAL_RATIOS},
    ),
]


class Shoe(Struct, frozen=True, kw_only=True):
    decks: Annotated[int, Meta(ge=1, le=8)] | Literal["infinite"] = 6
    penetration: Share = 0.75
    face_down: bool = False


class Dealer(Struct, frozen=True, kw_only=True):
    soft_17: Literal["stand", "hit"] = "stand"
    hole_card: Literal["peek", "no-peek"] = "peek"
    free_draw: Literal["never", "soft", "always"] = "never"


class Player(Struct, frozen=True, kw_only=True):
    double: Literal["any", "9-11", "10-11", "none"] = "any"
    double_after_split: bool = True
    max_hands: Annotated[int, Meta(ge=1, le=4)] = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    hit_soft_21: bool = False
    surrender: Literal["none", "late", "early"] = "none"
    insurance: bool = True


class Payout(Struct, frozen=True, kw_only=True):
    blackjack: Ratio = "3:2"
    ties: Literal["push", "more-cards", "dealer"] = "push"
    five_cards: Literal["none", "twenty-one", "win"] = "none"


class Stakes(Struct, frozen=True, kw_only=True):
    mode: Literal["chips", "points"] = "chips"
    min: Chips = 10
    max: Chips = 500
    step: Chips = 5
    bankroll: Chips = 1000


class BlackjackRules(Rules, frozen=True, kw_only=True):
    game: str = "blackjack"
    shoe: Shoe = field(default_factory=Shoe)
    dealer: Dealer = field(default_factory=Dealer)
    player: Player = field(default_factory=Player)
    payout: Payout = field(default_factory=Payout)
    stakes: Stakes = field(default_factory=Stakes)

    @property
    def decks(self) -> int | None:
        """`None` for the infinite deck."""
        return None if isinstance(self.shoe.decks, str) else self.shoe.decks

    @property
    def naturals(self) -> bool:
        return self.payout.blackjack != "none"

    @property
    def natural_pays(self) -> Fraction:
        """Without naturals, two cards of 21 win 1:1 like any other hand."""
        return (
            Fraction(*map(int, self.payout.blackjack.split(":"))) if self.naturals else Fraction(1)
        )

    @property
    def peeks(self) -> bool:
        return self.naturals and self.dealer.hole_card == "peek"

    @property
    def for_points(self) -> bool:
        return self.stakes.mode == "points"


def contradictions(rules: BlackjackRules) -> Iterator[tuple[str, Phrase]]:
    """A rule that another only makes idle is no contradiction."""
    one_hand = ("player.max_hands", "1", rules.player.max_hands == 1)
    needs: list[tuple[str, str, list[tuple[str, str, bool]]]] = []
    if rules.dealer.free_draw != "never":
        needs.append(("dealer.free_draw", rules.dealer.free_draw, [one_hand]))
    if rules.for_points:
        no_chips = [
            ("payout.blackjack", '"none"', not rules.naturals),
            ("player.double", '"none"', rules.player.double == "none"),
            one_hand,
            ("player.surrender", '"none"', rules.player.surrender == "none"),
        ]
        needs.append(("stakes.mode", "points", no_chips))
    for key, value, others in needs:
        for other, wanted, met in others:
            if not met:
                yield key, Phrase("blackjack.clash.needs", value=value, other=other, wanted=wanted)
    stakes = rules.stakes
    if stakes.min > stakes.max:
        yield "stakes.min", Phrase("blackjack.clash.min_above_max", min=stakes.min, max=stakes.max)
    if stakes.bankroll < stakes.min:
        reason = Phrase("blackjack.clash.bankroll", bankroll=stakes.bankroll, min=stakes.min)
        yield "stakes.bankroll", reason
