"""Work that must never hold up a key."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.dom import DOMNode

from cardhall.core.errors import CardhallError
from cardhall.ui.drawing.look import look_of


def in_background(owner: DOMNode, name: str, work: Callable[[], Awaitable[object]]) -> None:
    """Start the work in place of the owner's last of that name. It ends when the owner does."""

    async def run() -> None:
        try:
            await work()
        except CardhallError as error:
            said = error.say(look_of(owner).words)
            owner.app.notify(said, severity="warning", timeout=12, markup=False)

    job: Any = run
    owner.run_worker(job, name, group=name, exclusive=True)
