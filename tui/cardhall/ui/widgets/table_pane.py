"""A live table: it shows a client's snapshots at the player's pace, and sends their commands."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.reactive import var
from textual.widget import Widget

from cardhall.core.game import RulesT, ViewT
from cardhall.core.language import Phrase
from cardhall.core.money import format_change, format_chips
from cardhall.protocol.client import TableClient
from cardhall.protocol.commands import (
    Command,
    MakeMove,
    NoChips,
    PlaceWager,
    StartAgain,
    StartMatch,
    TakeSeat,
)
from cardhall.protocol.people import Bot
from cardhall.protocol.snapshots import Chips, HandState, Notice, Snapshot, Status
from cardhall.ui.available_actions import ActionBinding, HasActions, rebindable
from cardhall.ui.drawing.celebration import Celebration
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.felt import Caption, Felt
from cardhall.ui.widgets.pacer import Pacer
from cardhall.ui.widgets.painted import Painted
from cardhall.ui.widgets.side_panels import Bankroll, HistoryLog
from cardhall.ui.widgets.table_link import TableLink
from cardhall.ui.widgets.table_words import match_won, seat_availability, table_status, usual_prompt


class TablePane(HasActions, Generic[RulesT, ViewT]):
    """A game's subclass gives its felt, bindings, prompts and pace, and any widgets of its own."""

    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("deal", button=True, decides=True),
        rebindable("deal", "start_again", "table.start_again", button=True, decides=True),
        rebindable("deal", "take_seat", "table.take_seat", button=True, decides=True),
        rebindable("deal", "start_match", "match.start", button=True, decides=True),
        rebindable("deal", "rematch", "match.rematch", button=True, decides=True),
        rebindable("deal", "come_back", "table.come_back", button=True),
    ]
    ACTIONS: ClassVar[frozenset[str]] = frozenset(
        binding.action for binding in BINDINGS if isinstance(binding, ActionBinding)
    )
    SIDE_FROM: ClassVar[int] = 72
    """The least width at which the side panel shows."""

    snapshot: var[Snapshot[RulesT, ViewT]] = var(None, init=False)  # type: ignore[arg-type]
    remark: var[Caption | None] = var(None, init=False)
    """Stands on the felt, in place of the prompt, until the next key, click or change of turn."""

    @dataclass
    class Noticed(Message):
        notice: Notice

    def __init__(self, client: TableClient[RulesT, ViewT], felt: Felt[RulesT, ViewT]) -> None:
        super().__init__()
        self.felt, felt.can_focus = felt, True
        self.history = HistoryLog()
        first = client.receive()[-1]
        self.set_reactive(SNAPSHOT, first)
        self.pacer = Pacer(self, first, self._pause, partial(setattr, self, "snapshot"))
        self._link = TableLink(self, client, self.pacer.add, self._notice, self._clear_remark)

    def side_widgets(self) -> Iterable[Widget]:
        return ()

    def controls(self) -> Iterable[Widget]:
        return ()

    def home(self) -> Widget:
        """The widget that has the focus during play."""
        return self.felt

    def pause(self, before: ViewT | None, hand: HandState[ViewT]) -> int:
        """The milliseconds to wait before showing the hand's latest event."""
        return 0

    def prompt(self) -> Caption | None:
        return usual_prompt(self.snapshot, self.look)

    def occasion(self, before: ViewT | None, view: ViewT) -> Phrase | None:
        """What there is to celebrate since the hand's last view on the screen."""
        return None

    def figure(self) -> str:
        """The bankroll, or the score."""
        purse = self.snapshot.purse
        return (
            format_chips(purse.balance) if isinstance(purse, Chips) else format_change(purse.total)
        )

    def farewell(self) -> str | None:
        """What to announce when the player leaves."""
        return None

    @property
    def compact(self) -> bool:
        return self.has_class("-compact")

    def status(self) -> tuple[str, ...]:
        """For the title bar. It takes over the bankroll when the side panel is gone."""
        figure = self.figure() if self.compact and self.snapshot.seated else None
        return table_status(self.snapshot, figure, self.look.words)

    async def send(self, command: Command) -> bool:
        """Says whether the table has taken it. One command is on its way at a time."""
        if (taken := await self._link.send(command)) is None:
            self.remark = Caption(self.look.words("table.saving"))
        return bool(taken)

    def redisplay(self) -> None:
        """Run the snapshot's watchers again, after a change of size or settings."""
        self.mutate_reactive(SNAPSHOT)

    def update_display(self) -> None:
        """Work out what depends on the snapshot together with the settings or the size."""
        self.felt.caption = self.remark or self.prompt()
        chat = company.chat if self.compact and (company := self.snapshot.company) else ()
        self.felt.chat = "  ·  ".join(line.said for line in chat[:-4:-1])

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return seat_availability(self.snapshot, action)

    def explain(self, refusal: Phrase) -> None:
        self.remark = Caption(self.look.words.sentence(refusal), warning=True)

    def skip_pause(self) -> bool:
        return self.pacer.skip()

    async def action_deal(self) -> None:
        await self.send(PlaceWager(NoChips()))

    async def action_start_again(self) -> None:
        await self.send(StartAgain())

    async def action_take_seat(self) -> None:
        await self.send(TakeSeat())

    action_come_back = action_take_seat

    async def action_start_match(self) -> None:
        """Nobody can sit down afterwards, so a start with only bots for company is asked about."""
        from cardhall.ui.widgets.dialogs import Tell

        now, words = self.snapshot, self.look.words
        members = (*now.company.members, *now.company.elsewhere) if now.company else ()
        others = [member.who for member in members if member.who != now.me]
        if others and all(isinstance(who, Bot) for who in others):
            question = Tell(words("match.nobody_yet"), words("match.only_bots"), "match.start")
            question.open(self, lambda _: self.call_later(self.send, StartMatch()))
        else:
            await self.send(StartMatch())

    async def action_rematch(self) -> None:
        await self.send(StartMatch())

    async def action_move(self, move: str) -> None:
        await self.send(MakeMove(move))

    def compose(self) -> ComposeResult:
        self.set_class(self.snapshot.company is None, "-alone")
        self.set_class(self.snapshot.daily is not None, "-daily")
        if self.snapshot.company or self.snapshot.match:
            # These are imported only where they are shown, to keep start-up short.
            from cardhall.ui.widgets.seat_bar import SeatBar
            from cardhall.ui.widgets.standings import Standings
            from cardhall.ui.widgets.talk import ChatPanel

            yield SeatBar().data_bind(SNAPSHOT)
        with Horizontal():
            yield self.felt.data_bind(SNAPSHOT)
            with Vertical(id="side"):
                if self.snapshot.match:
                    yield Standings().data_bind(SNAPSHOT)
                elif not self.snapshot.practice:
                    yield Bankroll(self.figure).data_bind(SNAPSHOT)
                    yield self.history.data_bind(SNAPSHOT)
                if self.snapshot.company:
                    yield ChatPanel().data_bind(SNAPSHOT)
                yield from self.side_widgets()
        yield from self.controls()
        yield Buttons().data_bind(HasActions.available_actions)

    def on_mount(self) -> None:
        self.redisplay()
        for notice in self.snapshot.notices:
            self._notice(notice)
        self.run_worker(self._link.follow(), group="table")

    def on_unmount(self) -> None:
        self.pacer.stop()

    def on_resize(self, event: events.Resize) -> None:
        columns, rows = event.size
        self.set_class(columns < self.SIDE_FROM or rows < 18, "-compact")
        self.set_class(columns < 56, "-phone")
        self.set_class(columns >= 120 and rows >= 38, "-roomy")
        self.history.can_focus = not self.compact
        if self.compact and self.history.has_focus:
            self.home().focus()
        self.redisplay()

    def on_key(self, event: events.Key) -> None:
        self.remark = self.felt.celebration = None

    def on_click(self, event: events.Click) -> None:
        self.remark = self.felt.celebration = None
        self.home().focus()
        # A button's own action says whether it skips, and a card is only being chosen.
        clicked = event.widget
        if not (isinstance(clicked, Painted) and clicked.target_at(event)):
            self.skip_pause()

    def on_has_actions_chosen(self) -> None:
        self.remark = self.felt.celebration = None
        self.home().focus()

    def watch_snapshot(self, old: Snapshot[RulesT, ViewT], now: Snapshot[RulesT, ViewT]) -> None:
        if (old.status, old.paused) != (now.status, now.paused):
            self.remark = None
        self.update_display()
        self._celebrate(old, now)
        if not _only_deals_a_card(old, now):
            self.refresh_actions()

    def watch_remark(self) -> None:
        self.felt.caption = self.remark or self.prompt()

    def _celebrate(self, old: Snapshot[RulesT, ViewT], now: Snapshot[RulesT, ViewT]) -> None:
        preferences, hand = self.look.preferences, now.hand
        if preferences.display.reduced_motion or not preferences.pace.result_ms:
            return
        occasion = match_won(old, now)
        if hand and hand is not old.hand and not occasion:
            same = old.hand and old.hand.number == hand.number
            occasion = self.occasion(old.view if same else None, hand.view)
        if occasion:
            self.felt.celebration = Celebration(self.look.words(occasion))

    def _clear_remark(self) -> None:
        self.remark = None

    def _notice(self, notice: Notice) -> None:
        if notice.kind == "refusal":
            self.remark = Caption(notice.say(self.look.words.sentence), warning=True)
        else:
            self.post_message(self.Noticed(notice))

    def _pause(self, shown: Snapshot[RulesT, ViewT], coming: Snapshot[RulesT, ViewT]) -> float:
        assert coming.hand is not None
        if shown.in_play:
            return self.pause(shown.view, coming.hand) / 1000
        # If the next hand is not this player's doing, the last result stays up for a while.
        asked = self._link.busy
        return 0 if asked or shown.hand is None else self.look.preferences.pace.result_ms / 1000


def _only_deals_a_card(old: Snapshot[Any, Any], now: Snapshot[Any, Any]) -> bool:
    """Most snapshots do, and that changes no action."""
    was, hand = old.hand, now.hand
    if not (was and hand and was.number == hand.number and was.steps < hand.steps):
        return False
    waiting = old.status is now.status is Status.WAITING
    return hand.step.kind == "card" and waiting and old.away == now.away


SNAPSHOT: var[Any] = vars(TablePane)["snapshot"]
"""`TablePane.snapshot`, which the type checker refuses on a generic class."""
