"""A list of keys and their values, made from a declaration."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from cardhall.core.language import Phrase, Words, messages
from cardhall.settings.keys import FileKey, Value
from cardhall.ui.drawing.fitted import styled
from cardhall.ui.drawing.text import fit, width
from cardhall.ui.widgets.dialogs import Ask
from cardhall.ui.widgets.row_list import RowList


@dataclass(frozen=True)
class Field:
    key: FileKey
    value: Value
    """For a list or a table, how many items it has."""
    label: Phrase
    help: Phrase
    section: Phrase | None = None
    usual: Sequence[str] = ()
    """Values to step through, for a key that takes any text."""
    changed: bool = False
    shown: str = ""
    """What to call the value, if it is the key of something that has a name."""

    @property
    def steps(self) -> bool:
        usual = self.usual or self.key.usual
        return self.key.single and (self.key.type is not str or bool(usual))

    @property
    def typed(self) -> bool:
        return self.key.type not in (None, bool) and not self.usual


def value_in_words(key: FileKey, value: Value, words: Words) -> str:
    if not key.single:
        return words("form.items", count=value) if value else words("form.add")
    if isinstance(value, bool):
        return words("form.value.on" if value else "form.value.off")
    if isinstance(value, float):
        return f"{value:.0%}" if round(value, 2) == value else str(value)
    if isinstance(value, int):
        return f"{value:,}"
    if own := (key.meta.extra or {}).get("labels"):
        return words(f"{own}.{value}")
    named = value in (*key.choices, *key.usual) and f"value.{value}" in messages("en", "form")
    return words(f"form.value.{value}") if named else value or "—"


class Form(RowList[Field]):
    """← and → step a value. Enter steps it too, or asks for it where it can be typed."""

    ONE_CLICK = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(False)", show=False),
        Binding("right,space", "step(True)", show=False),
    ]

    @dataclass
    class Changed(Message):
        field: Field
        value: Value

    @dataclass
    class Opened(Message):
        """A list or a table, which a form cannot change, has been chosen."""

        field: Field

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def heading(self) -> tuple[str, str]:
        section = self.current.section if self.current else None
        place = f"{(self.highlighted or 0) + 1}/{len(self.rows)}"
        return self.look.words(section or self._title), place

    def lay_out(self, row: Field, room: int) -> Content:
        words, place = self.look.words, self.rows.index(row)
        left = styled(words(row.label) + " •" * row.changed)
        if room >= 46:
            sections = {field.section for field in self.rows if field.section}
            indent = max([10, *(width(words(section)) + 1 for section in sections)])
            first = row.section and (not place or self.rows[place - 1].section != row.section)
            name = words(row.section) if first and row.section else ""
            left = styled(name, "$text-muted", indent) + left
        text = row.shown or value_in_words(row.key, row.value, words)
        text = fit(text, room - 12 if self.look.large else max(room - left.cell_length - 6, 12))
        value = styled(text, "bold $accent" if row.changed else "bold")
        if row.steps and place == self.highlighted:
            return self.label_and_value(room, left, self.between_arrows(value))
        return self.label_and_value(room, left, value.pad_left(2).pad_right(2))

    def watch_highlighted(self, highlighted: int | None) -> None:
        super().watch_highlighted(highlighted)
        self.show_heading()

    def action_select(self) -> None:
        if (field := self.current) is None or not field.typed:
            self.action_step(True)
            return
        words = self.look.words
        text = f"{words(field.help)}\n{words('files.takes', allowed=field.key.allowed)}"
        question = Ask(words(field.label), text, field.key.read, str(field.value), 1000)
        question.open(self, lambda value: self.post_message(self.Changed(field, value)))

    def action_step(self, up: bool) -> None:
        field = self.current
        if field and not field.key.single:
            self.post_message(self.Opened(field))
        elif field and (value := field.key.step(field.value, up, field.usual)) != field.value:
            self.post_message(self.Changed(field, value))
