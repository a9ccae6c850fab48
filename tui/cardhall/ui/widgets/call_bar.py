"""A line over the top of a screen that asks for one key or one tap."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from textual import events
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from cardhall.ui.drawing.fitted import Fitted, spread, styled

CLOSE = "  × "


class Call(Struct, frozen=True):
    text: str
    key: str
    label: str


class CallBar(Static):
    DEFAULT_CSS = """CallBar {
        layer: cover; dock: top; offset-y: 1; height: 1; color: $background; background: $accent;
    }"""

    def __init__(self, answer: Callable[[], object], dismiss: Callable[[], object]) -> None:
        super().__init__()
        self._answer, self._dismiss = answer, dismiss
        self._call: Call | None = None

    def show(self, screen: Screen[Any], call: Call | None) -> None:
        if call != self._call:
            self._call, self.display = call, call is not None
            self.update(Fitted(self._lay_out, 1))
            if self.parent is None:
                screen.mount(self)

    def on_click(self, event: events.Click) -> None:
        event.stop()
        (self._dismiss if event.x >= self.size.width - len(CLOSE) else self._answer)()

    def _lay_out(self, room: int) -> Content:
        if (call := self._call) is None:
            return Content()
        answer = styled(f" {call.key} {call.label} ", "bold reverse") + CLOSE
        return spread(room, styled(f" {call.text}", "bold"), answer)
