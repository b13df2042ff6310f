"""One small syntax tree for JavaScript and Python, so that one analysis serves both."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto


class Kind(Enum):
    """With each kind, its parts."""

    NAME = auto()
    STRING = auto()
    LITERAL = auto()  # a number or a truth value
    NOTHING = auto()  # null, undefined or None
    MEMBER = auto()  # the owner; `text` is the member's name
    ITEM = auto()  # the owner and the key
    CALL = auto()  # the function, then its arguments, of which keywords are pairs
    PAIR = auto()  # the value; `text` is the key
    OBJECT = auto()  # pairs, and what is spread into it
    LIST = auto()
    JOIN = auto()  # the pieces of a text
    ASSIGN = auto()  # the target and the value; `text` is any annotation
    FIELD = auto()  # the target of an annotation that has no value
    OR = auto()
    AND = auto()
    NOT = auto()
    EQUALS = auto()
    IN = auto()
    IF = auto()  # the test and both branches, of a statement or an expression
    TRY = auto()  # the body and what handles its failure
    LOOP = auto()  # the target, what it goes through, and the body
    BLOCK = auto()
    FUNCTION = auto()  # a list of parameters, and the body; `text` is its name
    CLASS = auto()  # a list of bases, and the body
    RETURN = auto()
    THROW = auto()
    OTHER = auto()


@dataclass(eq=False, slots=True)
class Term:
    kind: Kind
    parts: list["Term"] = field(default_factory=list)
    text: str = ""
    parent: "Term | None" = field(default=None, repr=False)
    node: object = field(default=None, repr=False)  # the syntax that it was made of

    def __post_init__(self) -> None:
        for part in self.parts:
            part.parent = self

    def walk(self) -> Iterator["Term"]:
        waiting = [self]
        while waiting:
            yield (term := waiting.pop())
            waiting += reversed(term.parts)

    def around(self) -> Iterator["Term"]:
        """What holds it, innermost first."""
        term = self.parent
        while term:
            yield term
            term = term.parent

    @property
    def scope(self) -> "Term":
        """The function or the file that holds it."""
        holding = (t for t in self.around() if t.kind is Kind.FUNCTION or t.parent is None)
        return next(holding, self)

    @property
    def label(self) -> str:
        """The last word of a name, a member or an item with a plain key."""
        if self.kind is Kind.ITEM:
            return self.parts[1].text if self.parts[1].kind is Kind.STRING else ""
        return self.text if self.kind in (Kind.NAME, Kind.MEMBER) else ""

    @property
    def dotted(self) -> str:
        """Such as os.environ.get, or for a call, what is called."""
        if self.kind is Kind.CALL:
            return self.parts[0].dotted
        return f"{self.parts[0].dotted}.{self.text}" if self.kind is Kind.MEMBER else self.label

    @property
    def call(self) -> "Term | None":
        """The call of which this is the function."""
        up = self.parent
        return up if up and up.kind is Kind.CALL and up.parts[0] is self else None

    @property
    def arguments(self) -> list["Term"]:
        """Of a call, without the keywords."""
        return [part for part in self.parts[1:] if part.kind is not Kind.PAIR]

    def keyword(self, *names: str) -> "Term | None":
        """Of a call: given as a keyword, or in an object of options."""
        pairs = (p for a in self.parts[1:] for p in (a.parts if a.kind is Kind.OBJECT else [a]))
        return next((p.parts[0] for p in pairs if p.kind is Kind.PAIR and p.text in names), None)

    def words(self) -> set[str]:
        return {term.text for term in self.walk() if term.text}


def name(text: str) -> Term:
    return Term(Kind.NAME, text=text)


def nothing() -> Term:
    return Term(Kind.NOTHING)
