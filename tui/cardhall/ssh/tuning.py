"""Sets the interpreter up for one heap and one loop that many players wait on."""

import asyncio
import gc
import sys
from collections.abc import Iterator, Sized
from contextlib import contextmanager

CHECK_SECONDS = 3


@contextmanager
def tuned_for_many(players: Sized) -> Iterator[None]:
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.collect()
    gc.freeze()
    collecting = asyncio.create_task(_plan_collections(players))
    # The loop gives the interpreter up at each system call, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    try:
        yield
    finally:
        collecting.cancel()
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


async def _plan_collections(players: Sized) -> None:
    """Only a full collection frees an app, and it stops everyone for longer the more there are.

    So one is made when half have left, and otherwise more rarely as the hall fills.
    """
    most = 0
    while True:
        most = max(most, len(players))
        if len(players) < most and len(players) <= most / 2:
            gc.collect()
            most = len(players)
        gc.set_threshold(10_000, 5, 20 + 2 * len(players))
        await asyncio.sleep(CHECK_SECONDS)
