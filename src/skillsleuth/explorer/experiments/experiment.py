"""What the search asks of an experiment, and how several take turns."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Protocol

from skillsleuth.explorer.navigator import Navigator


class Experiment(Protocol):
    """It reads the tree as that grows, and talks through the navigator.

    The search looks at each node that it adds, and goes on from those that are news.
    """

    def trials(self) -> Iterator[object]:
        """Makes those that the tree now calls for, and yields after each, of a few turns.

        The search has its turn between them. This is called again once the tree has grown.
        """


class Rota:
    """Gives the experiments a trial each in turn, so that a long one keeps none waiting.

    One that has shown nothing for `patience` turns gets no more. `turns` counts those of all.
    """

    def __init__(
        self, navigator: Navigator, experiments: Iterable[Experiment], patience: float
    ) -> None:
        self.turns = 0
        self._navigator = navigator
        self._experiments = list(experiments)
        self._patience = patience
        self._dull = [0] * len(self._experiments)
        self._running: deque[tuple[int, Iterator[object]]] = deque()
        self._size = 0

    @property
    def has_given_up(self) -> bool:
        return any(dull >= self._patience for dull in self._dull)

    def try_one(self, *, growth: int) -> bool:
        """False if none has a trial left. They are asked anew once the tree has had `growth`."""
        navigator, nodes = self._navigator, self._navigator.tree.nodes
        while self._running or len(nodes) - self._size >= growth:
            if not self._running:
                self._size = len(nodes)
                self._running += enumerate(each.trials() for each in self._experiments)
                continue
            number, trials = self._running.popleft()
            size, before = len(nodes), navigator.turns
            for _ in trials if self._dull[number] < self._patience else ():
                spent = navigator.turns - before
                self.turns += spent
                has_news = any(node.news for node in nodes[size:])
                self._dull[number] = 0 if has_news else self._dull[number] + spent
                self._running.append((number, trials))
                return True
        return False
