"""Sets the interpreter up for one heap and one loop that many players wait on."""

import asyncio
import gc
import sys
from collections.abc import Iterator, Sized
from contextlib import contextmanager

CHECK_SECONDS = 3
# About three times the memory blocks that a player's app needs.
BLOCKS_EACH = 50_000


@contextmanager
def tuned_for_many(players: Sized) -> Iterator[None]:
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.collect()
    gc.freeze()
    # Young objects are collected often, so that each pause is short. A task collects the old.
    gc.set_threshold(300, 1, 2**30)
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

    So one is made when half have left, and otherwise only when garbage has piled up.
    """
    most, kept = 0, sys.getallocatedblocks()
    while True:
        most = max(most, len(players))
        emptied = len(players) < most and len(players) <= most / 2
        if emptied or sys.getallocatedblocks() > kept + BLOCKS_EACH * (most + 10):
            gc.collect()
            most, kept = len(players), sys.getallocatedblocks()
        await asyncio.sleep(CHECK_SECONDS)
