"""`skillsleuth equivalent`: whether two commands ask for the same thing, and why."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.output import print_rows
from skillsleuth.cli.paraphrase_flags import CrossEncoder
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.errors import InputError

if TYPE_CHECKING:
    from skillsleuth.phrasing.equivalence.judgement import EquivalenceFilter, Judgement


def equivalent(
    seed: Annotated[str | None, typer.Argument(metavar="A", help="A command.")] = None,
    paraphrase: Annotated[
        str | None, typer.Argument(metavar="B", help="Another wording of it.")
    ] = None,
    jsonl: Annotated[bool, shared.jsonl_option('{"seed": ..., "paraphrase": ...}')] = False,
    cross_encoder: CrossEncoder = "",
    offline: shared.OfflineOption = False,
) -> None:
    """Show whether two commands ask for the same thing."""
    from skillsleuth.cli.json_lines import answer_json_batches
    from skillsleuth.workflows.inspect.equivalent import open_filter

    if [seed, paraphrase].count(None) != (2 if jsonl else 0):
        raise InputError("give either two commands, each in quotes, or --jsonl")
    with show_progress() as listener:
        judge = open_filter(cross_encoder, offline=offline, listener=listener)
    if seed is None or paraphrase is None:
        answer_json_batches(partial(_records, judge), ("seed", "paraphrase"))
        return
    (judgement,) = judge.judgements([(seed, paraphrase)])
    print_rows(_rows(judge, judgement))


def _records(
    judge: "EquivalenceFilter", requests: Sequence[Mapping[str, Any]]
) -> list[dict[str, Any]]:
    pairs = [(request["seed"], request["paraphrase"]) for request in requests]
    return [
        {
            "score": round(judgement.score, 6),
            "equivalent": judgement.score >= judge.threshold,
            "doubts": {doubt.kind: doubt.reason for doubt in judgement.doubts},
            "filter": judge.name,
        }
        for judgement in judge.judgements(pairs)
    ]


def _rows(judge: "EquivalenceFilter", judgement: "Judgement") -> Iterator[tuple[str, str]]:
    verdict = "the same request" if judgement.score >= judge.threshold else "not the same request"
    yield "Verdict", verdict
    yield "Score", f"{judgement.score:.2f} (the same from {judge.threshold:.2f})"
    yield "Compared", '"{}" with "{}"'.format(*judgement.cores)
    if judgement.lost:
        yield "Only in A", ", ".join(judgement.lost)
    if judgement.gained:
        yield "Only in B", ", ".join(judgement.gained)
    if judgement.doubts:
        yield "Likeness", f"{judgement.likeness:.2f} before the doubts"
    for doubt in judgement.doubts:
        yield "Doubt", f"{doubt.kind}: {doubt.reason}"
    yield "Filter", judge.name
