"""Every key of a blackjack preset. The checks, the schema and the editor are made from this."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Literal
from unicodedata import normalize

from msgspec import Meta, Struct, field

from cardhall.game import Rules, aliases
from cardhall.language import Phrase


def read_ratio(found: object) -> str:
    """People write 3:2 as "3/2", "3 to 2", "1.5:1" and 1.5 too."""
    text = normalize("NFKC", str(found)).strip().lower()
    text = re.sub(r"\s*(?:to|[:/∶比対-])\s*", ":", _RATIO_WORDS.get(text, text))
    if decimal := re.fullmatch(r"(\d(?:[.,]\d{1,2})?)(:1)?", text):
        ratio = Fraction(decimal[1].replace(",", "."))
        # Alone, 3.2 and 6.5 are more likely slips for 3:2 and 6:5, and 2.5 may count the stake.
        if decimal[2] or (1 <= ratio <= 2 and ratio.denominator <= 5) or ratio.denominator == 1:
            return f"{ratio.numerator}:{ratio.denominator}"
    return text


def read_chips(found: object) -> object:
    return found.strip().lstrip("$€£¥＄￥") if isinstance(found, str) else found


_RATIO_WORDS = {"even": "1:1", "even money": "1:1", "false": "none", "no": "none", "off": "none"}
USUAL_RATIOS = ("none", "1:1", "6:5", "7:5", "3:2", "2:1")
Chips = Annotated[int, Meta(ge=1, le=999_999_999, extra={"read": read_chips})]
Share = Annotated[float, Meta(ge=0, le=0.9)]
Ratio = Annotated[
    str,
    Meta(
        pattern="^(none|[1-9][0-9]{0,3}:[1-9][0-9]{0,3})$",
        extra={"allowed": "files.allowed.ratio", "read": read_ratio, "usual": USUAL_RATIOS},
    ),
]


class ShoeRules(Struct, frozen=True, kw_only=True):
    decks: Annotated[
        Annotated[int, Meta(ge=1, le=8)] | Literal["infinite"],
        aliases(
            {"infinite": "inf ∞ unlimited"} | {n: f"{n}d {n}deck {n}decks" for n in range(1, 9)}
        ),
    ] = 6
    penetration: Share = 0.75
    face_down: bool = False


class Dealer(Struct, frozen=True, kw_only=True):
    soft_17: Annotated[
        Literal["stand", "hit"], aliases({"stand": "s17 stands", "hit": "h17 hits"})
    ] = "stand"
    hole_card: Annotated[
        Literal["peek", "no-peek"], aliases({"peek": "peeks american", "no-peek": "enhc european"})
    ] = "peek"
    free_draw: Literal["never", "soft", "always"] = "never"


class PlayerRules(Struct, frozen=True, kw_only=True):
    double: Annotated[
        Literal["any", "9-11", "10-11", "none"],
        aliases({"any": "doa da2 any2 anytwo", "9-11": "d9 9,10,11", "10-11": "d10 10,11"}),
    ] = "any"
    double_after_split: bool = True
    max_hands: Annotated[int, Meta(ge=1, le=4)] = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    hit_soft_21: bool = False
    surrender: Annotated[
        Literal["none", "late", "early"], aliases({"none": "ns", "late": "ls", "early": "es"})
    ] = "none"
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
    shoe: ShoeRules = field(default_factory=ShoeRules)
    dealer: Dealer = field(default_factory=Dealer)
    player: PlayerRules = field(default_factory=PlayerRules)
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
