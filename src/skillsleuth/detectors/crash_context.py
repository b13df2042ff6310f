"""What was unusual about a request, which is most often why the skill's code failed on it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from skillsleuth.corpora.slots import odd_shapes
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.missing_values import missing_values
from skillsleuth.detectors.wording import clip
from skillsleuth.files.json_shapes import as_list, as_object, as_text, dig
from skillsleuth.model.interaction import CONJUNCTION_SLOT, NO_NUMBER, PLAYER_INTENTS, Slot
from skillsleuth.model.recording import Purpose, Step
from skillsleuth.model.turn import Fault
from skillsleuth.model.twist import NewMembers, SlotAs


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
        and not (step.turn.faults or any(missing_values(case, step.turn.speech)))
    }


def _starting_point(case: Case, step: Step) -> object:
    parent = case.parent(step)
    return step.turn.intent, step.scenario, parent and repr(parent.turn.attributes)


def unusual_request(step: Step, *, is_opening: bool) -> str:
    """A clause to end a sentence with, or nothing if the request was an ordinary one."""
    slots = _slots_sent(step)
    if unlisted := next((name for name, slot in slots.items() if _is_unlisted(slot)), None):
        return _when_unlisted(unlisted, slots[unlisted])
    if is_opening:
        return " when it opens the session"
    if slots and not any(map(_is_filled, slots.values())):
        return f" when {next(iter(slots))} is empty" if len(slots) == 1 else " with no slot filled"
    return ""


class Oddity(NamedTuple):
    """A clause to end a sentence with, and the key of the advice for it."""

    clause: str
    advice: str


def oddity_behind(case: Case, step: Step, fault: Fault) -> Oddity | None:
    """What set the request apart, unless ordinary requests fail in the same way."""
    is_common = (step.turn.intent, fault.code, fault.location) in case.shared(_ordinary_faults)
    return None if is_common or fault.request else _oddity(case, step)


def is_seldom_sent(case: Case, step: Step) -> bool:
    """Whether the dialogue has a slot that Alexa is not sure to send so: a warning at most."""
    turns = [each.turn for each in case.recording.path_to(step)]
    twists = (twist for turn in turns for twist in turn.twists)
    is_emptied = any(isinstance(twist, SlotAs) and not twist.value for twist in twists)
    return is_emptied or any(NO_NUMBER in turn.slots.values() for turn in turns)


def is_unlisted_command(case: Case, step: Step) -> bool:
    """Whether it is one of the player's, which reached the skill though its model lacks it."""
    name, model = step.turn.intent or "", case.skill.model
    is_command = name in PLAYER_INTENTS and name != "AMAZON.CancelIntent"
    return is_command and model is not None and model.intent(name) is None


def _ordinary_faults(case: Case) -> set[object]:
    failed = (step for step in case.recording.steps if step.turn.threw)
    return {
        (step.turn.intent, fault.code, fault.location)
        for step in failed
        if not _oddity(case, step)
        for fault in step.turn.faults
    }


def _oddity(case: Case, step: Step) -> Oddity | None:
    if NewMembers() in step.turn.twists:
        return Oddity(" when the request has properties that are new to it", "new_members")
    model, slots = case.skill.model, _slots_sent(step)
    intent = model.intent(step.turn.intent or "") if model else None
    for declared in intent.slots if intent else ():
        if odd := _odd_value(declared, as_object(slots.get(declared.name))):
            return odd
    emptied = [twist.slot for twist in step.turn.twists if isinstance(twist, SlotAs)]
    empty = [name for name in emptied or slots if not _is_filled(slots.get(name, {}))]
    if empty and step.purpose is Purpose.BAD_VALUE and (emptied or len(empty) == 1):
        return Oddity(f" when {empty[0]} is empty", "empty_slot")
    return None


def _odd_value(declared: Slot, slot: Mapping[str, Any]) -> Oddity | None:
    name, value = declared.name, as_text(slot.get("value"))
    if _is_unlisted(slot):
        return Oddity(_when_unlisted(name, slot), "unlisted_value")
    if dig(slot, "slotValue.type") == "List":
        return Oddity(f" when {name} has several values", "several_values")
    if shape := next((each for each in odd_shapes(declared.type) if each.fits(value)), None):
        return Oddity(f' when {name} is "{value}", {shape.meaning}', "odd_value")
    authorities = as_list(dig(slot, "resolutions.resolutionsPerAuthority"))
    meant = [as_text(dig(v, "value.name")) for a in authorities for v in as_list(dig(a, "values"))]
    if meant and value.lower() not in map(str.lower, meant):
        said = f'"{clip(value, 40)}", another word for "{clip(meant[0], 40)}"'
        return Oddity(f" when {name} is {said}", "synonym")
    return None


def _when_unlisted(name: str, slot: Mapping[str, Any]) -> str:
    value = clip(str(slot.get("value")), 40)
    return f' when {name} is "{value}", which its slot type does not list'


def _is_filled(slot: Mapping[str, Any]) -> bool:
    return bool(slot.get("value") or slot.get("slotValue"))


def has_unlisted_value(step: Step) -> bool:
    return any(map(_is_unlisted, _slots_sent(step).values()))


def _slots_sent(step: Step) -> Mapping[str, Mapping[str, Any]]:
    request = step.turn.payloads[0].request if step.turn.payloads else {}
    slots = as_object(dig(request, "intent.slots"))
    return {name: as_object(slot) for name, slot in slots.items() if name != CONJUNCTION_SLOT}


def _is_unlisted(slot: Mapping[str, Any]) -> bool:
    authorities = as_list(dig(slot, "resolutions.resolutionsPerAuthority"))
    return {dig(each, "status.code") for each in authorities} == {"ER_SUCCESS_NO_MATCH"}
