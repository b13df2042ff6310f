"""What the search asks of an experiment."""

from collections.abc import Iterator
from typing import Protocol


class Experiment(Protocol):
    """It reads the tree as that grows, and talks through the navigator.

    The search looks at each node that it adds, and goes on from those that are news.
    """

    def trials(self) -> Iterator[object]:
        """Makes those that the tree now calls for, and yields after each, of a few turns.

        The search has its turn between them. This is called again once the tree has grown.
        """
