"""The hall's end of a `HallClient`. Whatever a front end asks, this decides."""

import asyncio
import logging
from collections.abc import Callable
from datetime import date
from itertools import count
from typing import Any

from msgspec.structs import replace

from cardhall.core.errors import CardhallError
from cardhall.core.language import Phrase
from cardhall.hall.feed import Feed
from cardhall.hall.guest import Guest
from cardhall.hall.hall import AnyViewer, Hall
from cardhall.hall.personal import Personal
from cardhall.protocol import messages as to
from cardhall.protocol.commands import Command, Leave
from cardhall.protocol.people import Habits
from cardhall.protocol.snapshots import Notice
from cardhall.settings.folders import Home

log = logging.getLogger(__package__)


class Connection:
    """The guest is in the hall from when it is made until `close`. `home` holds their files."""

    def __init__(self, hall: Hall, guest: Guest, home: Home | None = None) -> None:
        self.guest = guest
        self.personal = Personal(hall, guest, home)
        self._hall = hall
        self._feeds: dict[int, Feed] = {}
        self._numbers = count(1)
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False
        hall.enter(guest)

    def welcome(self, send: Callable[[to.Event], object], *, unnamed: bool = False) -> to.Welcome:
        """For a new front end, which takes the place of any earlier one."""
        hall, self.guest.tell = self._hall, send
        return to.Welcome(
            self.guest.person,
            hall.sharing.clocks if hall.sharing else None,
            hall.presence.told,
            hall.chat.lines,
            to.HostFilesChanged(hall.host_files.presets, hall.host_files.themes),
            self.personal.devices,
            unnamed,
            self.guest.host,
        )

    def receive(self, asked: to.Asked) -> None:
        """Requests start in order. One that waits for the store holds no other up."""
        if self._closed:
            return
        if isinstance(asked.request, to.SetHabits) and not asked.id:
            # A session sends these before it has an event loop.
            self._set_habits(asked.request.habits)
            return
        task = asyncio.create_task(self._answer(asked, self.guest.tell))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def seat(self, viewer: AnyViewer) -> int:
        """Start sending a table that the guest has come to, and give its number."""
        if not viewer.practice:
            self._stop_feeds(practice=False)
        number = next(self._numbers)
        self._feeds[number] = Feed(number, viewer, lambda event: self.guest.tell(event))
        return number

    def close(self, *, dropped: bool = False) -> None:
        self._closed = True
        self._stop_feeds(practice=False)
        self._stop_feeds(practice=True)
        self._hall.exit(self.guest, dropped=dropped)

    async def _answer(self, asked: to.Asked, send: Callable[[to.Event], object]) -> None:
        try:
            answer = to.Answered(asked.id, await self._carry_out(asked.request))
        except CardhallError as error:
            answer = to.Answered(asked.id, error=Notice.of_error(error))
        except Exception:
            log.exception("the hall failed at %s", type(asked.request).__name__)
            answer = to.Answered(asked.id, error=Notice.of("fault", Phrase("hall.failed")))
        if asked.id:
            send(answer)

    async def _carry_out(self, request: to.Request[Any]) -> Any:
        hall, guest = self._hall, self.guest
        match request:
            case to.AtTable(number, command):
                return await self._at_table(number, command)
            case to.Sit(preset):
                viewer = await hall.sit_alone(guest, preset, ready=preset.game.deals_at_once)
            case to.OpenTable(preset, options):
                viewer = await hall.open_table(guest, preset, options)
            case to.Join(number, watch, code):
                viewer = await hall.join(guest, number, watch=watch, code=code)
            case to.PlayMatch(preset, options):
                viewer = await hall.match_alone(guest, preset, options)
            case to.ResumeMatch():
                viewer = await hall.resume_match(guest)
            case to.PlayDaily(game):
                viewer = await hall.play_daily(guest, game, date.today())
            case to.Practise(record, moves):
                viewer = hall.practise(guest, record, moves)
            case to.Return():
                return await self._return()
            case to.LeaveTable():
                self._stop_feeds(practice=False)
                return hall.leave_table(guest)
            case to.FindTable(code):
                return hall.listings()[hall.table_with_code(guest, code)]
            case to.SayInLobby(text):
                return hall.say(guest, text)
            case to.OpenShownHand():
                return to.ShownHand(hall.hand_shown_to(guest))
            case to.InviteFriend() | to.Moderate() | to.OfferPreset():
                if not (guest.host and hall.hosting):
                    raise CardhallError(Phrase("hosting.not_host"))
                return await hall.hosting(guest, request)
            case to.SetHabits(habits):
                return self._set_habits(habits)
            case _:
                return await self.personal.carry_out(request)
        return self._arrive(viewer)

    def _arrive(self, viewer: AnyViewer) -> int:
        if self._closed:
            # The connection went while the table was being opened.
            self._hall.leave_table(self.guest, dropped=True)
            return 0
        number = self.seat(viewer)
        viewer.table.wake()
        return number

    async def _at_table(self, number: int, command: Command) -> Notice | None:
        leaving = isinstance(command, Leave)
        if (feed := self._feeds.get(number)) is None:
            return None if leaving else Notice.of("fault", Phrase("hall.closed"))
        if leaving:
            self._feeds.pop(number).stop()
        refusal = await feed.viewer.send(command)
        if number in self._feeds:
            feed.flush()
        return refusal

    async def _return(self) -> int | None:
        """A screen that has taken another's place has that one's table, its seat first."""
        if self._feeds:
            number = min(reversed(self._feeds), key=lambda n: self._feeds[n].viewer.practice)
            self._feeds[number].start_over()
            return number
        kept = self._hall.kept_seat(self.guest)
        return None if kept is None else self._arrive(await self._hall.join(self.guest, kept))

    def _stop_feeds(self, *, practice: bool) -> None:
        for number in [n for n, feed in self._feeds.items() if feed.viewer.practice == practice]:
            self._feeds.pop(number).stop()

    def _set_habits(self, habits: Habits) -> None:
        guest, before = self.guest, self.guest.person
        name = before.name if self._hall.sharing else habits.name
        guest.person = replace(before, name=name, avatar=habits.avatar)
        guest.bots, guest.bot_pause = habits.bots, habits.bot_pause
        guest.skips_forced_moves = habits.skips_forced_moves
        if guest.person != before:
            guest.tell(to.PersonChanged(guest.person))
