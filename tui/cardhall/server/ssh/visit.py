"""What one connection came for: the hall, an export, a preset, or the usage message."""

import asyncio
import logging
from contextlib import ExitStack
from typing import Any

from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words, is_utf8
from cardhall.hall.budget import CpuBudget
from cardhall.hall.devices import Devices
from cardhall.hall.session import Session
from cardhall.protocol.people import Guest
from cardhall.server.admission import Admission, PasswordOffer
from cardhall.server.context import ServerContext
from cardhall.server.ssh.channel import Channel
from cardhall.server.ssh.wire import Wire
from cardhall.server.worker.driver import RemoteApp
from cardhall.server.worker.export import Export
from cardhall.server.worker.frames import ENTER, LEAVE
from cardhall.server.worker.metering import charged_to
from cardhall.server.worker.presets import PresetCommand
from cardhall.settings.folders import Home
from cardhall.settings.preferences import read_preferences
from cardhall.store.accounts import Accounts
from cardhall.store.names import is_numbered
from cardhall.ui.terminal.key_splitter import KEY_GAP

log = logging.getLogger(__package__)

FAILED, BAD_INPUT = 1, 2
# A key that has changed nothing after so many seconds is taken to have no answer.
ANSWER_TIME = 0.1
STALE_KEY = 2.0
CLOSING_TIME = 2.0


class Visit(Channel):
    def __init__(
        self, context: ServerContext, wire: Wire, entry: Admission | PasswordOffer
    ) -> None:
        super().__init__(wire)
        self.task: asyncio.Task[None] | None = None
        self._context = context
        self._entry = entry
        self._who: Admission
        self._home: Home
        self._guest: Guest | None = None
        self._budget = CpuBudget(0.1, burst=1.0, longest_wait=2)
        self._words = Words(guest=True)
        self._keep_seat = True
        self._ended: asyncio.Future[Phrase | None] = asyncio.get_running_loop().create_future()

    def end(self, reason: Phrase | None = None, *, keep_seat: bool = True) -> None:
        """End it from this side. With no reason, the connection has gone."""
        if not self._ended.done():
            self._keep_seat = keep_seat
            self._ended.set_result(reason)

    def closing_notice(self) -> Phrase:
        """What would become of this player's game if the server stopped now."""
        tables = self._context.hall.listings(self._guest) if self._guest else []
        seated = [table for table in tables if table.has_my_seat]
        if any(table.options.hands for table in seated):
            return Phrase("ssh.closing_match")
        return Phrase("ssh.closing_shared" if seated else "ssh.closing")

    def session_started(self) -> None:
        self.wire.hang_up_in(None)
        self._words = replace(self.locale_words, guest=True)
        context = charged_to(self._budget, self._context.scheduler)
        self.task = asyncio.create_task(self._attend(), context=context)

    def connection_lost(self, exc: Exception | None) -> None:
        self.keyboard.stop()
        self.end()
        self.wire.channel_closed()

    async def _attend(self) -> None:
        clock, entry = asyncio.create_task(self._end_when_idle()), self._entry
        try:
            who = entry if isinstance(entry, Admission) else await self._give_password(entry)
            if who is None:
                status: int | None = self._say(self._ended.result(), FAILED)
            else:
                self._home = Home.at(self._context.players / who.folder)
                async with self._context.visitors.visiting(who) as self._who:
                    status = await self._serve()
        except Exception as error:
            status = self._report(error)
        finally:
            clock.cancel()
        if status is not None:
            self.exit(status)
            self.wire.hang_up_in(self._context.limits.login)

    async def _give_password(self, offer: PasswordOffer) -> Admission | None:
        """The code is spent only once the friend has the password. `None` if they have gone.

        It is printed before the full screen starts, so it is there however the visit ends.
        """
        notice = self._words(offer.password.notice(self._context.server)) + "\n"
        if self.is_terminal and not (self.command or "").strip():
            prompt = self._words("accounts.press_enter")
            seen = asyncio.create_task(self.ask_for_enter(f"{notice}\n{prompt}\n"))
        else:
            seen = asyncio.create_task(self.deliver(notice))
        await self._wait_for_any(seen)
        if seen.cancel():
            return None
        seen.result()
        return None if self._ended.done() else await offer.accept()

    async def _serve(self) -> int | None:
        """Gives the exit status, unless that has been dealt with."""
        command = (self.command or "").strip()
        if export := Export.parse(command):
            await self._export(export)
            return None
        if preset := PresetCommand.parse(command):
            return await self._preset(preset)
        if command:
            return self._say(Phrase("ssh.usage"), BAD_INPUT)
        if not self.is_terminal:
            return self._say(Phrase("ssh.no_terminal"), BAD_INPUT)
        if self.is_dumb:
            return self._say(Phrase("ssh.dumb_terminal"), BAD_INPUT)
        return await self._play()

    def _report(self, error: BaseException) -> int:
        if isinstance(error, CardhallError):
            log.warning("%s failed: %s", self.wire.name, error)
            self.write(error.say(self._words) + "\n", error=True)
            return FAILED
        log.error("%s failed", self.wire.name, exc_info=error)
        return self._say(Phrase("ssh.fault"), FAILED)

    def _say(self, message: Phrase | None, status: int) -> int:
        if message:
            self.write(self._words(message) + "\n", error=True)
        return status

    async def _wait_for_any(self, *tasks: asyncio.Future[None]) -> None:
        """Or for the visit to be ended."""
        ends: list[asyncio.Future[Any]] = [*tasks, self._ended]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)

    async def _end_when_idle(self) -> None:
        idle = self._context.limits.idle
        while (left := self.last_input + idle - self.now()) > 0:
            await asyncio.sleep(left)
        log.info("%s was idle", self.wire.name)
        self.end(Phrase("ssh.idle", count=max(round(idle / 60), 1)))

    async def _export(self, export: Export) -> None:
        """Exit status 0 follows the last byte. It stands only if the client closes the channel."""
        hall, idle = self._context.hall, self._context.limits.idle

        async def pay(seconds: float) -> None:
            self._budget.spend(seconds)
            await asyncio.sleep(self._budget.wait if hall.guests else 0)

        async def send() -> None:
            try:
                identity = self._who.identity
                unread = await export.send(self, hall.database.path, identity, pay)
                # Nothing more will be heard of the reader, so it gets the idle time for each batch.
                self.last_input += (unread - 1) * idle
                self.exit(0)
            except Exception as error:
                self.exit(self._say(Phrase("ssh.export_cut"), self._report(error)))

        self.wire.wait_on_client()
        # `drain` then waits until the client has been sent everything.
        self._channel.set_write_buffer_limits(0)
        sending = asyncio.create_task(send())
        reason = await self._ended
        sending.cancel()
        if reason:
            # Standard error would wait behind the output that is not being read.
            self.wire.hang_up(Phrase("ssh.export_cut_because", reason=reason))

    async def _preset(self, command: PresetCommand) -> int:
        context, folder = self._context, self._home.presets
        preferences, _ = await asyncio.to_thread(read_preferences, self._home.settings)
        if preferences.language != "auto" and is_utf8(self.environ):
            self._words = Words(preferences.language, guest=True)
        work = asyncio.create_task(command.run(self, context, folder, self._words))
        await self._wait_for_any(work)
        if work.cancel():
            return self._say(self._ended.result(), FAILED)
        await asyncio.sleep(self._budget.wait if context.hall.guests else 0)
        try:
            work.result()
        except CardhallError as error:
            self.write(error.say(self._words) + "\n", error=True)
            return BAD_INPUT
        return 0

    async def _play(self) -> int:
        hall = self._context.hall
        with ExitStack() as afterwards:
            session = await asyncio.to_thread(self._new_session, self.environ)
            self._guest = session.guest
            hall.enter(session.guest)
            on_purpose = False
            afterwards.callback(lambda: session.close(dropped=self._keep_seat and not on_purpose))
            self._introduce(session)
            self._words = session.words
            app = RemoteApp(session, self.draw)
            self.write(ENTER)
            afterwards.callback(self.write, LEAVE)
            await self._run(app)
            self._words = session.words
            if app.fault:
                raise app.fault
            on_purpose = not self._ended.done()
        if app.farewell:
            self.write(app.farewell + "\n")
        return 0 if on_purpose else self._say(self._ended.result(), FAILED)

    def _new_session(self, environ: dict[str, str]) -> Session:
        """Someone who was given a number keeps it, even once the name in their settings is free."""
        who, chosen = self._who, read_preferences(self._home.settings)[0].name
        return Session(
            self._context.hall,
            self._home,
            environ,
            identity=who.identity,
            name=who.name,
            overrides={"name": who.name} if chosen and is_numbered(who.name, chosen) else None,
        )

    def _introduce(self, session: Session) -> None:
        """Give the session what only the server knows of its player."""
        who, database = self._who, session.hall.database

        def disconnect(device: str, reason: Phrase) -> None:
            for other in self._context.connections.of(who.identity, device):
                if other.wire is not self.wire:
                    other.disconnect(reason)

        account = Accounts(database).with_identity(who.identity)
        assert account is not None
        session.guest.muted = account.muted
        session.show_name(account.name)
        session.unnamed = who.unnamed and not session.preferences.name
        session.devices = Devices(
            database, account.id, who.device, self.wire.address, self._context.server, disconnect
        )

    async def _run(self, app: RemoteApp) -> None:
        running = asyncio.create_task(app.run_async(size=self._drawn_size))
        helpers = [
            asyncio.create_task(self._feed(app), context=charged_to(self._budget)),
            asyncio.create_task(self._paint(app)),
        ]
        await self._wait_for_any(running, *helpers)
        for task in helpers:
            task.cancel()
        if not running.done():
            app.exit()
            await asyncio.wait([running], timeout=CLOSING_TIME)
        if running.cancel():
            log.info("%s: the app was slow to close, and is left to finish", self.wire.name)
        for task in (running, *helpers):
            if task.done() and not task.cancelled():
                task.result()

    async def _feed(self, app: RemoteApp) -> None:
        """Hand over keys and sizes, but in company only within this player's budget."""
        keyboard, size = self.keyboard, self.size
        await app.ready.wait()
        self._show_size(app)
        while True:
            if not keyboard.waiting:
                await keyboard.woken.wait()
            if (wait := self._budget.wait) and len(self._context.hall.guests) > 1:
                await asyncio.sleep(wait)
                keyboard.drop_older_than(STALE_KEY)
            keyboard.woken.clear()
            if size != self.size:
                size = self.size
                self._show_size(app)
            if self.missed_frames and not self.congested:
                self.missed_frames = False
                app.redraw()
            if keyboard.waiting:
                app.take_press(keyboard.waiting.popleft())
                if not (keyboard.waiting or wait):
                    await self._answer(app)
            await app.caught_up()
            await asyncio.sleep(KEY_GAP)

    async def _answer(self, app: RemoteApp) -> None:
        """Go ahead of the other players until the key has changed the screen."""
        with self._context.scheduler.answering(self._budget):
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
    def _drawn_size(self) -> tuple[int, int]:
        limits, (columns, rows) = self._context.limits, self.size
        return min(columns, limits.columns), min(rows, limits.rows)

    def _show_size(self, app: RemoteApp) -> None:
        columns, rows = self._drawn_size
        app.take_size((columns, rows))
        if (columns, rows) != self.size:
            self.missed_frames = True
            self.keyboard.woken.set()
            app.call_later(app.tell, app.look.words("ssh.too_large", columns=columns, rows=rows))
