"""The history: every hand, filters, and the statistics of what they let through."""

import asyncio
import re
import time
from collections.abc import Iterable
from datetime import date, timedelta
from functools import partial
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace
from textual.containers import Horizontal
from textual.widget import Widget

from cardhall.errors import CardhallError, quoted
from cardhall.games import GAMES, game_named
from cardhall.history.archive import EVERYTHING, RESULTS, Filter
from cardhall.history.statistics import Statistics, keep_reviews, review_some, statistics
from cardhall.language import Phrase
from cardhall.ui.background import in_background
from cardhall.ui.canvas import Canvas
from cardhall.ui.offers import Offer, offer
from cardhall.ui.screens.page import Page, Reader
from cardhall.ui.text import fit, width
from cardhall.ui.widgets.hand_list import HandList
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.row_list import RowList
from cardhall.ui.widgets.totals import draw_totals

PAGE = 100


class HistoryScreen(Page):
    DEFAULT_CSS = """
    HistoryScreen #filters { height: 1; }
    HistoryScreen > Horizontal { height: 1fr; }
    HistoryScreen HandList { width: 1fr; }
    HistoryScreen #totals { width: 33; }
    HistoryScreen.-wide #totals { width: 58; }
    HistoryScreen.-narrow #totals { display: none; }
    """
    place = "history"

    def __init__(self) -> None:
        super().__init__()
        self.list = HandList()
        self.filter = EVERYTHING
        self.totals: Statistics | None = None
        self._filters = Picture(self._draw_filters, id="filters", clicked=self._choose)
        self._totals = Picture(self._draw_totals, id="totals")
        self._more = True

    def body(self) -> Iterable[Widget]:
        yield self._filters
        yield Horizontal(self.list, self._totals)

    def heading(self) -> tuple[str, tuple[str, ...]]:
        count = (self.look.words("history.count", count=self.totals.hands),) if self.totals else ()
        return self.look.words("actions.history"), count

    def own_offers(self) -> list[Offer]:
        replay = Offer("replay", Phrase("history.replay"), self.list.select, fixed_keys=("enter",))
        filters = [
            offer(name, partial(self._choose, name), listed=False) for name in self._chosen()
        ]
        return [replay, offer("totals", self._open_totals), *filters]

    def on_mount(self) -> None:
        self.hall_app.guarded(self._name_tables)
        self.hall_app.guarded(partial(self._apply, EVERYTHING))

    def on_row_list_moved(self) -> None:
        if self._more and self.list.cursor > len(self.list.rows) - PAGE // 2:
            self.hall_app.guarded(self._load_more)

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        if self.is_active:
            self.hall_app.guarded(
                partial(self.hall_app.open_stored_hand, message.row.id, self.filter)
            )

    def _name_tables(self) -> None:
        for key, _ in self.session.archive.balances():
            try:
                name = self.session.presets.load(key).text("name", self.look.words)
            except CardhallError:
                name = PurePath(key).stem.partition("@")[0]
            self.list.names[key] = name

    def _apply(self, which: Filter) -> None:
        self.filter, self.totals = which, None
        self.list.rows, self.list.cursor, self.list.filtered = (), 0, which != EVERYTHING
        self._load_more()
        for widget in (self.list, self._filters, self._totals):
            widget.repaint()
        self.show()
        # The list is what the player is waiting for; the totals would compete with its first frame.
        self.call_after_refresh(in_background, self, "totals", self._add_up)

    def _load_more(self) -> None:
        rows = self.list.rows
        page = self.session.archive.page(
            self.filter, before=rows[-1].id if rows else None, size=PAGE
        )
        self.list.rows, self._more = [*rows, *page], len(page) == PAGE

    async def _add_up(self) -> None:
        """The totals first; then hands are reviewed, newest first, and the totals follow."""
        archive, which = self.session.archive, self.filter
        while True:
            started = time.monotonic()
            self.totals = await asyncio.to_thread(statistics, archive, which)
            self._totals.repaint()
            self.show()
            if not self.totals.to_review:
                return
            seconds = max(4 * (time.monotonic() - started), 0.5)
            keep_reviews(
                archive, await asyncio.to_thread(review_some, archive, which, min(seconds, 2))
            )

    def _chosen(self) -> dict[str, str | None]:
        """Each filter's action, with what it lets through in words; `None` for everything."""
        which = self.filter
        days = f"{which.since or ''}…{which.until or ''}" if which.since or which.until else None
        return {
            "by_preset": self._label("by_preset", which.preset),
            "by_result": self._label("by_result", which.result),
            "by_date": days,
            "by_move": self._label("by_move", which.move),
        }

    def _label(self, name: str, value: str | None) -> str | None:
        return (
            next((text for text, choice in self._choices(name) if choice == value), value)
            if value
            else None
        )

    def _choices(self, name: str) -> list[tuple[str, Any]]:
        words = self.look.words
        if name == "by_preset":
            return [(text, key) for key, text in self.list.names.items()]
        if name == "by_date":
            return [(words(f"history.days.{days}"), days) for days in (1, 7, 30, "other")]
        games = [game_named(game) for game in GAMES]
        if name == "by_move":
            return [(words(f"{g.name}.move.{move}"), move) for g in games for move in g.move_kinds]
        specials = [(words(f"{game.name}.special"), game.special) for game in games]
        return [*((words(f"history.result.{result}"), result) for result in RESULTS), *specials]

    def _choose(self, name: str) -> None:
        from cardhall.ui.screens.dialogs import Ask, Choose

        words, field = self.look.words, name.removeprefix("by_")

        def narrow(**changes: Any) -> None:
            self._apply(replace(self.filter, **changes))

        def chosen(answer: tuple[Any]) -> None:
            if field != "date":
                narrow(**{field: answer[0]})
            elif answer[0] == "other":
                question = Ask(words("actions.by_date"), words("history.ask_days"), read_days)
                self.hall_app.ask(question, lambda days: narrow(since=days[0], until=days[1]))
            else:
                narrow(since=answer[0] and date.today() - timedelta(answer[0] - 1), until=None)

        choices = [(words("history.all"), None), *self._choices(name)]
        current = getattr(self.filter, field, None)
        self.hall_app.ask(Choose(words(f"actions.{name}"), choices, current), chosen)

    def _open_totals(self) -> None:
        if self.totals:
            self.app.push_screen(
                Reader(Phrase("actions.totals"), [partial(draw_totals, self.totals)])
            )

    def _draw_filters(self, canvas: Canvas, picture: Picture) -> None:
        look, chosen, x = picture.look, self._chosen(), 1
        for name, value in chosen.items():
            label = look.words(f"actions.{name}")
            text = (
                f"{label}: {value or look.words('history.all')}"
                if canvas.width >= 72
                else value or label
            )
            start, room = (
                x,
                max(
                    canvas.width // 4 - 4,
                    width(label),
                    21 * (name == "by_date" and canvas.width >= 72),
                ),
            )
            x = canvas.text(x, 0, look.key(name), look.theme.accent, bold=True)
            ink = look.theme.text if value else look.theme.muted
            text = text if width(text) <= room else fit(value or label, room)
            x = canvas.text(x + 1, 0, text, ink, bold=bool(value)) + 2
            canvas.area(start, 0, x - start - 2, 1).spot(name)

    def _draw_totals(self, canvas: Canvas, picture: Picture) -> None:
        look = picture.look
        inside = picture.panel(canvas, look.words("actions.totals")).inset(1)
        if self.totals is None:
            inside.paragraph(0, look.words("twentyone.coach.thinking"), look.theme.muted)
        elif self.totals.hands:
            draw_totals(self.totals, inside, look)


def read_days(text: str) -> tuple[date, date]:
    """One day, or two for a span."""
    try:
        days = [
            date(*map(int, day)) for day in re.findall(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text)
        ]
    except ValueError:
        days = []
    if len(days) not in (1, 2):
        raise CardhallError(Phrase("history.bad_days", found=quoted(text)))
    return min(days), max(days)
