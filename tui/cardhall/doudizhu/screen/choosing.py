"""Choosing cards from a hand by key and by mouse, at the table and in a puzzle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from textual import events, on
from textual.binding import Binding
from textual.message import Message
from textual.reactive import reactive

from cardhall.core.cards import WILD, Card
from cardhall.core.language import Phrase
from cardhall.doudizhu.engine.legality import kind_name
from cardhall.doudizhu.engine.plays import Play, move_of
from cardhall.doudizhu.engine.ranks import spelled
from cardhall.doudizhu.engine.spelling import briefly
from cardhall.doudizhu.screen.faces import marked
from cardhall.doudizhu.screen.hand import draw_hand_row
from cardhall.doudizhu.screen.selection import RANK_KEYS, Selection
from cardhall.ui.available_actions import HasActions
from cardhall.ui.drawing.canvas import Canvas
from cardhall.ui.drawing.card_art import Size
from cardhall.ui.drawing.text import first_that_fits
from cardhall.ui.widgets.painted import Painted

CHOOSING = [
    *(Binding(key, f"add_rank('{rank}')", show=False) for key, rank in RANK_KEYS.items()),
    Binding("left", "cursor(-1)", show=False),
    Binding("right", "cursor(1)", show=False),
    Binding("space,up,down", "raise_card", show=False),
    Binding("backspace", "lower_last", show=False),
]
# The columns that the name of the raised cards leaves for the player's own.
NAME_PLATE = 12


class ShowsHand(Painted):
    """A felt with a hand to choose from."""

    chosen: reactive[tuple[Card, ...]] = reactive(())
    cursor: reactive[Card | None] = reactive(None)
    play: reactive[Play | None] = reactive(None)
    """What the chosen cards are read as."""
    readings: reactive[tuple[Play, ...]] = reactive(())

    @dataclass
    class Swept(Message):
        """The mouse is down, and has gone from one card to another, or stayed on the first."""

        first: Card
        last: Card
        starting: bool

    _pressed = False
    _swept: tuple[Card, Card] | None = None

    def show(self, selection: Selection) -> None:
        self.chosen, self.cursor = tuple(selection.cards), selection.cursor
        self.play, self.readings = selection.play, tuple(selection.readings)

    def draw_hand(
        self, canvas: Canvas, rows: Sequence[Sequence[Card]], size: Size, wild: str = ""
    ) -> None:
        """A raised wild card shows what it stands for."""
        cards = [card for row in rows for card in row]
        faces = dict(zip(cards, marked(cards, wild), strict=True))
        raised = [card for card in cards if card.rank == wild and card in self.chosen]
        for card, rank in zip(raised, self.play.stand_ins if self.play else "", strict=False):
            faces[card] = Card(rank, WILD)
        for number, row in enumerate(rows):
            area = canvas.below(number * (size.height + 1))
            draw_hand_row(area, row, size, self.look, self.chosen, self.cursor, faces)

    def draw_choice(self, line: Canvas) -> int:
        """Name the raised cards at the right of a line. Gives the room that is left."""
        if not self.chosen:
            return line.width
        words, play, readings = self.look.words, self.play, self.readings
        texts = [words("doudizhu_ui.not_a_play")]
        if play:
            several = play in readings and len(readings) > 1
            which = f" · {readings.index(play) + 1}/{len(readings)}" if several else ""
            kind, cards = words(kind_name(play)), words(briefly(move_of(play)))
            texts = [f"✓ {kind} · {cards}{which}"] * bool(play.stand_ins or several)
            texts.append(f"✓ {kind}{which}")
        text = first_that_fits(line.width - NAME_PLATE, *texts)
        return line.right(0, text, self.look.theme.felt_print, bold=play is not None) - 1

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed, self._swept = True, None
        self._sweep_to(self.target_at(event))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._swept or (self._pressed and event.button):
            self._sweep_to(self.target_at(event))

    def on_mouse_up(self) -> None:
        self._pressed, self._swept = False, None
        self.release_mouse()

    def _sweep_to(self, card: object) -> None:
        """A drag may begin on the felt beside the hand."""
        before = self._swept
        if isinstance(card, Card) and not (before and card == before[1]):
            self._swept = before[0] if before else card, card
            self.capture_mouse()
            self.post_message(self.Swept(*self._swept, starting=before is None))


class ChoosesCards(HasActions):
    """The actions of `CHOOSING`, and `clear`."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # The clock that stamps keys and clicks.
        self.selection = Selection(lambda: Message().time)
        self._pressed_at = 0.0

    def chose(self) -> None:
        """The player has changed the selection."""
        raise NotImplementedError

    def move_to_play(self) -> str | None:
        """`None`, with a word why, if that is not what was typed and has not yet been seen."""
        if self.selection.confirm(self._pressed_at):
            return self.selection.move
        cards = briefly(move_of(self.selection.play))
        self.explain(Phrase("doudizhu_ui.unseen", cards=cards, key=self.look.key("deal")))
        return None

    def on_key(self, event: events.Key) -> None:
        self._pressed_at = event.time
        if self.selection.cards and event.key in self.look.preferences.keys_for("deal"):
            self.selection.interrupt()

    @on(HasActions.Chosen)
    def _note_click(self, message: HasActions.Chosen) -> None:
        self._pressed_at = message.time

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
            self.selection.toggle(cursor)
        else:
            self.selection.move_cursor(1)
        self.chose()

    def action_lower_last(self) -> None:
        self.selection.take_back()
        self.chose()

    def action_clear(self) -> None:
        self.selection.choose(None)
        self.chose()
