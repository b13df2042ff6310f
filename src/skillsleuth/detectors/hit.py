"""What a rule answers with."""

from dataclasses import dataclass

from skillsleuth.model.finding import Confidence, Crash, Evidence, Severity
from skillsleuth.model.recording import Step


@dataclass(frozen=True, slots=True)
class Hit:
    """One sight of a fault. Hits with the same `subject` become one finding.

    The subject goes into the fingerprint, so it must not vary between runs. Subjects that share a
    `cause`, such as a line of code, are folded into one finding too. Medium confidence caps the
    severity at a warning, and low at a note. Empty fields take the rule's own value.
    `crash` lets a baseline tell a new crash of one subject from a known one. `request` is
    the one at fault, if that only followed the step's own; the subject then begins with it.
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
    request: str = ""
