"""The bet slider."""

from typing import Any, ClassVar, Literal

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.reactive import reactive, var

from cardhall.core.language import named
from cardhall.core.money import CHIP
from cardhall.protocol.snapshots import Chips, Snapshot, Status
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.large_buttons import HEIGHT
from cardhall.ui.drawing.text import first_that_fits
from cardhall.ui.drawing.themes import ink_on
from cardhall.ui.widgets.painted import Painted
from cardhall.ui.widgets.pending_wager import PendingWager, Place


class BetSlider(Painted, can_focus=True):
    """Chooses each bet of a wager that the table allows and the bankroll covers."""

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
    draft: reactive[PendingWager] = reactive(PendingWager())
    typed: reactive[str] = reactive("")
    """Digits on their way to being a bet; the draft follows as the nearest that is allowed."""
    locked: reactive[bool] = reactive(False)
    shows: reactive[Literal["all", "amount", "nothing"]] = reactive("all")
    """Among people it is put away between bets. It keeps its place, so the felt stays still."""

    def __init__(self) -> None:
        super().__init__()
        self._track = range(1)
        self._dragging = False

    def watch_snapshot(
        self, old: Snapshot[Any, Any] | None, now: Snapshot[Any, Any] | None
    ) -> None:
        if not (now and isinstance(purse := now.purse, Chips)):
            return
        self.locked = now.status is not Status.BETTING
        if self.locked and now.company:
            self.shows = "amount" if now.status is Status.READY else "nothing"
        else:
            self.shows = "all"
        if old is None or not isinstance(old.purse, Chips):
            staked = sum(spot.staked for spot in purse.last_wager) * now.in_play
            self.draft = PendingWager(
                purse.limits, purse.balance // CHIP + staked, purse.last_wager
            )
        elif now.in_play:
            self.draft = self.draft.at(Place())
        else:
            self.draft = self.draft.under(purse.limits, purse.balance // CHIP)

    @property
    def bet(self) -> int:
        return self.draft.amount

    def change(self, draft: PendingWager) -> None:
        if not self.locked:
            self.typed, self.draft = "", draft

    def choose(self, bet: int) -> None:
        self.change(self.draft.with_amount(bet))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """A thumb may drag in the rows above and below the track too."""
        return HEIGHT if self.look.large and not self.look.short else 1

    def paint(self, canvas: Canvas) -> None:
        if self.shows == "nothing":
            return
        canvas = canvas.below(canvas.height // 2)
        theme, draft, limits = self.look.theme, self.draft, self.draft.allowed
        lit = theme.muted if self.locked else theme.accent
        top = limits.max
        if draft.staked != self.bet:
            total = self.look.words("table.in_all", amount=f"{draft.staked:,}")
            end = canvas.right(0, f" {total} ", theme.muted if self.locked else theme.text)
            canvas = canvas.area(0, 0, end, 1)
        x = canvas.text(1, 0, self._label(canvas.width // 2), theme.text, bold=not self.locked)
        shown = f"{self.typed}▏" if self.typed else f"{self.bet:,}"
        amount = f" {shown:>{len(f'{top:,}') + 1}} "
        if self.locked:
            x = canvas.text(x + 1, 0, amount, theme.muted)
        else:
            x = canvas.text(x + 1, 0, amount, ink_on(theme.accent), theme.accent, bold=True)
        if self.shows == "amount":
            return
        start, span = x + 2, f" {limits.min:,}–{top:,} "
        span = span if canvas.width - start >= len(span) + 10 and top > limits.min else " "
        self._track = range(start, max(canvas.right(0, span, theme.muted), start + 1))
        knob = round((len(self._track) - 1) * (self.bet - limits.min) / max(top - limits.min, 1))
        canvas.text(start, 0, "─" * len(self._track), theme.inner_border)
        canvas.text(start, 0, "━" * knob + "●", lit)

    def action_step(self, steps: int) -> None:
        self.choose(self.bet + steps * self.draft.allowed.step)

    def action_limit(self, highest: bool) -> None:
        self.choose(self.draft.allowed.max if highest else 0)

    def action_type(self, digit: str) -> None:
        allowed = self.draft.allowed
        typed = (self.typed + digit).lstrip("0") or "0" * (allowed.min == 0)
        self._take_typed(typed if len(typed) <= len(str(allowed.max)) + 1 else digit)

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

    def _label(self, room: int) -> str:
        words, draft = self.look.words, self.draft
        spot = words("table.spot", number=draft.chosen.spot + 1) if draft.spots[1:] else ""
        if side_bet := draft.limits.side_bets.get(draft.chosen.side_bet):
            name = words(named(side_bet.name))
            return first_that_fits(room, f"{spot} · {name}" if spot else name, name)
        return spot or words("table.bet")

    def _take_typed(self, typed: str) -> None:
        if not self.locked:
            self.typed, self.draft = typed, self.draft.with_amount(int(typed or self.bet))

    def _drag_to(self, x: int) -> None:
        share = (x - self._track.start) / max(len(self._track) - 1, 1)
        allowed = self.draft.allowed
        self.choose(round(allowed.min + share * (allowed.max - allowed.min)))
