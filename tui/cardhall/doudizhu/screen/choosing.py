"""Choosing cards from a hand by key and by mouse, at the table and in a puzzle."""

from dataclasses import dataclass

from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.reactive import reactive

from cardhall.core.cards import Card
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.ranks import spelled
from cardhall.doudizhu.screen.selection import RANK_KEYS, Selection
from cardhall.ui.available_actions import HasActions
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.widgets.painted import Painted

CHOOSING = [
    *(Binding(key, f"add_rank('{rank}')", show=False) for key, rank in RANK_KEYS.items()),
    Binding("left", "cursor(-1)", show=False),
    Binding("right", "cursor(1)", show=False),
    Binding("space,up,down", "raise_card", show=False),
    Binding("backspace", "lower_last", show=False),
]


class ShowsHand(Painted):
    """A felt that draws a hand with `draw_hand`."""

    chosen: reactive[tuple[Card, ...]] = reactive(())
    cursor: reactive[Card | None] = reactive(None)

    @dataclass
    class Swept(Message):
        """The mouse is down, and has gone from one card to another, or stayed on the first."""

        first: Card
        last: Card
        starting: bool

    _pressed: Card | None = None

    def draw_choice(self, line: Canvas, kind: Phrase | None) -> int:
        """Name the raised cards at the right of a line. Gives the room that is left."""
        if not self.chosen:
            return line.width
        words = self.look.words
        text = f"✓ {words(kind)}" if kind else words("doudizhu_ui.not_a_play")
        return line.right(0, text, self.look.theme.felt_print, bold=kind is not None) - 1

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if isinstance(card := self.target_at(event), Card):
            self._pressed = card
            self.capture_mouse()
            self.post_message(self.Swept(card, card, starting=True))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._pressed and isinstance(card := self.target_at(event), Card):
            self.post_message(self.Swept(self._pressed, card, starting=False))

    def on_mouse_up(self) -> None:
        self._pressed = None
        self.release_mouse()


class ChoosesCards(HasActions):
    """The actions of `CHOOSING`, and `clear`."""

    selection: Selection

    def chose(self) -> None:
        """The player has changed the selection."""
        raise NotImplementedError

    def on_shows_hand_swept(self, message: ShowsHand.Swept) -> None:
        self.selection.sweep(message.first, message.last, starting=message.starting)
        self.chose()

    def action_add_rank(self, rank: str) -> None:
        added = self.selection.add_rank(rank)
        self.chose()
        if not added:
            self.explain(Phrase("doudizhu_ui.no_such_card", rank=spelled(rank)))

    def action_cursor(self, step: int) -> None:
        self.selection.move_cursor(step)
        self.chose()

    def action_raise_card(self) -> None:
        if cursor := self.selection.cursor:
            self.selection.sweep(cursor, cursor)
        else:
            self.selection.move_cursor(1)
        self.chose()

    def action_lower_last(self) -> None:
        del self.selection.cards[-1:]
        self.chose()

    def action_clear(self) -> None:
        self.selection.choose("")
        self.chose()
