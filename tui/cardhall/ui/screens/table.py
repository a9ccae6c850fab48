"""The screen around a live table."""

import math
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace
from textual.binding import BindingType
from textual.timer import Timer
from textual.widget import Widget

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.protocol.client import AnyTable
from cardhall.protocol.commands import Leave, Refresh, Say
from cardhall.protocol.snapshots import ROUNDS_KEPT, Chips, Snapshot, Status
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, rebindable
from cardhall.ui.drawing.blocks import Block, heading, paragraph
from cardhall.ui.game_ui import game_ui
from cardhall.ui.screens.fresh_mistakes import Mistake, review_latest
from cardhall.ui.screens.preset_questions import ask_reset_bankroll, reset_bankroll_availability
from cardhall.ui.screens.table_company import CompanyPage
from cardhall.ui.widgets.felt import RAIL_FROM
from cardhall.ui.widgets.side_panels import HistoryLog
from cardhall.ui.widgets.table_pane import TablePane

if TYPE_CHECKING:
    from cardhall.ui.widgets.talk import Talk


class TableScreen(CompanyPage):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        rebindable("deal", "end_practice", "table.end_practice"),
        rebindable("chat"),
        rebindable("afresh", "reset_bankroll", listed=False),
        rebindable("last_mistake"),
        ActionBinding("tab", "visit_log", "table.recent"),
    ]

    def __init__(self, client: AnyTable) -> None:
        super().__init__(client)
        self.place = client.game
        self.pane = game_ui(client.game).pane(client)
        self._clock: Timer | None = None
        self._talk: Talk | None = None
        self._left = False
        self._mistakes: dict[int | None, Mistake] = {}

    @property
    def my_turn(self) -> bool:
        """Others are waiting for this player's move or bet."""
        now = self.pane.snapshot
        timed = now.company is not None and now.company.deadline is not None
        return now.status is Status.MOVING or (now.status is Status.BETTING and timed)

    def body(self) -> Iterable[Widget]:
        yield self.pane

    def relabel(self) -> None:
        self.pane.redisplay()

    def other_actions(self) -> Iterable[AvailableAction]:
        return self.pane.available_actions

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        now, pane = self.pane.snapshot, self.pane
        if action == "reset_bankroll":
            preset = self._client.preset
            if now.practice or now.match or not isinstance(now.purse, Chips):
                return False
            staked = bool(now.in_play and now.hand and now.hand.own_seats)
            return reset_bankroll_availability(preset, None, staked)
        log_shows = pane.history.display and not (pane.compact or now.practice or now.match)
        return {
            "last_mistake": bool(self._mistakes),
            "end_practice": now.status is Status.FINISHED,
            "chat": now.company is not None,
            "visit_log": bool(now.tally.rounds and log_shows and not self.session.touch),
        }.get(action, super().availability(action))

    def describe(self, action: AvailableAction) -> AvailableAction:
        if action.name == "last_mistake":
            # The footer tells of it too, as a small screen has no log.
            mistake, now = [*self._mistakes.values()][-1], self.pane.snapshot
            latest = [result.history_id for result in now.tally.latest[:1]]
            fresh = not now.in_play and mistake.result in latest
            mark = Phrase("study.log_mark", move=mistake.right)
            return replace(action, label=mark if fresh else action.label, listed=fresh)
        daily = self.pane.snapshot.daily and action.label.key == "table.end_practice"
        return replace(action, label=Phrase("daily.to_results")) if daily else action

    def help_blocks(self) -> list[Block]:
        now = self.pane.snapshot
        seal = [
            heading("help.seal_title"),
            paragraph(Phrase("help.seal", digest=now.shoe.commitment)),
        ]
        return [*game_ui(self.place).help_blocks(now.rules), *([] if now.practice else seal)]

    def leave_warning(self) -> str | None:
        now = self.pane.snapshot
        if now.company and now.seated and now.match and now.match.phase == "playing":
            return self.look.words("match.leave")
        playing = now.company and now.hand and now.in_play and now.hand.own_seats
        return self.look.words("table.leave_in_play") if playing else None

    def aids_refusal(self) -> Phrase | None:
        now = self.pane.snapshot
        if now.match:
            return now.no_advice if now.seated and now.match.phase == "playing" else None
        return now.no_advice if now.daily and now.status is not Status.FINISHED else None

    def farewell(self) -> str | None:
        return self.pane.farewell()

    async def leaving(self) -> None:
        self._left = True
        await self._client.send(Leave())

    def action_back(self) -> None:
        if self.pane.history.has_focus:
            self.pane.home().focus()
        else:
            super().action_back()

    def action_end_practice(self) -> None:
        self.action_back()

    def action_last_mistake(self) -> None:
        mistake = [*self._mistakes.values()][-1]
        self.request(nav.OpenStoredHand(mistake.result, move=mistake.move))

    def action_visit_log(self) -> None:
        (self.pane.home() if self.pane.history.has_focus else self.pane.history).focus()

    def action_reset_bankroll(self) -> None:
        preset, purse = self._client.preset, self.pane.snapshot.purse
        if isinstance(purse, Chips):
            ask_reset_bankroll(self, preset, purse.balance)

    def action_chat(self) -> None:
        from cardhall.ui.widgets.talk import Talk

        async def say(text: str) -> None:
            if refusal := await self._client.send(Say(text)):
                raise CardhallError(*refusal.lines)

        self._talk = Talk(say)
        self._show_recent_chat()
        self._talk.open(self)

    def on_mount(self) -> None:
        now = self.pane.snapshot
        if not now.practice:
            self.app.last_preset = now.preset
        self.set_focus(self.pane.home())
        self.watch(self.pane, "snapshot", self._follow)
        self.watch(self.pane, "available_actions", self.refresh_actions, init=False)
        if not (self.session.served or now.practice or now.match):
            self.app.follow_files(self, self._files, lambda: self._client.send(Refresh()))

    def on_unmount(self) -> None:
        # The app is closing, and there is no screen left to announce it on.
        if not self._left:
            self.app.farewell = self.pane.farewell()

    def on_table_pane_noticed(self, message: TablePane.Noticed) -> None:
        notice, now, words = message.notice, self.pane.snapshot, self.look.words
        if notice.kind != "fault":
            self.app.tell(notice.say(words.sentence), warning=notice.kind == "warning")
            return
        if now.status is Status.CLOSED:
            self.request(nav.GoBack(self))
        self.app.post_message(nav.Report(CardhallError(*notice.lines), now.title(words)))

    def on_history_log_selected(self, message: HistoryLog.Selected) -> None:
        self.pane.home().focus()
        mistake = self._mistakes.get(result := message.round.history_id)
        self.request(nav.OpenStoredHand(result, move=mistake.move if mistake else 0))

    def _mark(self, mistake: Mistake) -> None:
        self._mistakes = dict([*self._mistakes.items(), (mistake.result, mistake)][-ROUNDS_KEPT:])
        self.pane.history.mistakes = {n: each.right for n, each in self._mistakes.items()}
        self.refresh_actions()

    def _files(self) -> list[Path]:
        """The preset's, and the store's, where another program may change the bankroll."""
        home = self.session.home
        return [*self._client.preset.files, home.presets, Path(f"{home.database}-wal")]

    def _follow(self, old: Snapshot[Any, Any], now: Snapshot[Any, Any]) -> None:
        self._update_status()
        self.follow_company(now)
        # Without pauses, a hand that ends at the deal is never shown in play.
        finished = now.tally.rounds > old.tally.rounds
        if old is now or old.rules is not now.rules or old.in_play != now.in_play or finished:
            self.title = now.title(self.look.words)
            self.refresh_actions()
        if finished:
            review_latest(self, now, self._mark)
        my_turn = now.status is Status.MOVING and now.hand and now.hand.new_turn
        won = finished and now.tally.latest[0].net > 0
        if won or (my_turn and (old.status is not now.status or old.hand is not now.hand)):
            self.app.ring()
        chat = now.company.chat if now.company else ()
        before = old.company.chat if old.company else chat
        news = bool(chat) and (not before or chat[-1].number > before[-1].number)
        if chat != before or old.status is not now.status:
            self._show_recent_chat()
        if news and self.pane.compact and self.pane.felt.size.height < RAIL_FROM:
            self.notify(chat[-1].said, timeout=4, markup=False)

    def _show_recent_chat(self) -> None:
        """Above the line being typed, unless it has a panel or would cover the player's turn."""
        now = self.pane.snapshot
        if self._talk and now.company and (self._talk.is_attached or self.is_active):
            wanted = self.pane.compact and now.status is not Status.MOVING
            self._talk.show_recent(now.company.chat if wanted else ())

    def _update_status(self) -> None:
        now, words, status = self.pane.snapshot, self.look.words, self.pane.status()
        if self._clock:
            self._clock.stop()
            self._clock = None
        if company := now.company:
            code = (words("table.code", code=company.code),) if company.code else ()
            status = (*code, *status, *(() if now.seated else (words("table.you_watch"),)))
            if company.paused:
                status = (*status, words("pace.paused"))
            if company.deadline and (left := company.deadline - time.monotonic()) > 0:
                status = (*status, words("table.clock", seconds=f"{math.ceil(left):2}"))
                self._clock = self.set_timer(left % 1 + 0.01, self._update_status)
        self.status = status
