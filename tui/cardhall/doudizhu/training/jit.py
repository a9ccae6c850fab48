"""Numba, with each function's signature kept for the type checker."""

from collections.abc import Callable
from inspect import getmembers, isfunction
from types import ModuleType
from typing import Any, TypeVar, cast

from numba import extending, njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    return cast(Function, njit()(function))


def vectorised(function: Function) -> Function:
    """Compiled with the freedom to reorder sums, which SIMD needs."""
    return cast(Function, njit(fastmath=True, error_model="numpy")(function))


def share(*modules: ModuleType) -> None:
    """Let compiled code call these modules' functions, which stay plain Python for others."""
    register: Any = extending.register_jitable
    for module in modules:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                register(function)
