"""What a rule is, and what it answers with."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skillsleuth.corpora.rules import catalogue
from skillsleuth.model.chatbot_test import TURN_RULES
from skillsleuth.model.finding import Confidence, Crash, Evidence, Severity
from skillsleuth.model.recording import Step
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import FaultKind, Turn

if TYPE_CHECKING:
    from skillsleuth.detectors.case import Case


class NotApplicable(Exception):  # noqa: N818 - an answer, not an error
    """Raised by a rule that has nothing to do with this skill."""


@dataclass(frozen=True, slots=True)
class Hit:
    """One sight of a fault. Hits with the same `subject` become one finding.

    The subject goes into the fingerprint, so it must not vary between runs. Subjects that share a
    `cause`, such as a line of code, are folded into one finding too. Medium confidence caps the
    severity at a warning, and low at a note. Empty fields take the rule's own value.
    `crash` lets a baseline tell a new crash of one subject from a known one.
    """

    subject: str
    message: str
    evidence: Evidence
    step: Step | None = None
    confidence: Confidence = Confidence.HIGH
    severity: Severity | None = None
    fix: str = ""
    clause: str = ""
    cause: str = ""
    reproduce: tuple[str, ...] = ()  # for a fault that no step shows
    crash: Crash | None = None


Check = Callable[["Case"], Iterable[Hit]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """A check, and all that `skillsleuth rules` says of it. `paper` is SkillDetective's label."""

    id: str
    title: str
    check: Check
    clause: str
    fix: str
    severity: Severity = Severity.WARNING
    platforms: tuple[Platform, ...] = (Platform.ALEXA,)
    group: str = "Plug-ins"
    paper: str = ""
    source: str = ""
    date: str = ""
    exceptions: str = ""
    bad: str = ""
    good: str = ""

    @property
    def judges_paraphrases(self) -> bool:
        """Such a rule judges paraphrase tests alone, and no other rule judges them."""
        return self.group == "Paraphrases"

    @property
    def judges_answers(self) -> bool:
        """Only these judge the answers to a file of questions, which are no audit."""
        return self.group == "Answers" or self.id in TURN_RULES


def is_spoiled(turn: Turn) -> bool:
    """Whether something went wrong that is not the skill's doing."""
    ours = (FaultKind.BLOCKED, FaultKind.UNSUPPORTED)
    return any(fault.excuse or fault.kind in ours for fault in turn.faults)


def unless_spoiled(check: Check) -> Check:
    """For a rule about behaviour: a turn that met a blocked call may pass, but cannot be blamed."""

    def fair(case: "Case") -> Iterator[Hit]:
        for hit in check(case):
            if hit.step and is_spoiled(hit.step.turn):
                case.not_checked("a blocked call or a gap in the emulator spoiled some turns")
            else:
                yield hit

    return fair


def built_in(rule_id: str) -> Callable[[Check], Rule]:
    """Join a check to its text in the catalogue."""

    def join(check: Check) -> Rule:
        entry = dict(catalogue()[rule_id])
        entry["severity"] = Severity(entry["severity"])
        entry["platforms"] = tuple(map(Platform, entry.get("platforms", [Platform.ALEXA])))
        return Rule(id=rule_id, check=check, **entry)

    return join
