"""Limits on one person: the processor's time that they take, and how often they do a thing."""

import math
from collections import deque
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


class Rate:
    """Lets each person do something so many times in so many seconds."""

    def __init__(self, times: int, seconds: float) -> None:
        self._times = times
        self._seconds = seconds
        self._recent: deque[tuple[float, int]] = deque()

    def used_up(self, person: int) -> bool:
        while self._recent and self._recent[0][0] < monotonic() - self._seconds:
            self._recent.popleft()
        return sum(who == person for _, who in self._recent) >= self._times

    def count(self, person: int) -> None:
        self._recent.append((monotonic(), person))
