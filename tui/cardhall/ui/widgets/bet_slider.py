"""The bet slider."""

from textual import events

from cardhall.game import Limits
from cardhall.ui.canvas import Canvas
from cardhall.ui.offers import key_of
from cardhall.ui.themes import ink_on
from cardhall.ui.widgets.painted import Painted, drawn


class BetSlider(Painted, can_focus=True):
    """Chooses a bet within `limits`, whose `max` the owner lowers to what the bankroll covers."""

    DEFAULT_CSS = "BetSlider { height: 1; }"

    limits: drawn[Limits] = drawn(Limits(1, 1, 1, 1))
    bet: drawn[int] = drawn(1)
    typed: drawn[str] = drawn("")
    """Digits on their way to being a bet; `bet` follows as the nearest that is allowed."""
    locked: drawn[bool] = drawn(False)

    def __init__(self) -> None:
        super().__init__()
        self._track = range(1)
        self._dragging = False

    def validate_bet(self, bet: int) -> int:
        return self.limits.nearest(bet)

    def watch_limits(self, limits: Limits) -> None:
        self.bet = limits.nearest(self.bet)

    def choose(self, bet: int) -> None:
        if not self.locked:
            self.typed, self.bet = "", bet

    def paint(self, canvas: Canvas) -> None:
        theme, limits = self.look.theme, self.limits
        lit = theme.muted if self.locked else theme.accent
        top = limits.nearest(limits.max)
        x = canvas.text(1, 0, self.look.words("table.bet"), theme.text, bold=not self.locked)
        shown = f"{self.typed}▏" if self.typed else f"{self.bet:,}"
        amount = f" {shown:>{len(f'{top:,}') + 1}} "
        if self.locked:
            x = canvas.text(x + 1, 0, amount, theme.muted)
        else:
            x = canvas.text(x + 1, 0, amount, ink_on(theme.accent), theme.accent, bold=True)
        low, high = (f"{limits.min:,} ", f" {top:,} ") if canvas.width - x > 24 else ("", " ")
        start = canvas.text(x + 2, 0, low, theme.muted)
        self._track = range(start, max(canvas.right(0, high, theme.muted), start + 1))
        knob = round((len(self._track) - 1) * (self.bet - limits.min) / max(top - limits.min, 1))
        canvas.text(start, 0, "─" * len(self._track), theme.inner_border)
        canvas.text(start, 0, "━" * knob + "●", lit)

    def on_key(self, event: events.Key) -> None:
        """The key goes on to the table as well, where it skips any pause."""
        key, limits = key_of(event), self.limits
        steps = {"right": 1, "up": 1, "left": -1, "down": -1, "pageup": 10, "pagedown": -10}
        if key in steps:
            self.choose(self.bet + steps[key] * limits.step)
        elif key in ("home", "end"):
            self.choose(limits.min if key == "home" else limits.max)
        elif not self.locked and (key == "backspace" or key in tuple("0123456789")):
            typed = self.typed[:-1] if key == "backspace" else (self.typed + key).lstrip("0")
            self.typed = typed if len(typed) <= len(str(limits.max)) + 1 else key
            self.bet = int(self.typed or self.bet)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= self._track.start - 1:
            self._dragging = True
            self.capture_mouse()
            self._drag_to(event.x)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging:
            self._drag_to(event.x)

    def on_mouse_up(self) -> None:
        self._dragging = False
        self.release_mouse()

    def on_mouse_scroll_up(self) -> None:
        self.choose(self.bet + self.limits.step)

    def on_mouse_scroll_down(self) -> None:
        self.choose(self.bet - self.limits.step)

    def _drag_to(self, x: int) -> None:
        share = (x - self._track.start) / max(len(self._track) - 1, 1)
        self.choose(round(self.limits.min + share * (self.limits.max - self.limits.min)))
