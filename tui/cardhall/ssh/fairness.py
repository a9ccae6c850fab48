"""Everyone shares one event loop, so each connection's use of the processor is measured."""

import asyncio
from collections.abc import Callable, Coroutine, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import Context, ContextVar
from time import monotonic, thread_time
from typing import Any, TypeVar

T = TypeVar("T")
LONGEST_WAIT = 2.0
SLICE = 0.001
# However busy the server is, no work is put off for longer than this.
PATIENCE = 0.2


class Rota:
    """Keeps each turn of the loop short. A key takes several turns, and must not wait in each."""

    def __init__(self) -> None:
        self._ends: float | None = None
        self._answering = 0

    @contextmanager
    def answering(self, share: "Share") -> Iterator[None]:
        """Only urgent work runs meanwhile, so the block must be a few turns long at most."""
        share.urgent = True
        self._answering += 1
        try:
            yield
        finally:
            share.urgent = False
            self._answering -= 1

    def has_room(self) -> bool:
        if self._answering:
            return False
        if self._ends is None:
            self._ends = monotonic() + SLICE
            asyncio.get_running_loop().call_soon(self._next_turn)
            return True
        return monotonic() < self._ends

    def _next_turn(self) -> None:
        self._ends = None


class Share:
    """A `part` of the processor's time, of which `burst` seconds can be saved up."""

    def __init__(self, part: float, burst: float, rota: Rota | None = None) -> None:
        self.rota = rota
        self.urgent = False
        """Whether its tasks run even when the rota has no room."""
        self.thread: ThreadPoolExecutor | None = None
        """Where its background work queues, if not with everyone else's."""
        self._part = part
        self._saved = burst / part
        self._paid_by = float("-inf")

    @property
    def wait(self) -> float:
        """The seconds until it is out of debt."""
        return max(self._paid_by - monotonic(), 0)

    def spend(self, seconds: float) -> None:
        now = monotonic()
        paid_by = max(self._paid_by, now - self._saved) + seconds / self._part
        self._paid_by = min(paid_by, now + LONGEST_WAIT)

    def context(self) -> Context:
        """An empty context. Tasks that start in it, and those that they start, are charged here."""
        context = Context()
        context.run(_share.set, self)
        return context


_share: ContextVar[Share | None] = ContextVar("share", default=None)


def metered_task(
    loop: asyncio.AbstractEventLoop, work: Any, /, **options: Any
) -> "asyncio.Task[Any]":
    """A task factory."""
    context = options.get("context")
    share = _share.get() if context is None else context.get(_share)
    return asyncio.Task(_Metered(work, share) if share else work, loop=loop, **options)


class Threads(ThreadPoolExecutor):
    """A loop's default executor, in which no player's long sums hold up another's."""

    def submit(self, work: Callable[..., T], /, *args: Any, **options: Any) -> Future[T]:
        share = _share.get()
        if share and share.thread:
            return share.thread.submit(work, *args, **options)
        return super().submit(work, *args, **options)


class _Metered(Coroutine[Any, Any, Any]):
    __slots__ = ("_put_off_since", "_share", "_work")

    def __init__(self, work: Coroutine[Any, Any, Any], share: Share) -> None:
        self._work = work
        self._share = share
        self._put_off_since: float | None = None

    def send(self, value: Any) -> Any:
        share = self._share
        if share.rota and not share.urgent and not share.rota.has_room():
            self._put_off_since = self._put_off_since or monotonic()
            if monotonic() - self._put_off_since < PATIENCE:
                # To a task, this asks to be run again in the next turn.
                return None
        self._put_off_since = None
        start = thread_time()
        try:
            return self._work.send(value)
        finally:
            share.spend(thread_time() - start)

    def throw(self, *error: Any) -> Any:
        return self._work.throw(*error)

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, None, Any]:
        return self._work.__await__()
