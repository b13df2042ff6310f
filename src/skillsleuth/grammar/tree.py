"""The one tree that every grammar format is read into."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from skillsleuth.model.errors import InputError


@dataclass(frozen=True, slots=True)
class Place:
    path: Path
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        position = f", line {self.line}, column {self.column}" if self.line else ""
        return f"{self.path}{position}"

    def error(self, cause: str) -> InputError:
        return InputError(f"{self}: {cause}")


@dataclass(frozen=True, slots=True)
class Tag:
    text: str


@dataclass(frozen=True, slots=True)
class Reference:
    """`uri` is the file that holds the rule, whose root is meant if there is no name."""

    name: str
    place: Place
    uri: str = ""
    slot: str = ""


@dataclass(frozen=True, slots=True)
class Alternative:
    """In a translation, a number stands for the item at that index."""

    items: tuple["Item", ...]
    weight: float = 1
    translation: tuple[str | int, ...] | None = None
    sentence_level: bool = False


@dataclass(frozen=True, slots=True)
class Choice:
    alternatives: tuple[Alternative, ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    item: "Item"
    least: int
    most: int | None


Item = str | Tag | Reference | Choice | Repeat  # a str is one word

JOINER = "\u2060"  # at the edge of a word: no space goes on that side
VOID = Choice(())
NULL = Choice((Alternative(()),))


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    body: Choice
    place: Place
    public: bool = False


class TranslationPart(Enum):
    """What a sentence's translation is made of."""

    NONE = auto()
    TEMPLATES = auto()  # translation rules; words stand for themselves where there is none
    TAGS = auto()  # the tags along the way, in order
    INTENTS = auto()  # the tag of its intent


@dataclass(frozen=True, slots=True)
class Document:
    """One file, not yet linked. `name` and `imports` are JSGF's, `base` SRGS's."""

    path: Path
    rules: tuple[Rule, ...]
    roots: tuple[str, ...] = ()
    name: str = ""
    imports: tuple[Reference, ...] = ()
    base: str = ""


@dataclass(frozen=True, slots=True)
class Grammar:
    """`links` gives the key in `rules` that a reference means. Others are undefined."""

    path: Path
    rules: Mapping[str, Rule]
    starts: tuple[str, ...]
    meaning: TranslationPart
    links: Mapping[Reference, str] = field(default_factory=dict)


def group(*items: Item) -> Choice:
    return Choice((Alternative(items),))


def phrase(text: str) -> Item:
    """The words of a token, which may hold several."""
    words = text.split()
    return words[0] if len(words) == 1 else group(*words)


def spoken(words: Iterable[str]) -> str:
    return " ".join(words).replace(f" {JOINER}", "").replace(f"{JOINER} ", "")


def walk(root: Item) -> Iterator[tuple[Item, int]]:
    """Every item, in the order written, with how deeply it is nested."""
    stack = [(root, 0)]
    while stack:
        item, depth = stack.pop()
        yield item, depth
        if isinstance(item, Repeat):
            stack.append((item.item, depth + 1))
        elif isinstance(item, Choice):
            for alternative in reversed(item.alternatives):
                stack += ((inner, depth + 1) for inner in reversed(alternative.items))


def references(root: Item) -> Iterator[Reference]:
    return (item for item, _ in walk(root) if isinstance(item, Reference))
