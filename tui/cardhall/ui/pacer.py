"""Lets a hand's events out at a pace. The engine is always ahead; any key catches up with it."""

from collections.abc import Callable

from textual.timer import Timer
from textual.widget import Widget

from cardhall.game import Event
from cardhall.hall.play import Play


class Pacer:
    """`pause` gives the seconds to wait before an event, or for `None`, to hold the result."""

    def __init__(
        self,
        owner: Widget,
        pause: Callable[[Event | None], float],
        show: Callable[[], None],
        finish: Callable[[Play], None],
    ) -> None:
        self.play: Play | None = None
        self.shown = 0
        """How many of the hand's events are on the screen."""
        self.skipping = False
        self._owner = owner
        self._pause = pause
        self._show = show
        self._finish = finish
        self._timer: Timer | None = None
        self._finished = False

    @property
    def busy(self) -> bool:
        """Events are still to be shown, or a result is being held."""
        return self._timer is not None

    @property
    def result_shown(self) -> bool:
        return self._finished

    def follow(self, play: Play | None, *, at_once: bool = False) -> None:
        """Go on with this hand, or begin another."""
        if play is not self.play:
            self._stop()
            if self.play and self.play.over and not self._finished:
                self._finish(self.play)
            self.play, self._finished, self.skipping = play, False, False
            self.shown = len(play.round.events) if play and at_once else 0
            # A hand that was over before the player came is not part of this sitting.
            self._finished = bool(play and at_once and play.over)
        if self.busy:
            self._show()
        else:
            self._advance()

    def skip(self) -> None:
        """Show everything up to the next decision that a person makes."""
        self._stop()
        self.skipping = True
        self._advance()

    def _advance(self, waited: bool = False) -> None:
        self._timer = None
        play = self.play
        while play and self.shown < len(play.round.events):
            if not waited and self._wait(play.round.events[self.shown]):
                break
            self.shown += 1
            waited = False
        else:
            if play and play.over and not self._finished:
                self._finished = True
                self._finish(play)
                self._wait(None)
        self._show()
        if play and (play.round.turn is None or not play.seats[play.round.turn].level):
            self.skipping = False

    def _wait(self, event: Event | None) -> bool:
        seconds = 0 if self.skipping else self._pause(event)
        if seconds > 0:

            def resume() -> None:
                # A timer that was stopped may have been on its way already.
                if self._timer is timer:
                    self._advance(waited=event is not None)

            timer = self._timer = self._owner.set_timer(seconds, resume)
        return seconds > 0

    def _stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None
