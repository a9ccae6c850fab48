"""The settings that a person can change on the screen, and their names."""

from cardhall.core.games import GAMES, controls_of
from cardhall.core.language import Phrase
from cardhall.session.session import Session
from cardhall.settings.actions import action_label
from cardhall.settings.keys import FileKey, keys_of
from cardhall.settings.preferences import Preferences


def settings_keys(session: Session) -> list[FileKey]:
    """Music is a file on this machine, so it is not for a visitor; a touch screen has no keys."""
    keys = keys_of(Preferences).values()
    useless = ("sound.music",) * session.remote + ("keys.", "pace.repeat_guard") * session.touch
    return [key for key in keys if not key.name.startswith(useless)]


def label_of(key: FileKey) -> Phrase:
    table, _, leaf = key.name.rpartition(".")
    if table == "keys":
        return Phrase("settings.key_for", action=action_label(leaf))
    return Phrase(f"{_topic(leaf)}.label.{leaf}")


def help_of(key: FileKey) -> Phrase:
    table, _, leaf = key.name.rpartition(".")
    return Phrase("settings.help.keys" if table == "keys" else f"{_topic(leaf)}.help.{leaf}")


def _topic(leaf: str) -> str:
    """A game's pace and aids have their words in the game's own part of the catalogue."""
    for game in GAMES:
        own = controls_of(game)
        if leaf in own.pace.__struct_fields__ + own.aids.__struct_fields__:
            return f"{game}_ui.settings"
    return "settings"
