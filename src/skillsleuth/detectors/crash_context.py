"""What was unusual about a request, which is most often why the skill's code failed on it."""

from collections.abc import Mapping
from typing import Any

from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.wording import clip
from skillsleuth.files.json_shapes import as_list, as_object, dig
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Fault


def only_at_opening(case: Case, step: Step, fault: Fault) -> bool:
    """Whether an intent failed as the first request of all, and works later for a like user."""
    intent = step.turn.intent
    if step.parent is not None or not intent or fault.request:
        return False
    return (intent, step.scenario) in case.shared(_intents_that_work_later)


def _intents_that_work_later(case: Case) -> set[object]:
    later = (step for step in case.recording.steps if step.parent is not None)
    # One that stopped at a gap of ours got further than it does at the opening.
    return {
        (step.turn.intent, step.scenario)
        for step in later
        if step.turn.payloads
        and not any(f.is_failure and not (f.excuse or f.request) for f in step.turn.faults)
    }


def is_due_to_the_value(case: Case, step: Step) -> bool:
    """Whether a wrong or missing slot value is all that sets it apart from a turn that went well.

    An invented reply of an earlier turn is then not to blame.
    """
    is_odd = step.purpose is Purpose.BAD_VALUE or not step.turn.slots
    if not is_odd or step.id in case.transcript.after_other_reply:
        return False
    if any(call.invented and call.heeded for call in step.turn.calls):
        return False
    return _starting_point(case, step) in case.shared(_starting_points_that_work)


def _starting_points_that_work(case: Case) -> set[object]:
    return {
        _starting_point(case, step)
        for step in case.transcript.steps
        if step.turn.slots
        and step.purpose is not Purpose.BAD_VALUE
        and not (step.turn.faults or pattern("code").search(step.turn.speech))
    }


def _starting_point(case: Case, step: Step) -> object:
    parent = case.parent(step)
    return step.turn.intent, step.scenario, parent and repr(parent.turn.attributes)


def unusual_request(step: Step, *, is_opening: bool) -> str:
    """A clause to end a sentence with, or nothing if the request was an ordinary one."""
    slots = _slots_sent(step)
    for name, slot in slots.items():
        if _is_unlisted(slot):
            value = clip(str(slot.get("value")), 40)
            return f' when {name} is "{value}", which its slot type does not list'
    if is_opening:
        return " when it opens the session"
    if slots and not any(slot.get("value") or slot.get("slotValue") for slot in slots.values()):
        return f" when {next(iter(slots))} is empty" if len(slots) == 1 else " with no slot filled"
    return ""


def has_unlisted_value(step: Step) -> bool:
    return any(map(_is_unlisted, _slots_sent(step).values()))


def _slots_sent(step: Step) -> Mapping[str, Mapping[str, Any]]:
    request = step.turn.payloads[0].request if step.turn.payloads else {}
    return as_object(dig(request, "intent.slots"))


def _is_unlisted(slot: Mapping[str, Any]) -> bool:
    authorities = as_list(dig(slot, "resolutions.resolutionsPerAuthority"))
    return {dig(each, "status.code") for each in authorities} == {"ER_SUCCESS_NO_MATCH"}
