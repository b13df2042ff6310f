"""How a skill's code reads the replies to its calls."""

from dataclasses import dataclass, field
from enum import Flag, auto

# Keys of a shape's fields that are no names. A place in a list is its number in brackets.
ITEM = "[]"  # each item of a list
ANY = "[*]"  # whatever is under a key that the code computes
INNER = "[json]"  # the document that a text holds
PIECE = "[piece]"  # each piece of a text that is split
ELEMENT = "element"  # the form of a part of a document, whose fields are selectors
STORE = "="

Literal = str | float | bool


class Use(Flag):
    NONE = 0
    LIST = auto()
    MAP = auto()  # its keys are gone through
    NUMBER = auto()
    DIGITS = auto()  # it is turned into a number, so it may be a text
    TEXT = auto()
    DATE = auto()
    FLAG = auto()
    ADDRESS = auto()  # it is called in its turn
    SAID = auto()  # it is put into a text
    TESTED = auto()
    MEASURED = auto()  # something is done that suits both a list and a text
    LINKED = auto()  # it is compared with a part of a reply
    REQUIRED = auto()  # the code throws if the key is absent
    JSON = auto()
    XML = auto()
    HTML = auto()
    CSV = auto()


@dataclass(eq=False, slots=True)
class Shape:
    """What is done with a reply, or with a part of one.

    `literals` are what it is compared with, each with 1 if the code then goes on, -1 if it gives
    up, and 0 if that is not known. True stands for a plain test. `sought` is what is looked for in
    it, and `bounds` are numbers that it, or its length, is held against.
    """

    depth: int = 0
    uses: Use = Use.NONE
    fields: dict[str, "Shape"] = field(default_factory=dict)
    literals: dict[Literal, int] = field(default_factory=dict)
    sought: dict[str, int] = field(default_factory=dict)
    bounds: list[float] = field(default_factory=list)
    # Those it is matched with or indexed by: "" for anything else, and a format for today's date.
    slots: list[str] = field(default_factory=list)
    least: int = 0  # items or pieces
    form: str = ""  # what it is split at, or its format as a date

    def at(self, key: str) -> "Shape":
        if key not in self.fields:
            self.fields[key] = Shape(self.depth + 1)
        return self.fields[key]

    def has(self, uses: Use) -> bool:
        return bool(self.uses._value_ & uses._value_)  # several times faster than with flags

    @property
    def named(self) -> dict[str, "Shape"]:
        return {key: shape for key, shape in self.fields.items() if not key.startswith("[")}

    @property
    def places(self) -> list["Shape"]:
        """Of a list, those that are read by their number."""
        return [s for key, s in self.fields.items() if key[:1] == "[" and key[1:-1].isdecimal()]


@dataclass(eq=False, slots=True)
class Reading:
    """One call to a package. `names` lead to it, and `clues` are the texts that it is given.

    A clue with a slash is a part of the address, and one after STORE names a table or an object.
    """

    names: tuple[str, ...]
    clues: tuple[str, ...]
    is_http: bool
    shape: Shape = field(default_factory=Shape)
    status: Shape = field(default_factory=lambda: Shape(depth=1))


@dataclass(frozen=True, slots=True)
class Readings:
    """`statuses` are failures that the code tests for, of no call that could be told."""

    calls: tuple[Reading, ...] = ()
    statuses: tuple[int, ...] = ()
    is_whole: bool = True  # or else some of the code was left unread
