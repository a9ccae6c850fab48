"""Every key of a blackjack preset. The checks, the schema and the editor are made from this."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Literal
from unicodedata import normalize

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr, replace

from cardhall.blackjack.engine.amounts import Chips, Ratio, fraction
from cardhall.blackjack.engine.paytable import Lines, SideBet
from cardhall.core.cards import DECK, Card, check_copies
from cardhall.core.errors import CardhallError
from cardhall.core.game import Rules, aliases
from cardhall.core.language import Phrase

_WITHOUT_TENS = tuple(card for card in DECK if card.rank != "T")
_EVERY_ROUND = r"(?i)csm|continuous([ -]shuffl(e|er|ing)( machine)?)?|(every|each)[ -](round|hand)"
_HARD_TOTAL = "([2-9]|1[0-9]|2[01])"
_DOUBLE_WORDS = {
    **dict.fromkeys(("doa", "da2", "any2", "anytwo"), "any"),
    **dict.fromkeys(("false", "no", "off", "never"), "none"),
    "d8": "8-11",
    "d9": "9-11",
    "d10": "10-11",
}


def _read_penetration(found: object) -> object:
    """A continuous shuffling machine deals each round from a full shoe."""
    text = normalize("NFKC", found).strip() if isinstance(found, str) else ""
    return 0 if re.fullmatch(_EVERY_ROUND, text) else found


def _read_double(found: object) -> str:
    """People write "9-11" as "9 to 11", "9,10,11", [9, 11] and "D9" too, and "11-11" as 11."""
    word = re.sub(r"[\s_‐–—-]+", "", text := normalize("NFKC", str(found)).lower())
    if word in _DOUBLE_WORDS:
        return _DOUBLE_WORDS[word]
    if not re.fullmatch(r"(hard|to|only|or|and|[\d,、/~〜\[\]]){1,80}", word):
        return word
    totals = [int(number) for number in re.findall(r"[12]\d|\d", text)]
    listed = totals and totals == [*range(totals[0], totals[-1] + 1)]
    return f"{totals[0]}-{totals[-1]}" if listed or _is_range(totals, text) else ""


def _is_range(totals: Sequence[int], text: str) -> bool:
    """ "9 or 11" is none."""
    return len(totals) == 2 and totals[0] < totals[1] and not re.search("or|and", text)


class ShoeRules(Struct, frozen=True, kw_only=True):
    decks: Annotated[
        Annotated[int, Meta(ge=1, le=8)] | Literal["infinite"],
        aliases(
            {"infinite": "inf ∞ unlimited"} | {n: f"{n}d {n}deck {n}decks" for n in range(1, 9)}
        ),
    ] = 6
    penetration: Annotated[float, Meta(ge=0, le=0.9, extra={"read": _read_penetration})] = 0.75
    face_down: bool = False
    pip_tens: bool = True


class Dealer(Struct, frozen=True, kw_only=True):
    soft_17: Annotated[
        Literal["stand", "hit"], aliases({"stand": "s17 stands", "hit": "h17 hits"})
    ] = "stand"
    hole_card: Annotated[
        Literal["peek", "no-peek", "original-bets-only", "exposed"],
        aliases(
            {"peek": "peeks american", "no-peek": "enhc european", "original-bets-only": "obo"}
        ),
    ] = "peek"
    free_draw: Literal["never", "soft", "always"] = "never"
    pushes_on_22: bool = False


class PlayerRules(Struct, frozen=True, kw_only=True):
    double: Annotated[
        str,
        Meta(
            pattern=f"^(any|none|{_HARD_TOTAL}-{_HARD_TOTAL})$",
            extra={
                "allowed": "blackjack.allowed.double",
                "read": _read_double,
                "usual": ("any", "9-11", "10-11", "none"),
            },
        ),
    ] = "any"
    double_after_split: bool = True
    max_hands: Annotated[int, Meta(ge=1, le=4)] = 4
    resplit_aces: bool = False
    hit_split_aces: bool = False
    hit_soft_21: bool = False
    surrender: Annotated[
        Literal["none", "late", "early", "early-ten"],
        aliases({"none": "ns", "late": "ls", "early": "es", "early-ten": "es10 early10"}),
    ] = "none"
    insurance: bool = True
    double_any_cards: bool = False
    rescue: bool = False
    free_doubles: bool = False
    free_splits: bool = False

    @property
    def double_totals(self) -> range | None:
        """The hard totals that doubling is kept to, if it is."""
        low, _, high = self.double.partition("-")
        return range(int(low), int(high) + 1) if high else None


class Payout(Struct, frozen=True, kw_only=True):
    blackjack: Ratio = "3:2"
    ties: Literal["push", "more-cards", "dealer"] = "push"
    five_cards: Literal["none", "twenty-one", "win"] = "none"
    charlie: Annotated[int, Meta(ge=5, le=8)] | Literal["none"] = "none"
    twenty_one_wins: bool = False
    natural_wins_ties: bool = False
    bonuses: Lines = ()

    def __post_init__(self) -> None:
        """A whole hand is a pair only while it has two cards, unless the line says otherwise."""
        lines = (
            replace(line, count=line.count or 2) if line.ranks == "pair" else line
            for line in self.bonuses
        )
        force_setattr(self, "bonuses", tuple(lines))

    @property
    def by_size(self) -> bool:
        """Whether the number of cards in a hand can decide it."""
        return self.five_cards != "none" or self.charlie != "none" or self.ties == "more-cards"


class Stakes(Struct, frozen=True, kw_only=True):
    mode: Literal["chips", "points"] = "chips"
    min: Chips = 10
    max: Chips = 500
    step: Chips = 5
    bankroll: Chips = 1000
    max_spots: Annotated[int, Meta(ge=1, le=7)] = 3


class BlackjackRules(Rules, frozen=True, kw_only=True):
    game: str = "blackjack"
    shoe: ShoeRules = field(default_factory=ShoeRules)
    dealer: Dealer = field(default_factory=Dealer)
    player: PlayerRules = field(default_factory=PlayerRules)
    payout: Payout = field(default_factory=Payout)
    stakes: Stakes = field(default_factory=Stakes)
    side_bets: dict[str, SideBet] = field(default_factory=dict)
    """As written: one without lines takes away the one that a preset inherits."""

    def __hash__(self) -> int:
        return hash((self.name, self.shoe, self.dealer, self.player, self.payout, self.stakes))

    @property
    def offered(self) -> dict[str, SideBet]:
        """The side bets that can be placed, by id, each with a name."""
        bets = self.side_bets.items()
        return {key: bet if bet.name else replace(bet, name=key) for key, bet in bets if bet.lines}

    @property
    def deck(self) -> tuple[Card, ...]:
        """One of the shoe's decks."""
        return DECK if self.shoe.pip_tens else _WITHOUT_TENS

    @property
    def decks(self) -> int | None:
        """`None` for the infinite deck."""
        return None if isinstance(self.shoe.decks, str) else self.shoe.decks

    @property
    def remembers(self) -> bool:
        """Whether one round's cards stay out for the next, so that a count means something."""
        return self.decks is not None and self.shoe.penetration > 0

    @property
    def naturals(self) -> bool:
        return self.payout.blackjack != "none"

    @property
    def natural_pays(self) -> Fraction:
        """Without naturals, two cards of 21 win 1:1 like any other hand."""
        return fraction(self.payout.blackjack if self.naturals else "1:1")

    @property
    def peeks(self) -> bool:
        return self.naturals and self.dealer.hole_card == "peek"

    @property
    def exposed(self) -> bool:
        return self.dealer.hole_card == "exposed"

    @property
    def insures(self) -> bool:
        """Whether insurance is offered against an ace."""
        return self.naturals and self.player.insurance and not self.exposed

    @property
    def for_points(self) -> bool:
        return self.stakes.mode == "points"

    def check_cards(self, cards: Sequence[Card]) -> None:
        """Raise unless the shoe can give them all."""
        if not self.shoe.pip_tens and any(card.rank == "T" for card in cards):
            raise CardhallError(Phrase("blackjack.refusal.no_tens"))
        check_copies(cards, self.decks)
