"""Small windows over a screen: a message, a question, a choice."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from inspect import isawaitable
from typing import Any, ClassVar, TypeVar

from msgspec.structs import replace
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from cardhall.core.errors import CardhallError, plain
from cardhall.core.language import Phrase
from cardhall.ui.available_actions import ActionBinding, AvailableAction, HasActions
from cardhall.ui.drawing.fitted import prose, styled
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.row_list import RowList
from cardhall.ui.widgets.text_panel import TextPanel

T = TypeVar("T")


class Dialog(ModalScreen[T | None], HasActions):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("escape", "cancel", "app.cancel", button=True)
    ]

    _answered = False

    def open(self, owner: Widget, then: Callable[[T], object] = lambda _: None) -> None:
        """Show it over the owner's screen, and act on its answer unless it is cancelled."""

        def closed(answer: Any) -> Any:
            return then(answer) if self._answered else None

        if owner.screen.is_active:
            owner.app.push_screen(self, closed)

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def answer(self, value: T) -> None:
        if self.is_active:
            self._answered = True
            self.dismiss(value)

    def action_cancel(self) -> None:
        if self.is_active:
            self.dismiss()

    def compose(self) -> ComposeResult:
        with Vertical():
            yield from self.parts()
            yield Buttons().data_bind(HasActions.available_actions)

    def on_mount(self) -> None:
        self.watch(self.app, "look", self.refresh_actions)


class Tell(Dialog[bool]):
    """Answers `True` for Enter. With `confirm` as that button's label, it has a Cancel too."""

    BINDINGS: ClassVar[list[BindingType]] = [ActionBinding("enter", "agree", "app.ok", button=True)]

    def __init__(self, title: str, text: str, confirm: str | None = None) -> None:
        super().__init__()
        self._panel = TextPanel()
        self._panel.update(title, prose(text))
        self._confirm = confirm

    def parts(self) -> Iterable[Widget]:
        yield self._panel

    def describe(self, action: AvailableAction) -> AvailableAction:
        if action.label.key == "app.ok":
            return replace(action, label=Phrase(self._confirm or "app.ok"))
        return replace(action, button=self._confirm is not None)

    def action_agree(self) -> None:
        self.answer(True)


class Ask(Dialog[T]):
    """Asks for a line of text until `read` takes it without a `CardhallError`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ActionBinding("enter", "submit", "app.ok", button=True)
    ]

    def __init__(
        self,
        title: str,
        text: str,
        read: Callable[[str], T | Awaitable[T]],
        value: str = "",
        longest: int = 300,
    ) -> None:
        super().__init__()
        self._title, self._question = title, text
        self._panel = TextPanel()
        self._panel.update(title, prose(text))
        self._read = read
        self._box = TextBox(value, longest)

    def parts(self) -> Iterable[Widget]:
        yield from (self._panel, self._box)

    @on(Input.Submitted)
    async def action_submit(self) -> None:
        if not self.is_active:
            return
        try:
            read: Any = self._read(self._box.value)
            self.answer(await read if isawaitable(read) else read)
        except CardhallError as error:
            said = error.say(self.look.words.sentence)
            self._panel.update(self._title, prose(f"{self._question}\n\n✗ {said}"))


class TextBox(Input):
    """Holds only plain text, and its cursor sends nothing while it waits."""

    def __init__(self, value: str, longest: int) -> None:
        super().__init__(value, max_length=longest, compact=True)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return plain(value)


class ChoiceList(RowList[tuple[str, Any]]):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def heading(self) -> tuple[str, str]:
        return self._title, ""

    def lay_out(self, row: tuple[str, Any], room: int) -> Content:
        return styled(row[0], room=room)


class Choose(Dialog[T]):
    DEFAULT_CLASSES = "-slim"

    def __init__(
        self, title: str, choices: Sequence[tuple[str, T]], current: T | None = None
    ) -> None:
        super().__init__()
        self._list = ChoiceList(title)
        self._choices = choices
        self._current = current

    def parts(self) -> Iterable[Widget]:
        yield self._list

    def on_mount(self) -> None:
        values = [value for _, value in self._choices]
        place = values.index(self._current) if self._current in values else 0
        self._list.set_rows(self._choices, place)

    def on_row_list_selected(self, message: RowList.Selected) -> None:
        self.answer(message.row[1])
