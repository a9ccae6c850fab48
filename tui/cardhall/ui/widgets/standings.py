"""A match's ranking, and what the match is waiting for."""

from collections.abc import Sequence
from typing import Any

from textual.reactive import reactive, var

from cardhall.core.language import Phrase, Words
from cardhall.core.money import format_change, format_chips
from cardhall.protocol.people import Person
from cardhall.protocol.snapshots import Chips, MatchState, Rank, Snapshot
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import width
from cardhall.ui.widgets.painted import Painted


def figure_of(total: int, for_chips: bool) -> str:
    return format_chips(total) if for_chips else format_change(total)


def is_mine(rank: Rank, me: Person) -> bool:
    return isinstance(rank.who, Person) and rank.who.id == me.id


def leading(ranks: Sequence[Rank], me: Person, count: int) -> list[Rank]:
    """So many from the top, the player's own among them."""
    own = [rank for rank in ranks[count:] if is_mine(rank, me)]
    return [*ranks[: max(count - len(own), 0)], *own]


def match_prompt(now: Snapshot[Any, Any], match: MatchState, key: str, words: Words) -> Phrase:
    """For someone who has no hand to play."""
    if match.phase == "gathering":
        if match.starter == now.me:
            return Phrase("match.start_when_here", key=key)
        return Phrase("match.waiting_for", name=match.starter.name if match.starter else "")
    if match.phase == "playing":
        out = match.played < match.hands and isinstance(now.purse, Chips)
        return Phrase("match.out" if out else "match.other_tables")
    first = [rank for rank in match.ranks if rank.place == 1]
    total = figure_of(first[0].total, isinstance(now.purse, Chips))
    if len(first) > 1:
        names = ", ".join(rank.who.shown(words) or "☺" for rank in first)
        return Phrase("match.tied", names=names, total=total)
    won = "match.you_won" if is_mine(first[0], now.me) else "match.won"
    return Phrase(won, name=first[0].who.shown(words), total=total)


class Standings(Painted):
    snapshot: var[Snapshot[Any, Any] | None] = var(None)
    ranks: reactive[tuple[Rank, ...]] = reactive(())

    def watch_snapshot(self, snapshot: Snapshot[Any, Any] | None) -> None:
        self.ranks = snapshot.match.ranks if snapshot and snapshot.match else ()

    def paint(self, canvas: Canvas) -> None:
        look, now = self.look, self.snapshot
        inside = self.panel(canvas, look.words("match.standings"))
        if now is None:
            return
        inside = inside.inset(inside.width > 24)
        for y, rank in enumerate(leading(self.ranks, now.me, inside.height)):
            mine = is_mine(rank, now.me)
            ink = look.theme.accent if mine else look.theme.text
            total = figure_of(rank.total, isinstance(now.purse, Chips))
            end = inside.right(y, total, ink, bold=True) - 1
            name = f"{rank.place} {rank.who.shown(look.words) or look.words('table.you')}"
            # The bet is on the felt too, so the name comes first.
            if rank.bet and width(name + (bet := f" ◉{rank.bet:,}")) <= end:
                inside.area(0, y, end, 1).right(0, bet, look.theme.muted)
            inside.area(0, y, end, 1).line(0, name, ink, bold=mine)
