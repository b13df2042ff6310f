"""What a skill's code wants of its environment, and what its files offer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

# Every text that is invented for a variable, a setting or a secret holds this.
STAND_IN = "skillsleuth-unset"
_STAND_IN_ADDRESS = re.compile(rf"(?:https?://)?(?<![\w-])([\w-]+)\.{STAND_IN}\.invalid(?:/(?=/))?")

Fields = frozenset[tuple[str, ...]]  # the paths that the code follows into a JSON document


def by_variable(text: str) -> str:
    """For a reader: each made-up address is written as its variable, as in "$TIDE_API/today"."""
    return _STAND_IN_ADDRESS.sub(lambda found: "$" + found[1].upper().replace("-", "_"), text)


class Need(IntEnum):
    """How the code takes a variable's absence. Of several reads, the greatest counts."""

    USED = 1  # it never looks
    DEFAULTED = 2
    OPTIONAL = 3  # it tests, and goes on
    WANTED = 4  # it tests, and says that something is not set up
    DEMANDED = 5  # it throws


class Shape(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    FLAG = "flag"
    JSON = "json"
    LIST = "list"
    CHOICE = "choice"  # nothing but one of its choices
    BASE64 = "base64"
    URL = "url"
    ORIGIN = "origin"  # a URL to which the code adds a slash
    HOST = "host"
    EMAIL = "email"


@dataclass(frozen=True, slots=True)
class Usage:
    """What the code does with a value. `holders` are the names under which it keeps it."""

    need: Need = Need.USED
    shape: Shape = Shape.TEXT
    fields: Fields = frozenset()
    holders: frozenset[str] = frozenset()
    choices: tuple[str, ...] = ()  # the texts that it is compared with
    prefix: str = ""  # what a schema wants it to begin with
    min_length: int = 0


@dataclass(frozen=True, slots=True)
class Variables:
    """`own` is from the project's .env files, and `examples` from the likes of .env.example.

    `secrets` is what the code does with all that it fetches from a store of secrets.
    """

    read: Mapping[str, Usage] = field(default_factory=dict)
    own: Mapping[str, str] = field(default_factory=dict, repr=False)
    examples: Mapping[str, str] = field(default_factory=dict, repr=False)
    secrets: Usage = Usage()
