"""One visitor at play, whatever their door: it joins their terminal, their screen and the hall."""

import asyncio
import logging
from typing import Protocol

from cardhall.core.budget import Rate
from cardhall.core.language import Phrase, Words
from cardhall.hall.connection import Connection
from cardhall.hall.devices import DeviceManager
from cardhall.hall.guest import Guest
from cardhall.protocol import wire
from cardhall.protocol.people import Person
from cardhall.server.admission import Admission
from cardhall.server.context import ServerContext
from cardhall.server.worker import messages as m
from cardhall.settings.folders import Home
from cardhall.settings.preferences import read_preferences
from cardhall.store.names import tidy

log = logging.getLogger(__package__)

# The alternate screen, no cursor, no wrapping, clicks and drags (but not hovering), marked pastes.
ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1002h\x1b[?1006h\x1b[?2004h"
LEAVE = "\x1b[?2004l\x1b[?1006l\x1b[?1002l\x1b[?1000l\x1b[0m\x1b[?7h\x1b[?1049l\x1b[?25h"
CLOSING_TIME = 3.0


class Terminal(Protocol):
    """What a door gives."""

    @property
    def environ(self) -> dict[str, str]: ...

    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def is_terminal(self) -> bool: ...

    @property
    def congested(self) -> bool: ...

    @property
    def address(self) -> str: ...

    def write(self, text: str) -> None: ...


class Play:
    """With `plain`, in plain mode at the preset of that name, or with "" at the usual one.

    The door calls `feed`, `resized` and `drained` once `open` is done. The place in the hall lasts
    until `close`, whatever becomes of the screen's worker.
    """

    def __init__(
        self, context: ServerContext, terminal: Terminal, who: Admission, plain: str | None = None
    ) -> None:
        self.finished: asyncio.Future[m.Closed] = asyncio.get_running_loop().create_future()
        """Done when the screen has ended."""
        self._context, self._terminal, self._who, self._plain = context, terminal, who, plain
        self.home = Home.at(context.players / who.folder)
        self._missed_frames = False
        self._restarts = Rate(3, 60)

    async def open(self) -> None:
        context, who = self._context, self._who
        guest, unnamed = await asyncio.to_thread(self._register)
        self._connection = Connection(context.hall, guest, self.home)
        self._connection.personal.device_manager = DeviceManager(
            context.hall.database,
            guest.person.id,
            who.device,
            self._terminal.address,
            context.server,
            self._disconnect_device,
        )
        context.hall.show_name(guest.person, guest.person.name)
        if self._plain is None:
            self._terminal.write(ENTER)
        self._start_screen(unnamed)

    async def close(self, *, dropped: bool) -> m.Closed | None:
        """Gives the screen's last words, if it had time for any."""
        if not self.finished.done():
            self._worker.send(m.Close(self._number))
            await asyncio.wait([self.finished], timeout=CLOSING_TIME)
        self._context.workers.release(self._worker, self._number)
        self._connection.close(dropped=dropped)
        if self._plain is None:
            self._terminal.write(LEAVE)
        return self.finished.result() if self.finished.done() else None

    @property
    def person(self) -> Person:
        return self._connection.guest.person

    def closing_notice(self) -> Phrase:
        """What would become of this player's game if the server stopped now."""
        me, tables = self.person.id, self._context.hall.listings().values()
        seated = [table for table in tables if me in table.seated]
        if any(table.options.hands for table in seated):
            return Phrase("ssh.closing_match")
        return Phrase("ssh.closing_shared" if seated else "ssh.closing")

    # What the door calls.

    def feed(self, data: bytes) -> None:
        self._worker.send(m.Keys(self._number, data))

    def resized(self) -> None:
        self._worker.send(m.Resize(self._number, self._terminal.size))

    def drained(self) -> None:
        if self._missed_frames and not self._terminal.congested:
            self.redraw()

    def redraw(self) -> None:
        self._missed_frames = False
        self._worker.send(m.Redraw(self._number))

    # What the worker's link calls.

    def receive(self, message: m.Message) -> None:
        match message:
            case m.HallMessage(_, data):
                self._connection.receive(wire.decode_asked(data))
            case m.Output() if self._terminal.congested and self._plain is None:
                # A client that has fallen behind misses frames, and is given the screen afresh.
                self._missed_frames = True
            case m.Output(_, text):
                self._terminal.write(text)
            case m.Closed() if not self.finished.done():
                self.finished.set_result(message)

    def worker_lost(self) -> None:
        """A screen that keeps dying may be the cause, and is not started for ever."""
        if self.finished.done():
            return
        if self._restarts.used_up(0):
            words = Words(guest=True)
            self.finished.set_result(m.Closed(self._number, words, error=words("ssh.fault")))
        else:
            self._restarts.count(0)
            self._start_screen(unnamed=False)

    def _register(self) -> tuple[Guest, bool]:
        """Also says whether they are yet to be asked their name."""
        hall, who = self._context.hall, self._who
        chosen = tidy(read_preferences(self.home.settings)[0].name)
        guest = hall.register(who.identity, chosen or who.name)
        return guest, who.unnamed and not chosen

    def _start_screen(self, unnamed: bool) -> None:
        context, terminal = self._context, self._terminal
        self._worker, self._number = worker, number = context.workers.place(self)
        welcome = self._connection.welcome(
            lambda event: worker.send(m.HallMessage(number, wire.encode(event))), unnamed=unnamed
        )
        database, limits = context.hall.database, context.limits
        worker.send(
            m.Open(
                number,
                wire.encode(welcome),
                (str(database.path), database.address),
                str(self.home.config),
                terminal.environ,
                terminal.size,
                (limits.columns, limits.rows),
                self._plain,
                terminal.is_terminal,
            )
        )

    def _disconnect_device(self, device: str, reason: Phrase) -> None:
        """Except here: this connection has just shown that it has the new password."""
        for other in self._context.connections.of(self._who.identity, device):
            if other.terminal is not self._terminal:
                other.disconnect(reason)
