"""What decides whether each part of a skill's code runs, as far as its source tells."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple


class Spot(NamedTuple):
    """Counted as in a `Mark`."""

    file: str
    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Comparison:
    """Something is compared with these `values`, or looked up among them.

    `about` has the names and strings from which it is worked out; a call adds "name()".
    """

    values: tuple[str | float, ...]
    about: frozenset[str]
    is_order: bool = False


@dataclass(frozen=True, slots=True)
class Clue:
    """What an expression rests on. `about` follows its names far, and `near` only plain variables.

    `quote` holds no secret. `set_at_load` names a variable in it that keeps the time or the random
    draw of the moment when the code was loaded.
    """

    quote: str = ""
    comparisons: tuple[Comparison, ...] = ()
    about: frozenset[str] = frozenset()
    near: frozenset[str] = frozenset()
    set_at_load: str = ""


@dataclass(frozen=True, eq=False)
class Check:
    """An expression. `at` is None for a decorator, which a library weighs out of sight."""

    at: Spot | None
    follow: Callable[[], Clue] = Clue

    @cached_property
    def clue(self) -> Clue:
        """Most checks come out both ways by themselves, and are never followed."""
        return self.follow()


class RegionKind(Enum):
    THEN = auto()
    ELSE = auto()  # also what follows an `if` that returns
    DEFAULT = auto()  # of a switch; its check is what is switched on
    LOOP = auto()
    DEAD = auto()  # after a return
    CATCH = auto()  # also an error handler, or a callback for failure
    HANDLER = auto()
    FUNCTION = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """Code that runs only if something holds. Regions nest, and never overlap.

    Of each set in `needs`, one must be the request's type or intent. `uses` are the places that
    name a function or a handler, and None if it has no name or may be called without.
    """

    kind: RegionKind
    start: Spot
    end: Spot
    check: Check | None = None
    needs: tuple[frozenset[str], ...] = ()
    name: str = ""
    uses: tuple[Spot, ...] | None = None


@dataclass(frozen=True, slots=True)
class Count:
    """A change to a counter, or an item added to a list.

    It `is_global` if it is not reached through a variable of its function.
    """

    name: str
    at: Spot
    goes_down: bool
    is_global: bool


@dataclass(frozen=True, slots=True)
class Conditions:
    """`lookups` seek what varies in a table or a list, and `readings` take a part of the time.

    `draws` are calls for randomness.
    """

    regions: tuple[Region, ...] = ()
    lookups: tuple[Check, ...] = ()
    readings: tuple[Check, ...] = ()
    counts: tuple[Count, ...] = ()
    draws: tuple[Spot, ...] = ()
