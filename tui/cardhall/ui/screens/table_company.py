"""What a shared table's screen adds: its pace, and looking at a hand together."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace
from textual.binding import BindingType

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.protocol.client import AnyTable
from cardhall.protocol.commands import Command, HandToBot, Pause, SetClocks, ShowHand
from cardhall.protocol.people import Person
from cardhall.protocol.snapshots import Participants, Showing, Snapshot
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import AvailableAction, rebindable
from cardhall.ui.screens.page import Page
from cardhall.ui.widgets.call_bar import Call, CallBar

if TYPE_CHECKING:
    from cardhall.ui.widgets.table_pane import TablePane

Act = Callable[[], Awaitable[object] | None]


class CompanyPage(Page):
    """At a table of one's own it offers only the standings, after a match."""

    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("after_match"),
        rebindable("table_options"),
        rebindable("look_at_hand"),
        rebindable("pause_table", listed=False),
    ]

    pane: "TablePane[Any, Any]"

    def __init__(self, client: AnyTable) -> None:
        super().__init__()
        self._client = client
        self._bar: CallBar | None = None
        self._calling: tuple[object, str] | None = None
        """What the bar is about, and the action that answers it."""
        self._put_away: set[object] = set()
        self._standing: object = None, None

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        if action == "after_match":
            return (match := self.pane.snapshot.match) is not None and match.phase == "over"
        if action not in ("table_options", "look_at_hand", "pause_table"):
            return super().availability(action)
        now = self.pane.snapshot
        if (company := now.company) is None:
            return False
        if action == "look_at_hand":
            return company.showing is not None
        if action == "pause_table" and not self._in_charge(now, company):
            return Phrase("pace.not_in_charge", name=(company.in_charge or company.opener).name)
        if action == "pause_table" and now.match and now.match.phase != "playing":
            return Phrase("pace.not_playing")
        return True

    def describe(self, action: AvailableAction) -> AvailableAction:
        resumes = action.name == "pause_table" and self.pane.snapshot.paused
        return replace(action, label=Phrase("pace.resume")) if resumes else action

    def follow_company(self, now: Snapshot[Any, Any]) -> None:
        company, phase = now.company, now.match and now.match.phase
        standing = phase, company and (company.paused, company.in_charge, company.showing)
        if standing != self._standing:
            self._standing = standing
            self.refresh_actions()
        calls = list(self._calls(now, company)) if company else []
        self._put_away &= {about for about, *_ in calls}
        wanted = next((call for call in calls if call[0] not in self._put_away), None)
        self._calling, call = wanted and wanted[:2], None
        if wanted:
            _, action, text, label = wanted
            call = Call(self.look.words(text), self.look.key(action), self.look.words(label))
            self._bar = self._bar or CallBar(self._answer, self._dismiss)
        if self._bar:
            self._bar.show(self, call)

    def action_after_match(self) -> None:
        self.request(nav.OpenStandings(self._client.game))

    async def action_pause_table(self) -> None:
        await self._send(Pause(not self.pane.snapshot.paused))

    async def action_look_at_hand(self) -> None:
        from cardhall.formats.browse import ListedHands

        if company := self.pane.snapshot.company:
            self._put_away.add(company.showing)
        self.follow_company(self.pane.snapshot)
        try:
            shown = await self.session.hall.ask(to.OpenShownHand())
            self.request(nav.OpenReplay(ListedHands([shown.record])))
        except CardhallError as error:
            self.request(nav.Report(error))

    def action_table_options(self) -> None:
        from cardhall.ui.widgets.dialogs import Choose

        now, words = self.pane.snapshot, self.look.words
        if now.company:
            choices = [(words(label), act) for label, act in self._options(now, now.company)]
            menu = Choose(words("actions.table_options"), choices)
            menu.open(self, self.call_after_refresh)

    def _in_charge(self, now: Snapshot[Any, Any], company: Participants) -> bool:
        leaders = (who.id for who in (company.opener, company.in_charge) if who)
        return self.session.hall.host or now.me.id in leaders

    def _calls(
        self, now: Snapshot[Any, Any], company: Participants
    ) -> Iterator[tuple[object, str, Phrase, str]]:
        """The most pressing first: what each is about, its action, its text and its label."""
        showing, dealt = company.showing, now.hand.number if now.hand else 0
        if showing and showing.by.id != now.me.id and dealt <= showing.during:
            yield showing, "look_at_hand", Phrase("pace.shows", name=showing.by.name), "lobby.open"
        if self.availability("pause_table") is not True:
            return
        if company.paused and self.look.large:
            yield "paused", "pause_table", Phrase("pace.paused"), "pace.resume"
        for who, state in _others(now, company):
            if state == "away" and not company.clocks.turn:
                yield who, "table_options", Phrase("pace.is_away", name=who.name), "pace.bot"

    def _options(
        self, now: Snapshot[Any, Any], company: Participants
    ) -> Iterator[tuple[Phrase, Act]]:
        leads = self._in_charge(now, company)
        gathering = now.match is not None and now.match.phase == "gathering"
        hand_overs = [
            (state, Phrase("pace.hand_over", name=who.name), partial(self._send, HandToBot(who.id)))
            for who, state in _others(now, company)
            if leads and not gathering and state != "with_bot"
        ]
        yield from ((label, act) for state, label, act in hand_overs if state == "away")
        if self.availability("pause_table") is True:
            yield Phrase("pace.resume" if company.paused else "pace.pause"), self.action_pause_table
        if leads:
            yield Phrase("pace.clocks"), partial(self._ask_clocks, company)
        yield Phrase("pace.show"), self._show_hand
        if isinstance(showing := company.showing, Showing):
            yield Phrase("pace.look", name=showing.by.name), self.action_look_at_hand
        yield Phrase("club.standings.label"), self.action_after_match
        yield from ((label, act) for state, label, act in hand_overs if state != "away")

    def _ask_clocks(self, company: Participants) -> None:
        from cardhall.ui.widgets.table_setup import ClockSetup

        setup = ClockSetup(self.look.words("pace.clocks"), company.clocks)
        setup.open(self, lambda clocks: self.call_later(self._send, SetClocks(clocks)))

    async def _show_hand(self) -> None:
        if await self._send(ShowHand()):
            await self.action_look_at_hand()

    async def _send(self, command: Command) -> bool:
        if refusal := await self._client.send(command):
            self.app.tell(refusal.say(self.look.words.sentence))
        return refusal is None

    def _answer(self) -> None:
        if self._calling:
            self.call_later(self.run_action, self._calling[1])

    def _dismiss(self) -> None:
        if self._calling:
            self._put_away.add(self._calling[0])
            self.follow_company(self.pane.snapshot)


def _others(now: Snapshot[Any, Any], company: Participants) -> Iterator[tuple[Person, str]]:
    """The other people with a seat, at any of the match's tables."""
    for member in (*company.members, *company.elsewhere):
        if isinstance(member.who, Person) and member.who.id != now.me.id:
            yield member.who, member.state
