"""A dialogue as a chat, with the offending words found again in the turn that holds them."""

from dataclasses import dataclass

from skillsleuth.model.finding import Evidence
from skillsleuth.model.recording import Recording
from skillsleuth.model.turn import Part, Source, Speaker, Turn
from skillsleuth.reports.page import head, tail
from skillsleuth.reports.wording import outcome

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
class Exchange:
    step: int
    said: str
    answer: list[Quote]
    outcome: str


def quoted(evidence: Evidence) -> Quote:
    return _split(evidence.text, evidence.span)


def transcript(
    recording: Recording, step: int, evidence: Evidence | None = None, most: int | None = None
) -> list[Exchange]:
    """The last turn is given in full, and of those before it the end of what was heard."""
    *earlier, last = recording.path_to(recording.steps[step], most)
    exchanges = [
        Exchange(
            each.id,
            each.turn.said,
            [Quote(tail(each.turn.heard, EARLIER_LIMIT))] if each.turn.heard else [],
            outcome(each.turn) if each.turn.session_ended else "",
        )
        for each in earlier
    ]
    turn = last.turn
    answer = [_part(part, turn, evidence) for part in turn.parts if part.text or part.url]
    return [*exchanges, Exchange(last.id, turn.said, answer, outcome(turn))]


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
    return _split(part.text, span, label)


def _split(text: str, span: tuple[int, int] | None, label: str = "") -> Quote:
    start, end = span or (0, 0)
    before, marked, after = text[:start], text[start:end], text[end:]
    return Quote(
        tail(before, QUOTE_LIMIT), head(marked, QUOTE_LIMIT), head(after, QUOTE_LIMIT), label
    )
