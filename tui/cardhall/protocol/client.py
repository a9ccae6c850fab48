"""All that a front end has of the hall: it asks, and keeps what the hall has told it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from itertools import count
from typing import Any, Generic, TypeVar, cast

from msgspec.structs import replace

from cardhall.core.errors import CardhallError, IllegalMove
from cardhall.core.game import RulesT, ViewT
from cardhall.core.language import Phrase
from cardhall.protocol import messages as to
from cardhall.protocol.commands import Command, Leave, PlaceWager, Refresh
from cardhall.protocol.presence import TableListing, Whereabouts
from cardhall.protocol.snapshots import LINES_KEPT, ROUNDS_KEPT, ChatLine, Notice, Snapshot, Status
from cardhall.settings.presets import HostFiles, Preset

T = TypeVar("T")


class HallClient:
    """It sends with `send`, and whoever made it gives it each event through `receive`."""

    def __init__(self, welcome: to.Welcome, send: Callable[[to.Asked], object]) -> None:
        self.me = welcome.me
        self.clocks = welcome.clocks
        self.devices, self.unnamed = welcome.devices, welcome.unnamed
        self.host = welcome.host
        """Whether the person is one of the hall's hosts."""
        self.chat = welcome.chat
        """The lobby's."""
        self.people: dict[int, Whereabouts] = {}
        self.tables: dict[int, TableListing] = {}
        """The shared ones."""
        self.host_files = HostFiles()
        self.announcements: list[Phrase] = []
        """From the host, and not yet shown."""
        self.listeners: list[Callable[[], object]] = []
        """Called after each event but a table's own."""
        self._send = send
        self._ids = count(1)
        self._answers: dict[int, asyncio.Future[to.Answered]] = {}
        self._tables: dict[int, AnyTable] = {}
        self.closed = False
        self.receive(welcome.presence)
        self.receive(welcome.host_files)

    @property
    def shared(self) -> bool:
        return self.clocks is not None

    @property
    def table(self) -> "AnyTable | None":
        """Where the person has a seat or is watching."""
        return next((table for table in self._tables.values() if not table.practice), None)

    async def ask(self, request: to.Request[T]) -> T:
        """Raises a `CardhallError` if the hall refuses. It goes ahead even if this is cancelled."""
        if self.closed:
            raise CardhallError(Phrase("hall.gone"))
        number = next(self._ids)
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        try:
            self._send(to.Asked(number, request))
            answered = await answer
        finally:
            del self._answers[number]
        if error := answered.error:
            raise (IllegalMove if error.kind == "refusal" else CardhallError)(*error.lines)
        return cast(T, answered.value)

    def tell(self, request: to.Request[None]) -> None:
        """Ask, and want no answer."""
        self._send(to.Asked(0, request))

    async def go_to(self, request: to.Request[int]) -> "AnyTable":
        return self.table_numbered(await self.ask(request))

    def table_numbered(self, number: int) -> "AnyTable":
        """One that the hall has just answered with. A person has one seat at a time."""
        table = self._tables[number]
        if not table.practice:
            self._tables = {n: t for n, t in self._tables.items() if t.practice or t is table}
        return table

    def leave_table(self) -> None:
        self._tables = {n: table for n, table in self._tables.items() if table.practice}
        self.tell(to.LeaveTable())

    def receive(self, event: to.Event) -> None:
        match event:
            case to.Answered():
                if (answer := self._answers.get(event.id)) and not answer.done():
                    answer.set_result(event)
                return
            case to.TableChanged():
                if table := self._tables.get(event.table):
                    table.add(event.snapshots)
                elif event.first:
                    self._tables[event.table] = TableClient(self, event)
                return
            case to.PresenceChanged():
                _update(self.people, event.people)
                _update(self.tables, event.tables)
            case to.SaidInLobby(line):
                self.chat = (*self.chat[1 - LINES_KEPT :], line)
            case to.ChatRemoved(person):
                self.chat = tuple(line for line in self.chat if line.person != person)
                for table in self._tables.values():
                    table.remove_chat(person)
            case to.HostChanged(host):
                self.host = host
            case to.PersonChanged(me):
                self.me = me
            case to.PresetsChanged():
                self.host_files.uploads += 1
            case to.HostFilesChanged():
                self.host_files.presets, self.host_files.themes = event.presets, event.themes
            case to.Announced(message):
                self.announcements.append(message)
        for listener in list(self.listeners):
            listener()

    def connection_lost(self) -> None:
        self.closed, gone = True, Notice.of("fault", Phrase("hall.gone"))
        for table in self._tables.values():
            table.notify(gone, Status.CLOSED)
        for listener in list(self.listeners):
            listener()
        for number in list(self._answers):
            self.receive(to.Answered(number, error=gone))

    def forget(self, table: int) -> None:
        self._tables.pop(table, None)


class TableClient(Generic[RulesT, ViewT]):
    """One table: commands go in, and snapshots come out."""

    def __init__(self, hall: HallClient, first: to.TableChanged[RulesT, ViewT]) -> None:
        now = first.snapshots[-1]
        self.game, self.practice = first.game, now.practice
        self.alone = not (now.practice or now.company or now.match)
        """It is the person's own table."""
        self.shared = now.company is not None
        self.own_preset: Preset | None = None
        """With its files, where it is one of the person's own."""
        self.check_rules: Callable[[], Awaitable[object]] | None = None
        """Called before each wager, to give the table any new version of that preset."""
        self._hall, self._number = hall, first.table
        self._unread: list[Snapshot[RulesT, ViewT]] = []
        self._last: Snapshot[RulesT, ViewT] | None = None
        self._chat: tuple[ChatLine, ...] = ()
        self._news = asyncio.Event()
        self._opening = [self._whole(snapshot) for snapshot in first.snapshots]

    @property
    def preset(self) -> Preset:
        now = self._last
        assert now is not None
        return self.own_preset or Preset(now.preset, now.rules, built_in=now.built_in)

    async def send(self, command: Command) -> Notice | None:
        """Gives the reason if the table does not take it. Otherwise its result can be received."""
        if self.check_rules and isinstance(command, PlaceWager | Refresh):
            await self.check_rules()
        try:
            return await self._hall.ask(to.AtTable(self._number, command))
        except CardhallError as error:
            return Notice.of("fault", *error.reasons)
        finally:
            if isinstance(command, Leave):
                self._hall.forget(self._number)

    def receive(self) -> list[Snapshot[RulesT, ViewT]]:
        """A snapshot for each event since the last call. Only the last offers anything to do."""
        if opening := self._opening:
            # Apart from the rest, so that whatever has happened since can be shown step by step.
            self._opening = []
            return opening
        self._news.clear()
        unread, self._unread = self._unread, []
        notices = tuple(notice for snapshot in unread for notice in snapshot.notices)
        if notices:
            unread = [replace(snapshot, notices=()) for snapshot in unread]
            unread[-1] = replace(unread[-1], notices=notices)
        return unread

    async def changed(self) -> None:
        """Wait until there is something to receive. Each change ends one wait only."""
        await self._news.wait()
        self._news.clear()

    def notify(self, notice: Notice, status: Status | None = None) -> None:
        """Something that the front end itself has to say at this table."""
        assert self._last is not None
        self._unread.append(
            replace(self._last, notices=(notice,), status=status or self._last.status)
        )
        self._news.set()

    def remove_chat(self, person: int) -> None:
        self._chat = tuple(line for line in self._chat if line.person != person)
        if (last := self._last) and last.company:
            self._last = replace(last, company=replace(last.company, chat=self._chat), notices=())
            self._unread.append(self._last)
            self._news.set()

    def add(self, snapshots: list[Snapshot[RulesT, ViewT]]) -> None:
        """Of two snapshots with no event between them, only the later matters."""
        for snapshot in map(self._whole, snapshots):
            if self._unread and (before := self._unread[-1]).hand is snapshot.hand:
                self._unread[-1] = replace(snapshot, notices=before.notices + snapshot.notices)
            else:
                self._unread.append(snapshot)
        self._news.set()

    def _whole(self, now: Snapshot[RulesT, ViewT]) -> Snapshot[RulesT, ViewT]:
        """With the earlier results and chat. What has not changed is the very same object."""
        if now.company:
            self._chat = (*self._chat, *now.company.chat)[-LINES_KEPT:]
            now = replace(now, company=replace(now.company, chat=self._chat))
        if last := self._last:
            kept = min(now.tally.rounds, ROUNDS_KEPT)
            tally = replace(now.tally, latest=(*now.tally.latest, *last.tally.latest)[:kept])
            now = replace(
                now,
                tally=_same(last.tally, tally),
                hand=_same(last.hand, now.hand),
                rules=_same(last.rules, now.rules),
            )
        self._last = now
        return now


AnyTable = TableClient[Any, Any]


def _same(old: T, new: T) -> T:
    return old if old is new or old == new else new


def _update(known: dict[int, T], changes: Mapping[int, T | None]) -> None:
    for key, value in changes.items():
        if value is None:
            known.pop(key, None)
        else:
            known[key] = value
