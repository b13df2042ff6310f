"""`skillsleuth match`: which intent and slots an utterance reaches."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skillsleuth.cli import options as shared
from skillsleuth.cli.flag_groups import Flags, with_flags
from skillsleuth.cli.output import print_rows
from skillsleuth.cli.progress import show_progress
from skillsleuth.model.errors import InputError
from skillsleuth.model.interaction import FALLBACK_INTENT, SlotFill
from skillsleuth.transports.resolvers import ResolverOptions

if TYPE_CHECKING:
    from skillsleuth.workflows.inspect.match import Matcher


@with_flags
def match(
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="An interaction model, such as en-US.json.")
    ],
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="What the user says.")] = None,
    slot: Annotated[
        str | None,
        typer.Option(metavar="[INTENT.]SLOT", help="The slot that Alexa has just asked for."),
    ] = None,
    locale: Annotated[
        str | None, shared.locale_option(None, "by the file's name, or en-US")
    ] = None,
    jsonl: Annotated[bool, shared.jsonl_option('{"text": ...}')] = False,
    resolver: shared.ResolverOption = "local",
    *,
    options: Annotated[ResolverOptions, Flags(shared.RESOLVER)],
) -> None:
    """Show which intent and slots an utterance reaches."""
    from skillsleuth.cli.json_lines import answer_json_lines
    from skillsleuth.workflows.inspect.match import open_matcher

    if jsonl == (text is not None):
        raise InputError("give either the TEXT to match or --jsonl")
    with (
        show_progress() as listener,
        open_matcher(
            model, resolver, options, locale=locale, asking_for=slot, listener=listener
        ) as matcher,
    ):
        if text is None:
            answer_json_lines(lambda request: _record(matcher, request["text"]))
            return
        rows = _rows(matcher, text)
    print_rows(rows)


def _record(matcher: "Matcher", text: str) -> dict[str, Any]:
    best = next(iter(matcher.match(text)), None)
    fills: dict[str, list[SlotFill]] = {}
    for fill in best.slots if best else ():
        fills.setdefault(fill.name, []).append(fill)
    return {
        "intent": best.intent if best else None,
        "slots": {name: ", ".join(f.heard for f in some) for name, some in fills.items()},
        "values": {name: [f.value for f in some] for name, some in fills.items()},
        "score": best.score if best else None,
        "resolver": matcher.resolver.name,
    }


def _rows(matcher: "Matcher", text: str) -> list[tuple[str, str]]:
    matches = matcher.match(text)
    if matches:
        best, *others = matches
        rows = [("Intent", f"{best.intent} ({best.score:.2f})")]
        rows += [("Slot", _describe(fill)) for fill in best.slots]
        rows += [("Or", f"{other.intent} ({other.score:.2f})") for other in others]
    elif matcher.model.intent(FALLBACK_INTENT):
        rows = [("Intent", f"none: out of scope, so the skill gets {FALLBACK_INTENT}")]
    else:
        rows = [("Intent", f"none: out of scope, and the model has no {FALLBACK_INTENT}")]
    return [*rows, ("Resolver", matcher.resolver.name)]


def _describe(fill: SlotFill) -> str:
    text = f'{fill.name} = "{fill.value}"'
    if fill.heard != fill.value.lower():
        text += f', heard as "{fill.heard}"'
    entities = [f"{e.value} (id {e.id})" if e.id else e.value for e in fill.matches]
    return f"{text}, resolves to {' or '.join(entities)}" if entities else text
