"""A dialogue as a chat, with the offending words found again in the turn that holds them."""

from dataclasses import dataclass

from skillsleuth.model.finding import Evidence
from skillsleuth.model.recording import Recording
from skillsleuth.model.turn import Part, Source, Speaker, Turn
from skillsleuth.reports.phrases import outcome, split_quote
from skillsleuth.reports.text import head, tail

# In characters, either side of marked words and for them.
QUOTE_LIMIT = 1200
EARLIER_LIMIT = 240


@dataclass(frozen=True, slots=True)
class Quote:
    before: str
    marked: str = ""
    after: str = ""
    label: str = ""


@dataclass(frozen=True, slots=True)
class ShownTurn:
    step: int
    said: str
    answer: list[Quote]
    outcome: str


def quoted(evidence: Evidence, label: str = "") -> Quote:
    before, marked, after = split_quote(evidence)
    return Quote(
        tail(before, QUOTE_LIMIT), head(marked, QUOTE_LIMIT), head(after, QUOTE_LIMIT), label
    )


def transcript(
    recording: Recording, step: int, evidence: Evidence | None = None, most: int | None = None
) -> list[ShownTurn]:
    """The last turn is given in full, and of those before it the end of what was heard."""
    *earlier, last = recording.path_to(recording.steps[step], most)
    shown = [
        ShownTurn(
            each.id,
            each.turn.said,
            [Quote(tail(each.turn.heard, EARLIER_LIMIT))] if each.turn.heard else [],
            outcome(each.turn) if each.turn.session_ended else "",
        )
        for each in earlier
    ]
    turn = last.turn
    answer = [_part(part, turn, evidence) for part in turn.parts if part.text or part.url]
    return [*shown, ShownTurn(last.id, turn.said, answer, outcome(turn))]


def _part(part: Part, turn: Turn, evidence: Evidence | None) -> Quote:
    label = "" if part.source is Source.SPEECH else part.source.capitalize()
    if part.source is Source.PLATFORM or turn.speaker is Speaker.PLATFORM:
        label = "Alexa"
    if not part.text:
        return Quote(f"({part.unread or 'no words'})", label=label)
    span = None
    if evidence and evidence.span and evidence.source is part.source:
        at = part.text.find(evidence.text)
        span = (at + evidence.span[0], at + evidence.span[1]) if at >= 0 else None
    return quoted(Evidence(part.source, part.text, span), label)
