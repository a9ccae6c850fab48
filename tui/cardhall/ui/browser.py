"""What the screen asks of the web door's page, in an escape sequence that only that page reads."""

import json
from typing import Any, Literal

from textual.app import App
from textual.widgets import Input, TextArea

PAGE_REQUEST = "\x1b]7717;"


def ask_page(
    app: App[Any], what: Literal["title", "line", "lines", "copy", "download"], value: object
) -> None:
    """JSON in ASCII has no character that could end the sequence early."""
    if app._driver:
        app._driver.write(f"{PAGE_REQUEST}{json.dumps([what, value])}\a")


class PageState:
    """Keeps the tab's title, and a phone's keyboard, in step with the screen."""

    def __init__(self) -> None:
        self._title = ""
        self._field: object = ()

    def follow(self, app: App[Any], title: str) -> None:
        field = app.focused if isinstance(app.focused, Input | TextArea) else None
        if title != self._title:
            ask_page(app, "title", title)
        if field is not self._field:
            ask_page(app, "line", field.value if isinstance(field, Input) else None)
            ask_page(app, "lines", isinstance(field, TextArea))
        self._title, self._field = title, field
