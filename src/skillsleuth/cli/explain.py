"""`skillsleuth explain`: how one text is understood."""

import re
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
    from skillsleuth.workflows.inspect.explain import Explainer, Explanation

Row = tuple[str, str]
TextSource = Literal["speech", "description", "policy"]


def explain(
    text: Annotated[
        str | None,
        typer.Argument(metavar="TEXT", help="The text, or - to read it from standard input."),
    ] = None,
    source: Annotated[TextSource, typer.Option(help="What kind of text it is.")] = "speech",
    locale: Annotated[str, shared.locale_option(None, "told from the text")] = "",
    jsonl: Annotated[
        bool, shared.jsonl_option('{"text": ..., "source": ..., "locale": ...}')
    ] = False,
    strategy: flags.Strategy = "default",
    tagger: flags.Tagger = "spacy",
    toxicity: shared.ToxicityOption = None,
    offline: shared.OfflineOption = False,
) -> None:
    """Show how a text is understood: what it asks, what could be said back, and why."""
    if jsonl == (text is not None):
        raise InputError("give either a text, or --jsonl and JSON lines on standard input")
    if tagger != "spacy" and strategy != "paper":
        raise InputError("--tagger needs --strategy paper: the default uses no tags")
    _checked(locale, "--locale")

    from skillsleuth.cli.json_lines import answer_json_lines
    from skillsleuth.files.text import decode
    from skillsleuth.workflows.inspect.explain import Explainer

    if text == "-":
        text = decode(sys.stdin.buffer.read())
    with show_progress() as listener:
        baseline = strategy == "paper"
        explainer = Explainer(
            listener,
            baseline=baseline,
            tagger=tagger,
            offline=offline,
            toxicity=toxicity or "default",
        )
        if text is None:

            def answer(line: Mapping[str, Any]) -> dict[str, Any]:
                own = _source_of(line, source), _locale_of(line, locale)
                return explainer.explain(line["text"], *own).as_json()

            answer_json_lines(answer)
            return
        rows = list(_rows(explainer.explain(text, Source(source), locale), explainer))
    print_rows(rows, label_width=9)


def _source_of(request: Mapping[str, Any], default: TextSource) -> Source:
    source = request.get("source") or default
    if source not in get_args(TextSource):
        choices = ", ".join(get_args(TextSource))
        raise InputError(f'standard input: "source" must be one of {choices}, not {source!r}')
    return Source(source)


def _locale_of(request: Mapping[str, Any], default: str) -> str:
    locale = request.get("locale") or default
    return _checked(locale, 'standard input: "locale"')


def _checked(locale: object, given_as: str) -> str:
    if not (isinstance(locale, str) and re.fullmatch(r"([A-Za-z]{2,3}([-_]\w{2,8})*)?", locale)):
        raise InputError(f'{given_as} must be a locale such as "de-DE", not {locale!r}')
    return locale


def _rows(explanation: "Explanation", explainer: "Explainer") -> Iterator[Row]:
    from skillsleuth.detectors.languages import named

    yield "Language", named(explanation.language)
    for reason in explanation.not_checked:
        yield "Unread", reason
    if explanation.source is Source.POLICY:
        verdicts = sorted(explanation.policy.items())
        silent = "not checked" if explanation.not_checked else "says nothing of any data type"
        yield from _section("Policy", verdicts, silent)
        return
    if explanation.source is Source.SPEECH:
        yield from _question_rows(explanation)
    facts = []
    for fact in explanation.facts:
        detail = fact.data_type or fact.detail
        facts.append((f"{fact.kind} ({detail})" if detail else fact.kind, f'"{fact.sentence}"'))
        facts.append(("", explainer.why(fact)))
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
