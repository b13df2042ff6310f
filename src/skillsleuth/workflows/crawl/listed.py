"""Skills that a catalogue lists: where each came from, and finding one there again."""

from dataclasses import replace
from pathlib import Path

from skillsleuth.listings.config import Config
from skillsleuth.listings.subject import Subject
from skillsleuth.model.catalogue import Entry
from skillsleuth.model.errors import UnreachableError
from skillsleuth.model.finding import Finding
from skillsleuth.model.options import AuditOptions
from skillsleuth.model.recording import Recording
from skillsleuth.model.run import Origin
from skillsleuth.net.client import HttpClient
from skillsleuth.workflows.crawl.options import Selection
from skillsleuth.workflows.results.origins import origin_of, signed

_COLUMNS, _IMPORTED, _ENCODING = "columns", "imported", "encoding"


def origin_of_entry(entry: Entry, selection: Selection, options: AuditOptions) -> Origin:
    """A skill with no folder of its own has the catalogue for one."""
    if entry.folder and not entry.recording:
        return origin_of(Path(entry.folder), options)
    marks: dict[str, object] = {_COLUMNS: selection.columns, _IMPORTED: entry.recording is not None}
    if selection.encoding:
        marks[_ENCODING] = selection.encoding
    return signed(selection.source, {**origin_of(Path(), options).options, **marks})


def is_listed(origin: Origin) -> bool:
    return _COLUMNS in origin.options


def listed_subject(
    origin: Origin, before: Recording, finding: Finding, moved_to: Path | None
) -> Subject:
    """The listing as its catalogue has it now. A live store is not read again for one skill."""
    from skillsleuth.listings.source import SourceOptions, read_source

    if origin.options[_IMPORTED]:
        raise UnreachableError("its conversation was imported; audit the skill itself")
    source, old = str(moved_to or origin.folder), before.skill
    if Selection(source=source).is_live:
        if finding.step is None:
            raise UnreachableError("its listing came from a live store; crawl that again")
        return Subject(Path(), (old,), Config())
    encoding = origin.options.get(_ENCODING, "")
    how = SourceOptions(origin.options[_COLUMNS], old.locale, encoding=encoding)
    for entry in read_source(source, how, HttpClient(offline=True)):
        if isinstance(entry, Entry) and entry.skill.id == old.id:
            return Subject(Path(), (replace(entry.skill, platform=old.platform),), Config())
    raise UnreachableError(f"{source} no longer lists {old.id}")
