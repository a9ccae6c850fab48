"""The settings screen. Every change shows at once, and is saved at once."""

from collections.abc import Iterable
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Static

from cardhall.core.cards import parse_cards
from cardhall.core.games import game_parts
from cardhall.core.language import Phrase, messages
from cardhall.settings.actions import action_label
from cardhall.settings.keys import FileKey
from cardhall.ui import navigation as nav
from cardhall.ui.available_actions import ActionBinding, AvailableAction
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import LARGE, MEDIUM, draw_fan, size_within
from cardhall.ui.drawing.fitted import prose
from cardhall.ui.drawing.themes import theme_names
from cardhall.ui.screens.page import Page
from cardhall.ui.screens.setting_fields import help_of, label_of, settings_keys
from cardhall.ui.stylesheets import stylesheet
from cardhall.ui.widgets.felt import draw_badge
from cardhall.ui.widgets.form import Field, Form
from cardhall.ui.widgets.painted import Picture


class SettingsScreen(Page):
    DEFAULT_CSS = stylesheet(__file__)
    BINDINGS: ClassVar[list[BindingType]] = [ActionBinding("tab", "devices", "accounts.devices")]

    place = "form"

    def __init__(self, key: str = "") -> None:
        super().__init__()
        self.form = Form("actions.settings")
        self._help = Static(id="help")
        self._first = key

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self.form, Picture(_draw_preview, id="preview"))
        yield self._help

    def relabel(self) -> None:
        self.title = self.look.words("actions.settings")
        keys = settings_keys(self.session)
        first = next((n for n, key in enumerate(keys) if key.name == self._first), None)
        self.form.set_rows([self._field(key) for key in keys], None if self.form.rows else first)

    def other_actions(self) -> Iterable[AvailableAction]:
        yield AvailableAction("↑↓", Phrase("form.choose"))
        yield AvailableAction("←→", Phrase("form.change"))
        yield AvailableAction("enter", Phrase("form.type"))

    def availability(self, action: str, *parameters: Any) -> bool | Phrase:
        return (
            bool(self.session.hall.devices) if action == "devices" else super().availability(action)
        )

    def action_devices(self) -> None:
        self.request(nav.OpenDevices())

    def on_option_list_option_highlighted(self) -> None:
        if field := self.form.current:
            self._help.update(prose(self.look.words(field.help)), layout=False)

    def on_form_changed(self, message: Form.Changed) -> None:
        self.app.post_message(nav.ChangeSettings({message.field.key.name: message.value}))

    def _field(self, key: FileKey) -> Field:
        table, _, leaf = key.name.rpartition(".")
        value = key.value_in(self.session.preferences)
        names = messages(self.look.words.language, "form")
        return Field(
            key,
            value,
            action_label(leaf) if table == "keys" else label_of(key),
            help_of(key),
            Phrase(f"settings.section.{table or 'you'}"),
            self._names(key),
            shown=names.get(f"theme.{value}", "") if key.name == "theme" else "",
        )

    def _names(self, key: FileKey) -> tuple[str, ...]:
        """For a key that names a file, those to choose among."""
        home = self.session.home
        if key.name == "theme":
            return theme_names(home.themes, self.session.presets.host.themes)
        return tuple(name for part in game_parts("aids") for name in part.choices(key.name, home))


def _draw_preview(canvas: Canvas, picture: Picture) -> None:
    look, theme = picture.look, picture.look.theme
    felt = canvas.frame(theme.outer_border)
    felt.fill(theme.felt)
    size = size_within(look, LARGE if felt.width > 56 else MEDIUM)
    y = (felt.height - 2 * size.height - 6) // 2
    felt.centre(y, look.words("settings.preview.dealer"), theme.felt_text, bold=True)
    draw_fan(felt.area(0, y + 1, felt.width, size.height), [*parse_cards("Kh"), None], size, theme)
    y += size.height + 2
    felt.centre(y, theme.name.upper(), theme.felt_print, bold=True)
    draw_fan(felt.area(0, y + 2, felt.width, size.height), parse_cards("As 5h 3d 2c"), size, theme)
    draw_badge(felt, y + size.height + 3, f"{look.words.both('settings.preview.win')} +25", 1, look)
