"""Calls the player to each table that is opened, on whatever screen they are."""

from cardhall.protocol import messages as to
from cardhall.protocol.presence import TableListing
from cardhall.ui import navigation as nav
from cardhall.ui.screens.page import Page
from cardhall.ui.themed_app import ThemedApp
from cardhall.ui.widgets.call_bar import Call, CallBar


class Calls:
    """A call stands until it is answered or put away, or its table has no seat to take."""

    def __init__(self, app: ThemedApp) -> None:
        self._app = app
        self._settled: set[int] = set()
        self._rung: int | None = None
        self._bar: CallBar | None = None

    @property
    def table(self) -> TableListing | None:
        tables = reversed(self._app.session.hall.tables.values())
        return next((table for table in tables if table.number not in self._settled), None)

    def follow(self) -> None:
        """After any change in the hall, or of screen."""
        app, hall = self._app, self._app.session.hall
        self._settled = {
            number
            for number, table in hall.tables.items()
            if number in self._settled or not self._calls(table)
        }
        table, words = self.table, app.look.words
        page = next((s for s in reversed(app.screen_stack) if isinstance(s, Page)), None)
        if self._bar and (table is None or self._bar.parent is not page):
            self._bar.remove()
            self._bar = None
        if table and page:
            text = words(
                "club.call", name=table.opener.name, table=table.preset.text("name", words)
            )
            self._bar = self._bar or CallBar(self.answer, self.dismiss)
            self._bar.show(page, Call(text, app.look.key("answer_call"), words("shared.join")))
            if table.number > (self._rung or 0):
                self._rung = table.number
                app.ring()

    def answer(self) -> None:
        if table := self.table:
            self._app.post_message(nav.OpenTable(to.Join(table.number)))
            self.dismiss()

    def dismiss(self) -> None:
        if table := self.table:
            self._settled.add(table.number)
            self.follow()

    def _calls(self, table: TableListing) -> bool:
        me = self._app.session.hall.me
        there = me.id in (*table.seated, table.opener.id) or me.name in table.watchers
        return table.has_room and not (there or table.options.coded or table.over)
