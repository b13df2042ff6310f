"""What is kept of a search whose snapshots proved unsound: only what a replay has shown.

If they held for long, the skill's global is likely a cache, and the search was a good scout. Its
telling dialogues are then held again, and the rest is searched only where they go otherwise.
"""

from collections.abc import Sequence
from itertools import islice

from skillsleuth.explorer.macros import say_all
from skillsleuth.explorer.navigator import Navigator
from skillsleuth.explorer.novelty import outcome
from skillsleuth.explorer.tree import Node, SkillTree
from skillsleuth.model.recording import Purpose

_PLAIN = (Purpose.ANSWER, Purpose.INTENT, Purpose.ONE_SHOT, Purpose.LAUNCH)
_MOST_ALIKE = 40
_MOST_RESAID, _MOST_SUSPECTS = 40, 4


def suspects(navigator: Navigator) -> list[Node]:
    """The turns that ran new code, and go otherwise once the skill has been loaded again.

    That takes one turn each, where a replay takes a load. The latest come first, so that what
    read a global is said before what wrote it.
    """
    telling = [node for node in navigator.tree.nodes if node.news.code and not node.replayed]
    telling = [node for node in telling if not (node.is_staged or node.turn.faults)]
    if telling:
        navigator.restart(telling[-1].scenario)
    found = (
        node
        for node in reversed(telling[-_MOST_RESAID:])
        if node.parent
        and outcome(navigator.rehearse_from(node.parent, [node.turn.said])[0]) != outcome(node.turn)
    )
    return list(islice(found, _MOST_SUSPECTS))


def take_over(tree: SkillTree, old: Sequence[Node], *, as_scout: bool) -> None:
    """Grow again, at no cost, the nodes that were seen from a fresh start."""
    grown: dict[Node | None, Node] = {}
    for node in old:
        if node.depth == 1:
            grown[node.parent] = tree.root(node.scenario)
            grown[node.parent].scouted = node.parent if as_scout else None
        if node.replayed and node.parent in grown:
            grown[node] = tree.grow(grown[node.parent], node.turn, node.purpose)
            grown[node].replayed = True


def retrace(navigator: Navigator, old: Sequence[Node]) -> None:
    """Hold each dialogue that was news or that a rule may need, then those like the false ones."""
    kinds: dict[object, Node] = {}
    for node in sorted(old, key=lambda node: (not node.replayed, node.depth)):
        turn = node.turn
        faults = frozenset((fault.code, fault.location) for fault in turn.faults)
        way = turn.session_ended if node.purpose in _PLAIN else turn.ran
        kinds.setdefault((node.purpose, turn.intent, way, faults, turn.mishap), node)
    shortest = set(kinds.values())
    wanted = [node for node in old if node.news or node in shortest]
    _hold(navigator, wanted)
    grown = navigator.tree.nodes
    true = {node.scouted for node in grown}
    false = {n.turn.ran for n in wanted if n not in true and (n.depth == 1 or n.parent in true)}
    alike = [node for node in old if node.turn.ran in false and node not in true]
    _hold(navigator, sorted(alike, key=lambda node: node.depth)[:_MOST_ALIKE])


def _hold(navigator: Navigator, nodes: Sequence[Node]) -> None:
    on_the_way = {earlier for node in nodes for earlier in node.path()[:-1]}
    for node in nodes:
        if node not in on_the_way:
            dialogue = [(step.turn.said, step.purpose) for step in node.path()]
            say_all(navigator, navigator.tree.root(node.scenario), dialogue, past_faults=True)
