"""One line above a shared table: who is there, what each is doing, and how they stand."""

from typing import Any

from textual.reactive import reactive, var

from cardhall.protocol.snapshots import Chips, Member, Rank, Snapshot
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.text import fit, width
from cardhall.ui.widgets.painted import Painted
from cardhall.ui.widgets.standings import figure_of, is_mine, leading

MARKS = {
    "here": "·",
    "ready": "✓",
    "thinking": "▸",
    "autoplay": "♟",
    "resting": "○",
    "away": "z",
    "with_bot": "♟",
    "left": "×",
    "bot": "♟",
}
GAP = 2


class SeatBar(Painted):
    DEFAULT_CSS = "SeatBar { height: 1; }"

    snapshot: var[Snapshot[Any, Any] | None] = var(None)
    members: reactive[tuple[Member, ...]] = reactive(())
    watchers: reactive[tuple[str, ...]] = reactive(())
    ranks: reactive[tuple[Rank, ...]] = reactive(())

    def watch_snapshot(self, snapshot: Snapshot[Any, Any] | None) -> None:
        if snapshot and (company := snapshot.company):
            self.members, self.watchers = company.members, company.watchers
        # A compact table has no panel for the standings.
        compact = self.parent is not None and self.parent.has_class("-compact")
        self.ranks = snapshot.match.ranks if snapshot and snapshot.match and compact else ()

    def paint(self, canvas: Canvas) -> None:
        if self.ranks and self.snapshot:
            self._draw_ranks(canvas.inset(1), self.snapshot)
        else:
            self._draw_members(canvas.inset(1))

    def _draw_ranks(self, bar: Canvas, now: Snapshot[Any, Any]) -> None:
        words, theme = self.look.words, self.look.theme
        marks = {
            m.who: f" {MARKS[m.state]}" for m in self.members if m.state not in ("here", "bot")
        }

        def label(rank: Rank, longest: int = 10) -> str:
            total = figure_of(rank.total, isinstance(now.purse, Chips))
            name = rank.who.shown(words) or words("table.you")
            bet = f" ◉{rank.bet:,}" if rank.bet else ""
            return f"{rank.place}. {fit(name, longest)} {total}{bet}{marks.get(rank.who, '')}"

        shown = list(self.ranks)
        while len(shown) > 2 and sum(width(label(r)) + GAP for r in shown) > bar.width + GAP:
            shown = leading(self.ranks, now.me, len(shown) - 1)
        whole = sum(width(label(r, bar.width)) + GAP for r in shown) <= bar.width + GAP
        x = 0
        for rank in shown:
            mine, text = is_mine(rank, now.me), label(rank, bar.width) if whole else label(rank)
            x = bar.text(x, 0, text, theme.accent if mine else theme.text, bold=mine) + GAP
        self._draw_watchers(bar, x)

    def _watching(self) -> list[str]:
        names = ", ".join(self.watchers)
        return [self.look.words("table.watchers", names=names)] if names else []

    def _draw_watchers(self, bar: Canvas, x: int) -> None:
        if x < bar.width:
            bar.right(0, fit("".join(self._watching()), bar.width - x), self.look.theme.muted)

    def _draw_members(self, bar: Canvas) -> None:
        words, theme, watching = self.look.words, self.look.theme, self._watching()
        marked = [f"{MARKS[member.state]} {member.who.shown(words)}" for member in self.members]
        labels = [
            label if member.state == "here" else f"{label} {words(f'table.state.{member.state}')}"
            for label, member in zip(marked, self.members, strict=True)
        ]
        if sum(width(label) + GAP for label in labels + watching) > bar.width + GAP:
            room = (bar.width + GAP) // len(labels + watching) - GAP
            crowded = sum(width(label) + GAP for label in marked + watching) > bar.width + GAP
            labels = [fit(label, room) if crowded else label for label in marked]
        inks = {"ready": theme.good, "thinking": theme.accent, "here": theme.text}
        x = 0
        for label, member in zip(labels, self.members, strict=True):
            ink = inks.get(member.state, theme.muted)
            x = bar.text(x, 0, label, ink, bold=member.state == "thinking") + GAP
        self._draw_watchers(bar, x)
