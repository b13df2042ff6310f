"""The skill tree as Graphviz DOT and as a Mermaid flowchart."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from skillsleuth.model.finding import Severity, SkillReport
from skillsleuth.reports.export import Export, policy_facts
from skillsleuth.reports.inert import inert
from skillsleuth.reports.phrases import incompleteness
from skillsleuth.reports.streaming import write_lines
from skillsleuth.reports.text import counted, head, tail
from skillsleuth.reports.tree import Node, Tree, skill_tree

TEXT_LIMIT, WORDS_LIMIT, LINE_WIDTH = 110, 30, 36
WORDS_SHOWN = 3
# Mermaid refuses a chart of over 500 edges or 50,000 characters.
MERMAID_NODES = 50

_COLOURS = {  # fill and outline
    Severity.ERROR: ("#fde2e1", "#b3261e"),
    Severity.WARNING: ("#fff1cc", "#946200"),
    Severity.NOTE: ("#e0f0ff", "#175ca8"),
}
_RED, _GREY = _COLOURS[Severity.ERROR][1], "#6b6b6b"
# Even inside quotes, Mermaid takes "direction LR" for a statement.
_MERMAID_SYNTAX = re.compile(r"[^\w ,.?!'()/-]|_|d(?=irection)")


def write_dot(export: Export, out: BinaryIO) -> None:
    """A graph for each skill."""
    write_lines((f"// {line}." for line in _cited(export.citation.all_facts())), out)
    for report in export.reports:
        write_lines(_dot(export, report), out)


def write_mermaid(export: Export, out: BinaryIO) -> None:
    """One chart, with a box for each skill."""
    write_lines(["flowchart LR"], out)
    write_lines((f"  %% {_comment(line)}" for line in _cited(export.citation.all_facts())), out)
    for severity, (fill, outline) in _COLOURS.items():
        write_lines([f"  classDef {severity} fill:{fill},stroke:{outline},color:#000"], out)
    write_lines([f"  classDef unexplored fill:none,stroke:{_GREY},stroke-dasharray:4"], out)
    for number, report in enumerate(export.reports):
        write_lines(_mermaid(export, report, f"s{number}"), out)


def _dot(export: Export, report: SkillReport) -> Iterator[str]:
    tree, policy = skill_tree(report), report.recording.skill.privacy_policy
    yield "digraph skill {"
    yield from (f"  // {line}." for line in _cited(policy_facts(policy)))
    yield f"  graph [label={_quoted(_title(report, tree))}, labelloc=t, rankdir=LR];"
    yield '  node [shape=box, style="rounded,filled", fillcolor=white, fontsize=11];'
    yield "  edge [fontsize=10];"
    for node in tree.nodes:
        style = {"start": ", shape=circle", "prompt": "", "end": ", peripheries=2"}[node.kind]
        if node.severity:
            fill, outline = _COLOURS[node.severity]
            style += f', fillcolor="{fill}", color="{outline}", penwidth=2'
        yield f"  n{node.id} [label={_quoted(_label(export, node, LINE_WIDTH))}{style}];"
        if node.unexplored:
            dashed = f'style=dashed, color="{_GREY}"'
            yield f"  u{node.id} [label={_quoted(_untried(node))}, {dashed}];"
            yield f"  n{node.id} -> u{node.id} [{dashed}];"
    for edge in tree.edges:
        style = f', color="{_RED}", penwidth=2' if edge.violating else ""
        yield f"  n{edge.source} -> n{edge.target} [label={_quoted(_some(edge.words))}{style}];"
    yield "}"


def _mermaid(export: Export, report: SkillReport, box: str) -> Iterator[str]:
    tree = skill_tree(report, max_nodes=MERMAID_NODES)
    policy = report.recording.skill.privacy_policy
    yield from (f"  %% {_comment(line)}" for line in _cited(policy_facts(policy)))
    yield f"  subgraph {box}[{_entities([', '.join(_title(report, tree))])}]"
    yield "    direction LR"
    for node in tree.nodes:
        shape = {"start": "(({}))", "prompt": "({})", "end": "[[{}]]"}[node.kind]
        style = f":::{node.severity}" if node.severity else ""
        label = _entities(_label(export, node, TEXT_LIMIT))  # Mermaid wraps it
        yield f"    {box}n{node.id}{shape.format(label)}{style}"
        if node.unexplored:
            untried = f"{box}u{node.id}[{_entities(_untried(node))}]:::unexplored"
            yield f"    {box}n{node.id} -.-> {untried}"
    # A question that is asked again would be a loop, which spoils Mermaid's layout.
    for edge in (edge for edge in tree.edges if edge.source != edge.target):
        arrow = f"{'==>' if edge.violating else '-->'}|{_entities(_some(edge.words))}|"
        yield f"    {box}n{edge.source} {arrow} {box}n{edge.target}"
    yield from ("  end", f"  style {box} fill:none")


def _title(report: SkillReport, tree: Tree) -> list[str]:
    skill = report.recording.skill
    title = [head(f"{skill.name or skill.id} ({skill.locale})", TEXT_LIMIT)]
    if problem := incompleteness(report.recording):
        title.append(head(problem, TEXT_LIMIT))
    if unplaced := sum(finding.step is None for finding in report.verdict.findings):
        title.append(f"{counted(unplaced, 'finding')} outside the conversation")
    if tree.omitted:
        title.append(f"{counted(tree.omitted, 'state')} not drawn")
    return title


def _label(export: Export, node: Node, width: int) -> list[str]:
    if node.kind == "start":
        return ["start"]
    marks = [
        f"{f.severity}: {f.rule}{' (confirmed)' if export.is_confirmed(f) else ''}"
        for f in node.findings
    ]
    text = tail(inert(node.text), TEXT_LIMIT)
    return [*(textwrap.wrap(text, width) or ["(says nothing)"]), *marks]


def _untried(node: Node) -> list[str]:
    return ["not explored:", *_some(node.unexplored)]


def _some(words: Sequence[str]) -> list[str]:
    more = [f"and {len(words) - WORDS_SHOWN} more"] if len(words) > WORDS_SHOWN else []
    return [*(head(said, WORDS_LIMIT) for said in words[:WORDS_SHOWN]), *more]


def _cited(facts: Iterable[tuple[str, str]]) -> list[str]:
    return [inert(f"{label}: {value}") for label, value in facts]


def _quoted(lines: Sequence[str]) -> str:
    """Graphviz reads entities even in plain labels."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"{}"'.format("\\n".join(inert(line).translate(escapes) for line in lines))


def _entities(lines: Sequence[str]) -> str:
    plain = (inert(line).replace("$", "$\u200b") for line in lines)  # $$ would begin a formula
    escaped = (_MERMAID_SYNTAX.sub(lambda mark: f"#{ord(mark[0])};", line) for line in plain)
    return f'"{"<br>".join(escaped).strip() or "..."}"'


def _comment(line: str) -> str:
    """Mermaid looks for %%{directives} even in comments."""
    return line.replace("{", "(").replace("}", ")")
