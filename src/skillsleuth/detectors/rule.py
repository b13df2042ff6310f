"""What a rule is."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from skillsleuth.corpora.packs import DEFAULT_LANGUAGE
from skillsleuth.corpora.rules import catalogue
from skillsleuth.corpora.wording import worded_languages
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.hit import Hit
from skillsleuth.language.prompts import admits_failure
from skillsleuth.model.finding import Severity
from skillsleuth.model.recording import RecordingKind
from skillsleuth.model.skill import Platform
from skillsleuth.model.turn import Turn


class NotApplicable(Exception):  # noqa: N818 - an answer, not an error
    """Raised by a rule that has nothing to do with this skill."""


Check = Callable[[Case], Iterable[Hit]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """A check, and all that `skillsleuth rules` says of it. `paper` is SkillDetective's label.

    It runs on the kinds of recording that it `judges`. `Case.can_read` goes by its `languages`:
    for a built-in rule, those of the packs that have wording for the rules.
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
            step = hit.step
            if step and step.turn.is_spoiled:
                case.not_checked_at(
                    step, "a blocked call or a gap in the emulator spoiled some turns"
                )
            elif step and _is_let_down(step.turn):
                case.not_checked_at(
                    step, "some turns only apologised for a failing or invented back end"
                )
            else:
                yield hit

    return fair


def _is_let_down(turn: Turn) -> bool:
    """Whether it is silent or sorry after an outage, or a reply of ours that it could not use."""
    is_in_doubt = any(
        call.heeded and (call.invented or (call.to_back_end and _is_outage(call.status or 500)))
        for call in turn.calls
    )
    return is_in_doubt and (not turn.heard or admits_failure(turn.speech))


def _is_outage(status: int) -> bool:
    return status >= 500 or status in (401, 402, 403, 429)


def built_in(rule_id: str) -> Callable[[Check], Rule]:
    """Join a check to its row in the catalogue, whose keys are the fields of `Rule`."""

    def join(check: Check) -> Rule:
        entry = dict(catalogue()[rule_id])
        entry["severity"] = Severity(entry["severity"])
        for name, kind in (("platforms", Platform), ("judges", RecordingKind)):
            if name in entry:
                entry[name] = tuple(map(kind, entry[name]))
        return Rule(id=rule_id, check=check, languages=worded_languages(), **entry)

    return join
