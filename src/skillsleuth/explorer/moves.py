"""Something to say, and how soon it is worth saying."""

from dataclasses import dataclass
from enum import Enum, auto

from skillsleuth.model.recording import Purpose

GUESS = "guess"  # the kind of every reply that the question did not name


class Cost(float, Enum):
    """Cheaper moves are made first. The gaps are in units of one fruitless try."""

    SCRIPTED = -1
    ANSWER = 0
    HELP = 1.5
    GUESS = 1.75
    RETURN = 2
    INTENT = 2.5
    PROBE = 3
    PLAYOUT = 3.25
    VALUE = 3.5
    RELAUNCH = 5


class Macro(Enum):
    """A move of several turns."""

    PLAY = auto()  # to the end, in the style that the move's kind names
    REPEAT = auto()


@dataclass(frozen=True, slots=True)
class Move:
    """Moves of one `kind` share a fate, and the values of a slot or a guess have a `patience`.

    The `is_basic` moves are one for each thing that the skill can be asked to do. `intent` is the
    custom one that the words should reach. The `topic` is the intent, custom or not, of which a
    move that is not basic is another shape or value.
    """

    words: str
    purpose: Purpose
    cost: float
    kind: str
    patience: int | None = None
    is_basic: bool = False
    macro: Macro | None = None
    intent: str = ""
    topic: str = ""
