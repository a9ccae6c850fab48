"""The whole chart to read, and under it the cells that the player has got right or missed."""

from cardhall.blackjack.chart import cautions
from cardhall.blackjack.screen.chart import grids
from cardhall.blackjack.screen.course.pages import grids_block, legend_block
from cardhall.blackjack.screen.course.study import Study
from cardhall.blackjack.screen.course.worked_page import WorkedPage
from cardhall.core.language import Phrase
from cardhall.session.session import Session
from cardhall.ui import navigation as nav
from cardhall.ui.drawing.blocks import Block, heading, paragraph


class ChartScreen(WorkedPage):
    def __init__(self, study: Study) -> None:
        super().__init__(Phrase("blackjack_ui.activities.chart.label"))
        self._study = study

    def relabel(self) -> None:
        words = self.look.words
        self.title = words("course.chart_title", table=self._study.preset.text("name", words))

    async def blocks(self) -> list[Block]:
        study = self._study
        if not study.ready:
            await study.load(self.session)
        chart, known = study.course.chart, study.known
        progress = [
            heading("drills.progress"),
            grids_block([grid.by_total() for grid in grids(chart)], known),
        ]
        return [
            grids_block(grids(chart)),
            legend_block(chart),
            *map(paragraph, cautions(study.rules)),
            *(progress if known else []),
        ]


async def open_chart(session: Session, request: nav.OpenActivity) -> ChartScreen:
    return ChartScreen(Study(request.preset))
