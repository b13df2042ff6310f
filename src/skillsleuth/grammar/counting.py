"""How many distinct sentences a grammar has, and which of them can be read in two ways."""

from dataclasses import dataclass
from typing import Literal

from skillsleuth.grammar.automata import Automata, State
from skillsleuth.grammar.bounds import TooLargeError
from skillsleuth.grammar.productions import START, Production, Productions, Symbol
from skillsleuth.grammar.tree import TranslationPart

_MAX_SUSPECTS = 2_000
_ROUNDS_OF_RECURSION = 3


@dataclass(frozen=True, slots=True)
class SentenceCount:
    """`suspects` may have two translations. If `complete`, no other sentence has."""

    sentences: int | Literal["infinite"] | None
    suspects: tuple[list[str], ...] = ()
    complete: bool = False


def count_sentences(grammar: Productions) -> SentenceCount:
    groups = _recursive_groups(grammar)
    infinite = _is_infinite(grammar, groups)
    if infinite and grammar.meaning is TranslationPart.NONE:
        return SentenceCount("infinite")
    automata = Automata()
    try:
        start = _Builder(grammar, automata).build(groups, infinite)
    except TooLargeError:
        return SentenceCount("infinite" if infinite else None)
    doubles = automata.doubles[start]
    taken = min(doubles, _MAX_SUSPECTS)
    return SentenceCount(
        "infinite" if infinite else automata.sentences[start],
        tuple(automata.double(start, index * doubles // taken) for index in range(taken)),
        complete=not infinite and taken == doubles,
    )


def _recursive_groups(grammar: Productions) -> list[list[Symbol]]:
    """The symbols, with those that lead to each other together, each group after all it uses.

    This is Kosaraju's search for strongly connected components.
    """
    finished = _depth_first(grammar)
    leaders: dict[Symbol, Symbol] = {}
    for leader in reversed(finished):
        waiting = [leader]
        for symbol in waiting:
            if symbol not in leaders:
                leaders[symbol] = leader
                waiting += grammar.users[symbol]
    groups: dict[Symbol, list[Symbol]] = {each: [] for each in finished if leaders[each] == each}
    for symbol in sorted(grammar.of, key=grammar.size.__getitem__):
        groups[leaders[symbol]].append(symbol)
    return list(groups.values())


def _depth_first(grammar: Productions) -> list[Symbol]:
    """The symbols, in the order in which a search from the start is done with them."""
    finished, seen = [], set()
    stack = [(START, False)]
    while stack:
        symbol, is_done = stack.pop()
        if is_done:
            finished.append(symbol)
        elif symbol not in seen:
            seen.add(symbol)
            stack.append((symbol, True))
            stack += ((inner, False) for line in grammar.of[symbol] for inner in line.symbols)
    return finished


def _is_infinite(grammar: Productions, groups: list[list[Symbol]]) -> bool:
    """Whether some symbol leads back to itself with a word gained on the way."""
    group_of = {symbol: index for index, group in enumerate(groups) for symbol in group}
    audible = grammar.above(each.head for each in grammar.all if len(each.body) > len(each.symbols))
    for production in grammar.all:
        heard = [part for part in production.body if isinstance(part, str) or part in audible]
        if len(heard) > 1 and any(
            isinstance(part, int) and group_of[part] == group_of[production.head] for part in heard
        ):
            return True
    return False


class _Builder:
    def __init__(self, grammar: Productions, automata: Automata) -> None:
        self._grammar = grammar
        self._automata = automata
        self._states: dict[Symbol, State] = dict.fromkeys(grammar.of, automata.nothing)
        self._translated = grammar.above(
            production.head
            for production in grammar.all
            if production.written or any(isinstance(part, str) for part in production.template)
        )

    def build(self, groups: list[list[Symbol]], infinite: bool) -> State:
        """The start's sentences; if they are infinite, those that need little recursion."""
        for group in groups:
            lines = [line for symbol in group for line in self._grammar.of[symbol]]
            if len(group) == 1 and not any(group[0] in line.symbols for line in lines):
                self._settle(group[0], self._union(lines))
            elif infinite:
                for symbol in group * _ROUNDS_OF_RECURSION:
                    self._settle(symbol, self._union(self._grammar.of[symbol]))
            else:
                # A loop that adds no word: its symbols say the same things, by many routes.
                once = self._union(lines)
                for symbol in group:
                    self._settle(symbol, self._automata.union([once, once]))
        return self._states[START]

    def _union(self, lines: list[Production]) -> State:
        return self._automata.union(map(self._sentences, lines))

    def _sentences(self, line: Production) -> State:
        state = self._automata.silence
        for part in reversed(line.body):
            if isinstance(part, str):
                state = self._automata.prefix(part.casefold(), state)
            else:
                state = self._automata.join(self._states[part], state)
        return state

    def _settle(self, symbol: Symbol, state: State) -> None:
        """Forget second routes where they cannot change the translation."""
        first, *others = self._grammar.of[symbol]
        constant = all(isinstance(part, str) for part in first.template) and all(
            (line.template, line.written) == (first.template, first.written) for line in others
        )
        harmless = constant or symbol not in self._translated
        self._states[symbol] = self._automata.single(state) if harmless else state
