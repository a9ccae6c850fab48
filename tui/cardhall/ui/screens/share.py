"""Gives a hand to pass on: as a line, and as a file."""

import asyncio
import hashlib
from collections.abc import Iterable
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.language import Phrase
from cardhall.core.record import HandRecord
from cardhall.formats.export import shared_file
from cardhall.formats.hand_line import write_line
from cardhall.settings.writing import write_atomically
from cardhall.ui.available_actions import ActionBinding
from cardhall.ui.browser import ask_page
from cardhall.ui.drawing.fitted import prose
from cardhall.ui.screens.page import Page
from cardhall.ui.stylesheets import stylesheet


class ShareScreen(Page):
    """The line has no border or margin, so that selecting it in the terminal takes nothing else."""

    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [ActionBinding("enter", "save", "replay.share.save")]

    place = "replay"

    def __init__(self, record: HandRecord, number: int | None) -> None:
        super().__init__()
        self._record, self._number = record, number
        self._line = write_line(record)
        self._how, self._file = Static(), Static()

    def body(self) -> Iterable[Widget]:
        with VerticalScroll():
            yield from (self._how, Static(Content(self._line), id="line"), self._file)

    def relabel(self) -> None:
        words, devices = self.look.words, self.session.hall.devices
        self.title = words("actions.share")
        self._how.update(prose(words("replay.share.line", key=self.look.key("open_line"))))
        if self.session.in_browser:
            self._file.update(prose(words("web.download_hand") if self._number else ""))
        elif not self.session.served:
            self._file.update(prose(words("replay.share.file")))
        elif devices and self._number:
            command = f"{devices.server.command()} export --id {self._number} > hand.toml"
            self._file.update(prose(words("replay.share.fetch", command=command)))

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        if action != "save":
            return super().availability(action)
        return bool(self._number) if self.session.in_browser else not self.session.served

    def on_mount(self) -> None:
        self.app.copy_to_clipboard(self._line)

    async def action_save(self) -> None:
        if self.session.in_browser:
            ask_page(self.app, "download", f"--id {self._number}")
            return
        name = self._number or hashlib.sha256(self._line.encode()).hexdigest()[:8]
        path = self.session.home.data / "shared" / f"hand-{name}.toml"
        await asyncio.to_thread(write_atomically, path, shared_file(self._record))
        self._file.update(prose(self.look.words("replay.share.saved", path=path)))
