"""A cache for methods that goes with its object."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def memoized(method: Method) -> Method:
    """`functools.cache` would keep the object alive: a server seldom collects cycles."""
    name = f"{method.__name__}_results"

    @wraps(method)
    def cached(self: object, *arguments: object) -> object:
        results = vars(self).setdefault(name, {})
        if (found := results.get(arguments)) is None:
            found = results[arguments] = method(self, *arguments)
        return found

    return cast(Method, cached)
