"""Collects garbage when it is worth a pause, and gives the memory back to the system."""

import asyncio
import ctypes
import gc
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context

SOONEST = 2.0
# A full collection stops every game, so it gets at most this part of the time.
PART = 0.005


class Sweeper:
    """An app is a web of cycles, which only a full collection frees."""

    def __init__(self, forget: Callable[[], object]) -> None:
        self._forget = forget
        self._timer: asyncio.TimerHandle | None = None
        self._not_before = 0.0
        self._departed = 0

    def one_left(self, remaining: int) -> None:
        """A collection takes longer the more people remain, so it waits for more to leave."""
        self._departed += 1
        if remaining and (self._timer or self._departed < remaining / 4):
            return
        self.stop()
        delay = max(self._not_before - time.monotonic(), SOONEST) if remaining else SOONEST
        self._timer = asyncio.get_running_loop().call_later(delay, self._sweep, context=Context())

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _sweep(self) -> None:
        self._timer, self._departed = None, 0
        start = time.thread_time()
        self._forget()
        gc.collect()
        if sys.platform == "linux":
            with suppress(OSError, AttributeError):
                ctypes.CDLL(None).malloc_trim(0)
        self._not_before = time.monotonic() + (time.thread_time() - start) / PART


def restart_on_system_allocator() -> None:
    """Python's own allocator keeps a whole megabyte for one live object, and so gives back little.

    It can only be chosen as the interpreter starts. The process keeps its id and its arguments.
    """
    if sys.platform == "linux" and not os.environ.get("PYTHONMALLOC"):
        with suppress(OSError):
            arguments = [sys.executable, *sys.orig_argv[1:]]
            os.execve(sys.executable, arguments, {**os.environ, "PYTHONMALLOC": "malloc"})


@contextmanager
def tuned_for_many() -> Iterator[None]:
    """Set the interpreter up for one heap and one loop that many players wait on."""
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 5, 20)
    # The loop gives the interpreter up at each system call, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
