"""The server's other processes. None outlives the one that started it."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from cardhall.core.errors import CardhallError
from cardhall.core.jobs import Jobs
from cardhall.core.language import Phrase

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")

SPAWN = multiprocessing.get_context("spawn")
JOB_SECONDS = 120
# Ending a job costs its process all that it has loaded, so a short one is let finish.
GRACE_SECONDS = 1
IDLE_SECONDS = 60


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("cardhall").setLevel(logging.INFO)


def follow_parent(*ignored: str) -> None:
    """The signals that stop a server reach its whole group, and are for the main process."""
    for name in ignored:
        with suppress(AttributeError):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    start_logging()

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_it, daemon=True).start()


def _start_job_process() -> None:
    follow_parent("SIGINT", "SIGHUP")
    if sys.platform != "win32":
        os.nice(15)


class ProcessJobs(Jobs):
    """In one process of low priority, which runs only while there is work.

    People take turns, a job each. A job is ended at its time limit, or when its asker has gone.
    """

    def __init__(self) -> None:
        self._pool: ProcessPool | None = None
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._running = 0
        self._idle: asyncio.TimerHandle | None = None

    async def run(self, person: int, work: Callable[[], T]) -> T:
        from pebble import ProcessExpired, ProcessPool

        loop = asyncio.get_running_loop()
        async with self._turns.setdefault(person, asyncio.Lock()):
            if self._idle:
                self._idle.cancel()
            if self._pool is None or not self._pool.active:
                # Pebble's type for a context is POSIX's, though it takes Windows' too.
                context: Any = SPAWN
                self._pool = ProcessPool(1, initializer=_start_job_process, context=context)
            job = self._pool.schedule(work, timeout=JOB_SECONDS)
            self._running += 1
            outcome = asyncio.wrap_future(job)
            try:
                return await asyncio.shield(outcome)
            except (TimeoutError, ProcessExpired, BrokenExecutor):
                raise CardhallError(Phrase("hall.job_ended")) from None
            finally:
                loop.call_later(GRACE_SECONDS * job.running(), outcome.cancel)
                self._running -= 1
                if not self._running:
                    self._idle = loop.call_later(IDLE_SECONDS, self.close)

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.stop()  # type: ignore[no-untyped-call]
            threading.Thread(target=pool.join).start()
