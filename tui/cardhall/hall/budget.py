"""How much of the processor's time one person's work may take."""

import math
from collections.abc import Callable
from time import monotonic, thread_time
from typing import TypeVar

T = TypeVar("T")


class CpuBudget:
    """A `part` of the processor's time, of which `burst` seconds can be saved up."""

    def __init__(self, part: float, burst: float, longest_wait: float = math.inf) -> None:
        self._part = part
        self._saved = burst / part
        self._longest_wait = longest_wait
        self._paid_by = -math.inf

    @property
    def wait(self) -> float:
        """The seconds until it is out of debt."""
        return max(self._paid_by - monotonic(), 0)

    def spend(self, seconds: float) -> None:
        now = monotonic()
        paid_by = max(self._paid_by, now - self._saved) + seconds / self._part
        self._paid_by = min(paid_by, now + self._longest_wait)

    def charge(self, work: Callable[[], T]) -> T:
        """Do the work on this thread, and spend what it took."""
        start = thread_time()
        try:
            return work()
        finally:
            self.spend(thread_time() - start)
