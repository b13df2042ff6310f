from dataclasses import replace

import pytest

import skillsleuth
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import Branch, Coverage, Purpose, Step
from skillsleuth.reports.tree import skill_tree
from tests.support.exports import export_of, written
from tests.support.results import dialogue, finding, report, turn
from tests.support.skills import write_skill

FORK, AGAIN = "0001 Left or right?", "0002 Again?"
STEPS = (
    Step(0, None, turn("open maze", "Hello. Left or right?"), Purpose.LAUNCH, state=FORK),
    Step(1, 0, turn("left", "A wall. Again?"), state=AGAIN),
    Step(2, 0, turn("right", "Five stars, please. Again?"), state=AGAIN),
    Step(3, 1, turn("yes", "Left or right?"), state=FORK),
    Step(4, 1, turn("no", "Bye.", session_ended=True)),
    Step(5, 0, turn("help", "Pick a way. Left or right?"), Purpose.HELP, state=FORK),
    Step(6, 5, turn("go right", "Five stars, please. Again?"), state=AGAIN),
)
MAZE = report(finding(step=2), steps=STEPS, coverage=Coverage(branches=(Branch(3, "up"),)))


def test_states_merge_and_a_fault_keeps_its_own_node():
    tree = skill_tree(MAZE)
    assert [(n.text, n.depth, n.severity, n.unexplored) for n in tree.nodes] == [
        ("", 0, None, ()),
        ("Hello. Left or right?", 1, None, ("up",)),
        ("A wall. Again?", 2, None, ()),
        ("Five stars, please. Again?", 2, Severity.ERROR, ()),
        ("Bye.", 3, None, ()),
    ]
    assert [(e.source, e.target, e.words, e.violating) for e in tree.edges] == [
        (0, 1, ("open maze",), True),
        (1, 2, ("left",), False),
        (1, 3, ("right", "go right"), True),
        (2, 1, ("yes",), False),
        (2, 4, ("no",), False),
    ]


def test_a_large_tree_is_cut_but_never_on_the_way_to_a_finding():
    steps = dialogue(*(turn("on", f"Room {number}.") for number in range(30)))
    tree = skill_tree(report(finding(step=19), steps=steps), max_nodes=5)
    assert (len(tree.nodes), tree.omitted, tree.nodes[-1].severity) == (21, 10, Severity.ERROR)
    assert len(skill_tree(report(steps=steps), max_nodes=5).nodes) == 5


def test_a_skill_that_never_spoke_is_a_start_alone():
    assert len(skill_tree(report(replace(finding(), step=None), steps=())).nodes) == 1


def test_both_drawings_mark_faults_and_what_was_not_explored():
    dot, mermaid = (written(name, export_of(MAZE)).decode() for name in ("dot", "mermaid"))
    assert r"error: positive-rating-request" in dot and r'"not explored:\nup"' in dot
    assert ":::error" in mermaid and ":::unexplored" in mermaid


@pytest.mark.models
def test_an_audit_that_is_cut_short_names_the_words_it_left(tmp_path):
    ask = 'def handler(event, context): return say("Do you want the attic or the cellar?")'
    options = skillsleuth.AuditOptions(depth=1, no_fetch=True)
    audited = skillsleuth.audit(write_skill(tmp_path, python=ask), options)
    coverage = audited.skills[0].coverage
    assert coverage.unexplored == len(coverage.branches)
    assert any("cellar" in branch.words for branch in coverage.branches)
    assert b"not explored" in audited.export("dot")
