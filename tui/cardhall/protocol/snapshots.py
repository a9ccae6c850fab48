"""What a table shows one person. Each is plain data, and holds no hidden card."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Generic, Literal, NamedTuple

from msgspec import Struct

from cardhall.core.cards import Card
from cardhall.core.errors import CardhallError, IllegalMove
from cardhall.core.game import Limits, RulesT, Spot, ViewT
from cardhall.core.language import Phrase, Words
from cardhall.protocol.options import Clocks
from cardhall.protocol.people import Bot, Occupant, Person
from cardhall.settings.presets import Preset

ROUNDS_KEPT, LINES_KEPT = 100, 50

NoticeKind = Literal["refusal", "news", "warning", "fault"]
Phase = Literal["gathering", "playing", "over"]


class Notice(Struct, frozen=True, tag=True):
    """Something to say once. A refusal comes from the rules; a fault means something failed."""

    kind: NoticeKind
    lines: tuple[Phrase, ...]

    @classmethod
    def of(cls, kind: NoticeKind, *lines: Phrase | str) -> "Notice":
        as_phrases = (
            line if isinstance(line, Phrase) else Phrase("files.reason", reason=line)
            for line in lines
        )
        return cls(kind, tuple(as_phrases))

    @classmethod
    def of_error(cls, error: CardhallError) -> "Notice":
        return cls.of("refusal" if isinstance(error, IllegalMove) else "fault", *error.reasons)

    def say(self, words: Words) -> str:
        return CardhallError(*self.lines).say(words)


class Status(StrEnum):
    """What the person is doing, and so which command the table would take from them."""

    BETTING = "betting"
    BROKE = "broke"
    READY = "ready"
    """The wager is placed, and others have yet to place theirs."""
    WAITING = "waiting"
    """A hand is in play, and cards are on their way or it is another's turn."""
    MOVING = "moving"
    WATCHING = "watching"
    STANDING_BY = "standing by"
    """The match has no hand for the person: not yet, or not any more."""
    FINISHED = "finished"
    """The practice hand, or the daily deal, is over."""
    CLOSED = "closed"


class ShoeState(Struct, frozen=True, array_like=True):
    """A shoe as it is when a hand begins."""

    size: int
    dealt: int
    cut: int
    """It is shuffled once a hand ends with this many cards dealt; 0 is after every hand."""
    commitment: str


NO_SHOE = ShoeState(0, 0, 0, "")


class Step(Struct, frozen=True, array_like=True):
    """One event of a hand, without its card."""

    kind: Literal["card", "move", "result"]
    seat: int | None
    move: str | None = None


class HandState(Struct, Generic[ViewT], frozen=True):
    number: int
    """Counted from 1 since the table was opened."""
    occupants: tuple[Occupant, ...]
    """Who is in each seat of the view."""
    own_seats: tuple[int, ...]
    shoe: ShoeState
    view: ViewT
    step: Step
    """The event that led to this view."""
    steps: int
    """How many events there have been."""
    turn: int | None
    """The seat that the table is waiting for."""
    new_turn: bool = False
    """That seat has not just made a move of its own."""

    @property
    def over(self) -> bool:
        return self.step.kind == "result"

    def is_bot(self, seat: int | None) -> bool:
        return seat is not None and isinstance(self.occupants[seat], Bot)


class Chips(Struct, frozen=True, tag=True):
    balance: int
    """Hundredths, less what is on the table."""
    limits: Limits
    """The table's, with `spots` lowered to those that are free."""
    last_wager: tuple[Spot, ...]
    """The allowed wager that is nearest to the last one made."""


class Score(Struct, frozen=True, tag=True):
    total: int
    """Hundredths, over every hand ever played at this table."""


class RoundResult(Struct, frozen=True):
    number: int
    summary: Phrase
    net: int
    history_id: int | None


class SittingTotals(Struct, frozen=True):
    """The person's results since they sat down."""

    rounds: int = 0
    wins: int = 0
    losses: int = 0
    net: int = 0
    latest: tuple[RoundResult, ...] = ()
    """The newest first."""

    def after(self, result: RoundResult) -> "SittingTotals":
        net, latest = result.net, (result, *self.latest[: ROUNDS_KEPT - 1])
        wins, losses = self.wins + (net > 0), self.losses + (net < 0)
        return SittingTotals(self.rounds + 1, wins, losses, self.net + net, latest)


class Member(Struct, frozen=True, array_like=True):
    """Someone with a seat at a shared table."""

    who: Occupant
    state: Literal[
        "here", "ready", "thinking", "autoplay", "resting", "away", "with_bot", "left", "bot"
    ]
    """A stand-in moves for one who is away or has left. One who is resting sits a hand out."""


class ChatLine(NamedTuple):
    number: int
    name: str
    text: str
    person: int

    @property
    def said(self) -> str:
        return f"{self.name}: {self.text}"


class Showing(Struct, frozen=True, array_like=True):
    """Someone has shown the table a hand."""

    number: int
    by: Person
    during: int
    """The number of the room's latest hand then. People are called to look until the next."""


class Participants(Struct, frozen=True, omit_defaults=True):
    """What only a shared table has."""

    code: str | None
    members: tuple[Member, ...]
    watchers: tuple[str, ...]
    chat: tuple[ChatLine, ...]
    deadline: float | None
    """When the betting window or the turn runs out, by `time.monotonic`."""
    clocks: Clocks = Clocks()
    elsewhere: tuple[Member, ...] = ()
    """The people at the match's other tables."""
    opener: Person = Person(0)
    in_charge: Person | None = None
    """Whoever opened it; while they are not there, whoever came first."""
    paused: bool = False
    showing: Showing | None = None


class Rank(Struct, frozen=True, array_like=True):
    who: Occupant
    place: int
    """From 1. Equal totals share a place."""
    total: int
    """Hundredths, after the last finished hand."""
    bet: int | None = None


class MatchState(Struct, frozen=True):
    phase: Phase
    hands: int
    played: int
    """At this table."""
    ranks: tuple[Rank, ...]
    """Of every table, the highest first."""
    starter: Person | None
    asked_again: bool
    """The person has asked for a rematch."""


class DailyState(Struct, frozen=True):
    hands: int
    scores: tuple[int, ...]
    """Hundredths, for each finished hand."""


class Snapshot(Struct, Generic[RulesT, ViewT], frozen=True, kw_only=True, omit_defaults=True):
    preset: str
    built_in: bool
    rules: RulesT
    """Those of the hand in play; between hands, of the next."""
    me: Person
    status: Status
    purse: Chips | Score
    shoe: ShoeState
    """That of the hand in play; between hands, of the next."""
    hand: HandState[ViewT] | None = None
    """The hand in play, or the last one."""
    seen: tuple[Card, ...] = ()
    """The cards of finished rounds that the person has seen from this shoe."""
    seating: tuple[Occupant, ...] = ()
    """Between hands, where seats are chosen: who is to play the next, in order."""
    tally: SittingTotals = SittingTotals()
    practice: bool = False
    autoplay: bool = False
    """The person has handed their seat to a bot."""
    no_advice: Phrase | None = None
    """Why the person may not ask for the best move in this hand."""
    company: Participants | None = None
    match: MatchState | None = None
    daily: DailyState | None = None
    notices: tuple[Notice, ...] = ()

    @property
    def view(self) -> ViewT | None:
        return self.hand.view if self.hand else None

    @property
    def in_play(self) -> bool:
        return self.hand is not None and not self.hand.over

    @property
    def seated(self) -> bool:
        return self.status is not Status.WATCHING

    @property
    def own_state(self) -> str | None:
        members = self.company.members if self.company else ()
        return next((member.state for member in members if member.who == self.me), None)

    @property
    def away(self) -> bool:
        return self.own_state in ("away", "with_bot")

    @property
    def paused(self) -> bool:
        return self.company is not None and self.company.paused

    @property
    def no_move(self) -> Phrase | None:
        """Why no move may be made now. The view says which moves the rules allow."""
        if self.paused:
            return Phrase("pace.is_paused")
        return None if self.status is Status.MOVING else Phrase("hall.not_your_turn")

    def title(self, words: Words) -> str:
        return Preset(self.preset, self.rules, built_in=self.built_in).text("name", words)


def static_snapshot(
    rules: RulesT,
    view: ViewT | None,
    own: Sequence[int] = (0,),
    names: Sequence[str] = (),
) -> Snapshot[RulesT, ViewT]:
    """A snapshot of a hand that is at no table: one in a replay, or in a drill."""
    people = tuple(
        bot if (bot := Bot.named(name, "")).avatar and seat not in own else Person(0, name)
        for seat, name in enumerate(names)
    )
    hand = view and HandState(0, people, tuple(own), NO_SHOE, view, Step("card", None), 0, None)
    return Snapshot(
        preset="",
        built_in=False,
        rules=rules,
        me=Person(0),
        status=Status.WATCHING,
        purse=Score(0),
        shoe=NO_SHOE,
        hand=hand or None,
    )
