"""Conversations that another tool logged, as recordings that the rules can judge.

SkillDetective writes a row for each speech bubble, with no reply, and then the last bubble again
with the reply that it gave. An empty bubble is a wait. The words that opened the skill are not
written, but are "open" and its name.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from skillsleuth.language.text import spoken_form
from skillsleuth.listings.catalogue import cells
from skillsleuth.listings.catalogue.columns import Columns
from skillsleuth.listings.catalogue.listing_file import NOT_A_SKILL, is_total, row_reader
from skillsleuth.listings.catalogue.records import Record, Records
from skillsleuth.listings.catalogue.rows import RowReader
from skillsleuth.listings.labels import folded
from skillsleuth.model.catalogue import BadRow, Entry
from skillsleuth.model.errors import InputError
from skillsleuth.model.recording import Coverage, Method, Purpose, Recording, Status, Step
from skillsleuth.model.skill import Skill
from skillsleuth.model.turn import Speaker
from skillsleuth.workflows.crawl_speakers import Exchange, Witness, is_leaving

IMPORTED = Method(transport="imported", black_box=True)


@dataclass(slots=True)
class _Visit:
    """Neighbouring rows of one listing."""

    where: str
    skill: Skill
    exchanges: list[Exchange]
    was_stopped: bool

    @property
    def texts(self) -> list[str]:
        return [bubble for exchange in self.exchanges for bubble in exchange.bubbles]

    @property
    def unanswered(self) -> str:
        """The last words, unless the skill was told to stop."""
        return "" if self.was_stopped else "".join(self.texts[-1:])


def read_conversations(records: Records, columns: Columns, locale: str) -> Iterator[Entry | BadRow]:
    """Read twice: a listing may come again later, and one skill may answer for many."""
    reader = row_reader(records, columns)
    visits_left: Counter[str] = Counter()
    openers: dict[int, set[str]] = {}
    for visit in _visits(records, reader):
        if isinstance(visit, _Visit):
            visits_left[visit.skill.id] += 1
            for text in visit.exchanges[0].bubbles:
                openers.setdefault(hash(text), set()).add(folded(visit.skill.name))
    shared = {text for text, names in openers.items() if len(names) > 1}
    del openers
    waiting: dict[str, tuple[str, Recording]] = {}
    previous: _Visit | None = None
    for visit in _visits(records, reader):
        if isinstance(visit, BadRow):
            yield visit
            continue
        skill = replace(visit.skill, locale=locale or visit.skill.locale)
        other = previous if previous and previous.skill.id != skill.id else None
        before, unanswered = (other.texts, other.unanswered) if other else ([], "")
        witness = Witness(skill, before, unanswered, lambda text: hash(text) in shared)
        where, recording = waiting.pop(skill.id, (visit.where, Recording(skill, method=IMPORTED)))
        recording, previous = _extended(recording, visit, witness), visit
        visits_left[skill.id] -= 1
        if visits_left[skill.id]:
            waiting[skill.id] = where, recording
        else:
            yield Entry(recording.skill, where, recording=_finished(recording))


def _visits(records: Records, reader: RowReader) -> Iterator[_Visit | BadRow]:
    bad: list[BadRow] = []  # set aside, so that one does not cut a conversation in two

    def good_rows() -> Iterator[Record]:
        for row in records.read():
            if isinstance(row, BadRow):
                bad.append(row)
            elif is_total(row):
                bad.append(BadRow(row.where, NOT_A_SKILL))
            else:
                yield row

    for _, group in groupby(good_rows(), lambda r: reader.text(r, "id") or reader.text(r, "name")):
        rows = list(group)
        try:
            skill = reader.skill(rows[0])
        except InputError as error:
            bad += (BadRow(row.where, str(error)) for row in rows)
        else:
            exchanges = _exchanges(skill, reader, rows)
            was_stopped = is_leaving(exchanges[-1].said)
            # What was said last got no answer that the log shows.
            while len(exchanges) > 1 and not exchanges[-1].bubbles:
                exchanges.pop()
            yield _Visit(rows[0].where, skill, exchanges, was_stopped)
        yield from bad
        bad.clear()
    yield from bad


def _exchanges(skill: Skill, reader: RowReader, rows: list[Record]) -> list[Exchange]:
    opening = f"open {skill.invocation_name or skill.name}"
    exchanges = [Exchange(opening, is_launch=True)]
    for row in rows:
        bubble, reply = (cells.one_line(reader.raw(row, name)) for name in ("output", "reply"))
        if bubble and exchanges[-1].bubbles[-1:] != [bubble]:
            exchanges[-1].bubbles.append(bubble)
        if reply:
            exchanges.append(Exchange(reply, is_launch=folded(reply) == folded(opening)))
    return exchanges


def _extended(recording: Recording, visit: _Visit, witness: Witness) -> Recording:
    steps, notices = list(recording.steps), list(recording.notices)
    starts = [index for index, exchange in enumerate(visit.exchanges) if exchange.is_launch]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        turns, doubt = witness.turns(visit.exchanges[start:end])
        notices += [doubt] if doubt else []
        for depth, turn in enumerate(turns):
            parent, purpose = (len(steps) - 1, Purpose.ANSWER) if depth else (None, Purpose.LAUNCH)
            steps.append(Step(len(steps), parent, turn, purpose))
    return replace(recording, steps=tuple(steps), notices=tuple(dict.fromkeys(notices)))


def _finished(recording: Recording) -> Recording:
    own = [step.turn for step in recording.steps if step.turn.speaker is not Speaker.PLATFORM]
    coverage = Coverage(len(recording.steps), len({spoken_form(turn.speech) for turn in own}))
    if own:
        return replace(recording, coverage=coverage)
    problem = next(iter(recording.notices), "The log holds none of the skill's own words.")
    return replace(recording, coverage=coverage, status=Status.FAILED, problem=problem, notices=())
