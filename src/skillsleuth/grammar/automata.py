"""Finite sets of sentences as minimal automata, which are counted without being listed.

Equal states are stored once, so a set is a number. Each sentence is held once or twice: twice
means that it was put in by more than one route.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from skillsleuth.grammar.bounds import TooLargeError
from skillsleuth.model import limits

State = int

# Counting distinct sentences is #P-hard, so some small grammars pass any limit.
_MAX_DEPTH = 250
_MAX_COUNT_BITS = 10_000


@dataclass(frozen=True, slots=True)
class _Node:
    ends: int  # how many times a sentence ends here: 0, 1 or 2
    words: tuple[str, ...]
    targets: tuple[State, ...]


class Automata:
    def __init__(self) -> None:
        self._states: dict[_Node, State] = {}
        self._nodes: list[_Node] = []
        self.sentences: list[int] = []  # how many each state has
        self.doubles: list[int] = []  # how many of those are held twice
        self._unions: dict[tuple[State, ...], State] = {}
        self._joins: dict[tuple[State, State], State] = {}
        self._singles: dict[State, State] = {}
        self._work = 0
        self.nothing = self._state(0, (), ())
        self.silence = self._state(1, (), ())

    def double(self, state: State, rank: int) -> list[str]:
        """Of the sentences held twice, the one at this place in alphabetical order."""
        words: list[str] = []
        while (node := self._nodes[state]).ends < 2 or rank > 0:
            rank -= node.ends == 2
            for word, state in zip(node.words, node.targets, strict=True):
                if rank < self.doubles[state]:
                    words.append(word)
                    break
                rank -= self.doubles[state]
        return words

    def prefix(self, word: str, state: State) -> State:
        return self._state(0, (word,), (state,)) if state != self.nothing else state

    def union(self, states: Iterable[State], depth: int = 0) -> State:
        key = tuple(sorted(state for state in states if state != self.nothing))
        if len(key) < 2:
            return key[0] if key else self.nothing
        if key not in self._unions:
            nodes = [self._nodes[state] for state in key]
            self._spend(sum(1 + len(node.words) for node in nodes), depth)
            after = defaultdict(list)
            for node in nodes:
                for word, target in zip(node.words, node.targets, strict=True):
                    after[word].append(target)
            words = tuple(sorted(after))
            targets = [
                found[0] if len(found := after[word]) == 1 else self.union(found, depth + 1)
                for word in words
            ]
            ends = min(2, sum(node.ends for node in nodes))
            self._unions[key] = self._state(ends, words, tuple(targets))
        return self._unions[key]

    def join(self, first: State, second: State, depth: int = 0) -> State:
        """Each sentence of the first set followed by each of the second."""
        if self.nothing in (first, second):
            return self.nothing
        if self.silence in (first, second):
            return second if first == self.silence else first
        if (first, second) not in self._joins:
            node = self._nodes[first]
            self._spend(len(distinct := dict.fromkeys(node.targets)), depth)
            joined = {target: self.join(target, second, depth + 1) for target in distinct}
            going_on = self._state(0, node.words, tuple(map(joined.__getitem__, node.targets)))
            self._joins[first, second] = self.union([going_on, *[second] * node.ends], depth)
        return self._joins[first, second]

    def single(self, state: State, depth: int = 0) -> State:
        """The same sentences, each held once."""
        if not self.doubles[state]:
            return state
        if state not in self._singles:
            node = self._nodes[state]
            self._spend(len(node.targets), depth)
            targets = [self.single(target, depth + 1) for target in node.targets]
            self._singles[state] = self._state(min(node.ends, 1), node.words, tuple(targets))
        return self._singles[state]

    def _state(self, ends: int, words: tuple[str, ...], targets: tuple[State, ...]) -> State:
        self._spend(5 + len(words) // 4)
        node = _Node(ends, words, targets)
        state = self._states.setdefault(node, len(self._nodes))
        if state == len(self._nodes):
            self._nodes.append(node)
            self.sentences.append((ends > 0) + sum(map(self.sentences.__getitem__, targets)))
            self.doubles.append((ends > 1) + sum(map(self.doubles.__getitem__, targets)))
            if self.sentences[state].bit_length() > _MAX_COUNT_BITS:
                raise TooLargeError
        return state

    def _spend(self, work: int, depth: int = 0) -> None:
        self._work += work
        if self._work > limits.MAX_COUNTING_STEPS or depth > _MAX_DEPTH:
            raise TooLargeError
