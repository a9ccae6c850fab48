"""The bet slider."""

from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.reactive import reactive, var

from cardhall.game import Limits
from cardhall.hall.snapshots import Chips, Snapshot, Status
from cardhall.ui.canvas import Canvas
from cardhall.ui.themes import ink_on
from cardhall.ui.widgets.painted import Painted


class BetSlider(Painted, can_focus=True):
    """Chooses a bet that the table allows and the bankroll covers."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,up", "step(1)", show=False),
        Binding("left,down", "step(-1)", show=False),
        Binding("pageup", "step(10)", show=False),
        Binding("pagedown", "step(-10)", show=False),
        Binding("home", "limit(False)", show=False),
        Binding("end", "limit(True)", show=False),
        Binding("backspace", "erase", show=False),
        *(Binding(digit, f"type('{digit}')", show=False) for digit in "0123456789"),
    ]

    snapshot: var[Snapshot[Any, Any] | None] = var(None)
    limits: reactive[Limits] = reactive(Limits(1, 1, 1, 1))
    bet: reactive[int] = reactive(1)
    typed: reactive[str] = reactive("")
    """Digits on their way to being a bet; `bet` follows as the nearest that is allowed."""
    locked: reactive[bool] = reactive(False)

    def __init__(self) -> None:
        super().__init__()
        self._track = range(1)
        self._dragging = False

    def watch_snapshot(
        self, old: Snapshot[Any, Any] | None, now: Snapshot[Any, Any] | None
    ) -> None:
        if now and isinstance(purse := now.purse, Chips):
            self.limits, self.locked = purse.limits, now.status is not Status.BETTING
            if old is None or not isinstance(old.purse, Chips):
                self.bet = purse.last_bet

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
        low, high = f"{limits.min:,} ", f" {top:,} "
        if canvas.width - x < max(len(low + high) + 10, 25):
            low, high = "", " "
        start = canvas.text(x + 2, 0, low, theme.muted)
        self._track = range(start, max(canvas.right(0, high, theme.muted), start + 1))
        knob = round((len(self._track) - 1) * (self.bet - limits.min) / max(top - limits.min, 1))
        canvas.text(start, 0, "─" * len(self._track), theme.inner_border)
        canvas.text(start, 0, "━" * knob + "●", lit)

    def action_step(self, steps: int) -> None:
        self.choose(self.bet + steps * self.limits.step)

    def action_limit(self, highest: bool) -> None:
        self.choose(self.limits.max if highest else self.limits.min)

    def action_type(self, digit: str) -> None:
        typed = (self.typed + digit).lstrip("0")
        self._take_typed(typed if len(typed) <= len(str(self.limits.max)) + 1 else digit)

    def action_erase(self) -> None:
        self._take_typed(self.typed[:-1])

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
        self.action_step(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_step(-1)

    def _take_typed(self, typed: str) -> None:
        if not self.locked:
            self.typed, self.bet = typed, int(typed or self.bet)

    def _drag_to(self, x: int) -> None:
        share = (x - self._track.start) / max(len(self._track) - 1, 1)
        self.choose(round(self.limits.min + share * (self.limits.max - self.limits.min)))
