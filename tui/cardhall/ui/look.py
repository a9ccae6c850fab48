"""How things should be drawn and said for one person."""

from msgspec import Struct, field
from textual.dom import DOMNode

from cardhall.language import Words
from cardhall.settings.preferences import Preferences
from cardhall.ui.themes import Theme, blend


class Look(Struct, frozen=True):
    theme: Theme
    words: Words = field(default_factory=Words)
    preferences: Preferences = field(default_factory=Preferences)
    few_colours: bool = False
    """Sixteen colours or none, so a shade of the background cannot be counted on to show."""
    ascii: bool = False

    @property
    def highlight(self) -> str:
        """The background of a list's current row, and of a button."""
        return blend(self.theme.panel, self.theme.accent, 0.14)

    def tone(self, amount: float) -> str:
        """The colour of a gain or a loss. Its sign is always written too."""
        return self.theme.good if amount > 0 else self.theme.bad if amount < 0 else self.theme.muted

    def key(self, action: str) -> str:
        """The first key of an action, as the footer prints it."""
        return key_label(self.preferences.keys_for(action)[0])


_KEY_LABELS = {"escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def key_label(key: str) -> str:
    return _KEY_LABELS.get(key, key).replace("ctrl+", "^")


class HasLook:
    """An app or a widget whose `look` holds for everything inside it."""

    look: Look


def look_of(node: DOMNode) -> Look:
    holder: object = node
    while not isinstance(holder, HasLook):
        holder = holder.parent if isinstance(holder, DOMNode) and holder.parent else node.app
    return holder.look
