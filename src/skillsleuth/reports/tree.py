"""The skill tree as plain nodes and edges, for every drawing of it.

Steps that led to one state are one node, so a loop in the skill is a loop here. Endings are told
apart by their words, since the explorer keeps them all in one state.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from skillsleuth.model.finding import Finding, Severity, SkillReport
from skillsleuth.model.recording import Purpose, Recording, Step
from skillsleuth.model.turn import Speaker

START = 0
MAX_NODES = 150

# Tried nearly everywhere, so they would bury the skill's own shape.
_PROBES = frozenset(
    (Purpose.HELP, Purpose.STOP, Purpose.CANCEL, Purpose.SILENCE, Purpose.NONSENSE)
) | {Purpose.INTENT, Purpose.BAD_VALUE, Purpose.ONE_SHOT}
_ENDING_LENGTH = 40


@dataclass(frozen=True, slots=True)
class Node:
    """`id` is the node's index in its tree. `text` is what is heard on the shortest way there.

    That way ends with the recording's step `step`, comes from the node `parent`, and is `depth`
    turns long. `unexplored` are the words that were never tried here.
    """

    id: int
    kind: Literal["start", "prompt", "end"]
    text: str = ""
    depth: int = 0
    parent: int | None = None
    step: int | None = None
    findings: tuple[Finding, ...] = ()
    unexplored: tuple[str, ...] = ()

    @property
    def severity(self) -> Severity | None:
        """Of its worst finding."""
        return max((f.severity for f in self.findings), key=lambda s: s.rank, default=None)


@dataclass(frozen=True, slots=True)
class Edge:
    """All the `words` that lead from one node to another.

    It is `violating` if it is part of a finding's dialogue.
    """

    source: int
    target: int
    words: tuple[str, ...]
    violating: bool = False


@dataclass(frozen=True, slots=True)
class Tree:
    """Nodes come nearest first, after the start. `omitted` counts those that did not fit."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    omitted: int = 0


def skill_tree(report: SkillReport, *, max_nodes: int = MAX_NODES) -> Tree:
    """The way to every finding is kept, even beyond `max_nodes`.

    A probe such as "help" is drawn only where it first leads somewhere new, or to a finding.
    """
    recording, findings = report.recording, report.verdict.findings
    faulty = {f.step for f in findings if f.step is not None}
    on_the_way = _steps_to(recording, faulty)
    places = _places(recording, faulty)
    first = _first_visits(recording, places, on_the_way)
    kept = _choose(places, first, on_the_way, max_nodes)
    numbers = {place: number for number, place in enumerate(kept, start=1)}

    def node_of(step: int | None) -> int | None:
        return START if step is None else numbers.get(places[step])

    unexplored: dict[int | None, dict[str, None]] = defaultdict(dict)
    for branch in recording.coverage.branches:
        unexplored[node_of(branch.step)][branch.words or "(play on)"] = None
    found_at: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.step is not None:
            found_at[places[finding.step]].append(finding)
    nodes = [Node(START, "start", unexplored=tuple(unexplored[START]))]
    for place, number in numbers.items():
        step = first[place]
        parent = node_of(step.parent)
        nodes.append(
            Node(
                number,
                "end" if step.turn.session_ended else "prompt",
                step.turn.heard,
                nodes[parent or START].depth + 1,
                parent,
                step.id,
                tuple(found_at[place]),
                tuple(unexplored[number]),
            )
        )

    words: dict[tuple[int, int], dict[str, None]] = defaultdict(dict)
    violating = set()
    # The probe that found a place is drawn, even if a finding's way there labels it.
    earliest = _first_visits(recording, places, on_the_way=set())
    # A finding's own words first, so that a shortened label still shows them.
    for step in sorted(recording.steps, key=lambda step: step.id not in on_the_way):
        source, target = node_of(step.parent), node_of(step.id)
        is_news = earliest[places[step.id]] is step or step.id in on_the_way
        if source is not None and target is not None and (is_news or not _is_aside(step, source)):
            words[source, target][step.turn.said] = None
            if step.id in on_the_way:
                violating.add((source, target))
    edges = (Edge(*ends, tuple(words[ends]), ends in violating) for ends in sorted(words))
    return Tree(tuple(nodes), tuple(edges), len(first) - len(kept))


def _steps_to(recording: Recording, faulty: Collection[int]) -> set[int]:
    """Those steps, and all that lead to them."""
    leading = set(faulty)
    for step in reversed(recording.steps):
        if step.id in leading and step.parent is not None:
            leading.add(step.parent)
    return leading


def _places(recording: Recording, faulty: Collection[int]) -> list[Hashable]:
    """For each step. An answer with a finding has a place of its own, to show its words."""
    states = [_state(step) for step in recording.steps]
    answers = [(states[s.id], s.turn.heard, s.turn.threw) for s in recording.steps]
    marked = {answers[step] for step in faulty}
    places: list[Hashable] = []
    for step, state, answer in zip(recording.steps, states, answers, strict=True):
        if answer in marked:
            places.append(answer)
        elif step.parent is not None and states[step.parent] == state:
            places.append(places[step.parent])  # asked again
        else:
            places.append(state)
    return places


def _state(step: Step) -> tuple[bool, str]:
    turn = step.turn
    if turn.session_ended:
        return True, turn.heard[-_ENDING_LENGTH:]
    # The state's label is a digest, then its question. Scenarios differ in the digest alone.
    return False, step.state.partition(" ")[2] or step.state or turn.heard


def _is_aside(step: Step, source: int) -> bool:
    reopens = step.purpose in (Purpose.LAUNCH, Purpose.EXAMPLE) and source != START
    return reopens or step.purpose in _PROBES or step.turn.speaker is Speaker.PLATFORM


def _first_visits(
    recording: Recording, places: Sequence[Hashable], on_the_way: set[int]
) -> dict[Hashable, Step]:
    """The best way to each place: the fewest probes, then the fewest turns. Parents come first.

    Of equal ways a finding's wins, since its words will label the answer.
    """
    costs: list[tuple[int, int]] = []
    for step in recording.steps:
        probes, depth = (0, 0) if step.parent is None else costs[step.parent]
        costs.append((probes + (step.purpose in _PROBES), depth + 1))
    first: dict[Hashable, Step] = {}
    for step in sorted(recording.steps, key=lambda step: costs[step.id]):
        best = first.setdefault(places[step.id], step)
        if step.id in on_the_way and best.id not in on_the_way and costs[step.id] == costs[best.id]:
            first[places[step.id]] = step
    return first


def _choose(
    places: Sequence[Hashable], first: dict[Hashable, Step], on_the_way: set[int], max_nodes: int
) -> list[Hashable]:
    kept: set[Hashable] = set()

    def keep(step: int | None) -> None:
        while step is not None and places[step] not in kept:
            kept.add(places[step])
            step = first[places[step]].parent

    for step in on_the_way:
        keep(step)
    for visit in first.values():
        if len(kept) + 1 < max_nodes:
            keep(visit.id)
    return [place for place in first if place in kept]
