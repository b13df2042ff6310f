"""What was unusual about a request, which is most often why the skill's code failed on it."""

from collections.abc import Mapping
from typing import Any

from skillsleuth.detectors.wording import clip
from skillsleuth.files.json_shapes import as_list, as_object, dig
from skillsleuth.model.recording import Step


def unusual_request(step: Step) -> str:
    """A clause to end a sentence with, or nothing if the request was an ordinary one."""
    slots = _slots_sent(step)
    for name, slot in slots.items():
        if _is_unlisted(slot):
            value = clip(str(slot.get("value")), 40)
            return f' when {name} is "{value}", which its slot type does not list'
    if step.parent is None and step.turn.intent:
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
