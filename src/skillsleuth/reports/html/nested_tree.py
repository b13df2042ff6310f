"""The skill tree as nested lists: each node hangs from the shortest way to it."""

from dataclasses import dataclass, field

from skillsleuth.model.finding import SkillReport
from skillsleuth.reports.tree import START, Node, skill_tree

# Browsers stop nesting elements at some depth, so a deeper branch starts again at the margin.
MAX_DEPTH = 24


@dataclass(frozen=True, slots=True)
class TreeItem:
    """`words` lead here from the parent. `jumps` lead from here to nodes drawn elsewhere."""

    node: Node
    words: list[str] = field(default_factory=list)
    children: list["TreeItem"] = field(default_factory=list)
    jumps: list[tuple[str, Node]] = field(default_factory=list)


def nested_tree(report: SkillReport) -> tuple[list[TreeItem], int]:
    """The items that stand at the margin, and how many nodes did not fit."""
    tree = skill_tree(report)
    items = [TreeItem(node) for node in tree.nodes]
    for edge in tree.edges:
        target = items[edge.target]
        if target.node.parent == edge.source:
            target.words.extend(edge.words)
        elif edge.target != edge.source and edge.source != START:
            items[edge.source].jumps.append((edge.words[0], target.node))
    margin: list[TreeItem] = []
    for item in items[1:]:
        parent = item.node.parent
        starts_over = not parent or item.node.depth % MAX_DEPTH == 0
        (margin if starts_over else items[parent or START].children).append(item)
    return [items[START], *margin] if items[START].node.unexplored else margin, tree.omitted
