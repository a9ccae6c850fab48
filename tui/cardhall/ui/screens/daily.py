"""The daily deal: today's challenge in each game, the streak, and the day's ranking."""

import asyncio
from collections.abc import Iterable
from datetime import date
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget

from cardhall.core.language import Phrase
from cardhall.core.money import format_change
from cardhall.protocol import messages as to
from cardhall.session.daily import DailyDeals, DailyListing, ReviewedHand, reviewed
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction
from cardhall.ui.background import in_background
from cardhall.ui.drawing.fitted import Fitted, spread, styled, tone, wrapped
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.row_list import RowList
from cardhall.ui.widgets.text_panel import TextPanel

RANKS_SHOWN = 15


class DailyList(RowList[DailyListing]):
    ONE_CLICK = False

    streak = 0

    def heading(self) -> tuple[str, str]:
        words = self.look.words
        return words("daily.today"), words("daily.streak", count=self.streak) * bool(self.streak)

    def lay_out(self, row: DailyListing, room: int) -> Content:
        words = self.look.words
        state = styled(words("daily.waiting"), "$accent")
        if row.finished:
            state = styled(
                "✓ " + words("daily.score", score=format_change(sum(row.scores))), "bold"
            )
        elif row.scores:
            state = styled(
                words("daily.hand", number=len(row.scores) + 1, count=row.hands), "$accent"
            )
        return spread(room, styled(words(f"{row.game}.title"), "bold"), state)


class DailyScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [ActionBinding("enter", "play", "lobby.play")]

    place = "daily"

    def __init__(self) -> None:
        super().__init__()
        self._list = DailyList()
        self._reviewed: dict[str, list[ReviewedHand]] = {}
        self._about, self._ranking = TextPanel(id="about"), TextPanel(id="ranking")

    @property
    def _deals(self) -> DailyDeals:
        return DailyDeals(self.session.archive)

    def body(self) -> Iterable[Widget]:
        with Vertical():
            yield self._list
            with Horizontal():
                yield self._about
                if self.session.hall.shared:
                    yield self._ranking

    def relabel(self) -> None:
        self.title, self.status = self.look.words("daily.title"), (date.today().isoformat(),)
        self.on_option_list_option_highlighted()

    def describe(self, action: AvailableAction) -> AvailableAction:
        row = self._list.current
        done = row and row.finished and action.label.key == "lobby.play"
        return replace(action, label=Phrase("history.replay")) if done else action

    def action_play(self) -> None:
        self._list.action_select()

    def on_screen_resume(self) -> None:
        in_background(self, "listings", self._load)

    def on_option_list_option_highlighted(self) -> None:
        if row := self._list.current:
            words = self.look.words
            self._about.update(
                words(f"{row.game}.title"), Fitted(partial(self._lay_out_about, row))
            )
            self._ranking.update(
                words("daily.ranking"), Fitted(partial(self._lay_out_ranking, row))
            )
            self.refresh_actions()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        in_background(self, "sit", partial(self._open, message.row))

    async def _load(self) -> None:
        deals = self._deals
        rows, self._list.streak = await asyncio.to_thread(lambda: (deals.listings(), deals.streak))
        self._list.set_rows(rows)
        self._reviewed = {}
        self.relabel()
        for game in (row.game for row in rows if row.finished):
            played = await asyncio.to_thread(deals.played, game)
            self._reviewed[game] = await self.session.in_bulk(partial(reviewed, played.records))
            self.relabel()

    async def _open(self, row: DailyListing) -> None:
        deals = self._deals
        # The day may have changed since the list was read.
        listings = await asyncio.to_thread(deals.listings)
        if any(now.game == row.game and now.finished for now in listings):
            self.request(nav.OpenReplay(await asyncio.to_thread(deals.played, row.game)))
        else:
            self.request(nav.OpenPractice(to.PlayDaily(row.game)))

    def _lay_out_about(self, row: DailyListing, room: int) -> Content:
        words = self.look.words
        about = wrapped(words(f"{row.game}.daily.about"), room)
        if not row.scores:
            return about + "\n\n" + wrapped(words("help.daily"), room, "$text-muted")
        marks, hands = list[Content](), self._reviewed.get(row.game, ())
        for number, score in enumerate(row.scores, 1):
            left = styled(words("daily.hand", number=number, count=row.hands), "$text-muted")
            moves: list[Content] = []
            for opening, right, mistakes in hands[number - 1 : number]:
                left = styled(f"{number:2} ", "$text-muted") + styled(words(opening), "bold")
                left += styled("  " + ", ".join(map(words, right)))
                moves += (
                    Content("   ") + styled(words(each), "$error", room - 3) for each in mistakes
                )
            figure = styled(format_change(score) if score else "✓", tone(score or 1))
            marks += spread(min(room, 50), left, figure), *moves
        return Content("\n").join([*marks, Content(), about])

    def _lay_out_ranking(self, row: DailyListing, room: int) -> Content:
        me, totals = self.session.hall.me.id, [standing.net for standing in row.ranking]
        lines = [
            spread(
                room,
                styled(f"{totals.index(net) + 1:2} {name}", "bold $accent" if player == me else ""),
                styled(format_change(net), "bold"),
            )
            for number, (player, name, net) in enumerate(row.ranking)
            if number < RANKS_SHOWN or player == me
        ]
        return Content("\n").join(lines) or wrapped(
            self.look.words("daily.nobody"), room, "$text-muted"
        )
