"""Bounds the work of one reading. It counts steps, since by a clock the result would vary."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_left: ContextVar[int] = ContextVar("steps")


class OutOfStepsError(Exception):
    pass


@contextmanager
def budget(steps: int) -> Iterator[None]:
    token = _left.set(steps)
    try:
        yield
    finally:
        _left.reset(token)


def spend(steps: int) -> None:
    _left.set(left := _left.get() - steps)
    if left < 0:
        raise OutOfStepsError
