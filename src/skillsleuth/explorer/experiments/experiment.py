"""What the search asks of an experiment, and how several take turns."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Protocol


class Experiment(Protocol):
    """It reads the tree as that grows, and talks through the navigator.

    The search looks at each node that it adds, and goes on from those that are news.
    """

    def trials(self) -> Iterator[object]:
        """Makes those that the tree now calls for, and yields after each, of a few turns.

        The search has its turn between them. This is called again once the tree has grown.
        """


class Rota:
    """Gives the experiments a trial each in turn, so that a long one keeps none waiting."""

    def __init__(self, experiments: Sequence[Experiment]) -> None:
        self._experiments = experiments
        self._running: deque[Iterator[object]] = deque()
        self._size = 0

    def try_one(self, size: int, *, growth: int) -> bool:
        """False if none has a trial left. They are asked anew once the tree has had `growth`."""
        while self._running or size - self._size >= growth:
            if not self._running:
                self._size = size
                self._running += (experiment.trials() for experiment in self._experiments)
            trials = self._running.popleft()
            for _ in trials:
                self._running.append(trials)
                return True
        return False
