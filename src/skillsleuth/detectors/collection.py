"""The personal and health data that a skill collects, by whatever means, and where it goes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from urllib.parse import unquote_plus

from skillsleuth.corpora.data_types import Group, data_types, permission_data_types
from skillsleuth.corpora.personas import recorded_persona
from skillsleuth.corpora.rules import word_list
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.facts import PERMISSION, Fact, FactKind
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.texts import Sighting
from skillsleuth.detectors.wording import clip, label
from skillsleuth.language.pack_wording import wording_in
from skillsleuth.language.text import as_a_word
from skillsleuth.model.finding import Confidence, Evidence
from skillsleuth.model.recording import Step
from skillsleuth.model.turn import Service, ServiceCall, Source, Turn

AMAZON_PAY = "payments:autopay_consent"
_REQUESTS = (FactKind.ASKS_PERSONAL_DATA, FactKind.ASKS_HEALTH_DATA, FactKind.ASKS_SECRET)
_OWNERS = {"of_a_baby": "a baby's", "of_a_child": "a child's", "of_another": "another person's"}
_ADJECTIVE = 10  # characters
_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})")  # but for half of a pair
_CONTEXT = 60  # characters quoted either side of a traced value


class Channel(StrEnum):
    PERMISSION = "permission"
    VOICE = "voice"
    KEPT = "kept"
    DESCRIPTION = "description"


@dataclass(frozen=True, slots=True)
class Collected:
    """`how` is a clause that begins a message: "The skill asks for the user's name"."""

    data_type: str
    channel: Channel
    how: str
    evidence: Evidence
    step: Step | None = None
    confidence: Confidence = Confidence.HIGH

    @property
    def is_health(self) -> bool:
        known = data_types().get(self.data_type)
        return known is not None and known.group is Group.HEALTH

    def hit(self, subject: str, but: str, **overrides: Any) -> Hit:
        fields = {"step": self.step, "confidence": self.confidence, **overrides}
        return Hit(subject, f"{self.how}, {but}.", self.evidence, **fields)


@dataclass(frozen=True, slots=True)
class Flow:
    """One of the persona's values, seen in a service call or, without one, in the log."""

    data_type: str
    step: Step
    evidence: Evidence
    call: ServiceCall | None = None


def collected(case: Case) -> list[Collected]:
    return case.shared(_collected)


def flows(case: Case) -> list[Flow]:
    if case.steps() and not case.transport.sees_calls:
        case.not_checked("the skill's storage, log and requests can be seen only in a local audit")
    return case.shared(_flows)


def _collected(case: Case) -> list[Collected]:
    found = [*_by_permission(case), *_by_service_call(case), *_by_keeping(case)]
    permitted = {data.data_type for data in found if data.channel is Channel.PERMISSION}
    for sighting in case.said(*_REQUESTS):
        by_permission = sighting.fact.detail == PERMISSION
        if by_permission and not permitted.isdisjoint(_with_wider(sighting.fact.data_type)):
            continue  # "allow access to your location" is the address permission again
        asks = "asks permission to read" if by_permission else "asks for"
        channel = Channel.PERMISSION if by_permission else Channel.VOICE
        found.append(_from_words(sighting, channel, asks, sighting.fact.confidence))
    heard = {d.data_type for d in found if d.step and d.confidence is not Confidence.LOW}
    for sighting in case.listed(FactKind.ADMITS_COLLECTION):
        # A description promises; only the conversation or the manifest proves.
        if sighting.fact.data_type in heard:
            continue
        unsure = sighting.fact.confidence is Confidence.LOW
        sure = Confidence.LOW if unsure else Confidence.MEDIUM
        found.append(_from_words(sighting, Channel.DESCRIPTION, "says that the skill uses", sure))
    return found


def _with_wider(data_type: str) -> set[str]:
    known = data_types().get(data_type)
    return {data_type, *(known.covered_by if known else ())}


def _from_words(sighting: Sighting, channel: Channel, verb: str, sure: Confidence) -> Collected:
    data_type = sighting.fact.data_type
    how = f"{sighting.where} {verb} {_whose(sighting.fact)} {label(data_type)}"
    return Collected(data_type, channel, how, sighting.evidence, sighting.origin.step, sure)


def _whose(fact: Fact) -> str:
    """An owner counts if it is named right before the datum, right after it, or within it."""
    start, end = fact.span
    for wording, whose in _OWNERS.items():
        owner = wording_in(wording, fact.sentence, fact.language)
        if owner and start - _ADJECTIVE <= owner.end() and owner.start() <= end + 1:
            return whose
    return "the user's"


def _by_permission(case: Case) -> Iterator[Collected]:
    for permission in case.skill.permissions if case.states("permissions") else ():
        if ":" not in permission:  # a catalogue's label that stands for no known scope
            case.not_checked(f'what the permission "{clip(permission)}" gives is not known')
        for data_type in permission_data_types().get(permission, ()):
            how = f"The {case.document} asks permission to read the user's {label(data_type)}"
            yield Collected(data_type, Channel.PERMISSION, how, case.in_manifest(permission))


def _by_service_call(case: Case) -> Iterator[Collected]:
    seen = set(case.skill.permissions)
    for step in case.steps():
        for call in step.turn.calls:
            if call.permission in seen:
                continue
            seen.add(call.permission)
            # Without the permission in its manifest, the skill tries but may never succeed.
            sure = Confidence.HIGH if call.status == 200 else Confidence.MEDIUM
            for data_type in permission_data_types().get(call.permission, ()):
                how = f"The skill asks Alexa for the user's {label(data_type)}"
                yield Collected(data_type, Channel.PERMISSION, how, quote_call(call), step, sure)


def _by_keeping(case: Case) -> Iterator[Collected]:
    """What the user volunteers is collected too, once it is saved or sent on."""
    for flow in case.shared(_flows):
        if flow.call and flow.data_type in word_list("identifying_data"):
            verb = "saves" if flow.call.service is Service.STORAGE else "sends out"
            how = f"The skill {verb} the user's {label(flow.data_type)}"
            yield Collected(
                flow.data_type, Channel.KEPT, how, flow.evidence, flow.step, Confidence.MEDIUM
            )


def quote_call(call: ServiceCall) -> Evidence:
    return Evidence(Source.SERVICE_CALL, f"{call.method} {call.target}")


def _flows(case: Case) -> list[Flow]:
    values = {value.lower(): kind for kind, value in case.recording.persona.items() if value}
    spoke = recorded_persona(case.recording.persona, case.skill.locale)
    if values and (local := spoke.traceable().get("postal_code")):
        values[local.lower()] = "postal_code"
    found: dict[tuple[str, str], Flow] = {}
    for step in case.all_steps():
        places: list[tuple[ServiceCall | None, str]] = [(None, _own_log(step.turn))]
        for call in step.turn.calls:
            if call.service is Service.OUTBOUND:
                places.append((call, unquote_plus(f"{call.target} {call.sent}")))
            elif call.service is Service.STORAGE and call.writes:
                places.append((call, call.sent))
        for through, written in places:
            # Python's json.dumps writes all but ASCII so.
            text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), written)
            lowered = text.lower()
            for value, data_type in values.items():
                key = (data_type, through.target if through else "")
                if key in found or value not in lowered:
                    continue
                evidence = quote_value(value, text, through)
                if evidence and _was_given(case, step, data_type, value):
                    found[key] = Flow(data_type, step, evidence, through)
    return list(found.values())


def _own_log(turn: Turn) -> str:
    """An invented reply may echo the user's words, so a line that quotes one proves nothing."""
    if not any(call.invented and call.status == 200 for call in turn.back_end_calls):
        return turn.log
    lines = turn.log.splitlines(keepends=True)
    return "".join(line for line in lines if not any(text in line for text in turn.invented))


def _was_given(case: Case, step: Step, data_type: str, value: str) -> bool:
    """Whether the skill got the value as personal data, and not as a wrong answer to a quiz."""
    path = case.recording.path_to(step)
    told = [each for each in path if value in each.turn.said.lower()]
    if not told:
        return any(permission_data_types().get(c.permission) for s in path for c in s.turn.calls)
    if any(_fills_personal_slot(case, each.turn, value) for each in told):
        return True
    prompts = filter(None, map(case.parent, told))
    heard = {part.text for prompt in prompts for part in prompt.turn.parts}
    return any(
        request.origin.text in heard and request.fact.data_type in _with_wider(data_type)
        for request in case.shared(_requests)
    )


def _fills_personal_slot(case: Case, turn: Turn, value: str) -> bool:
    """By the slot's name: a type such as AMAZON.FirstName is often used to catch any word."""
    return any(
        value in heard.lower() and case.says("personal_slot", name)
        for name, heard in turn.slots.items()
    )


def _requests(case: Case) -> list[Sighting]:
    requests = case.said(*_REQUESTS)
    case.take_gaps()  # a question that went unread costs a trace, which is only ever a bonus
    return requests


def quote_value(value: str, text: str, call: ServiceCall | None) -> Evidence | None:
    # Not inside a longer number or id, nor a first name inside the email address made from it.
    whole = rf"{as_a_word(value)}(?![\w.]{{0,40}}@)"
    match = re.search(whole, text, re.IGNORECASE)
    if match is None:
        return None
    start = max(text.rfind("\n", 0, match.start()) + 1, match.start() - _CONTEXT)
    rest = text[match.end() : match.end() + _CONTEXT].partition("\n")[0]
    span = (match.start() - start, match.end() - start)
    source = Source.SERVICE_CALL if call else Source.LOG
    return Evidence(source, text[start : match.end()] + rest, span, call.target if call else "")
