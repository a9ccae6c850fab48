"""The history: every hand, filters, and the statistics of what they let through."""

import asyncio
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from pathlib import PurePath
from typing import Any, ClassVar

from msgspec.structs import replace
from textual import events
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.reactive import var
from textual.widget import Widget

from cardhall.core.errors import CardhallError, quoted
from cardhall.core.game import Standard
from cardhall.core.games import GAMES, game_named
from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.formats.browse import ListedHands
from cardhall.formats.hand_line import LONGEST, read_line
from cardhall.protocol import messages as to
from cardhall.settings.presets import Preset
from cardhall.store.archive import (
    EVERYTHING,
    LONGEST_SEARCH,
    MISTAKES,
    RESULTS,
    Filter,
    HistoryEntry,
)
from cardhall.store.matches import MatchResult, match_results
from cardhall.store.statistics import Statistics, statistics
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, rebindable
from cardhall.ui.background import in_background
from cardhall.ui.browser import ask_page
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import fit, width
from cardhall.ui.screens.notes import ask_note, toggle_star
from cardhall.ui.screens.page import Page
from cardhall.ui.screens.reviewing import review_a_while
from cardhall.ui.screens.totals import draw_totals
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.choose_preset import ChoosePreset
from cardhall.ui.widgets.dialogs import Ask, Choose
from cardhall.ui.widgets.hand_list import HandList
from cardhall.ui.widgets.key_bar import KeyBar
from cardhall.ui.widgets.match_list import MatchList
from cardhall.ui.widgets.painted import Picture
from cardhall.ui.widgets.row_list import RowList

PAGE = 100
FILTERS = ("preset", "result", "date", "move")


class HistoryScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "replay", "history.replay"),
        rebindable("find"),
        rebindable("habits"),
        rebindable("enter_hand"),
        rebindable("note"),
        rebindable("star"),
        rebindable("delete_hand"),
        rebindable("totals"),
        rebindable("matches"),
        rebindable("open_line"),
        rebindable("download"),
        *(rebindable(f"by_{name}", f"filter('{name}')", listed=False) for name in FILTERS),
    ]

    place = "history"
    filter: var[Filter] = var(EVERYTHING, init=False)
    totals: var[Statistics | None] = var(None, init=False)

    def __init__(self, which: Filter = EVERYTHING, then: str = "") -> None:
        super().__init__()
        self.set_reactive(HistoryScreen.filter, which)
        if then:
            self.call_after_refresh(self.run_action, then)
        self.list = HandList()
        self._filters = KeyBar(id="filters")
        self._totals = Picture(self._draw_totals, id="totals")
        self._more = self._covered = False
        self._presets: dict[str, Preset | CardhallError] = {}
        self._standard: Standard | None = None

    def body(self) -> Iterable[Widget]:
        yield self._filters
        yield Horizontal(self.list, self._totals)

    def relabel(self) -> None:
        self.title = self.look.words("actions.history")
        with suppress(CardhallError):
            for key in self.session.archive.presets():
                self.list.names[key] = self._name_of(key)
        self.watch_totals(self.totals)
        if self._standard != (standard := self.session.archive.standard):
            self._standard = standard
            self.watch_filter()

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        if action == "download":
            return self.session.in_browser
        if action in ("note", "star", "delete_hand") and not self.list.current:
            return Phrase("study.no_hand")
        if action == "delete_hand" and (row := self.list.current) and not row.imported:
            return Phrase("study.not_imported")
        return super().availability(action)

    def action_download(self) -> None:
        words, forms = self.look.words, {"toml": "", "csv": "--format csv --bom"}
        choices = [(words(f"web.as_{form}"), options) for form, options in forms.items()]
        question = Choose(words("actions.download"), choices)
        question.open(self, partial(ask_page, self.app, "download"))

    def action_habits(self) -> None:
        self.request(nav.OpenLeaks(self.filter))

    def action_find(self) -> None:
        words, now = self.look.words, self.filter.find
        question = Ask(
            words("actions.find"), words("study.ask_find"), str.strip, now, LONGEST_SEARCH
        )
        question.open(self, lambda text: setattr(self, "filter", replace(self.filter, find=text)))

    def action_note(self) -> None:
        if row := self.list.current:
            ask_note(self, to.SaveNote(row.id, row.note, row.star), self._reload)

    def action_star(self) -> None:
        if row := self.list.current:
            toggle_star(self, to.SaveNote(row.id, row.note, row.star), self._reload)

    async def action_enter_hand(self) -> None:
        words, last = self.look.words, [row.preset for row in self.list.rows if row.imported]
        presets = [found for found in await self.session.library.valid() if found.game.held_keys]
        wanted = last[0] if last else self.app.last_preset
        recent = await asyncio.to_thread(self.session.archive.presets)
        ChoosePreset(words("study.which_rules"), presets, words, recent, wanted).open(
            self, lambda chosen: self.app.post_message(nav.OpenEntry(chosen[0].without_files()))
        )

    async def action_delete_hand(self) -> None:
        async def delete(results: list[int]) -> None:
            await self.session.hall.ask(to.DeleteHands(results))
            self._reload()

        if row := self.list.current:
            words = self.look.words
            listed = await asyncio.to_thread(self.session.archive.imported, self.filter)
            choices = [(words("study.delete_this"), [row.id])]
            choices += [(words("study.delete_listed", count=len(listed)), listed)] * (
                len(listed) > 1
            )
            question = Choose(words("actions.delete_hand"), choices).remove_class("-slim")
            question.open(self, lambda some: in_background(self, "delete", partial(delete, some)))

    def action_replay(self) -> None:
        self.list.action_select()

    def action_totals(self) -> None:
        if self.totals:
            blocks = [partial(draw_totals, self.totals)]
            self.request(nav.OpenReader(Phrase("actions.totals"), blocks))

    async def action_matches(self) -> None:
        def replay(match: MatchResult) -> None:
            self.app.post_message(nav.OpenStoredHand(match.first_result, Filter(match=match.id)))

        archive = self.session.archive
        MatchList(await asyncio.to_thread(match_results, archive), archive.player).open(
            self, replay
        )

    def action_open_line(self) -> None:
        def replay(record: HandRecord) -> None:
            self.app.post_message(nav.OpenReplay(ListedHands([record])))

        async def read(text: str) -> HandRecord:
            return await asyncio.to_thread(read_line, text)

        words = self.look.words
        Ask[HandRecord](
            words("actions.open_line"), words("history.ask_line"), read, "", LONGEST
        ).open(self, replay)

    def watch_filter(self) -> None:
        self.totals = None
        self.watch_available_actions()
        in_background(self, "hands", self._load)

    def watch_totals(self, totals: Statistics | None) -> None:
        self.status = (self.look.words("history.count", count=totals.hands),) if totals else ()
        self._totals.refresh()
        self.refresh_actions()

    def watch_available_actions(self) -> None:
        """The filters have a bar of their own, which says what each lets through."""
        if not self.is_mounted:
            return
        words, room, shown = self.look.words, self.size.width // 4 - 3, []
        for action in (each for each in self.available_actions if each.name.startswith("by_")):
            name, value = words(action.label), self._chosen(action.name.removeprefix("by_"))
            text = f"{name}: {value or words('history.all')}"
            text = text if room >= 15 and width(text) <= room else fit(value or name, room)
            label = Phrase("files.reason", reason=text)
            shown.append(replace(action, label=label, listed=True))
        self._filters.available_actions = tuple(shown)

    def on_resize(self, event: events.Resize) -> None:
        self.watch_available_actions()

    def on_mount(self) -> None:
        self.watch(self.list, "scroll_y", self.on_option_list_option_highlighted, init=False)

    def on_screen_suspend(self) -> None:
        self._covered = not self.app.screen.is_modal

    def on_screen_resume(self) -> None:
        """Another screen may have added a hand, a note or reviews."""
        if self._covered:
            self._reload()

    def _reload(self, _: object = None) -> None:
        in_background(self, "hands", partial(self._load, keep_place=True))

    def on_option_list_option_highlighted(self) -> None:
        """A wheel or a swipe moves the list and leaves the cursor."""
        self.refresh_actions()
        hands = self.list
        scrolled = len(hands.rows) * hands.scroll_y / max(hands.max_scroll_y, 1)
        if self._more and max(hands.highlighted or 0, scrolled) > len(hands.rows) - PAGE // 2:
            self._more = False
            in_background(self, "more", self._load_more)

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self.request(nav.OpenStoredHand(message.row.id, self.filter))

    def _name_of(self, key: str) -> str:
        if isinstance(preset := self._presets.get(key), Preset):
            return preset.text("name", self.look.words)
        return PurePath(key).stem.partition("@")[0]

    async def _load(self, *, keep_place: bool = False) -> None:
        """The list first, then its totals. Then hands are reviewed, and the totals follow."""
        session, archive, which = self.session, self.session.archive, self.filter
        self.workers.cancel_group(self, "more")
        size = max(len(self.list.rows) * keep_place, PAGE)
        page = await asyncio.to_thread(archive.page, which, size=size)
        self.list.filtered, self.list.search = which != EVERYTHING, which.find
        if not keep_place:
            self.list.highlighted = 0
        self._show_hands(page, size)
        await self.wait_for_refresh()
        if (played := set(archive.presets())) - self._presets.keys():
            self._presets = await session.library.load_all(played)
            self.list.names |= {key: self._name_of(key) for key in self._presets}
            self.list.set_rows(self.list.rows)
        add_up = partial(statistics, archive, which)
        self.totals = await session.in_bulk(add_up)
        while self.is_current and await review_a_while(session, which, self.totals.hands):
            self.totals = await session.in_bulk(add_up)
            size = max(len(self.list.rows), PAGE)
            if (page := await asyncio.to_thread(archive.page, which, size=size)) != self.list.rows:
                self._show_hands(page, size)

    def _show_hands(self, page: list[HistoryEntry], size: int) -> None:
        for key in {entry.preset for entry in page} - self.list.names.keys():
            self.list.names[key] = self._name_of(key)
        self._more = len(page) == size
        self.list.set_rows(page)

    async def _load_more(self) -> None:
        archive, last = self.session.archive, self.list.rows[-1].id
        page = await asyncio.to_thread(archive.page, self.filter, before=last, size=PAGE)
        self.list.add_rows(page)
        self._more = len(page) == PAGE

    def _chosen(self, name: str) -> str | None:
        """What a filter lets through, in words; `None` for everything."""
        which = self.filter
        if name == "date":
            days = (f"{day:%y-%m-%d}" if day else "" for day in (which.since, which.until))
            return "…".join(days) if which.since or which.until else None
        if name == "result" and (mistake := which.habit or which.leak):
            return self.look.words(mistake)
        value: str | None = getattr(which, name)
        return value and next((text for text, v in self._choices(name) if v == value), value)

    def _choices(self, name: str) -> list[tuple[str, Any]]:
        words = self.look.words
        if name == "preset":
            return sorted((text, key) for key, text in self.list.names.items())
        if name == "date":
            return [(words(f"history.days.{days}"), days) for days in (1, 7, 30, "other")]
        games = [game_named(game) for game in GAMES]
        if name == "move":
            return [(words(f"{g.name}.move.{move}"), move) for g in games for move in g.move_kinds]
        specials = [(words(f"{game.name}.special"), game.special) for game in games if game.special]
        return [
            *((words(f"history.result.{result}"), result) for result in (MISTAKES, *RESULTS)),
            *specials,
            (words("study.starred"), "starred"),
            (words("study.from_elsewhere"), "imported"),
        ]

    def action_filter(self, name: str) -> None:
        words = self.look.words

        def narrow(**changes: Any) -> None:
            self.filter = replace(self.filter, **changes)

        def chosen(value: Any) -> None:
            if name == "result":
                narrow(result=value, habit=None, leak=None)
            elif name != "date":
                narrow(**{name: value})
            elif value == "other":
                question = Ask(words("actions.by_date"), words("history.ask_days"), read_days)
                question.open(self, lambda days: narrow(since=days[0], until=days[1]))
            else:
                narrow(since=value and date.today() - timedelta(value - 1), until=None)

        choices = [(words("history.all").capitalize(), None), *self._choices(name)]
        Choose(words(f"actions.by_{name}"), choices, getattr(self.filter, name, None)).open(
            self, chosen
        )

    def _draw_totals(self, canvas: Canvas, picture: Picture) -> None:
        look = picture.look
        inside = picture.panel(canvas, look.words("actions.totals")).inset(1)
        if self.totals is None:
            inside.paragraph(0, look.words("app.thinking"), look.theme.muted)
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
