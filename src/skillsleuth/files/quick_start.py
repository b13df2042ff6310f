"""Settings for a process of our own, made before it imports anything. The Python API makes none."""

import atexit
import dataclasses
import gc
import os
import sys
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any


def start_quickly() -> None:
    # Imports and recordings make many objects and little garbage, so collecting often is a waste.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)  # and so is the last collection, which takes up to a second
    # Our matrices are small, and idle threads would spin while the skill needs the core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.version_info < (3, 13):
        # These versions, which no longer change, compile six methods apart for each frozen
        # dataclass. That takes a third of our imports' time, and few of them are ever called.
        private = vars(dataclasses)
        private["_create_fn"] = partial(_LateMethod, private["_create_fn"])


class _LateMethod:
    """It is compiled when first looked up, and then gives its place in the class to the result."""

    def __init__(self, create: Callable[..., Any], name: str, *args: Any, **options: Any) -> None:
        self.__name__ = name
        self._create = partial(create, name, *args, **options)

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
