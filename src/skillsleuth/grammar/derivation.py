"""How one sentence comes from the grammar. Nothing here recurses: a tree may be very deep."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from skillsleuth.grammar import bounds
from skillsleuth.grammar.productions import Production, Symbol
from skillsleuth.grammar.tree import TranslationPart, spoken
from skillsleuth.model.grammar import GrammarTest


@dataclass(eq=False, slots=True)
class Derivation:
    """One child for each symbol of the production."""

    production: Production
    children: list["Derivation"] = field(default_factory=list)

    def nodes(self) -> Iterator["Derivation"]:
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def words(self) -> list[str]:
        words = []
        stack: list[str | Derivation] = [self]
        while stack:
            part = stack.pop()
            if isinstance(part, str):
                words.append(part)
            else:
                children = reversed(part.children)
                body = reversed(part.production.body)
                stack += (each if isinstance(each, str) else next(children) for each in body)
        return words

    def sentence(self) -> str:
        return spoken(self.words())

    def translation(self) -> str:
        values: list[str] = []
        held = 0
        for node in reversed(list(self.nodes())):
            body = node.production.body
            parts = [each if isinstance(each, str) else values.pop() for each in body]
            held -= sum(
                len(p) for p, each in zip(parts, body, strict=True) if isinstance(each, int)
            )
            values.append(node.production.translate(parts))
            held += len(values[-1])
            bounds.TRANSLATED.check(held)
        return values[0]

    def slots(self) -> dict[str, str]:
        return {
            name: child.sentence()
            for node in self.nodes()
            for name, child in zip(node.production.slots, node.children, strict=False)
        }


def grow(symbol: Symbol, choose: Callable[[Symbol], Production]) -> Derivation:
    """A derivation of the symbol, asking for a production at each step, from left to right."""
    top: list[Derivation] = []
    holes = [(top, symbol)]
    size = 0
    while holes:
        siblings, symbol = holes.pop()
        node = Derivation(choose(symbol))
        size += node.production.own_size
        bounds.SENTENCE.check(size)
        siblings.append(node)
        holes += ((node.children, inner) for inner in reversed(node.production.symbols))
    return top[0]


def wrap(
    inner: Derivation, production: Production, choose: Callable[[Symbol], Production]
) -> Derivation:
    """The production, with `inner` in the first place that fits and the rest grown."""
    place = production.symbols.index(inner.production.head)
    children = [
        inner if index == place else grow(symbol, choose)
        for index, symbol in enumerate(production.symbols)
    ]
    return Derivation(production, children)


def as_tests(derivations: Iterable[Derivation], meaning: TranslationPart) -> list[GrammarTest]:
    tests = []
    translated = 0
    seen: set[Production] = set()
    for derivation in derivations:
        used = [node.production for node in derivation.nodes()]
        bounds.SENTENCE.check(sum(production.own_size for production in used))
        covers = tuple(new.label for new in dict.fromkeys(used) if new.label and new not in seen)
        seen.update(used)
        translation = None if meaning is TranslationPart.NONE else derivation.translation()
        translated += len(translation or "")
        bounds.TRANSLATED.check(translated)
        tests.append(GrammarTest(derivation.sentence(), translation, derivation.slots(), covers))
    return tests
