"""What a crawl is given: skills to audit, and the rows that were not understood."""

from dataclasses import dataclass

from skillsleuth.model.recording import Recording
from skillsleuth.model.skill import Skill

RECORDING_VERSION = 1  # of the lines that `report --format jsonl` writes and `crawl` reads
PAGE_DELAY = 5.0  # seconds between the pages of a live store


@dataclass(frozen=True, slots=True)
class Entry:
    """One skill of a catalogue. `where` names its place there, as in "skills.csv, line 12".

    `folder` is the absolute path of its project, if it has one. With a `recording` there is
    nothing left to say to the skill: the conversation was imported, and only needs judging.
    Audit `skill`, not the folder's own reading: the catalogue may have added to it, and its id
    has been made unique.
    """

    skill: Skill
    where: str
    folder: str = ""
    recording: Recording | None = None


@dataclass(frozen=True, slots=True)
class BadRow:
    """A row, page or folder that gave no skill. `blocked` means that a store refused us."""

    where: str
    cause: str
    blocked: bool = False
