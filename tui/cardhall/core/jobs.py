"""Work of no fixed size: checking a guest's preset, an edge, the counting lab, reviews."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class Jobs:
    """At home it runs on one thread, so that it slows the screen little.

    A server runs it in other processes, so the work and its result must be able to be pickled.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "jobs")

    async def run(self, person: int, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
