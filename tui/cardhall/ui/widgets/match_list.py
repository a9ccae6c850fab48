"""The matches in a player's history, each with its final standings."""

from collections.abc import Iterable

from textual.content import Content
from textual.widget import Widget

from cardhall.protocol.people import Bot
from cardhall.store.matches import MatchResult
from cardhall.store.rows import Sitter
from cardhall.ui.drawing.fitted import spread, styled
from cardhall.ui.widgets.dialogs import Dialog
from cardhall.ui.widgets.row_list import RowList
from cardhall.ui.widgets.standings import figure_of


class MatchRows(RowList[MatchResult]):
    def __init__(self, player: int) -> None:
        super().__init__()
        self._player = player

    def heading(self) -> tuple[str, str]:
        return self.look.words("actions.matches"), self.look.words("match.replays")

    def when_empty(self) -> str:
        return self.look.words("match.none_yet", key=self.look.key("match"))

    def row_height(self) -> int:
        return 2

    def lay_out(self, row: MatchResult, room: int) -> Content:
        words, for_chips = self.look.words, row.preset.game.limits(row.preset.rules) is not None
        own = next(entrant for entrant in row.entrants if entrant.sitter.player == self._player)
        result = "match.placed" if row.ended else "match.unfinished"
        outcome = words(result, place=row.place_of(own), count=len(row.entrants))
        title = styled(f"{row.started:%Y-%m-%d %H:%M}  ", "$text-muted")
        title += styled(row.preset.text("name", words), "bold")

        def name(sitter: Sitter) -> str:
            shown = sitter.name if sitter.player else Bot.named(sitter.name, "").shown(words)
            return shown or words("table.you")

        totals = (
            f"{name(entrant.sitter)} {figure_of(entrant.total, for_chips)}"
            for entrant in row.entrants
        )
        first = spread(room, title, styled(outcome, "$accent"))
        return first + "\n" + styled(" · ".join(totals), "$text-muted", room)


class MatchList(Dialog[MatchResult]):
    def __init__(self, matches: list[MatchResult], player: int) -> None:
        super().__init__()
        self._matches, self._rows = matches, MatchRows(player)

    def parts(self) -> Iterable[Widget]:
        yield self._rows

    def on_mount(self) -> None:
        self._rows.set_rows(self._matches)

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self.answer(message.row)
