"""What a rule is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from skillsleuth.corpora.facts import DEFAULT_LANGUAGE
from skillsleuth.corpora.rules import catalogue
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import RecordingKind
from skillsleuth.model.skill import Platform


class NotApplicable(Exception):  # noqa: N818 - an answer, not an error
    """Raised by a rule that has nothing to do with this skill."""


Check = Callable[[Case], Iterable[Hit]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """A check, and all that `skillsleuth rules` says of it. `paper` is SkillDetective's label.

    It runs on the kinds of recording that it `judges`. Text that is in none of its `languages`
    counts as not checked.
    """

    id: str
    title: str
    check: Check
    clause: str
    fix: str
    severity: Severity = Severity.WARNING
    platforms: tuple[Platform, ...] = (Platform.ALEXA,)
    judges: tuple[RecordingKind, ...] = (RecordingKind.AUDIT,)
    languages: tuple[str, ...] = (DEFAULT_LANGUAGE,)
    group: str = "Plug-ins"
    paper: str = ""
    source: str = ""
    date: str = ""
    exceptions: str = ""
    bad: str = ""
    good: str = ""


def unless_spoiled(check: Check) -> Check:
    """For a rule about behaviour: a turn that met a blocked call may pass, but cannot be blamed."""

    def fair(case: Case) -> Iterator[Hit]:
        for hit in check(case):
            if hit.step and hit.step.turn.is_spoiled:
                case.not_checked("a blocked call or a gap in the emulator spoiled some turns")
            else:
                yield hit

    return fair


def built_in(rule_id: str) -> Callable[[Check], Rule]:
    """Join a check to its row in the catalogue, whose keys are the fields of `Rule`."""

    def join(check: Check) -> Rule:
        entry = dict(catalogue()[rule_id])
        entry["severity"] = Severity(entry["severity"])
        for name, kind in (("platforms", Platform), ("judges", RecordingKind), ("languages", str)):
            if name in entry:
                entry[name] = tuple(map(kind, entry[name]))
        return Rule(id=rule_id, check=check, **entry)

    return join
