"""Lets a table's snapshots out at a pace. The table is always ahead; a skip catches up with it."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace
from textual.widget import Widget

from cardhall.protocol.people import Person
from cardhall.protocol.snapshots import Snapshot, Status
from cardhall.ui.widgets.painted import DirectPainter

AnySnapshot = Snapshot[Any, Any]


class Pacer:
    """`pause` gives the seconds between a snapshot and the one for the next event."""

    def __init__(
        self,
        owner: Widget,
        first: AnySnapshot,
        pause: Callable[[AnySnapshot, AnySnapshot], float],
        show: Callable[[AnySnapshot], None],
    ) -> None:
        self._owner = owner
        self._pause = pause
        self._show = show
        self._shown = first
        self._waiting: deque[AnySnapshot] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._skipping = False
        self._behind = False
        """The latest step has yet to reach the widgets."""

    @property
    def upcoming(self) -> AnySnapshot | None:
        return self._waiting[0] if self._waiting else None

    def add(self, snapshots: Iterable[AnySnapshot]) -> None:
        self._waiting.extend(snapshots)
        if self._waiting and _cannot_wait(self._waiting[-1]):
            self.skip()
        else:
            self._catch_up_with_people()
            self._advance()
            self._present()

    def skip(self) -> bool:
        """Show everything up to a person's next decision. Says whether there was anything."""
        if not (self._waiting or self._behind or self._bot_to_move):
            return False
        self.stop()
        self._skipping = True
        self._advance()
        self._present()
        return True

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    @property
    def _bot_to_move(self) -> bool:
        hand = self._shown.hand
        if hand is None:
            return False
        forced = hand.turn in hand.own_seats and self._shown.status is Status.WAITING
        return hand.is_bot(hand.turn) or (forced and not self._shown.autoplay)

    def _catch_up_with_people(self) -> None:
        """Another person's move shows at once, with all before it: the clock has gone on."""
        while any(map(_moved_by_another, self._waiting)):
            self.stop()
            self._shown = self._waiting.popleft()

    def _advance(self) -> None:
        while self._waiting and self._timer is None:
            coming = self._waiting[0]
            new_event = coming.hand is not None and coming.hand is not self._shown.hand
            if new_event and not self._skipping and (wait := self._pause(self._shown, coming)):
                self._timer = asyncio.get_running_loop().call_later(wait, self._waited)
            else:
                self._shown = self._waiting.popleft()
        self._skipping &= self._bot_to_move

    def _waited(self) -> None:
        self._timer, self._shown, self._behind = None, self._waiting.popleft(), True
        self._advance()
        if isinstance(app := self._owner.app, DirectPainter):
            app.before_next_frame(self._present)
        else:
            self._owner.call_later(self._present)

    def _present(self) -> None:
        shown, self._behind = self._shown, False
        if self._waiting:
            # Nothing is on offer until the screen has caught up, and the chat does not wait.
            status = Status.WAITING if shown.seated else shown.status
            latest = self._waiting[-1]
            shown = replace(shown, status=status, company=latest.company, autoplay=latest.autoplay)
        if self._owner.is_attached:
            self._show(shown)


def _cannot_wait(now: AnySnapshot) -> bool:
    """The table has closed, or someone has started the clock for the bets."""
    clock_runs = now.company is not None and now.company.deadline is not None
    return now.status is Status.CLOSED or (now.status is Status.BETTING and clock_runs)


def _moved_by_another(now: AnySnapshot) -> bool:
    hand = now.hand
    if not (hand and now.company and hand.step.kind == "move" and hand.step.seat is not None):
        return False
    who = hand.occupants[hand.step.seat]
    absent = [m.who for m in now.company.members if m.state in ("away", "with_bot", "left")]
    return isinstance(who, Person) and hand.step.seat not in hand.own_seats and who not in absent
