"""`skillsleuth explain`: how one text is understood."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer

from skillsleuth.cli import audit_flags as flags
from skillsleuth.cli import options as shared
from skillsleuth.cli.output import print_rows
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.errors import InputError
from skillsleuth.model.turn import Source

if TYPE_CHECKING:
    from skillsleuth.workflows.inspect.explain import Explanation

Row = tuple[str, str]
TextSource = Literal["speech", "description", "policy"]


def explain(
    text: Annotated[
        str | None,
        typer.Argument(metavar="TEXT", help="The text, or - to read it from standard input."),
    ] = None,
    source: Annotated[TextSource, typer.Option(help="What kind of text it is.")] = "speech",
    jsonl: Annotated[bool, shared.jsonl_option('{"text": ..., "source": ...}')] = False,
    strategy: flags.Strategy = "default",
    tagger: flags.Tagger = "spacy",
    offline: shared.OfflineOption = False,
) -> None:
    """Show how a text is understood: what it asks, what could be said back, and why."""
    if jsonl == (text is not None):
        raise InputError("give either a text, or --jsonl and JSON lines on standard input")
    if tagger != "spacy" and strategy != "paper":
        raise InputError("--tagger needs --strategy paper: the default uses no tags")

    from skillsleuth.cli.json_lines import answer_json_lines
    from skillsleuth.files.text import decode
    from skillsleuth.workflows.inspect.explain import Explainer

    if text == "-":
        text = decode(sys.stdin.buffer.read())
    with show_progress() as listener:
        baseline = strategy == "paper"
        explainer = Explainer(listener, baseline=baseline, tagger=tagger, offline=offline)
        if text is None:
            answer_json_lines(
                lambda line: explainer.explain(line["text"], _source_of(line, source)).as_json()
            )
            return
        explanation = explainer.explain(text, Source(source))
    print_rows(_rows(explanation), label_width=9)


def _source_of(request: Mapping[str, Any], default: TextSource) -> Source:
    source = request.get("source") or default
    if source not in get_args(TextSource):
        choices = ", ".join(get_args(TextSource))
        raise InputError(f'standard input: "source" must be one of {choices}, not {source!r}')
    return Source(source)


def _rows(explanation: "Explanation") -> Iterator[Row]:
    if explanation.source is Source.POLICY:
        verdicts = sorted(explanation.policy.items())
        yield from _section("Policy", verdicts, "says nothing of any data type")
        return
    if explanation.source is Source.SPEECH:
        yield from _question_rows(explanation)
    facts = [
        (f"{fact.kind} ({fact.data_type})" if fact.data_type else fact.kind, f'"{fact.sentence}"')
        for fact in explanation.facts
    ]
    yield from _section("Facts", facts)


def _question_rows(explanation: "Explanation") -> Iterator[Row]:
    heard, understanding = explanation.attribution, explanation.understanding
    if heard and heard.stock:
        yield "Speaker", f"{heard.speaker} (Alexa's stock reply: {heard.stock.replace('_', ' ')})"
    if explanation.rejection:
        yield "Refusal", "the last reply was not understood, so the next one is tried"
    yield "Type", understanding.question_type
    yield "Why", understanding.why
    if understanding.question:
        yield "Asks", understanding.question
    yield from _section("Replies", [(reply.text, reply.why) for reply in understanding.replies])


def _section(heading: str, pairs: Sequence[Row], otherwise: str = "none") -> Iterator[Row]:
    if not pairs:
        yield heading, otherwise
    width = max((len(left) for left, _ in pairs), default=0)
    for index, (left, right) in enumerate(pairs):
        yield "" if index else heading, f"{left:<{width}}  {right}"
