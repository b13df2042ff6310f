"""What a workflow tells whoever is watching. Listeners only listen."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Working:
    """A new stage has begun, such as "Judging". It may be silent for `patience` seconds."""

    stage: str
    patience: float = 0


@dataclass(frozen=True, slots=True)
class Downloading:
    name: str
    done_bytes: int
    total_bytes: int | None


@dataclass(frozen=True, slots=True)
class Exploring:
    turns: int
    states: int
    unexplored: int
    said: str


@dataclass(frozen=True, slots=True)
class Counting:
    """A stage that works through a list is at its next item."""

    stage: str
    done: int
    total: int
    item: str = ""


Event = Working | Downloading | Exploring | Counting
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener for when nobody is watching."""
