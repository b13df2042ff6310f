"""What the user has chosen about the rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from skillsleuth.model.finding import Crash, Severity


@dataclass(frozen=True, slots=True)
class BaselineFinding:
    """A finding of the baseline, with as much as its report says of it.

    `members` holds the digests of each subject and of its crashes. It is None for a report that
    names a finding's subjects only in its message.
    """

    fingerprint: str
    skill_id: str = ""
    skill_name: str = ""
    locale: str = ""
    rule: str = ""
    severity: Severity = Severity.ERROR
    message: str = ""
    last_words: str = ""
    members: Mapping[str, tuple[Crash, ...]] | None = None


@dataclass(frozen=True, slots=True)
class RuleSettings:
    """`ignored` and `baseline` are keyed by fingerprint, and the others by rule id.

    A `disabled` rule does not run. A `silenced` one does, and its findings are suppressed.
    `ignored` gives the reason for each, and `known` what else the baseline says. A fingerprint
    that was made with one of the skill's `other_ids` counts too. `detectors="paper"` selects
    SkillDetective's keyword detectors. `hidden` holds the digests of the crashes that each
    dismissed or ignored fingerprint has stood for.
    """

    disabled: frozenset[str] = frozenset()
    severities: Mapping[str, Severity] = field(default_factory=dict)
    ignored: Mapping[str, str] = field(default_factory=dict)
    baseline: frozenset[str] = frozenset()
    detectors: Literal["default", "paper"] = "default"
    toxicity: Literal["default", "detoxify"] = "default"
    silenced: frozenset[str] = frozenset()
    known: tuple[BaselineFinding, ...] = ()
    other_ids: tuple[str, ...] = ()
    hidden: Mapping[str, tuple[Crash, ...]] = field(default_factory=dict)
