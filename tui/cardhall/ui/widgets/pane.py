"""A live table: it follows a hall table at the player's pace, and sends their moves to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget

from cardhall.errors import CardhallError, IllegalMove
from cardhall.game import Event
from cardhall.games import game_of
from cardhall.hall.people import Player
from cardhall.hall.play import Play
from cardhall.hall.practice import PracticeTable
from cardhall.hall.shared import SharedTable
from cardhall.hall.table import Table
from cardhall.language import Phrase
from cardhall.money import spell_change
from cardhall.ui.look import Look, look_of
from cardhall.ui.offers import Chosen, Offer, RepeatGuard, key_of, offer_for
from cardhall.ui.pacer import Pacer
from cardhall.ui.widgets.bankroll import Bankroll, Standing, Tally
from cardhall.ui.widgets.buttons import Buttons
from cardhall.ui.widgets.chat_panel import ChatPanel
from cardhall.ui.widgets.felt import Felt, Notice
from cardhall.ui.widgets.history_log import HistoryLog, LoggedRound


class Pane(Widget):
    """A game's subclass gives its felt, its offers, and any widgets of its own."""

    DEFAULT_CSS = """
    Pane { height: 1fr; layout: vertical; }
    Pane > Horizontal { height: 1fr; }
    Pane #side { width: 24; }
    Pane.-roomy #side { width: 34; }
    Pane.-roomy Bankroll { height: 8; }
    Pane.-roomy Buttons { height: 3; }
    Pane.-compact #side { display: none; }
    """
    SIDE_FROM: ClassVar[int] = 72
    """The least width at which the side panel shows."""

    class TableChanged(Message, bubble=False):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Pane.TableChanged)

    class Shown(Message):
        """The offers or the status may have changed."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Pane.Shown)

    @dataclass
    class Finished(Message):
        """The player's hand is over, and its result is on the screen."""

        net: int
        balance: int

    @dataclass
    class Failed(Message):
        error: CardhallError

    def __init__(self, table: Table, player: Player, felt: Felt[Any]) -> None:
        super().__init__()
        self.table = table
        self.player = player
        self.felt = felt
        self.shared = table if isinstance(table, SharedTable) else None
        self.practice = isinstance(table, PracticeTable)
        self.pacer = Pacer(self, self.pause, self.show, self._finish)
        self.view: Any = None
        """What the player knows of the hand, as far as it has been shown."""
        self.purse = table.purse(player)
        self.limits = table.limits
        """Those of the hand on the felt, or between hands of the next."""
        self.nets = Tally()
        self.remark: Notice | None = None
        """Stands on the felt until the next key or click."""
        self.current: tuple[Offer, ...] = ()
        self.bankroll, self.history, self.buttons = Bankroll(), HistoryLog(), Buttons()
        self.chat = ChatPanel()
        self.before_deal: Callable[[], object] = tuple
        self._guard = RepeatGuard(self)

    # What a game gives.

    def side_widgets(self) -> list[Widget]:
        return []

    def controls(self) -> list[Widget]:
        return []

    def home(self) -> Widget:
        """The widget that has the focus during play."""
        return self.felt

    def offers(self) -> list[Offer]:
        raise NotImplementedError

    def prompt(self) -> Notice | None:
        return None

    def standing(self) -> Standing:
        raise NotImplementedError

    def pause(self, event: Event | None) -> float:
        raise NotImplementedError

    def show_own(self) -> None:
        """Bring the game's own widgets up to `view`."""

    def read_key(self, key: str) -> bool:
        """Take a key that no offer has. Says whether it was used."""
        return False

    def farewell(self) -> str | None:
        """What to announce when the player leaves."""
        return None

    # What a game can use.

    @property
    def look(self) -> Look:
        return look_of(self)

    @property
    def seated(self) -> bool:
        return self.table.seat_of(self.player) is not None

    @property
    def between_hands(self) -> bool:
        play = self.pacer.play
        return play is None or self.pacer.result_shown

    @property
    def waiting_for_others(self) -> bool:
        seat = self.table.seat_of(self.player)
        return self.between_hands and seat is not None and seat.bet is not None

    @property
    def my_turn(self) -> bool:
        play = self.pacer.play
        if play is None or play.over or self.pacer.busy:
            return False
        return play.round.turn == play.seat_of(self.player)

    @property
    def compact(self) -> bool:
        return self.has_class("-compact")

    def is_bot(self, seat: int | None) -> bool:
        play = self.pacer.play
        return play is not None and seat is not None and bool(play.seats[seat].level)

    def attempt(self, act: Callable[[], object]) -> bool:
        """Do something at the table. A refusal is shown on the felt; a fault goes to the screen."""
        try:
            act()
        except IllegalMove as error:
            self.remark = Notice(error.say(self.look.words), warning=True)
        except CardhallError as error:
            self.post_message(self.Failed(error))
        else:
            self._follow()
            return True
        self.show()
        return False

    def ready(self, bet: int = 0) -> None:
        self.before_deal()
        self.attempt(lambda: self.table.ready(self.player, bet))

    def move(self, move: str) -> bool:
        return self.attempt(lambda: self.table.move(self.player, move))

    def show(self) -> None:
        """Bring every widget up to what has been shown of the hand."""
        play, felt = self.pacer.play, self.felt
        self.view = play.view(self.player, self.pacer.shown) if play else None
        live = play if play and not self.between_hands else None
        felt.rules = live.deal.rules if live else self.table.preset.rules
        felt.view = self.view
        felt.people = tuple(seat.player for seat in play.seats) if play else (self.player,)
        felt.commitment = live.commitment if live else self.table.commitment
        felt.seal_is_next = play is not None and play.commitment != felt.commitment
        had_chips, self.limits = self.limits is not None, game_of(felt.rules).limits(felt.rules)
        if had_chips != (self.limits is not None):
            # Chips and points do not add up.
            self.nets, self.purse = Tally(), self.table.purse(self.player)
        self.show_own()
        felt.notice = self.remark or self.prompt()
        self.bankroll.standing = self.standing()
        self.current = self.buttons.offers = tuple(self.offers())
        if self.shared:
            self.chat.follow(self.shared)
        self.post_message(self.Shown())

    def status(self) -> tuple[str, ...]:
        """For the title bar. It takes over the bankroll when the side panel is gone."""
        words, play = self.look.words, self.pacer.play
        if self.practice:
            return (words("table.practice"),)
        parts = [words("table.round", number=play.number)] if play else []
        if self.compact and self.seated:
            standing = self.standing()
            change = (
                f" ({spell_change(standing.change)})"
                if standing.change and not standing.note
                else ""
            )
            parts.append(f"◉ {standing.figure}{change}")
        return tuple(parts)

    def take(self, offer: Offer) -> None:
        """Carry an offer out as it stands now, which may not be as it was when it was chosen."""
        now = offer.among(self.current)
        if now and now.refusal:
            self.remark = Notice(self.look.words(now.refusal), warning=True)
            self.show()
        elif now and now.run:
            now.run()

    def deal_offer(self, deal: Callable[[], object]) -> Offer:
        waiting = Phrase("table.already_ready") if self.waiting_for_others else None
        return Offer("deal", Phrase("actions.deal"), deal, waiting, button=True, decides=True)

    # Textual's side.

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield self.felt
            with Vertical(id="side"):
                if not self.practice:
                    yield self.bankroll
                    yield self.history
                if self.shared:
                    yield self.chat
                yield from self.side_widgets()
        yield from self.controls()
        yield self.buttons

    def on_mount(self) -> None:
        self.table.listen(self._table_changed)
        self.pacer.follow(self.table.play, at_once=True)

    def on_unmount(self) -> None:
        self.table.stop_listening(self._table_changed)

    def on_resize(self, event: events.Resize) -> None:
        columns, rows = event.size
        self.set_class(columns < self.SIDE_FROM or rows < 18, "-compact")
        self.set_class(columns < 56, "-phone")
        self.set_class(columns >= 120 and rows >= 38, "-roomy")
        self.history.can_focus = not self.compact
        if self.compact and self.history.has_focus:
            self.home().focus()
        self.show()

    def on_pane_table_changed(self) -> None:
        self._follow()

    def on_key(self, event: events.Key) -> None:
        key = key_of(event)
        if self.press(key, event.time, offer_for(key, self.current, self.look)) or self.read_key(
            key
        ):
            event.stop()

    def on_chosen(self, message: Chosen) -> None:
        message.stop()
        self.home().focus()
        self.press("click", message.time, message.offer)

    def on_click(self, event: events.Click) -> None:
        self.home().focus()
        self.press("click", event.time, None)

    def press(self, key: str, time: float, offer: Offer | None) -> bool:
        """A press during a pause skips it, and never decides anything as well."""
        play = self.pacer.play
        pausing = self.pacer.busy or bool(play and self.is_bot(play.round.turn))
        had_remark, self.remark = self.remark, None
        if pausing:
            self.pacer.skip()
            self.table.wake_bots()
        elif had_remark:
            self.show()
        deciding = offer if offer and offer.decides and not pausing else None
        if self.look.preferences.pace.repeat_guard:
            self._guard.press(key, time, (lambda: self.take(deciding)) if deciding else None)
        elif deciding:
            self.take(deciding)
        if offer and not offer.decides:
            self.take(offer)
        return offer is not None

    def _table_changed(self) -> None:
        self.post_message(self.TableChanged())

    def _follow(self) -> None:
        if fault := self.table.take_fault(self.player):
            self.post_message(self.Failed(fault))
        if not self.table.in_play and self.pacer.play is self.table.play and self.between_hands:
            self.purse = self.table.purse(self.player)
        self.pacer.follow(self.table.play)

    def _finish(self, play: Play) -> None:
        if (seat := play.seat_of(self.player)) is None:
            return
        outcome = play.round.outcome(seat)
        self.purse = self.table.purse(self.player)
        self.nets.add(outcome.net)
        self.history.add(
            LoggedRound(play.number, outcome.summary, outcome.net, play.results.get(seat))
        )
        self.post_message(self.Finished(outcome.net, self.purse.balance))
