"""A list of keys and their values, made from a declaration."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message

from cardhall.language import Phrase, Words, messages
from cardhall.settings.keys import Key, Value
from cardhall.ui.canvas import Canvas
from cardhall.ui.text import fit, width
from cardhall.ui.widgets.picture import Picture
from cardhall.ui.widgets.row_list import RowList


@dataclass(frozen=True)
class Field:
    key: Key
    value: Value
    label: Phrase
    help: Phrase
    section: Phrase | None = None
    usual: Sequence[str] = ()
    """Values to step through, for a key that takes any text."""
    changed: bool = False

    @property
    def steps(self) -> bool:
        return self.key.type is not str or bool(self.usual or self.key.usual)

    @property
    def typed(self) -> bool:
        return self.key.type not in (None, bool) and not self.usual


def value_in_words(key: Key, value: Value, words: Words) -> str:
    if isinstance(value, bool):
        return words("form.value.on" if value else "form.value.off")
    if isinstance(value, float):
        return f"{value:.0%}" if round(value, 2) == value else str(value)
    if isinstance(value, int):
        return f"{value:,}"
    named = value in (*key.choices, *key.usual) and f"value.{value}" in messages("en", "form")
    return words(f"form.value.{value}") if named else value or "—"


class Form(RowList[Field]):
    """← and → step a value. Enter steps it too, or asks for it where it can be typed."""

    ONE_CLICK = False

    @dataclass
    class Changed(Message):
        field: Field
        value: Value

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def heading(self) -> tuple[str, str]:
        section = self.current.section if self.current else None
        return self.look.words(section or self._title), f"{self.cursor + 1}/{len(self.rows)}"

    def paint_row(self, canvas: Canvas, row: Field) -> None:
        theme, words = self.look.theme, self.look.words
        place = self.rows.index(row)
        x = 0
        if canvas.width >= 48:
            if row.section and (not place or self.rows[place - 1].section != row.section):
                canvas.line(0, words(row.section), theme.muted)
            sections = {field.section for field in self.rows if field.section}
            x = max([10, *(width(words(section)) + 1 for section in sections)])
        label = words(row.label)
        text = fit(
            value_in_words(row.key, row.value, words), max(canvas.width - x - width(label) - 6, 8)
        )
        values = canvas.area(0, 0, canvas.width - 2, 1)
        start = values.right(0, text, theme.accent if row.changed else theme.text, bold=True)
        canvas.area(x, 0, start - x - 2, 1).line(0, label + " •" * row.changed, theme.text)
        if row.steps and place == self.cursor:
            for at, arrow in ((start - 2, "◂ "), (canvas.width - 2, " ▸")):
                canvas.text(at, 0, arrow, theme.accent)
                canvas.area(at, 0, 2, 1).spot(arrow)

    def draw_help(self, canvas: Canvas, picture: Picture) -> None:
        """The current field's line of help, for a picture below the form."""
        if field := self.current:
            canvas.inset(1).paragraph(0, picture.look.words(field.help), picture.look.theme.muted)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("left", "right", "space"):
            event.stop()
            self._step(event.key != "left")

    def on_click(self, event: events.Click) -> None:
        if isinstance(arrow := self.target_at(event), str):
            self._step("▸" in arrow)

    def select(self) -> None:
        from cardhall.ui.screens.dialogs import Ask

        if (field := self.current) is None:
            return
        if not field.typed:
            self._step(True)
            return
        words = self.look.words
        text = f"{words(field.help)}\n{words('files.takes', allowed=field.key.allowed)}"
        question = Ask(words(field.label), text, field.key.read, str(field.value), 1000)

        def answered(value: Value | None) -> None:
            if value is not None:
                self.post_message(self.Changed(field, value))

        self.app.push_screen(question, answered)

    def _step(self, up: bool) -> None:
        if (field := self.current) and (
            value := field.key.step(field.value, up, field.usual)
        ) != field.value:
            self.post_message(self.Changed(field, value))
