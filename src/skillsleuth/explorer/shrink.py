"""Making the dialogue that shows a fault as short as it can be."""

from collections.abc import Callable, Iterator, Sequence

from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.tree import Node
from skillsleuth.model.recording import Step
from skillsleuth.model.scenario import Scenario

Shows = Callable[[Sequence[Step]], bool]  # whether a dialogue, from its first turn, has the fault


def shrink(navigator: Navigator, node: Node, shows: Shows, *, turns: int) -> None:
    """Drop every run of turns that the fault does not need, then add the result to the tree."""
    limit = navigator.turns + turns
    kept, scenario = node.path(), node.scenario

    def will_do(path: list[Node], scenario: Scenario) -> bool:
        has_room = navigator.turns + len(path) <= limit
        return has_room and _still_shows(navigator, scenario, path, shows)

    while shorter := next((path for path in _shortenings(kept) if will_do(path, scenario)), None):
        kept = shorter
    # A fault should not be said to need a linked account or a screen that it does not need.
    limit += len(kept) * len(scenario.peculiarities)
    for peculiarity in scenario.peculiarities:
        if will_do(kept, plainer := scenario.without(peculiarity)):
            scenario = plainer
    if len(kept) < node.depth or scenario != node.scenario:
        navigator.restart(scenario)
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


def _still_shows(navigator: Navigator, scenario: Scenario, path: list[Node], shows: Shows) -> bool:
    start, turns = navigator.tree.root(scenario), []
    # What the tree already holds need not be said again: the result is replayed in the end.
    for node in path if navigator.uses_snapshots else ():
        if not (known := start.children.get(node.turn.said)):
            break
        start = known[0]
        turns.append(start.turn)
    if unsaid := [node.turn.said for node in path[len(turns) :]]:
        turns += navigator.rehearse_from(start, unsaid)
    steps = [
        Step(index, index - 1 if index else None, turn, node.purpose, scenario, replayed=True)
        for index, (turn, node) in enumerate(zip(turns, path, strict=True))
    ]
    return shows(steps)
