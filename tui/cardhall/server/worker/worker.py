"""A worker runs many visitors' screens on one event loop, each with its own `HallClient`."""

import asyncio
import logging
import os
import socket
from pathlib import Path
from weakref import WeakValueDictionary

from cardhall.core.budget import CpuBudget
from cardhall.core.errors import CardhallError
from cardhall.core.jobs import Jobs
from cardhall.core.language import Words
from cardhall.protocol import wire
from cardhall.protocol.client import HallClient
from cardhall.protocol.messages import Welcome
from cardhall.server.metering import MeteredThreads, charged_to, metered_task
from cardhall.server.processes import ProcessJobs, follow_parent
from cardhall.server.scheduler import Scheduler
from cardhall.server.tuning import tuned_for_many
from cardhall.server.worker import messages as m
from cardhall.server.worker.full_screen import FullScreen
from cardhall.server.worker.plain_lines import PlainLines
from cardhall.session.session import Session
from cardhall.settings.folders import Home
from cardhall.store.reader import shared_reader

log = logging.getLogger(__package__)


def main(link: socket.socket) -> None:
    """The whole of a worker's process."""
    follow_parent("SIGINT", "SIGHUP", "SIGTERM")

    async def serve() -> None:
        loop, worker = asyncio.get_running_loop(), Worker(ProcessJobs())
        loop.set_task_factory(metered_task)
        loop.set_default_executor(MeteredThreads(8))
        with tuned_for_many(worker.screens):
            await worker.serve(link)
        # Nothing here needs saving, and its job process follows it.
        os._exit(0)

    asyncio.run(serve())


class Worker:
    def __init__(self, jobs: Jobs) -> None:
        self.screens: dict[int, FullScreen | PlainLines] = {}
        self._jobs = jobs
        self._link = wire.Link(self._receive)
        self._scheduler = Scheduler()
        self._tasks: set[asyncio.Task[None]] = set()
        self._budgets: WeakValueDictionary[int, CpuBudget] = WeakValueDictionary()
        """One for each person, however many connections they have."""

    async def serve(self, link: socket.socket) -> None:
        """Until the main process closes the link."""
        await asyncio.get_running_loop().create_connection(lambda: self._link, sock=link)
        await self._link.closed

    def _send(self, message: m.Message) -> None:
        self._link.send(m.encode(message))

    def _receive(self, data: bytes) -> None:
        message = m.TO_WORKER.decode(data)
        try:
            if isinstance(message, m.Open):
                self._open(message)
            elif (screen := self.screens.get(message.visit)) is None:
                return
            elif isinstance(message, m.HallMessage):
                screen.session.hall.receive(wire.decode_event(message.data))
            else:
                screen.receive(message)
        except Exception as error:
            # One visitor's fault must not end the link that all of them share.
            self._report(message.visit, Words(guest=True), error)
            if screen := self.screens.get(message.visit):
                screen.receive(m.Close(message.visit))

    def _open(self, opening: m.Open) -> None:
        visit, welcome = opening.visit, wire.decode_event(opening.welcome)
        assert isinstance(welcome, Welcome)
        hall = HallClient(
            welcome, lambda asked: self._send(m.HallMessage(visit, wire.encode(asked)))
        )
        store = shared_reader(Path(opening.store[0]), opening.store[1])
        home = Home.at(Path(opening.home))
        session = Session(hall, store, home, opening.environ, served=True, jobs=self._jobs)
        budget = self._budgets.setdefault(hall.me.id, CpuBudget(0.1, burst=1.0, longest_wait=2))

        def write(text: str) -> None:
            self._send(m.Output(visit, text))

        if opening.plain is None:
            self.screens[visit] = FullScreen(
                session, opening, write, budget, self._scheduler, self.screens
            )
        else:
            self.screens[visit] = PlainLines(session, opening, write)
        task = asyncio.create_task(self._run(visit), context=charged_to(budget, self._scheduler))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _run(self, visit: int) -> None:
        screen = self.screens[visit]
        try:
            farewell = await screen.run()
            self._send(m.Closed(visit, screen.session.words, farewell or ""))
        except Exception as error:
            self._report(visit, screen.session.words, error)
        finally:
            del self.screens[visit]
            screen.session.hall.connection_lost()

    def _report(self, visit: int, words: Words, error: Exception) -> None:
        if isinstance(error, CardhallError):
            log.warning("a player's screen failed: %s", error)
            self._send(m.Closed(visit, words, error=error.say(words)))
        else:
            log.error("a player's screen failed", exc_info=error)
            self._send(m.Closed(visit, words, error=words("ssh.fault")))
