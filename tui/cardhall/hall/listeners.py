"""Tells those who are looking that something has changed."""

from collections.abc import Callable
from contextvars import Context, copy_context

Listener = Callable[[], object]


class Listeners:
    """Each is called in the context in which it began to listen.

    A change may be another player's doing, and a screen finds its own app through the context.
    """

    def __init__(self) -> None:
        self._contexts: dict[Listener, Context] = {}

    def add(self, listener: Listener) -> None:
        self._contexts[listener] = copy_context()

    def remove(self, listener: Listener) -> None:
        del self._contexts[listener]

    def tell(self) -> None:
        for listener, context in list(self._contexts.items()):
            context.copy().run(listener)
