"""The bottom-up procedure of Lewis's report (IBM TR 29.3272, 2000). It is quick, but not exact.

From the last line up, each line that no test has used yet gets a sentence. The sentence goes
through a sentence-level line that is still unused, where there is one.
"""

from collections import defaultdict, deque

from skillsleuth.grammar import bounds
from skillsleuth.grammar.derivation import Derivation, grow, wrap
from skillsleuth.grammar.productions import START, Production, Productions, Symbol


def lewis_cover(grammar: Productions) -> list[Derivation]:
    return _Procedure(grammar).run()


def _sentence_level(grammar: Productions) -> set[Production]:
    """The marked lines; else those of the sentence sets, the rules that the root only names."""
    if marked := {production for production in grammar.all if production.sentence_level}:
        return marked
    lines: set[Production] = set()
    for root in grammar.of[START]:
        for line in grammar.of[root.symbols[0]]:
            only_names = line.symbols and len(line.body) == 1
            lines.update(grammar.of[line.symbols[0]] if only_names else [line])
    return lines


class _Procedure:
    def __init__(self, grammar: Productions) -> None:
        self._grammar = grammar
        self._sentence_level = _sentence_level(grammar)
        self._lines = [line for line in reversed(grammar.all) if line.required]
        self._used: set[Production] = set()
        self._size = 0
        self._own: dict[Symbol, deque[Production]] = defaultdict(deque)
        self._users: dict[Symbol, deque[Production]] = defaultdict(deque)
        self._sentence_users: dict[Symbol, deque[Production]] = defaultdict(deque)
        self._parents: dict[Symbol, dict[Symbol, Production]] = defaultdict(dict)
        self._spent: set[Symbol] = set()  # no unused sentence-level line is above these
        for line in self._lines:
            self._own[line.head].append(line)
            users = self._sentence_users if line in self._sentence_level else self._users
            for symbol in line.symbols:
                users[symbol].append(line)
                self._parents[symbol].setdefault(line.head, line)

    def run(self) -> list[Derivation]:
        heads = {line.head for line in self._sentence_level}
        top = self._grammar.above(heads) - heads
        # Subsentence lines first, then sentence-level lines, then what is above them.
        self._lines.sort(key=lambda line: 2 if line.head in top else line in self._sentence_level)
        return [self._sentence(line) for line in self._lines if line not in self._used]

    def _sentence(self, line: Production) -> Derivation:
        climb = [] if line in self._sentence_level else self._climb(line.head)
        head = (climb[-1] if climb else line).head
        while head != START:
            climb.append(self._grammar.entry[head])
            head = climb[-1].head
        for production in (line, *climb):
            self._use(production)
        node = Derivation(line, [grow(symbol, self._choose) for symbol in line.symbols])
        for production in climb:
            node = wrap(node, production, self._choose)
        return node

    def _climb(self, start: Symbol) -> list[Production]:
        """The lines from the symbol up to the nearest unused sentence-level one, if any."""
        step: dict[Symbol, tuple[Production, Symbol]] = {}
        symbols = [start]
        for symbol in symbols:
            if line := self._unused(self._sentence_users[symbol]):
                path = [line]
                while symbol != start:
                    line, symbol = step[symbol]
                    path.append(line)
                return path[::-1]
            for head, line in self._ways_up(symbol):
                if head != start and head not in step and head not in self._spent:
                    step[head] = line, symbol
                    symbols.append(head)
        self._spent.update(symbols)
        line = self._unused(self._users[start])
        return [line] if line else []

    def _ways_up(self, symbol: Symbol) -> list[tuple[Symbol, Production]]:
        if symbol in self._spent:
            return []
        unused = self._unused(self._users[symbol])
        return [*([(unused.head, unused)] if unused else []), *self._parents[symbol].items()]

    def _unused(self, lines: deque[Production]) -> Production | None:
        while lines and lines[0] in self._used:
            lines.popleft()
        return lines[0] if lines else None

    def _choose(self, symbol: Symbol) -> Production:
        return self._use(self._unused(self._own[symbol]) or self._grammar.shortest[symbol])

    def _use(self, production: Production) -> Production:
        self._used.add(production)
        self._size += production.own_size
        bounds.TEST_SET.check(self._size)
        return production
