"""How things should be drawn and said for one person."""

from msgspec import Struct, field
from textual.dom import DOMNode

from cardhall.core.language import Words
from cardhall.settings.preferences import Preferences
from cardhall.ui.drawing.themes import Theme, blend, nearest_of_256
from cardhall.ui.terminal.terminal_type import MANY_COLOURS


class Look(Struct, frozen=True):
    theme: Theme
    words: Words = field(default_factory=Words)
    preferences: Preferences = field(default_factory=Preferences)
    colours: int = 2**24
    ascii: bool = False
    large: bool = False
    """For a thumb: large buttons and rows, and no key's name. See `large_for`."""
    short: bool = False
    """Large, on a screen with the height for only one row of buttons."""

    @property
    def highlight(self) -> str:
        """The background of a list's current row."""
        shade = blend(self.theme.panel, self.theme.accent, 0.14)
        return nearest_of_256(shade) if self.colours == MANY_COLOURS else shade

    @property
    def few_colours(self) -> bool:
        """Sixteen colours or none, so a shade of the background cannot be counted on to show."""
        return self.colours < MANY_COLOURS

    def tone(self, amount: float) -> str:
        """The colour of a gain or a loss. Its sign is always written too."""
        return self.theme.good if amount > 0 else self.theme.bad if amount < 0 else self.theme.muted

    def key(self, action: str) -> str:
        """The first key of an action, as the footer prints it. A large look prints none."""
        return "" if self.large else key_label(self.preferences.keys_for(action)[0])


def large_for(size: tuple[int, int], *, touch: bool) -> tuple[bool, bool]:
    """`Look.large` and `Look.short`: for a touch screen, and any that has a phone's shape."""
    columns, rows = size
    return touch or (columns < 60 and rows >= 28), touch and rows < (26 if columns < 72 else 32)


_KEY_LABELS = {"escape": "esc", "left": "←", "right": "→", "up": "↑", "down": "↓"}


def key_label(key: str) -> str:
    return _KEY_LABELS.get(key, key).replace("ctrl+", "^")


class HasLook:
    """An app or a widget whose `look` holds for everything inside it."""

    look: Look


class UsesLook:
    """For a widget that has been mounted."""

    _look_holder: HasLook | None = None

    @property
    def look(self) -> Look:
        if self._look_holder is None:
            self._look_holder = _holder_of(self)
        return self._look_holder.look


def look_of(node: DOMNode) -> Look:
    return _holder_of(node).look


def _holder_of(node: object) -> HasLook:
    while not isinstance(node, HasLook):
        assert isinstance(node, DOMNode)
        node = node.parent or node.app
    return node
