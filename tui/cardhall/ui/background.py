"""Work that must never hold up a key."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.dom import DOMNode


def in_background(owner: DOMNode, name: str, work: Callable[[], Awaitable[None]]) -> None:
    """Start the work in place of the owner's last of that name. It ends when the owner does."""

    async def run() -> None:
        await work()

    job: Any = run
    owner.run_worker(job, name, group=name, exclusive=True)
