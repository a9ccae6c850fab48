"""Follows files as they are saved, through watchfiles."""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

# An editor may empty a file before it writes it, so a look waits this long after a change.
SAVING_MS = 300
RETRY_SECONDS = 1


async def follow(
    paths: Callable[[], Iterable[Path]], look: Callable[[], Awaitable[object]]
) -> None:
    """Until cancelled, call `look`: at first, and whenever one of the paths may have changed.

    A path is a file or a folder of files, and need not exist. `look` may change the paths.
    """
    loop, stop = asyncio.get_running_loop(), threading.Event()
    # The thread of `awatch` is a daemon, which can abort the interpreter as it exits.
    thread = ThreadPoolExecutor(1, "watch")
    try:
        while True:
            watched = set(paths())
            steps = _watch_once(watched, stop)
            await loop.run_in_executor(thread, next, steps, None)
            await look()
            if set(paths()) == watched:
                await loop.run_in_executor(thread, next, steps, None)
    finally:
        stop.set()
        thread.shutdown(wait=False)


def _watch_once(paths: set[Path], stop: threading.Event) -> Iterator[None]:
    """Yields once no change can be missed, and ends at the first."""
    # Imported here, off the event loop and after the first frame.
    import watchfiles

    targets = _with_links(paths)
    ways = {str(step) for target in targets for step in (target, *target.parents)}
    folders = _nearest_folders(targets)
    batches = watchfiles.watch(
        *folders,
        watch_filter=None,
        recursive=False,
        stop_event=stop,
        step=SAVING_MS // 3,
        debounce=SAVING_MS,
        rust_timeout=SAVING_MS,
        yield_on_timeout=True,
        ignore_permission_denied=False,
    )
    try:
        next(batches, None)
        if _with_links(paths) != targets or _nearest_folders(targets) != folders:
            return
        yield
        for batch in batches:
            if any(file in ways or Path(file).parent in targets for _, file in batch):
                return
    except (OSError, RuntimeError):
        # The system has no watch to spare, or a folder cannot be read: look each second instead.
        stop.wait(RETRY_SECONDS)


def _nearest_folders(targets: set[Path]) -> set[Path]:
    """Editors replace a file, so it is watched through its folder, or the nearest that exists."""
    starts = {*targets, *(target.parent for target in targets)}
    found = (next(filter(os.path.isdir, (path, *path.parents)), path) for path in starts)
    return {Path(os.path.realpath(folder)) for folder in found}


def _with_links(paths: set[Path]) -> set[Path]:
    """Each path as it really is, with the symbolic links on the way to it or inside it."""
    found = {path.absolute() for path in paths}
    for path in list(found):
        with suppress(OSError):
            found.update(entry for entry in path.iterdir() if entry.is_symlink())
    links = {step for path in found for step in (path, *path.parents) if os.path.islink(step)}  # noqa: PTH114
    real = {Path(os.path.realpath(path)) for path in found}
    return real | {Path(os.path.realpath(link.parent)) / link.name for link in links}
