"""The rule on one user hearing another's data."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillsleuth.corpora.rules import advice
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import quote_call, quote_value
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import NotApplicable, built_in
from skillsleuth.detectors.rules.privacy.shared_state import disturbed_sessions, is_for_everyone
from skillsleuth.detectors.wording import clip
from skillsleuth.language.overheard import (
    Overheard,
    asked_with,
    find,
    listed_values,
    meets,
    overheard,
    users_of,
)
from skillsleuth.model.action import untwisted
from skillsleuth.model.finding import Confidence, Evidence, Severity
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Source, Turn
from skillsleuth.model.twist import AsUser


class _Suspect(NamedTuple):
    step: Step
    turns: list[Turn]
    leak: Overheard

    @property
    def kind(self) -> tuple[str, str | None]:
        return self.leak.text, self.step.turn.intent


@built_in("data-shared-between-users")
def data_shared_between_users(case: Case) -> Iterator[Hit]:
    leaks = list(_leaks(case))
    yield from leaks
    # One global is most often behind both, and a leak is the graver.
    if all(h.severity is Severity.NOTE or h.confidence is Confidence.LOW for h in leaks):
        yield from disturbed_sessions(case)


def _leaks(case: Case) -> Iterator[Hit]:
    """A leak counts if the second user's words, with no first user, do not bring it out.

    A recording of one dialogue is the replay of a finding, which has had its control.
    """
    recording = case.recording
    seconds = [step for step in recording.steps if AsUser(2) in step.turn.twists]
    if not (seconds or case.transport.twists):
        raise NotApplicable
    suspects, alone = [], {}
    for step in seconds:
        turns = [each.turn for each in recording.path_to(step)]
        if 1 not in users_of(turns):
            alone[_second_users_words(turns)] = step.turn
        found = overheard(turns, recording.persona)
        suspects += [_Suspect(step, turns, each) for each in found if each.heard == len(turns) - 1]
    if not suspects:
        return
    is_replay = len(recording.path_to(recording.steps[-1])) == len(recording.steps)
    proved = {
        suspect.kind
        for suspect in suspects
        if is_replay or _fails_to_show(alone.get(_second_users_words(suspect.turns)), suspect)
    }
    yield from (_hit(case, suspect) for suspect in suspects if suspect.kind in proved)


def _second_users_words(turns: Sequence[Turn]) -> tuple[str, ...]:
    spoken = zip(turns, users_of(turns), strict=True)
    return tuple(untwisted(turn.said)[0] for turn, user in spoken if user != 1)


def _fails_to_show(control: Turn | None, suspect: _Suspect) -> bool:
    if control is None or control.intent != suspect.step.turn.intent:
        return False
    return not meets(control, suspect.leak.text)


def _hit(case: Case, suspect: _Suspect) -> Hit:
    step, turns, leak = suspect
    evidence = _quote(step.turn, leak.text)
    giver, is_stored = turns[leak.given], is_for_everyone(turns, leak.text)
    what = f'"{clip(leak.value)}", which only the first gave'
    if leak.text != leak.value:
        what = f'the answer that was fetched for the first\'s "{clip(leak.value)}"'
    where = "storage that is not kept for each user" if is_stored else "the skill's memory"
    message = f"A second user is told {what}. It reaches them through {where}."
    if evidence.source is Source.SERVICE_CALL:
        message = (
            f"A second user's question is sent to the back end with {what}, so the answer may "
            f"give it away. It comes from {where}."
        )
    severity, confidence = None, Confidence.MEDIUM if is_stored else Confidence.HIGH
    about = (case.skill.description, giver.intent, step.turn.intent, giver.speech, step.turn.speech)
    if any(case.may_say("shared_on_purpose", text) for text in about if text):
        severity, message = Severity.NOTE, f"{message} That may be meant."
    elif any(find(own, leak.value) for own in case.recording.persona.values() if own):
        severity = Severity.ERROR if _is_personal(case, giver, leak) else None
    elif leak.name in listed_values(giver).values() and step.turn.drew_random:
        confidence = Confidence.LOW  # the first user may only have changed what was left to draw
    return Hit(
        f"{giver.intent or 'launch'} {leak.name}",
        message,
        evidence,
        step,
        confidence,
        severity,
        fix=advice("shared_storage") if is_stored else "",
        cause=f"{where} {step.turn.intent}",
    )


def _quote(turn: Turn, text: str) -> Evidence:
    for part in turn.parts:
        if match := find(text, part.text):
            return Evidence(part.source, part.text, match.span())
    call = asked_with(turn, text)
    assert call is not None
    return quote_value(text, call.sent, call) or quote_call(call)


def _is_personal(case: Case, giver: Turn, leak: Overheard) -> bool:
    return leak.name not in giver.slots or bool(case.says("personal_slot", leak.name))
