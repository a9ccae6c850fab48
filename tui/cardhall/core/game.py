"""What the hall, the store and the screen know of any game.

A hand is a `Deal` and its moves. Play, resume, replay, export and review all put those through
the game's `GameRound`. Rounds are pure: no clock, no I/O and no random numbers.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest
from random import Random
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal, Protocol, TypeVar

from msgspec import Meta, Struct, to_builtins
from msgspec.structs import replace

from cardhall.core.cards import DECK, Card, check_copies, format_cards, parse_cards, shuffled
from cardhall.core.entry import Entry
from cardhall.core.language import Phrase

# Of the falls in an estimated chance to win, so many count as mistakes, if they are so large.
WORST_FALLS, LEAST_FALL = 3, 0.05


def aliases(spellings: Mapping[Any, str]) -> Meta:
    """Annotates a key with other words for each value: lower case, with no space or hyphen."""
    words = {word: value for value, words in spellings.items() for word in words.split()}
    return Meta(extra={"aliases": words})


class Rules(Struct, frozen=True, kw_only=True):
    """The keys that every preset has. A game adds one nested struct for each TOML table."""

    game: str
    name: Annotated[str, Meta(max_length=60)] = ""
    description: Annotated[str, Meta(max_length=300)] = ""


if TYPE_CHECKING:
    AnyRules = Rules
else:

    class AnyRules(ABC):  # noqa: B024
        """Marks a message's field for rules of whatever game they name. msgspec then asks us."""

    AnyRules.register(Rules)


RulesT = TypeVar("RulesT", bound=Rules)
ViewT = TypeVar("ViewT")
ViewT_co = TypeVar("ViewT_co", covariant=True)


class Spot(Struct, frozen=True):
    """One place to play a hand from, with its bets in whole chips."""

    bet: int
    side_bets: dict[str, int] = {}

    @property
    def staked(self) -> int:
        return self.bet + sum(self.side_bets.values())


class SideLimit(Struct, frozen=True):
    name: str
    max: int


class Limits(Struct, frozen=True):
    """What a table with chips allows, in whole chips."""

    min: int
    max: int
    step: int
    bankroll: int
    spots: int = 1
    """How many seats one person may play."""
    side_bets: dict[str, SideLimit] = {}
    """By id."""

    def nearest(self, bet: int) -> int:
        """The allowed bet that is closest to this one."""
        steps = (bet - self.min + self.step // 2) // self.step
        return self.min + self.step * max(0, min(steps, (self.max - self.min) // self.step))

    def fit(self, spots: Sequence[Spot], purse: int) -> tuple[Spot, ...]:
        """The allowed wager that is closest to this one, for someone with so many whole chips.

        Side bets give way first, then the last spots, and then the first spot's bet.
        """
        allowed = [
            Spot(
                self.nearest(spot.bet),
                {
                    k: min(n, self.side_bets[k].max)
                    for k, n in spot.side_bets.items()
                    if k in self.side_bets
                },
            )
            for spot in spots[: self.spots] or [Spot(0)]
        ]
        if sum(spot.staked for spot in allowed) > purse:
            allowed = [Spot(spot.bet) for spot in allowed]
        while allowed and sum(spot.bet for spot in allowed) > purse:
            allowed.pop()
        return tuple(allowed) or (Spot(self.within(purse).max),)

    def within(self, purse: int) -> "Limits":
        """With `max` lowered to what so many whole chips cover, but not below `min`."""
        covered = min(self.max, max(purse, self.min))
        return replace(self, max=covered - (covered - self.min) % self.step)


class Deal(Struct, Generic[RulesT], frozen=True):
    """Everything about a hand except its moves."""

    rules: RulesT
    cards: Sequence[Card]
    """In the order drawn. Cards left over are ignored."""
    bets: Sequence[int] = ()
    """Whole chips for each seat. In a game without bets, a 0 for each seat, or nothing."""
    bankrolls: Sequence[int] | None = None
    """Each seat's hundredths before its bet; `None` is unlimited."""
    seen: Sequence[Card] = ()
    """Cards shown earlier from the same shoe."""
    seen_from: Sequence[int] = ()
    """For each seat, how many of those were shown before it sat down."""
    side_bets: Sequence[Mapping[str, int]] = ()
    """For each seat, whole chips by side bet; nothing if no seat has one."""
    owners: Sequence[int] = ()
    """For each seat, the first that draws on the same bankroll; nothing if each has its own."""
    invented_from: int | None = None
    """In practice, the place in `cards` from which they are not those of the real shoe."""
    remembered: bool = False
    """It was played elsewhere: the table's limits do not hold, and cards may be `UNKNOWN`."""

    @property
    def spots(self) -> list[Spot]:
        pairs = zip_longest(self.bets, self.side_bets)
        return [Spot(bet, dict(beside or {})) for bet, beside in pairs]

    def seats_with(self, seat: int) -> list[int]:
        """Every seat of the person who plays this one."""
        return [n for n, owner in enumerate(self.owners) if owner == self.owners[seat]] or [seat]


class Event(Protocol):
    """One thing that happens at the table, and so one frame of its animation."""

    @property
    def kind(self) -> Literal["card", "move", "result"]:
        """Sets the pace. Each move gives exactly one "move" event, before its consequences."""

    @property
    def seat(self) -> int | None: ...


class Outcome(Struct, frozen=True):
    """What the history keeps of one seat's finished hand."""

    bet: int
    """The opening bet in hundredths; 0 in a game without bets."""
    net: int
    summary: Phrase
    """A few words for a list: "20 v 18"."""
    moves: frozenset[str]
    """The kinds of move that the seat made, from `Game.move_kinds`."""
    special: bool = False
    """A hand that the statistics count apart: a blackjack, a spring."""
    side_bet: int = 0
    side_net: int = 0
    """The part of `net` that side bets made."""


class Situations(Struct, frozen=True):
    """What the history shows and finds one seat's hand by."""

    opening: Phrase | None = None
    """For its row: "8 8 v 10"."""
    tags: frozenset[str] = frozenset()
    """Short words without spaces, for the patterns of `Game.search_pattern`."""


class GameRound(Protocol[ViewT_co]):
    """One hand in play. Seats count from 0; a move is a string, as the game spells it."""

    @property
    def events(self) -> Sequence[Event]: ...

    @property
    def moves(self) -> Sequence[str]: ...

    @property
    def seats(self) -> int: ...

    @property
    def turn(self) -> int | None:
        """The seat that must move; `None` once the hand is over."""

    @property
    def drawn(self) -> int:
        """How many of the deal's cards have been used."""

    @property
    def net(self) -> Sequence[int]:
        """Each seat's result in hundredths, once the hand is over."""

    def legal_moves(self) -> Sequence[str]: ...

    def refusal(self, move: str) -> Phrase | None:
        """Why the move is not allowed now; `None` if it is."""

    def apply(self, move: str) -> Sequence[Event]:
        """Make the move, or raise `IllegalMove` or `OutOfCards` and change nothing."""

    def view(self, seat: int | None, at: int | None = None, *, reveal: bool = False) -> ViewT_co:
        """What a seat (`None`: a watcher) knows after the first `at` events (`None`: all).

        Hidden cards are absent from it, unless `reveal` asks for them, as a replay may.
        """

    def outcome(self, seat: int) -> Outcome: ...


def summary_of(hand: GameRound[Any], seats: Sequence[int]) -> Phrase:
    """One person's finished hand, in a few words."""
    several = Phrase("hall.several_spots", count=len(seats))
    return several if seats[1:] else hand.outcome(seats[0]).summary


class Standard(Struct, frozen=True):
    """What a player's moves are judged against, in a game that gives a choice."""

    kind: Literal["chart", "count", "perfect"] = "chart"
    system: Any = None
    """The player's way of counting, which "count" goes by."""
    indices: Callable[[Any], Any] | None = None
    """Gives that system's indices for some rules, from wherever they are kept. May be slow."""


CHART = Standard()


class Verdict(Struct, frozen=True):
    """How one decision compares with the best."""

    index: int
    """The decision's place in `GameRound.moves`."""
    best: str
    cost: float
    """What the move made gave up against `best`: chips, or chance to win where `chance` is set."""
    habit: Phrase | None = None
    """The decision in general words, to group mistakes by: "stands on soft 18 against a 9"."""
    chance: float | None = None
    """An estimate of the seat's chance to win, where values cannot be exact."""
    perfect: str = ""
    more: float = 0
    """What the `perfect` move had beyond `best`, for a player who is not judged against it."""
    missed: Literal["win", "double"] | None = None
    """What `best` was certain to get, and the move made was not."""
    usual: str = ""
    """The standard's move, where the cards seen made the player's better."""
    values: Sequence[tuple[str, float]] = ()
    """The best few moves and the one made, best first, each with its value in `cost`'s units."""
    leak: str = ""
    """The message for a teacher's name for this kind of mistake: "you miss doubles"."""
    worth: float = 1
    """The chips or points that one unit of `cost` stands for."""
    noise: float = 0
    """Where values are estimated points, the least cost that is a mistake."""

    @property
    def kind(self) -> Literal["exact", "estimate", "points"]:
        return "estimate" if self.chance is not None else "points" if self.noise else "exact"


class Review(Struct, frozen=True):
    """The verdicts on one seat's hand."""

    verdicts: Sequence[Verdict]
    expected: float | None = None
    """Chips that the best play expects from this bet, where that is known exactly."""

    @property
    def mistakes(self) -> list[Verdict]:
        """Estimates are noisy, so only the largest few falls count, and what was certain."""
        falls = [v for v in self.verdicts if v.chance is not None and v.cost >= LEAST_FALL]
        worst = sorted(falls, key=lambda verdict: -verdict.cost)[:WORST_FALLS]
        worst += (verdict for verdict in self.verdicts if verdict.missed)
        return [v for v in self.verdicts if (v.cost > v.noise if v.chance is None else v in worst)]


class DailyHand(Struct, frozen=True):
    """One hand of a day's challenge."""

    cards: str
    bets: tuple[int, ...]
    seat: int = 0
    """The player's. The strongest bots take the others."""
    opening: tuple[str, ...] = ()
    """Moves that are made for everyone, before the player takes over."""

    def deal(self, rules: RulesT) -> Deal[RulesT]:
        return Deal(rules, parse_cards(self.cards), self.bets)


class Game(ABC, Generic[RulesT, ViewT]):
    """All that the rest of Cardhall can ask of a game. It holds no state."""

    name: ClassVar[str]
    """The value of a preset's `game` key, and the game's topic in the message catalogue."""
    rules_type: type[RulesT]
    view_type: type[ViewT]
    daily_preset: ClassVar[str] = ""
    """The built-in preset of its daily deal, if it has one."""
    featured: ClassVar[tuple[str, ...]] = ()
    """The few built-in presets that are offered before the rest."""
    move_kinds: ClassVar[tuple[str, ...]] = ()
    """What the history can be filtered by."""
    bot_levels: ClassVar[tuple[str, ...]] = ("normal",)
    """Some of "easy", "normal" and "expert", in that order."""
    special: ClassVar[str] = ""
    """The history's filter word for hands with `Outcome.special`, if it has any."""
    random_first_seat: ClassVar[bool] = False
    """Whether the hall draws lots for who is seat 0 in each hand."""
    advises_among_people: ClassVar[bool] = True
    """Whether a player may ask for the best move when other people are in the hand."""
    deals_at_once: ClassVar[bool] = False
    """Whether someone who sits down alone gets cards without asking."""
    roles: ClassVar[Mapping[str, str]] = {}
    """The label of each role whose wins are counted apart, by the key of `Outcome.summary`."""
    file_keys: ClassVar[Mapping[str, object]] = {"moves": list[str]}
    """The keys of a hand file that hold this game's moves: `list[str]`, `list[bool]` or `bool`."""
    held_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that say who held what, in place of `cards`, if hands can be remembered."""
    drawn_keys: ClassVar[tuple[str, ...]] = ()
    """The keys for what a deal draws besides its cards. They go with `cards` or `held_keys`."""
    solves: ClassVar[bool] = False
    """Whether it has `solve`."""

    @abstractmethod
    def seats(self, rules: RulesT) -> range:
        """How many may play. Bots fill the seats up to the least."""

    def limits(self, rules: RulesT) -> Limits | None:
        """The table's limits; `None` where the game is played for a score."""
        return None

    def wager_refusal(self, rules: RulesT, spots: Sequence[Spot], bankroll: int) -> Phrase | None:
        """Why a person with so many hundredths may not bet so; `None` if they may."""
        return None

    def contradictions(self, rules: RulesT) -> Iterator[tuple[str, Phrase]]:
        """Each dotted key that the other keys rule out, with the reason."""
        return iter(())

    @abstractmethod
    def summary(self, rules: RulesT) -> list[Phrase]:
        """The rules in a few words each, the most telling first."""

    def shuffle(self, rules: RulesT, rng: Random) -> list[Card]:
        """A fresh shoe or deck."""
        return shuffled(DECK, rng)

    def cut(self, rules: RulesT) -> int:
        """Once a round ends with this many cards dealt, the shoe is finished."""
        return 0

    def check_cards(self, rules: RulesT, cards: Sequence[Card]) -> None:
        """Raise `CardhallError` if the game's shoe cannot give these cards."""
        check_copies(cards, 1)

    def suits_count(self, rules: RulesT) -> bool:
        """Whether the suits of cards seen earlier bear on the odds."""
        return False

    @abstractmethod
    def start(self, deal: Deal[RulesT]) -> GameRound[ViewT]:
        """Deal. Raises `IllegalMove` for a bad bet, and `OutOfCards`."""

    def staked(self, view: ViewT) -> int:
        """The hundredths that the view's own seat has on the table."""
        return 0

    def deals_again(self, view: ViewT) -> bool:
        """Whether a finished hand came to nothing, so that its players get new cards at once."""
        return False

    @abstractmethod
    def bot_move(self, view: ViewT, level: str) -> str:
        """A bot's move from the view of the seat whose turn it is. May think for a while."""

    def forced_move(self, view: ViewT) -> str | None:
        """The move of a seat that has no choice, if players would have it made for them."""
        return None

    def stand_in_move(self, view: ViewT) -> str:
        """The move made for a player who has run out of time or dropped."""
        return self.bot_move(view, "normal")

    def describe(self, move: str) -> Phrase:
        """A legal move, for a list of the moves made."""
        return Phrase(f"{self.name}.move.{move}")

    def briefly(self, move: str) -> Phrase:
        """The same, where several stand side by side."""
        return self.describe(move)

    def bare_move(self, move: str) -> str:
        """A stored move as other programs get it, without what is only for show."""
        return move

    def public_view(self, view: ViewT) -> dict[str, Any]:
        """A view in strings, numbers, lists and dicts, for other programs. Its keys are kept."""
        return dict(to_builtins(view))

    def edge(self, rules: RulesT) -> float | None:
        """What the best play expects for one chip off a fresh shoe, if that can be known. Slow."""
        return None

    def shipped_edge(self, rules: RulesT) -> float | None:
        """The same at once, where it was worked out before the release."""
        return None

    def side_edges(self, rules: RulesT) -> dict[str, float]:
        """What one chip on each side bet expects off a fresh shoe, by the bet's name."""
        return {}

    def review(
        self, deal: Deal[RulesT], moves: Sequence[str], seat: int, standard: Standard = CHART
    ) -> Review:
        """Judge a seat's decisions from what it could see at each. May think for a while."""
        return Review(())

    def situations(self, hand: GameRound[ViewT], seat: int) -> Situations:
        """Of a finished hand. The store keeps them, so a change needs a migration."""
        return Situations()

    def search_pattern(self, text: str) -> str | None:
        """The tags that a search in lower case asks for, as a glob without `*`; `None` if none."""
        return None

    def remember(
        self, deal: Deal[RulesT], held: Mapping[str, list[Card]], moves: Sequence[str], seat: int
    ) -> tuple[list[Card], list[str]]:
        """The deal's cards and its moves, from `held_keys` and `drawn_keys`. May raise."""
        raise NotImplementedError

    def held(self, deal: Deal[RulesT], moves: Sequence[str], seat: int) -> dict[str, str]:
        """The reverse of `remember`."""
        raise NotImplementedError

    def entry(self, deal: Deal[RulesT]) -> Entry:
        """In a game with `held_keys`: the start of entering a deal that has no cards yet."""
        raise NotImplementedError

    def without_unknown(self, deal: Deal[RulesT], spare: Iterator[Card]) -> Sequence[Card]:
        """A remembered deal's cards, with `spare` ones for those unknown, to play it otherwise.

        Raises `CardhallError` if they may not be made up.
        """
        return deal.cards

    def solve(self, view: ViewT) -> Phrase:
        """Who wins from a view with every card revealed, and how. Slow; raises `CardhallError`."""
        raise NotImplementedError

    def daily_hands(self, rules: RulesT, rng: Random) -> list[DailyHand]:
        """A day's challenge, in a game with a `daily_preset`. May think for a while."""
        raise NotImplementedError

    def daily_score(self, rules: RulesT, hand: DailyHand, moves: Sequence[str]) -> int:
        """Hundredths, with the luck of the cards taken out: 0 is par. May think for a while."""
        raise NotImplementedError

    def write_cards(self, deal: Deal[RulesT]) -> dict[str, str]:
        """The deal's cards, under `cards` and the `drawn_keys` of a hand file."""
        return {"cards": format_cards(deal.cards)}

    def read_cards(
        self, rules: RulesT, cards: list[Card], drawn: Mapping[str, list[Card]]
    ) -> list[Card]:
        """The reverse of `write_cards`. Raises `CardhallError`."""
        return cards

    def write_moves(self, moves: Sequence[str]) -> dict[str, Any]:
        """The moves, under the `file_keys` of a hand file."""
        return {"moves": list(moves)}

    def read_moves(self, rules: RulesT, keys: Mapping[str, Any]) -> list[str]:
        """The reverse of `write_moves`. Text arrives stripped."""
        return list(keys.get("moves", ()))
