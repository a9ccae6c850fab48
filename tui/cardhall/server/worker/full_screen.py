"""One visitor's app: it is given their keys in turn, and its frames are sent back."""

import asyncio
import logging
import re
from collections.abc import Callable, Sized

from cardhall.core.budget import CpuBudget
from cardhall.server.keyboard import Keyboard
from cardhall.server.metering import charged_to
from cardhall.server.scheduler import Scheduler
from cardhall.server.worker import messages as m
from cardhall.server.worker.driver import RemoteApp
from cardhall.session.session import Session
from cardhall.ui.terminal.key_splitter import KEY_GAP

log = logging.getLogger(__package__)

# A key that has changed nothing after so many seconds is taken to have no answer.
ANSWER_TIME = 0.1
STALE_KEY = 2.0
CLOSING_TIME = 2.0
# A button going down, a drag or the wheel. It often has no answer, and a click may be right behind.
_MOUSE_MOTION = re.compile(r"\x1b\[<[\d;]+M")


class FullScreen:
    """`screens` are all those of its worker."""

    def __init__(
        self,
        session: Session,
        opening: m.Open,
        write: Callable[[str], None],
        budget: CpuBudget,
        scheduler: Scheduler,
        screens: Sized,
    ) -> None:
        self.session = session
        self._write, self._budget = write, budget
        self._scheduler, self._screens = scheduler, screens
        self._size, self._largest = opening.size, opening.largest
        self._keyboard = Keyboard()
        self._needs_redraw = False
        self._closing = asyncio.Event()

    def receive(self, message: m.Message) -> None:
        match message:
            case m.Keys(_, data):
                self._keyboard.feed(data)
                return
            case m.Resize(_, size):
                self._size = size
            case m.Redraw():
                self._needs_redraw = True
            case m.Close():
                self._closing.set()
        self._keyboard.woken.set()

    async def run(self) -> str | None:
        """Gives what to print once the terminal is back."""
        # Starting costs more than any key, so it too is held to the player's budget.
        while self._wait:
            await asyncio.sleep(self._wait)
            if self._closing.is_set():
                return None
        app = RemoteApp(self.session, self._write)
        running = asyncio.create_task(app.run_async(size=self._drawn_size))
        helpers = [
            asyncio.create_task(self._feed(app), context=charged_to(self._budget)),
            asyncio.create_task(self._paint(app)),
            asyncio.create_task(self._closing.wait()),
        ]
        await asyncio.wait([running, *helpers], return_when=asyncio.FIRST_COMPLETED)
        self._keyboard.stop()
        for task in helpers:
            task.cancel()
        if not running.done():
            app.exit()
            await asyncio.wait([running], timeout=CLOSING_TIME)
        if running.cancel():
            log.info("An app was slow to close, and is left to finish")
        for task in (running, *helpers):
            if task.done() and not task.cancelled():
                task.result()
        if app.fault:
            raise app.fault
        return app.farewell

    async def _feed(self, app: RemoteApp) -> None:
        """Hand over keys and sizes, within this player's budget."""
        keyboard, size = self._keyboard, self._size
        await app.ready.wait()
        self._show_size(app)
        while True:
            if not keyboard.waiting:
                await keyboard.woken.wait()
            if wait := self._wait:
                await asyncio.sleep(wait)
                keyboard.drop_older_than(STALE_KEY)
            keyboard.woken.clear()
            if size != self._size:
                size = self._size
                self._show_size(app)
            if self._needs_redraw:
                self._needs_redraw = False
                app.redraw()
            if keyboard.waiting:
                app.take_press(press := keyboard.waiting.popleft())
                if not (keyboard.waiting or wait or _MOUSE_MOTION.fullmatch(press.text)):
                    await self._answer(app)
            await app.caught_up()
            await asyncio.sleep(KEY_GAP)

    async def _answer(self, app: RemoteApp) -> None:
        """Go ahead of the other players until the key has changed the screen."""
        with self._scheduler.answering(self._budget):
            try:
                async with asyncio.timeout(ANSWER_TIME):
                    await app.answered()
                app.paint_changes()
            except TimeoutError:
                # The others were held up for nothing, and that too is paid for.
                self._budget.spend(ANSWER_TIME)

    async def _paint(self, app: RemoteApp) -> None:
        while True:
            await app.has_changes.wait()
            app.paint_changes()

    @property
    def _wait(self) -> float:
        """A player who is alone takes time from nobody."""
        return self._budget.wait if len(self._screens) > 1 else 0

    @property
    def _drawn_size(self) -> tuple[int, int]:
        return min(self._size[0], self._largest[0]), min(self._size[1], self._largest[1])

    def _show_size(self, app: RemoteApp) -> None:
        columns, rows = self._drawn_size
        app.take_size((columns, rows))
        if (columns, rows) != self._size:
            self._needs_redraw = True
            self._keyboard.woken.set()
            app.call_later(app.tell, app.look.words("ssh.too_large", columns=columns, rows=rows))
