"""A grammar as plain productions, the form that counting, solving and parsing work on."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from skillsleuth.grammar import bounds
from skillsleuth.grammar.tree import TranslationPart

Symbol = int
START: Symbol = 0
_LONG_WORD = 32  # a longer one counts as several, so that a limit on words limits memory
_VAST = 2**62


@dataclass(eq=False, slots=True)
class Production:
    """One way to say `head`, in words and symbols.

    A number in the template stands for the translation of that part of the body. A template that
    the grammar spells out is `written`; the parts of any other are joined by spaces. A production
    that is not `required` only says how many times something repeats.
    """

    head: Symbol
    body: tuple[str | Symbol, ...]
    template: tuple[str | int, ...] = ()
    written: bool = False
    label: str = ""
    required: bool = True
    weight: float = 1
    sentence_level: bool = False
    slots: tuple[str, ...] = ()  # the slot that each symbol fills, in an interaction model
    symbols: tuple[Symbol, ...] = field(init=False)
    own_size: int = field(init=False)  # its words, and one for its use

    def __post_init__(self) -> None:
        self.symbols = tuple(part for part in self.body if isinstance(part, int))
        words = (part for part in self.body if isinstance(part, str))
        self.own_size = 1 + sum(1 + len(word) // _LONG_WORD for word in words)

    def translate(self, values: Sequence[str]) -> str:
        parts = [values[part] if isinstance(part, int) else part for part in self.template]
        bounds.TRANSLATED.check(sum(map(len, parts)))
        return "".join(parts) if self.written else " ".join(filter(None, parts))


class Productions:
    """Those of the given productions that some sentence uses, in the order given."""

    def __init__(self, productions: Sequence[Production], meaning: TranslationPart) -> None:
        self.meaning = meaning
        self.shortest, self.size = shortest_productions(productions)
        finishing: dict[Symbol, list[Production]] = defaultdict(list)
        for production in productions:
            if all(symbol in self.size for symbol in production.symbols):
                finishing[production.head].append(production)

        # For each symbol, the production that leads to it by the fewest steps from the start.
        self.entry: dict[Symbol, Production] = {}
        reached = [START] if START in finishing else []
        for head in reached:
            for production in finishing[head]:
                for symbol in production.symbols:
                    if symbol not in self.entry:
                        self.entry[symbol] = production
                        reached.append(symbol)
        self.of = {symbol: finishing[symbol] for symbol in reached}
        useful = {production for symbol in reached for production in finishing[symbol]}
        self.all = [production for production in productions if production in useful]
        self.users: dict[Symbol, list[Symbol]] = defaultdict(list)
        for production in self.all:
            for symbol in production.symbols:
                self.users[symbol].append(production.head)

    def excess(self, production: Production) -> int:
        """How much longer its head's shortest sentence becomes if it must begin this way."""
        size = production.own_size + sum(self.size[symbol] for symbol in production.symbols)
        return size - self.size[production.head]

    def above(self, symbols: Iterable[Symbol]) -> set[Symbol]:
        """These symbols, and all that lead to one of them."""
        found = set(symbols)
        waiting = list(found)
        while waiting:
            heads = set(self.users[waiting.pop()]) - found
            found |= heads
            waiting += heads
        return found


def shortest_productions(
    productions: Sequence[Production], given: Collection[Symbol] = ()
) -> tuple[dict[Symbol, Production], dict[Symbol, int]]:
    """How each symbol that can finish does so soonest, and in how many words and rule uses.

    This is Knuth's extension of Dijkstra's search. `given` symbols count as finished.
    """
    users = defaultdict(list)
    missing = []
    for index, production in enumerate(productions):
        needed = [symbol for symbol in production.symbols if symbol not in given]
        missing.append(len(needed))
        for symbol in needed:
            users[symbol].append(index)
    totals = [production.own_size for production in productions]
    ready = sorted((totals[index], index) for index, count in enumerate(missing) if not count)
    shortest: dict[Symbol, Production] = {}
    sizes: dict[Symbol, int] = {}
    while ready:
        size, index = heapq.heappop(ready)
        head = productions[index].head
        if head in sizes:
            continue
        shortest[head], sizes[head] = productions[index], size
        for user in users[head]:
            totals[user] = min(totals[user] + size, _VAST)
            missing[user] -= 1
            if not missing[user]:
                heapq.heappush(ready, (totals[user], user))
    return shortest, sizes
