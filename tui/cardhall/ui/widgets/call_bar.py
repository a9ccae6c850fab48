"""A line over the top of a screen that asks for one key or one tap."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from textual import events
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from cardhall.ui.drawing.fitted import Fitted, spread, styled
from cardhall.ui.drawing.look import UsesLook

CLOSE = "  × "


class Call(Struct, frozen=True):
    text: str
    key: str
    label: str


class CallBar(Static, UsesLook):
    DEFAULT_CSS = """CallBar {
        layer: cover; dock: top; offset-y: 1; height: auto; color: $background; background: $accent;
    }"""

    def __init__(self, answer: Callable[[], object], dismiss: Callable[[], object]) -> None:
        super().__init__()
        self._answer, self._dismiss = answer, dismiss
        self._call: Call | None = None

    def show(self, screen: Screen[Any], call: Call | None) -> None:
        if call != self._call:
            self._call, self.display = call, call is not None
            self.update(Fitted(self._lay_out))
            if self.parent is None:
                screen.mount(self)

    def on_click(self, event: events.Click) -> None:
        event.stop()
        (self._dismiss if event.x >= self.size.width - len(self._close) else self._answer)()

    def _lay_out(self, room: int) -> Content:
        if (call := self._call) is None:
            return Content()
        label = f" {call.key} {call.label} " if call.key else f"  {call.label}  "
        line = spread(
            room, styled(f" {call.text}", "bold"), styled(label, "bold reverse") + self._close
        )
        return Content(" \n") + line + "\n " if self.look.large else line

    @property
    def _close(self) -> str:
        return f" {CLOSE} " if self.look.large else CLOSE
