"""Seeded randomness and a set clock."""

from __future__ import annotations

import ctypes
import datetime
import gc
import os
import random
import time
from collections.abc import Callable
from typing import Any

from .builtin import Builtin

# The clock stands still within a turn, unless the skill is waiting for it to move.
_READS_BEFORE_TICKING = 10_000
_UTC = datetime.timezone.utc
# With each number in a seed's high bits, a turn's first draws move on by these steps, which are
# irrational. So a few tries cover every draw's range evenly, where chance would take many.
_STRIDES = ((1 + 5**0.5) / 2, *(number**0.5 for number in (2, 3, 7, 13, 11, 19, 29)))


class Determinism:
    def __init__(self) -> None:
        self._now = 0.0
        self._reads = 0
        self._seeded: object = None
        self._entropy, self._bytes = random.Random(), random.Random()
        self._spread: list[float] = []  # the next draws, last first
        self._drew = False
        self._set_clock()
        self._seed_entropy()

    def reset(self, seed: int, now: float) -> None:
        self._now, self._reads = now, 0
        self._entropy.seed(seed + 1)
        # The same words may come with the same seed, and must not get the same id twice.
        self._bytes.seed(f"{seed} {now}")
        random.seed(seed)
        self._seeded, self._drew = random.getstate(), False
        luck, low = divmod(seed, 2**32)
        if luck > 0:
            start = random.Random(low)
            self._spread = [(start.random() + luck * stride) % 1 for stride in _STRIDES][::-1]

    @property
    def drew_random(self) -> bool:
        return self._drew or random.getstate() != self._seeded

    def move_clock(self, seconds: float) -> None:
        self._now += seconds

    def countdown(self, milliseconds: int) -> Callable[[], int]:
        """A function that tells how many of them are left. Asking takes one."""
        deadline = self._peek() + milliseconds / 1000

        def left() -> int:
            self.move_clock(0.001)
            return round((deadline - self._peek()) * 1000)

        return left

    def _time(self) -> float:
        self._reads += 1
        return self._peek()

    def _peek(self) -> float:
        return self._now + max(self._reads - _READS_BEFORE_TICKING, 0) / 1000

    def _seed_entropy(self) -> None:
        entropy, seed = self._entropy, random.Random.seed

        def seed_from_us(source: random.Random, a: Any = None, version: int = 2) -> None:
            if source is shared and a is not None:  # the skill wants the same draws each time
                self._spread = []
            seed(source, entropy.getrandbits(64) if a is None else a, version)

        def fraction() -> float:
            self._drew = True
            return self._spread.pop() if self._spread else random.Random.random(shared)

        def below(source: random.Random, limit: int) -> int:
            self._drew = True
            is_spread = self._spread and source is shared and 0 < limit < 2**32
            return int(fraction() * limit) if is_spread else own_below(source, limit)

        def random_bytes(size: int) -> bytes:
            return self._bytes.getrandbits(size * 8).to_bytes(size, "little") if size else b""

        shared = random.seed.__self__  # type: ignore[attr-defined]
        own_below = random.Random._randbelow  # type: ignore[attr-defined]
        _patch(random.Random, seed=seed_from_us, _randbelow=below)
        _patch(random.SystemRandom, _randbelow=below)
        _patch(shared, random=fraction)
        _patch(random, seed=shared.seed, random=Builtin(fraction), _urandom=random_bytes)
        _patch(os, urandom=random_bytes)

    def _set_clock(self) -> None:
        clock = self._time
        gmtime, localtime, strftime = time.gmtime, time.localtime, time.strftime
        _patch(
            time,
            time=clock,
            time_ns=lambda: int(clock() * 1e9),
            gmtime=lambda at=None: gmtime(clock() if at is None else at),
            localtime=lambda at=None: localtime(clock() if at is None else at),
            strftime=lambda form, at=None: strftime(form, at or localtime(clock())),
        )
        _patch_builtin(
            datetime.datetime,
            now=lambda cls, tz=None: cls.fromtimestamp(clock(), tz),
            utcnow=lambda cls: cls.fromtimestamp(clock(), _UTC).replace(tzinfo=None),
        )
        _patch_builtin(datetime.date, today=lambda cls: cls.fromtimestamp(clock()))


def _patch_builtin(kind: type, **methods: Any) -> None:
    """Replace class methods of a C type. A subclass would break pickling and type checks."""
    [members] = gc.get_referents(kind.__dict__)
    members.update({name: classmethod(method) for name, method in methods.items()})
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))


def _patch(owner: object, **members: Any) -> None:
    for name, member in members.items():
        setattr(owner, name, Builtin(member) if owner is time else member)
