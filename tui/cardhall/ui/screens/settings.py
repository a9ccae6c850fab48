"""The settings screen. Every change shows at once, and is saved at once."""

from collections.abc import Iterable
from functools import partial

from textual.containers import Horizontal
from textual.widget import Widget

from cardhall.cards import parse_cards
from cardhall.hall.session import Session
from cardhall.language import Phrase
from cardhall.settings.keys import Key, keys_of
from cardhall.settings.preferences import Preferences
from cardhall.ui.canvas import Canvas
from cardhall.ui.card_art import LARGE, MEDIUM, draw_fan, size_within
from cardhall.ui.offers import Offer, hint
from cardhall.ui.screens.page import Page
from cardhall.ui.themes import theme_files
from cardhall.ui.widgets.felt import draw_badge
from cardhall.ui.widgets.form import Field, Form
from cardhall.ui.widgets.picture import Picture


def settings_keys(session: Session) -> list[Key]:
    """Music is a file on this machine, so it is not for someone who is elsewhere."""
    keys = keys_of(Preferences).values()
    return [key for key in keys if not (session.remote and key.name == "sound.music")]


def label_of(key: Key) -> Phrase:
    table, _, leaf = key.name.rpartition(".")
    if table == "keys":
        return Phrase("settings.key_for", action=Phrase(f"actions.{leaf}"))
    return Phrase(f"settings.label.{leaf}")


class SettingsScreen(Page):
    DEFAULT_CSS = """
    SettingsScreen > Horizontal { height: 1fr; }
    SettingsScreen Form { width: 1fr; }
    SettingsScreen #preview { width: 26; }
    SettingsScreen.-wide #preview { width: 64; }
    SettingsScreen.-narrow #preview { display: none; }
    SettingsScreen #help { height: 2; }
    SettingsScreen.-narrow #help { height: 3; }
    """
    place = "form"

    def __init__(self, key: str = "") -> None:
        super().__init__()
        self.form = Form("actions.settings")
        self._help = Picture(self.form.draw_help, id="help")
        self._first = key

    def body(self) -> Iterable[Widget]:
        yield Horizontal(self.form, Picture(_draw_preview, id="preview"))
        yield self._help

    def heading(self) -> tuple[str, tuple[str, ...]]:
        return self.look.words("actions.settings"), ()

    def own_offers(self) -> list[Offer]:
        return [hint("↑↓", "form.choose"), hint("←→", "form.change"), hint("enter", "form.type")]

    def show(self) -> None:
        self.form.rows = [self._field(key) for key in settings_keys(self.session)]
        self._help.repaint()
        super().show()

    def on_mount(self) -> None:
        names = [key.name for key in settings_keys(self.session)]
        self.form.cursor = names.index(self._first) if self._first in names else 0

    def on_row_list_moved(self) -> None:
        self._help.repaint()

    def on_form_changed(self, message: Form.Changed) -> None:
        app = self.hall_app
        app.guarded(partial(app.change_settings, {message.field.key.name: message.value}))

    def _field(self, key: Key) -> Field:
        table, _, leaf = key.name.rpartition(".")
        return Field(
            key,
            key.value_in(self.session.preferences),
            Phrase(f"actions.{leaf}") if table == "keys" else label_of(key),
            Phrase("settings.help.keys" if table == "keys" else f"settings.help.{leaf}"),
            Phrase(f"settings.section.{table or 'you'}"),
            tuple(theme_files(self.session.home.themes)) if key.name == "theme" else (),
        )


def _draw_preview(canvas: Canvas, picture: Picture) -> None:
    look, theme = picture.look, picture.look.theme
    felt = canvas.frame(theme.outer_border)
    felt.fill(theme.felt)
    size = size_within(look, LARGE if felt.width > 56 else MEDIUM)
    y = (felt.height - 2 * size.height - 6) // 2
    felt.centre(y, look.words("twentyone.dealer"), theme.felt_text, bold=True)
    draw_fan(felt.area(0, y + 1, felt.width, size.height), [*parse_cards("Kh"), None], size, theme)
    y += size.height + 2
    felt.centre(y, theme.name.upper(), theme.felt_print, bold=True)
    draw_fan(felt.area(0, y + 2, felt.width, size.height), parse_cards("As 5h 3d 2c"), size, theme)
    draw_badge(felt, y + size.height + 3, f"{look.words.both('blackjack.result.win')} +25", 1, look)
