"""Conversations that another tool logged, as recordings that the rules can judge.

SkillDetective writes a row for each speech bubble, with no reply, and then the last bubble again
with the reply that it gave. An empty bubble is a wait. The words that opened the skill are not
written, but are "open" and its name. Other logs say who spoke, and are taken at their word.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from skillsleuth.corpora import packs
from skillsleuth.language.text import spoken_form
from skillsleuth.listings.catalogue.columns import Columns
from skillsleuth.listings.catalogue.exported import TOO_MANY_TURNS
from skillsleuth.listings.catalogue.listing_file import NOT_A_SKILL, is_total
from skillsleuth.listings.catalogue.records import Record, Records
from skillsleuth.listings.catalogue.rows import RowReader
from skillsleuth.listings.folder import in_locale
from skillsleuth.listings.logs.speakers import Exchange, SpeakerAttributor, is_leaving, stated_turns
from skillsleuth.listings.logs.table import Log
from skillsleuth.listings.store.labels import folded
from skillsleuth.model.catalogue import BadRow, Entry
from skillsleuth.model.errors import InputError
from skillsleuth.model.limits import MAX_IMPORTED_TURNS
from skillsleuth.model.recording import Coverage, Method, Purpose, Recording, Status, Step
from skillsleuth.model.skill import Skill
from skillsleuth.model.transport import IMPORTED
from skillsleuth.model.turn import Speaker, Turn

# From a dialogue to its turns, and any doubt about who spoke.
Attribution = Callable[[Sequence[Exchange]], tuple[list[Turn], str]]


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


@dataclass(slots=True)
class _Import:
    """One skill's recording, while its visits are read."""

    where: str
    skill: Skill
    steps: list[Step] = field(default_factory=list)
    doubts: dict[str, None] = field(default_factory=dict)

    def add(self, visit: _Visit, attribute: Attribution) -> None:
        starts = [at for at, exchange in enumerate(visit.exchanges) if exchange.is_launch or not at]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            turns, doubt = attribute(visit.exchanges[start:end])
            self.doubts[doubt] = None
            for depth, turn in enumerate(turns):
                count = len(self.steps)
                parent, purpose = (count - 1, Purpose.ANSWER) if depth else (None, Purpose.LAUNCH)
                self.steps.append(Step(count, parent, turn, purpose))

    def finished(self) -> Entry | BadRow:
        if len(self.steps) > MAX_IMPORTED_TURNS:
            return BadRow(self.where, TOO_MANY_TURNS)
        own = [step.turn for step in self.steps if step.turn.speaker is not Speaker.PLATFORM]
        coverage = Coverage(len(self.steps), len({spoken_form(turn.speech) for turn in own}))
        method = Method(IMPORTED, black_box=True)
        recording = Recording(self.skill, tuple(self.steps), coverage, method=method)
        notices = tuple(filter(None, self.doubts))
        if own:
            recording = replace(recording, notices=notices)
        else:
            problem = next(iter(notices), "The log holds none of the skill's own words.")
            recording = replace(recording, status=Status.FAILED, problem=problem)
        return Entry(self.skill, self.where, recording=recording)


def read_conversations(
    records: Records, columns: Columns, log: Log, locale: str
) -> Iterator[Entry | BadRow]:
    """Read twice: a listing may come again later, and one skill may answer for many."""
    reader = RowReader(columns, records.top())
    visits_left: Counter[str] = Counter()
    openers: dict[int, set[str]] = {}
    for visit in _visits(records, reader, log):
        if isinstance(visit, _Visit):
            visits_left[visit.skill.id] += 1
            for text in visit.exchanges[0].bubbles:
                openers.setdefault(hash(text), set()).add(folded(visit.skill.name))
    shared = {text for text, names in openers.items() if len(names) > 1}
    del openers
    waiting: dict[str, _Import] = {}
    previous: _Visit | None = None
    for visit in _visits(records, reader, log):
        if isinstance(visit, BadRow):
            yield visit
            continue
        skill = in_locale(visit.skill, locale)
        other = previous if previous and previous.skill.id != skill.id else None
        before, unanswered = ({*other.texts}, other.unanswered) if other else (set(), "")
        attributor = SpeakerAttributor(skill, before, unanswered, lambda text: hash(text) in shared)
        imported, previous = waiting.setdefault(skill.id, _Import(visit.where, skill)), visit
        stated = partial(stated_turns, locale=skill.locale)
        imported.add(visit, stated if log.names_speakers else attributor.turns)
        visits_left[skill.id] -= 1
        if not visits_left[skill.id]:
            yield waiting.pop(skill.id).finished()


def _visits(records: Records, reader: RowReader, log: Log) -> Iterator[_Visit | BadRow]:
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
            exchanges = _exchanges(skill, log, rows)
            was_stopped = is_leaving(exchanges[-1].said)
            # What was said last got no answer that the log shows.
            while len(exchanges) > 1 and not exchanges[-1].bubbles:
                exchanges.pop()
            yield _Visit(rows[0].where, skill, exchanges, was_stopped)
        yield from bad
        bad.clear()
    yield from bad


def _exchanges(skill: Skill, log: Log, rows: list[Record]) -> list[Exchange]:
    opening = f"open {skill.invocation_name or skill.name}"
    launches = _launches(skill) if log.names_speakers else {folded(opening)}
    exchanges = [Exchange(opening, is_launch=True)]
    for row in rows:
        for is_user, words in log.lines(row):
            if words and is_user:
                exchanges.append(Exchange(words, is_launch=folded(words) in launches))
            elif words and exchanges[-1].bubbles[-1:] != [words]:
                exchanges[-1].bubbles.append(words)
    begins_with_user = log.names_speakers and len(exchanges) > 1 and not exchanges[0].bubbles
    return exchanges[1:] if begins_with_user else exchanges


def _launches(skill: Skill) -> set[str]:
    return {
        folded(f"{wake_word} {verb} {name}")
        for wake_word in ("", "alexa")
        for verb in packs.gathered("store", "examples", "opening")
        for name in filter(None, (skill.name, skill.invocation_name))
    }
