"""A page of the course to read, whose figures are worked out once it is open."""

from cardhall.core.language import Phrase
from cardhall.ui.background import in_background
from cardhall.ui.drawing.blocks import Block, paragraph
from cardhall.ui.screens.reader import Article, Reader


class WorkedPage(Reader):
    place = "drills"

    def __init__(self, title: Phrase) -> None:
        super().__init__(title, [paragraph("course.working")])

    async def blocks(self) -> list[Block]:
        raise NotImplementedError

    def on_mount(self) -> None:
        in_background(self, "page", self.write)

    async def write(self) -> None:
        blocks = await self.blocks()
        with self.app.batch_update():
            await self._scroller.remove_children()
            await self._scroller.mount(Article(blocks))
