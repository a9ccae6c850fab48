"""What one connection came for: the hall, an export, an import, a preset, or the usage message."""

import asyncio
import logging
from contextvars import Context
from typing import Any

from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase, Words, is_utf8
from cardhall.protocol.people import Person
from cardhall.server.admission import Admission, PasswordOffer
from cardhall.server.context import ServerContext
from cardhall.server.export import BATCH, Export
from cardhall.server.play import Play
from cardhall.server.ssh.channel import Channel
from cardhall.server.ssh.importing import ImportCommand
from cardhall.server.ssh.presets import PresetCommand
from cardhall.server.ssh.wire import Wire
from cardhall.settings.folders import Home
from cardhall.settings.preferences import read_preferences
from cardhall.store.accounts import Accounts
from cardhall.store.archive import player_id

log = logging.getLogger(__package__)

FAILED, BAD_INPUT = 1, 2
# The most that a client takes in ahead of its reader: OpenSSH's window.
READ_AHEAD = 2 * 1024 * 1024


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
        self._playing: Play | None = None
        self._words = Words(guest=True)
        self._keep_seat = True
        self._ended: asyncio.Future[Phrase | None] = asyncio.get_running_loop().create_future()

    def end(self, reason: Phrase | None = None, *, keep_seat: bool = True) -> None:
        """End it from this side. With no reason, the connection has gone."""
        if not self._ended.done():
            self._keep_seat = keep_seat
            self._ended.set_result(reason)

    def closing_notice(self) -> Phrase:
        return self._playing.closing_notice() if self._playing else Phrase("ssh.closing")

    def session_started(self) -> None:
        self.wire.hang_up_in(None)
        self._words = replace(self.locale_words, guest=True)
        # An empty context, so that the hall's work is not charged to the connection.
        self.task = asyncio.create_task(self._attend(), context=Context())

    def connection_lost(self, exc: Exception | None) -> None:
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
        if offer.language and is_utf8(self.environ):
            self._words = Words(offer.language, guest=True)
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
        if files := PresetCommand.parse(command) or ImportCommand.parse(command):
            return await self._with_files(files)
        if (named := _plain_preset(command)) is not None:
            return await self._play(named)
        if command:
            return self._say(Phrase("ssh.usage"), BAD_INPUT)
        if not self.is_terminal:
            return self._say(Phrase("ssh.no_terminal"), BAD_INPUT)
        if self.is_dumb:
            return self._say(Phrase("ssh.dumb_terminal"), BAD_INPUT)
        return await self._play()

    def _person(self) -> Person:
        """Nobody, for a key that has not played yet."""
        account = Accounts(self._context.hall.database).with_identity(self._who.identity)
        return Person(account.id if account else 0)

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

    async def _wait_for_any(self, *tasks: asyncio.Future[Any]) -> None:
        """Or for the visit to be ended."""
        ends: list[asyncio.Future[Any]] = [*tasks, self._ended]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)

    async def _end_when_idle(self) -> None:
        reason = await self._context.limits.until_idle(lambda: self.last_input)
        log.info("%s was idle", self.wire.name)
        self.end(reason)

    async def _export(self, export: Export) -> None:
        """Exit status 0 follows the last byte. It stands only if the client closes the channel."""
        hall, idle = self._context.hall, self._context.limits.idle

        async def send() -> None:
            try:
                player = await asyncio.to_thread(player_id, hall.database, self._who.identity)
                sent = 0
                async for text in export.batches(self._context, player, self._home):
                    self.write(text)
                    await self.drain()
                    self.last_input, sent = self.now(), sent + 1
                unread = min(sent, READ_AHEAD // BATCH)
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

    async def _with_files(self, command: PresetCommand | ImportCommand) -> int:
        context, folder = self._context, self._home.presets
        preferences, _ = await asyncio.to_thread(read_preferences, self._home.settings)
        if preferences.language != "auto" and is_utf8(self.environ):
            self._words = Words(preferences.language, guest=True)
        if isinstance(command, ImportCommand):
            await asyncio.to_thread(player_id, context.hall.database, self._who.identity)
        work = asyncio.create_task(command.run(self, context, self._person(), folder, self._words))
        await self._wait_for_any(work)
        if work.cancel():
            return self._say(self._ended.result(), FAILED)
        try:
            work.result()
        except CardhallError as error:
            self.write(error.say(self._words) + "\n", error=True)
            return BAD_INPUT
        return 0

    async def _play(self, plain: str | None = None) -> int:
        play = Play(self._context, self, self._who, plain)
        await play.open()
        self._playing = play
        self.on_resize, self.on_drained = play.resized, play.drained
        self.pass_keys_to(play.feed)
        await self._wait_for_any(play.finished)
        ended = self._ended.done()
        on_purpose = not (ended or play.finished.result().error)
        if closed := await play.close(dropped=self._keep_seat and not on_purpose):
            self._words = closed.words
            if closed.farewell:
                self.write(closed.farewell + "\n")
            if closed.error and not ended:
                self.write(closed.error + "\n", error=True)
                return FAILED
        return 0 if on_purpose else self._say(self._ended.result(), FAILED)


def _plain_preset(command: str) -> str | None:
    """For `play --plain`, the preset that it names, if any. `None` for any other command."""
    words = command.split()
    if words[:1] != ["play"] or "--plain" not in words:
        return None
    words.remove("--plain")
    named = " ".join(words[1:]).strip("'\"")
    return None if named.startswith("-") else named
