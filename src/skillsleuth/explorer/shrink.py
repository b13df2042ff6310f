"""Making the dialogue that shows a fault as short as it can be."""

from collections.abc import Callable, Iterator, Sequence

from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Step

Shows = Callable[[Sequence[Step]], bool]  # whether a dialogue, from its first turn, has the fault


def shrink(navigator: Navigator, node: Node, shows: Shows, *, turns: int) -> None:
    """Drop every run of turns that the fault does not need, then add the result to the tree."""
    limit = navigator.turns + turns
    kept = node.path()

    def will_do(path: list[Node]) -> bool:
        return navigator.turns + len(path) <= limit and _still_shows(navigator, path, shows)

    while shorter := next(filter(will_do, _shortenings(kept)), None):
        kept = shorter
    if len(kept) < node.depth:
        navigator.restart(node.scenario)
        for step in kept:
            navigator.say_here(step.turn.said, step.purpose)


def _shortenings(path: list[Node]) -> Iterator[list[Node]]:
    """Longest cuts first. The last words stay, and the first must still open the skill."""
    for size in range(len(path) - 1, 0, -1):
        # A long dialogue gets cuts of some sizes only, or the trials would grow with its square.
        if size <= 4 or size >= len(path) - 3 or size.bit_count() == 1:
            for start in range(len(path) - size):
                opener = path[size].parent
                if start or (opener and opener.turn.session_ended):
                    yield path[:start] + path[start + size :]


def _still_shows(navigator: Navigator, path: list[Node], shows: Shows) -> bool:
    scenario = path[0].scenario
    turns = navigator.rehearse(scenario, [node.turn.said for node in path])
    steps = [
        Step(index, index - 1 if index else None, turn, node.purpose, scenario, replayed=True)
        for index, (turn, node) in enumerate(zip(turns, path, strict=True))
    ]
    return shows(steps)
