"""Standings across evenings: ratings, recent results, and each player's record against each."""

from collections.abc import Iterable
from datetime import date
from functools import partial
from typing import Any, ClassVar

from msgspec.structs import replace
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.language import Phrase, Words
from cardhall.session.session import Session
from cardhall.store.standings import (
    FIRST_RATING,
    Period,
    Standing,
    Standings,
    bot_ratings,
    read_standings,
)
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction, HasActions
from cardhall.ui.drawing.blocks import Block, heading, paragraph, terms
from cardhall.ui.drawing.fitted import prose, spread, styled
from cardhall.ui.drawing.text import width
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.row_list import RowList
from cardhall.ui.widgets.standings import figure_of
from cardhall.ui.widgets.text_panel import TextPanel


async def standings_for(session: Session) -> list[Standings]:
    return await session.in_bulk(partial(read_standings, session.store, date.today()))


def solo_rank(standings: Standings, player: int, words: Words) -> str:
    """With the next bot to pass. Nothing, in a game whose bots have no ratings."""
    if not (fixed := bot_ratings(standings.game)):
        return ""
    rating = next((one.rating for one in standings.solo if one.player == player), FIRST_RATING)
    rank = standings.rank_of(rating)
    said = words("club.your_rank", rank=Phrase(f"club.rank.{rank}"), rating=rating)
    for level, wanted in list(fixed.items())[rank : rank + 1]:
        above, bots = Phrase(f"club.rank.{rank + 1}"), Phrase(f"form.value.{level}")
        said += " " + words("club.next_rank", rank=above, rating=wanted, level=bots)
    return said


class PlayerList(RowList[Standing]):
    def __init__(self, me: int) -> None:
        super().__init__()
        self.title = ""
        self._me = me

    def heading(self) -> tuple[str, str]:
        return self.title, ""

    def when_empty(self) -> str:
        return self.look.words("club.none")

    def lay_out(self, row: Standing, room: int) -> Content:
        words, mine = self.look.words, row.player == self._me
        won = [words("club.won", wins=each.wins, count=each.matches) for each in (row, *self.rows)]
        gap = " " * (max(map(width, won)) - width(won[0]))
        place = 1 + sum(other.rating > row.rating for other in self.rows)
        name = styled(f"{place:2} {row.name or words('table.you')}", "bold $accent" * mine)
        figures = styled(gap + won[0], "$text-muted") + styled(f"{row.rating:6}", "bold")
        return spread(room, name, figures)


class StandingsScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "record", "club.record", button=True),
        ActionBinding("right,left", "other_game", "club.other_game", button=True, priority=True),
        ActionBinding("space", "other_period", "club.period.ever", button=True),
    ]

    place = "standings"

    def __init__(self, games: list[Standings], game: str, me: int) -> None:
        """Without a `game`, it starts at the one that was last played."""
        super().__init__()

        def last_played(one: Standings) -> tuple[bool, float, bool]:
            ended = one.ever.recent[0].ended.timestamp() if one.ever.recent else 0
            return one.game == game, ended, bool(bot_ratings(one.game))

        self._games = sorted(games, key=last_played, reverse=True)
        self._this_month = bool(self._games[0].month.players)
        self._list, self._recent = PlayerList(me), TextPanel(id="recent")
        self._rank = Static(id="rank")

    @property
    def _period(self) -> Period:
        return self._games[0].month if self._this_month else self._games[0].ever

    def body(self) -> Iterable[Widget]:
        yield Container(self._list, self._recent, id="lists")
        yield self._rank
        yield Buttons().data_bind(HasActions.available_actions)

    def relabel(self) -> None:
        words, game = self.look.words, self._games[0]
        self.title = words("club.standings.label")
        period = words(f"club.period.{'month' if self._this_month else 'ever'}")
        self._list.title = f"{words(f'{game.game}.title')} · {period}"
        self._list.set_rows(self._period.players, 0)
        lines = (f"{day}  {places}" for day, places in self._results())
        self._recent.update(words("club.recent"), prose("\n".join(lines)))
        self._recent.display = bool(self._period.recent)
        self._rank.update(prose(rank := solo_rank(game, self.session.hall.me.id, words)))
        self._rank.display = bool(rank)
        self.refresh_actions()

    def help_blocks(self) -> list[Block]:
        return [paragraph("club.help")]

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return bool(self._list.rows) if action == "record" else super().availability(action)

    def describe(self, action: AvailableAction) -> AvailableAction:
        labels = {
            "club.other_game": f"{self._games[1 % len(self._games)].game}.title",
            "club.period.ever": f"club.period.{'ever' if self._this_month else 'month'}",
        }
        label = labels.get(action.label.key)
        return replace(action, label=Phrase(label)) if label else action

    def action_other_game(self) -> None:
        self._games.append(self._games.pop(0))
        self.relabel()

    def action_other_period(self) -> None:
        self._this_month = not self._this_month
        self.relabel()

    def action_record(self) -> None:
        self._list.action_select()

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        one, period = message.row, self._period
        records: list[tuple[str | Phrase, Phrase]] = []
        for other in period.players:
            if period.met[one.player, other.player]:
                ahead, behind, level = period.record(one.player, other.player)
                said = "club.with_ties" if level else "club.ahead_behind"
                records.append((other.name, Phrase(said, ahead=ahead, behind=behind, level=level)))
        results: list[tuple[str | Phrase, Phrase]] = [
            (day, Phrase("files.reason", reason=places))
            for day, places in self._results(one.player)
        ]
        title = Phrase("club.record_of", name=one.name)
        blocks = [heading("club.against"), terms(records), heading("club.recent"), terms(results)]
        self.request(nav.OpenReader(title, blocks))

    def _results(self, player: int | None = None) -> Iterable[tuple[str, str]]:
        for result in self._period.recent:
            if player is None or any(each.sitter.player == player for each in result.entrants):
                for_chips = result.preset.game.limits(result.preset.rules) is not None
                places = (
                    f"{e.sitter.name} {figure_of(e.total, for_chips)}" for e in result.entrants
                )
                yield f"{result.ended:%Y-%m-%d}", "★ " + " · ".join(places)
