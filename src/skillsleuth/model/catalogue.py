"""What a crawl is given: skills to audit, and the rows that were not understood."""

from dataclasses import dataclass

from skillsleuth.model.recording import Recording
from skillsleuth.model.skill import Skill


@dataclass(frozen=True, slots=True)
class Entry:
    """One skill of a catalogue. `where` names its place there, as in "skills.csv, line 12".

    `folder` is the absolute path of its project, if it has one. With a `recording` there is
    nothing left to say to the skill: the conversation was imported, and only needs judging.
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
