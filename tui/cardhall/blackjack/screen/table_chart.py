"""The chart at the table. It lies over the felt, so the keys for moves go on working."""

import asyncio
from typing import TYPE_CHECKING

from textual.reactive import reactive

from cardhall.blackjack.engine.rules import BlackjackRules
from cardhall.blackjack.screen.felt import BlackjackFelt
from cardhall.protocol.snapshots import Status
from cardhall.ui.background import in_background
from cardhall.ui.drawing.canvas import Canvas

if TYPE_CHECKING:
    from cardhall.blackjack.screen.chart_sheets import Sheets


class ChartedFelt(BlackjackFelt):
    sheet: reactive[int | None] = reactive(None)
    """How many sheets on from the one with the present hand; `None` while the chart is away."""

    _sheets: "Sheets | None" = None
    _wanted: tuple[BlackjackRules, object] | None = None

    @property
    def charted(self) -> bool:
        return self.sheet is not None

    @property
    def more(self) -> bool:
        """Whether there is a sheet still to see."""
        return bool(self._sheets and (self.sheet or 0) + 1 < self._sheets.count(*self.size))

    def turn_sheet(self) -> None:
        self.sheet = 0 if self.sheet is None else self.sheet + 1 if self.more else None

    def close_chart(self) -> None:
        self.sheet = None

    def paint(self, canvas: Canvas) -> None:
        if self.sheet is None:
            super().paint(canvas)
        elif self._sheets:
            warning = self.caption.text if self.caption and self.caption.warning else ""
            self._sheets.draw(canvas, self.look, self.sheet, warning)
        else:
            canvas.centre(
                canvas.height // 2, self.look.words("app.thinking"), self.look.theme.muted
            )

    def on_mount(self) -> None:
        self.watch(self, "snapshot", self._follow, init=False)
        self.watch(self, "sheet", self._follow, init=False)

    def _follow(self) -> None:
        if self.sheet is None or (now := self.snapshot) is None:
            return
        view = now.view if now.status is Status.MOVING else None
        if (now.rules, view) == self._wanted:
            return
        from cardhall.blackjack.screen.chart_sheets import sheets_for

        async def work_out() -> None:
            self._sheets = await asyncio.to_thread(sheets_for, now.rules, view)
            self.mutate_reactive(ChartedFelt.sheet)

        self._wanted = now.rules, view
        self._sheets = self._sheets and self._sheets.unmarked(now.rules)
        in_background(self, "chart", work_out)
