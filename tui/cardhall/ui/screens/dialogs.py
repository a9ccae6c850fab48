"""Small windows over a screen: a message, a question, a choice. Escape answers `None`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from cardhall.errors import CardhallError, plain
from cardhall.language import Phrase
from cardhall.ui.canvas import Canvas
from cardhall.ui.look import look_of
from cardhall.ui.offers import Chosen, Offer, key_of, offer_for
from cardhall.ui.text import sentence, wrap
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.painted import Painted
from cardhall.ui.widgets.row_list import RowList

T = TypeVar("T")


class Note(Painted):
    DEFAULT_CSS = "Note { height: auto; max-height: 70vh; }"

    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self._title = title
        self.text = text

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(wrap(self.text, width - 4)) + 2

    def paint(self, canvas: Canvas) -> None:
        self.panel(canvas, self._title).inset(1).paragraph(0, self.text, self.look.theme.text)


class Dialog(ModalScreen[T | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 70%; overflow: hidden; }
    Dialog > Vertical { width: 62; max-width: 100%; height: auto; background: $background; }
    Dialog Input, Dialog Input:focus { height: 1; border: none; margin: 0 1 1 1; }
    Dialog Buttons { margin-bottom: 1; }
    """

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def offers(self) -> list[Offer]:
        return [self.button("escape", "app.cancel", partial(self.answer, None))]

    @staticmethod
    def button(key: str, label: str, run: Callable[[], object]) -> Offer:
        return Offer(label, Phrase(label), run, button=True, fixed_keys=(key,))

    def answer(self, value: T | None) -> None:
        if self.is_active:
            self.dismiss(value)

    def compose(self) -> ComposeResult:
        with Vertical():
            yield from self.parts()
            buttons = Buttons()
            buttons.offers = tuple(self.offers())
            yield buttons

    def on_key(self, event: events.Key) -> None:
        chosen = offer_for(key_of(event), self.offers(), look_of(self))
        if chosen and chosen.run:
            event.stop()
            chosen.run()
        elif event.key == "escape":
            self.answer(None)

    def on_chosen(self, message: Chosen) -> None:
        if message.offer.run:
            message.offer.run()


class Tell(Dialog[bool]):
    """Answers `True` for Enter. With `confirm` as that button's label, it has a Cancel too."""

    def __init__(self, title: str, text: str, confirm: str | None = None) -> None:
        super().__init__()
        self._note = Note(title, text)
        self._confirm = confirm

    def parts(self) -> Iterable[Widget]:
        yield self._note

    def offers(self) -> list[Offer]:
        yes = self.button("enter", self._confirm or "app.ok", partial(self.answer, True))
        return [yes, *super().offers()] if self._confirm else [yes]


class Ask(Dialog[T]):
    """Asks for a line of text until `read` takes it without a `CardhallError`."""

    def __init__(
        self, title: str, text: str, read: Callable[[str], T], value: str = "", longest: int = 300
    ) -> None:
        super().__init__()
        self._question = text
        self._note = Note(title, text)
        self._read = read
        self._entry = Entry(value, longest)

    def parts(self) -> Iterable[Widget]:
        yield self._note
        yield self._entry

    def offers(self) -> list[Offer]:
        return [self.button("enter", "app.ok", self._submit), *super().offers()]

    def _submit(self) -> None:
        if not self.is_active:
            return
        try:
            self.answer(self._read(self._entry.value))
        except CardhallError as error:
            self._note.text = f"{self._question}\n\n✗ {sentence(error.say(look_of(self).words))}"
            self._note.repaint()
            self._note.refresh(layout=True)


class Entry(Input):
    """A text box that holds only plain text, and whose cursor sends nothing while it waits."""

    def __init__(self, value: str, longest: int) -> None:
        super().__init__(value, max_length=longest)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return plain(value)


class Choices(RowList[tuple[str, Any]]):
    DEFAULT_CSS = "Choices { height: auto; max-height: 80vh; }"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows) + 2

    def heading(self) -> tuple[str, str]:
        return self._title, ""

    def when_empty(self) -> str:
        return self.look.words("app.nothing_found")

    def paint_row(self, canvas: Canvas, row: tuple[str, Any]) -> None:
        canvas.line(0, row[0], self.look.theme.text)


class Choose(Dialog[tuple[T]]):
    """Answers with the chosen value in a tuple, so that `None` too can be a choice."""

    DEFAULT_CSS = "Choose > Vertical { width: 40; }"

    def __init__(
        self, title: str, choices: Sequence[tuple[str, T]], current: T | None = None
    ) -> None:
        super().__init__()
        self._list = Choices(title)
        self._choices = choices
        self._current = current

    def parts(self) -> Iterable[Widget]:
        yield self._list

    def on_mount(self) -> None:
        self._list.rows = self._choices
        values = [value for _, value in self._choices]
        self._list.cursor = values.index(self._current) if self._current in values else 0

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self.answer((message.row[1],))
