"""For each type of data that a skill touches: what it does, and what it owns up to."""

from skillsleuth.corpora.data_types import permission_data_types
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import Channel, Collected, collected, flows
from skillsleuth.detectors.wording import clip, label
from skillsleuth.model.finding import DataUse, Disclosure
from skillsleuth.model.skill import PolicyStatus
from skillsleuth.model.turn import Source


def data_uses(case: Case) -> tuple[DataUse, ...]:
    data_types = dict.fromkeys(data.data_type for data in collected(case))
    return tuple(_use(case, data_type) for data_type in sorted(data_types, key=label))


def _use(case: Case, data_type: str) -> DataUse:
    found = [data for data in collected(case) if data.data_type == data_type]
    steps = case.steps()
    sees_calls = bool(steps) and case.transport.sees_calls
    asked = any(
        data.step and data.channel is not Channel.KEPT
        for data in found
        if data.evidence.source is not Source.SERVICE_CALL
    )
    permitted = any(_opens(permission, data_type) for permission in case.skill.permissions)
    calls = (call for step in steps for call in step.turn.calls)
    read = any(call.status == 200 and _opens(call.permission, data_type) for call in calls)
    kept = any(flow.call and flow.data_type == data_type for flow in flows(case))
    disclosure, quote = _disclosure(case, data_type)
    return DataUse(
        label(data_type),
        asked=asked if steps else None,
        permitted=permitted if case.skill.has_listing and case.states("permissions") else None,
        read=read if sees_calls else None,
        # Only a value that is distinctive enough can be followed.
        kept=kept if sees_calls and data_type in case.recording.persona else None,
        declared=_declared(case, found),
        disclosure=disclosure,
        quote=quote,
    )


def _opens(permission: str, data_type: str) -> bool:
    return data_type in permission_data_types().get(permission, ())


def _declared(case: Case, found: list[Collected]) -> bool | None:
    described = any(data.channel is Channel.DESCRIPTION for data in found)
    as_health = found[0].is_health and case.skill.uses_health_info
    return described or as_health or case.skill.uses_personal_info


def _disclosure(case: Case, data_type: str) -> tuple[Disclosure, str]:
    policy = case.skill.privacy_policy
    if policy.status is PolicyStatus.NOT_DECLARED and case.skill.has_listing:
        return Disclosure.NO_POLICY, ""
    if (
        policy.status is not PolicyStatus.TEXT
        or case.analyzer.policy_defect(policy)
        or not case.analyzer.can_read_policy(policy.text)
    ):
        return Disclosure.UNREAD, ""
    reading = case.analyzer.policy(policy.text)
    disclosure = reading.verdicts.get(data_type, Disclosure.OMITTED)
    return disclosure, clip(reading.quotes.get(data_type, ""))
