"""The main process's side of the workers: starting them, and sharing visitors among them."""

import asyncio
import logging
import socket
from collections.abc import Callable
from itertools import count
from typing import Protocol

from cardhall.protocol.wire import Link
from cardhall.server.processes import SPAWN
from cardhall.server.worker import messages as m

log = logging.getLogger(__package__)

# Another worker is started once each has this many screens.
BUSY = 16

Launch = Callable[[socket.socket], Callable[[], object]]
"""Starts a worker on its end of a link, and gives a way to end it."""


def launch_process(link: socket.socket) -> Callable[[], object]:
    with link:
        process = SPAWN.Process(target=_work, args=[link], name="worker")
        process.start()
    log.info("A worker has started, as process %s", process.pid)

    def end() -> None:
        process.kill()
        process.join()

    return end


def _work(link: socket.socket) -> None:
    """The main process never loads a screen."""
    from cardhall.server.worker.worker import main

    main(link)


class Visitor(Protocol):
    def receive(self, message: m.Message) -> None: ...

    def worker_lost(self) -> None: ...


class WorkerLink:
    def __init__(self, launch: Launch) -> None:
        self.visitors: dict[int, Visitor] = {}
        self.link = Link(self._receive)
        ours, theirs = socket.socketpair()
        self.end = launch(theirs)
        connect = asyncio.get_running_loop().create_connection(lambda: self.link, sock=ours)
        self._connecting = asyncio.create_task(connect)

    def send(self, message: m.Message) -> None:
        self.link.send(m.encode(message))

    def _receive(self, data: bytes) -> None:
        message = m.FROM_WORKER.decode(data)
        if visitor := self.visitors.get(message.visit):
            visitor.receive(message)


class Workers:
    """One is always ready. Others start as needed, up to the `most`, and end when empty."""

    def __init__(self, most: int, launch: Launch = launch_process) -> None:
        self._most, self._launch = most, launch
        self._running: list[WorkerLink] = []
        self._numbers = count(1)
        self._start()

    def place(self, visitor: Visitor) -> tuple[WorkerLink, int]:
        """The worker that is to run the visitor's screen, and a number for that screen."""
        worker = min(self._running, key=lambda each: len(each.visitors), default=None)
        if worker is None or (len(worker.visitors) >= BUSY and len(self._running) < self._most):
            worker = self._start()
        worker.visitors[number := next(self._numbers)] = visitor
        return worker, number

    def release(self, worker: WorkerLink, number: int) -> None:
        worker.visitors.pop(number, None)
        others = [len(each.visitors) for each in self._running if each is not worker]
        if worker in self._running and not worker.visitors and min(others, default=BUSY) < BUSY / 2:
            self._stop(worker)

    def close(self) -> None:
        for worker in list(self._running):
            self._stop(worker)

    def _start(self) -> WorkerLink:
        worker = WorkerLink(self._launch)
        self._running.append(worker)
        worker.link.closed.add_done_callback(lambda _: self._lost(worker))
        return worker

    def _stop(self, worker: WorkerLink) -> None:
        self._running.remove(worker)
        worker.link.close()
        worker.end()

    def _lost(self, worker: WorkerLink) -> None:
        if worker in self._running:
            log.warning(
                "A worker has died. Its %d screens are started again.", len(worker.visitors)
            )
            self._stop(worker)
            for visitor in list(worker.visitors.values()):
                visitor.worker_lost()
