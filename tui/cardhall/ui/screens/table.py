"""The screen around a live table."""

import math
import time
from collections.abc import Iterable
from functools import partial

from textual.timer import Timer
from textual.widget import Widget

from cardhall.errors import CardhallError
from cardhall.hall.chat import LONGEST, Line
from cardhall.hall.people import Player
from cardhall.hall.table import Table
from cardhall.history.ledger import TakenOver
from cardhall.language import Phrase
from cardhall.settings.folders import stamp
from cardhall.ui.faces import face_of
from cardhall.ui.offers import Offer, offer
from cardhall.ui.screens.page import Page
from cardhall.ui.text import sentence
from cardhall.ui.widgets.article import Block, heading, paragraph
from cardhall.ui.widgets.felt import Notice
from cardhall.ui.widgets.pane import Pane
from cardhall.ui.widgets.row_list import RowList


class TableScreen(Page):
    AUTO_FOCUS = ""

    def __init__(self, table: Table, player: Player) -> None:
        super().__init__()
        self.table = table
        self.place = table.preset.rules.game
        self.pane = face_of(table.preset.rules).pane(table, player)
        self._files = stamp(*table.preset.files)
        self._clock: Timer | None = None
        self._rung_for: object = None
        self._last_line: Line | None = None

    def body(self) -> Iterable[Widget]:
        yield self.pane

    def heading(self) -> tuple[str, tuple[str, ...]]:
        words, shared, status = self.look.words, self.pane.shared, self.pane.status()
        if shared and shared.code:
            status = (words("table.code", code=shared.code), *status)
        if shared and not self.pane.seated:
            status = (*status, words("table.you_watch"))
        if shared and shared.deadline:
            seconds = max(math.ceil(shared.deadline - time.monotonic()), 0)
            status = (*status, words("table.clock", seconds=f"{seconds:2}"))
        return self.table.preset.text("name", words), status

    def own_offers(self) -> list[Offer]:
        offers = list(self.pane.current)
        if self.pane.practice and self.pane.between_hands:
            offers.append(Offer("deal", Phrase("table.end_practice"), self.leave))
        if self.pane.shared:
            offers.append(offer("chat", self._chat))
        if (
            self.pane.history.rows
            and self.pane.history.size
            and self.pane.between_hands
            and not self.pane.practice
        ):
            offers.append(
                Offer("log", Phrase("table.to_log"), self._visit_log, fixed_keys=("tab",))
            )
        return offers

    def lesson(self) -> list[Block]:
        rules = self.pane.felt.rules or self.table.preset.rules
        seal = Phrase("help.seal", digest=self.pane.felt.commitment)
        proof = [heading("help.seal_title"), paragraph(seal)] if self.pane.felt.commitment else []
        return [*face_of(rules).help(rules), *proof]

    def press(self, key: str, time: float, chosen: Offer) -> None:
        """The pane has its own guard, and pauses to skip."""
        if chosen.among(self.pane.current):
            self.pane.press(key, time, chosen)
        else:
            super().press(key, time, chosen)

    def settings_changed(self) -> None:
        bots = self.session.preferences.bots
        if not self.pane.shared:
            self.table.bots, self.table.level = bots.seats, bots.level
        self.pane.show()

    def leave(self) -> None:
        if self.pane.history.has_focus:
            self.pane.home().focus()
        else:
            super().leave()

    def close(self) -> None:
        if not self.pane.practice:
            self.session.hall.leave_table(self.session.guest)
        super().close()

    def hesitation(self) -> str | None:
        playing = self.pane.shared and self.pane.seated and self.table.in_play
        return self.look.words("table.leave_in_play") if playing else None

    def farewell(self) -> str | None:
        return self.pane.farewell()

    def on_mount(self) -> None:
        self.pane.before_deal = self._reread_rules
        self.call_after_refresh(lambda: self.pane.home().focus())
        self.set_focus(self.pane.home())
        self._clock = self.set_interval(0.25, self.show, pause=True)
        if not self.session.served:
            self.set_interval(1, self._reread_rules)

    def on_unmount(self) -> None:
        # Still seated, so the app is closing, and there is no screen left to announce it on.
        if self.session.guest.table is self.table:
            self.hall_app.farewell = self.pane.farewell()

    def on_pane_shown(self) -> None:
        pane, play = self.pane, self.pane.pacer.play
        if self._clock:
            (self._clock.resume if pane.shared and pane.shared.deadline else self._clock.pause)()
        if play and pane.my_turn:
            movers = [event.seat for event in play.round.events if event.kind == "move"]
            if movers[-1:] != [play.round.turn] and self._rung_for != (play.number, len(movers)):
                self._rung_for = play.number, len(movers)
                self.hall_app.ring()
        line = pane.chat.lines[-1] if pane.chat.lines else None
        if line is not self._last_line:
            self._last_line = line
            if line and pane.compact:
                pane.remark = Notice(f"{line.name}: {line.text}")
                pane.show()
        self.show()

    def on_pane_finished(self, message: Pane.Finished) -> None:
        if message.net > 0:
            self.hall_app.ring()

    def on_pane_failed(self, message: Pane.Failed) -> None:
        if isinstance(message.error, TakenOver) and self.is_active:
            self.close()
        title = self.table.preset.text("name", self.look.words)
        self.hall_app.announce(title, sentence(message.error.say(self.look.words)))

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self.pane.home().focus()
        if message.row.result and self.is_active:
            self.hall_app.guarded(partial(self.hall_app.open_stored_hand, message.row.result))

    def _visit_log(self) -> None:
        (self.pane.home() if self.pane.history.has_focus else self.pane.history).focus()

    def _chat(self) -> None:
        from cardhall.ui.screens.dialogs import Ask

        if shared := self.pane.shared:
            words = self.look.words
            recent = [f"{name}: {text}" for name, text in list(shared.chat.lines)[-4:]]
            text = "\n".join(recent) or words("table.say_something")
            say = partial(shared.say, self.pane.player)
            self.app.push_screen(Ask(words("table.chat"), text, say, longest=LONGEST))

    def _reread_rules(self) -> None:
        """A saved preset applies from the next round; a broken one changes nothing."""
        preset, app = self.table.preset, self.hall_app
        if self.pane.shared or (files := stamp(*preset.files)) == self._files:
            return
        self._files = files
        try:
            fresh = self.session.presets.load(preset.key)
            if fresh.game is not preset.game:
                raise CardhallError(Phrase("table.other_game"))
            self._files = stamp(*fresh.files)
            if fresh.rules != preset.rules:
                self.table.change_rules(fresh)
                app.tell(self.look.words("table.rules_changed"))
        except CardhallError as error:
            app.tell(
                f"{self.look.words('table.rules_kept')}\n{error.say(self.look.words)}", warning=True
            )
