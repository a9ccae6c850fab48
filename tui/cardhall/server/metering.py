"""Everyone shares one event loop, so each connection's use of the processor is measured."""

import asyncio
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import Context, ContextVar
from functools import partial
from typing import Any, TypeVar

from cardhall.core.budget import CpuBudget
from cardhall.server.scheduler import Scheduler

T = TypeVar("T")

_budget: ContextVar[CpuBudget | None] = ContextVar("budget", default=None)
_scheduler: ContextVar[Scheduler | None] = ContextVar("scheduler", default=None)


def charged_to(budget: CpuBudget, scheduler: Scheduler | None = None) -> Context:
    """An empty context. Tasks that start in it, and what they start, spend from the budget.

    With a `scheduler`, which knows the player by that budget, they also wait their turn.
    """
    context = Context()
    context.run(_budget.set, budget)
    context.run(_scheduler.set, scheduler)
    return context


def metered_task(
    loop: asyncio.AbstractEventLoop, work: Any, /, **options: Any
) -> "asyncio.Task[Any]":
    """A task factory."""
    context = options.get("context")
    budget = _budget.get() if context is None else context.get(_budget)
    return asyncio.Task(_Metered(work, budget) if budget else work, loop=loop, **options)


class MeteredThreads(ThreadPoolExecutor):
    """A loop's default executor."""

    def submit(self, work: Callable[..., T], /, *args: Any, **options: Any) -> Future[T]:
        budget, job = _budget.get(), partial(work, *args, **options)
        return super().submit(budget.charge, job) if budget else super().submit(job)


class _Metered(Coroutine[Any, Any, Any]):
    __slots__ = ("_budget", "_waited", "_work")

    def __init__(self, work: Coroutine[Any, Any, Any], budget: CpuBudget) -> None:
        self._work = work
        self._budget = budget
        self._waited = False

    def send(self, value: Any) -> Any:
        scheduler = None if self._waited else _scheduler.get()
        turn = scheduler.turn_for(self._budget) if scheduler else None
        self._waited = turn is not None
        if turn:
            # The task waits for this as if the work had awaited it.
            return next(turn.__await__())
        return self._budget.charge(partial(self._work.send, value))

    def throw(self, *error: Any) -> Any:
        return self._work.throw(*error)

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, None, Any]:
        return self._work.__await__()
