"""What the rules conclude."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from skillsleuth.model.recording import Recording, Status
from skillsleuth.model.scenario import Scenario
from skillsleuth.model.turn import Location, Source

_RULE_FAILED = "a rule failed: "


class Severity(StrEnum):
    ERROR = "error"  # a clear breach
    WARNING = "warning"  # a likely one
    NOTE = "note"  # advice

    @property
    def rank(self) -> int:
        """Higher is worse."""
        return (Severity.NOTE, Severity.WARNING, Severity.ERROR).index(self)


class Confidence(StrEnum):
    """How sure the rule is of what it saw. A grade, not a probability."""

    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A quote. `span` marks the offending words in `text`; `url` is the clip, image or policy."""

    source: Source
    text: str
    span: tuple[int, int] | None = None
    url: str = ""
    location: Location | None = None


def digest(*parts: str) -> str:
    """A fingerprint is that of a rule, a skill's id and a subject."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Crash:
    """Either may change from run to run: code moves, and a message may quote what was said."""

    place: str
    message: str

    def digested(self) -> "Crash":
        """As baselines and dismissals know it."""
        return Crash(digest(self.place), digest(self.message))


@dataclass(frozen=True, slots=True)
class Member:
    """One of the subjects that a finding stands for, with each place where it crashed."""

    subject: str
    crashes: tuple[Crash, ...] = ()


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault, however many paths show it.

    The fingerprint is made of the rule, the skill's id and the `subject` (a data type, an intent).
    `step` is the id of the step that shows it, and `reproduce` the words that lead there, as a new
    user in `scenario`. `confirmed` means that those words were replayed from a fresh start.
    `members` are all the subjects that share its cause, its own included.
    """

    rule: str
    severity: Severity
    confidence: Confidence
    message: str
    fix: str
    clause: str
    subject: str
    fingerprint: str
    evidence: Evidence
    reproduce: tuple[str, ...] = ()
    scenario: Scenario = Scenario()
    step: int | None = None
    confirmed: bool = False
    members: tuple[Member, ...] = ()


@dataclass(frozen=True, slots=True)
class NotChecked:
    """A rule that could not be applied, or not to everything. It never reads as passed."""

    rule: str
    reason: str


@dataclass(frozen=True, slots=True)
class Suppressed:
    """A finding that the user chose to hide. It is still counted."""

    finding: Finding
    reason: str


@dataclass(frozen=True, slots=True)
class Fixed:
    """A finding of the baseline that was looked for and is gone."""

    rule: str
    fingerprint: str
    message: str


class Disclosure(StrEnum):
    """What the privacy policy says about collecting a type of data."""

    DISCLOSED = "disclosed"
    DENIED = "denied"
    OMITTED = "omitted"
    NO_POLICY = "no_policy"
    UNREAD = "unread"


@dataclass(frozen=True, slots=True)
class DataUse:
    """What a skill does with one type of data, beside what it owns up to. None is unknown.

    It is `asked` for in the conversation, `permitted` by the manifest, `read` from Alexa's
    services, `kept` in storage or sent out, and `declared` by the listing. `quote` is the
    policy's deciding sentence.
    """

    label: str
    asked: bool | None
    permitted: bool | None
    read: bool | None
    kept: bool | None
    declared: bool | None
    disclosure: Disclosure
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Verdict:
    """`checked` lists the rules that applied and ran; findings come worst first.

    `notices` tell how the user's settings bore on it. `failed` are the rules that threw, or did
    not load.
    """

    findings: tuple[Finding, ...] = ()
    not_checked: tuple[NotChecked, ...] = ()
    suppressed: tuple[Suppressed, ...] = ()
    checked: tuple[str, ...] = ()
    data_uses: tuple[DataUse, ...] = ()
    fixed: tuple[Fixed, ...] = ()
    notices: tuple[str, ...] = ()
    failed: tuple[str, ...] = ()

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        """The suppressed ones too."""
        return (*self.findings, *(hidden.finding for hidden in self.suppressed))


@dataclass(frozen=True, slots=True)
class Exhibit:
    """A small copy of the clip or image at `url`, kept because it is a finding's evidence."""

    url: str
    media_type: str
    content: bytes


def with_status(recording: Recording, failed: Sequence[str] = ()) -> Recording:
    """Incomplete while any rule has `failed` on it, and no longer than that.

    A recording is stored without its verdict, so only its `problem` tells of an earlier failure.
    """
    if recording.problem.startswith(_RULE_FAILED):
        recording = replace(recording, status=Status.COMPLETE, problem="")
    if failed and recording.status is Status.COMPLETE:
        problem = f"{_RULE_FAILED}{', '.join(failed)}. Mend it, or skip it with --disable"
        return replace(recording, status=Status.PARTIAL, problem=problem)
    return recording


@dataclass(frozen=True, slots=True)
class SkillReport:
    recording: Recording
    verdict: Verdict
    exhibits: tuple[Exhibit, ...] = ()

    def __post_init__(self) -> None:
        # Here, since a recheck gives a stored recording another verdict.
        object.__setattr__(self, "recording", with_status(self.recording, self.verdict.failed))

    @property
    def notices(self) -> tuple[str, ...]:
        return (*self.verdict.notices, *self.recording.notices)
