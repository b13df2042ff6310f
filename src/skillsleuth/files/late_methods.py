"""Our dataclasses' methods, compiled when they are first used.

Python 3.11 and 3.12 compile six methods, one by one, for each frozen dataclass. An audit imports
300 of them and calls few of those methods, so this saves a sixth of a small audit's time. It wraps
a private function, in versions that get only security fixes. Delete it when they are dropped.
"""

import dataclasses
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any


def compile_methods_late() -> None:
    """Other packages' dataclasses, and those of plug-ins, are made as ever."""
    if sys.version_info >= (3, 13):
        return
    create = vars(dataclasses)["_create_fn"]

    def create_late(name: str, *args: Any, **options: Any) -> Any:
        method = partial(create, name, *args, **options)
        module = (options.get("globals") or {}).get("__name__", "")
        return _LateMethod(name, method) if module.startswith("skillsleuth.") else method()

    vars(dataclasses)["_create_fn"] = create_late


class _LateMethod:
    """It is compiled when first looked up, and then gives its place in the class to the result."""

    def __init__(self, name: str, create: Callable[[], Any]) -> None:
        self.__name__ = name
        self._create = create

    @cached_property
    def _function(self) -> Any:
        return self._create()

    def __get__(self, instance: object, owner: type) -> Any:
        name, function = self.__name__, self._function
        for holder in owner.__mro__:
            if vars(holder).get(name) is self:
                function.__qualname__ = f"{holder.__qualname__}.{name}"
                type.__setattr__(holder, name, function)
        return function.__get__(instance, owner)

    def __call__(self, *args: Any) -> Any:
        """For `__repr__`, which dataclasses puts in a wrapper."""
        return self._function(*args)
