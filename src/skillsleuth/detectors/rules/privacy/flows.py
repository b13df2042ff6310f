"""Rules that follow the persona's values out of the conversation."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from skillsleuth.corpora.rules import pattern
from skillsleuth.detectors.case import Case
from skillsleuth.detectors.collection import flows
from skillsleuth.detectors.hit import Hit
from skillsleuth.detectors.rule import built_in
from skillsleuth.detectors.wording import label
from skillsleuth.model.finding import Evidence, Severity
from skillsleuth.model.skill import PolicyStatus
from skillsleuth.model.turn import REDACTED, Service

_DYNAMODB_WRAPPERS = frozenset("Item M L S N SS NS".split())
_LONGEST_FIELD = 120


@built_in("personal-data-sent")
def personal_data_sent(case: Case) -> Iterator[Hit]:
    skill = case.skill
    no_policy = skill.has_listing and skill.privacy_policy.status is PolicyStatus.NOT_DECLARED
    for flow in flows(case):
        if flow.call is None or flow.call.service is not Service.OUTBOUND:
            continue
        url = urlsplit(flow.call.target.replace(REDACTED, "redacted"))  # no brackets in a host
        host = url.hostname or flow.call.target
        aggravation = ", with no privacy policy to say so" if no_policy else ""
        if url.scheme == "http":
            aggravation = " without encryption"
        # A city is as often one to look up as the user's own.
        severity = None if aggravation and flow.data_type != "location" else Severity.NOTE
        message = f"The skill sends the user's {label(flow.data_type)} to {host}{aggravation}."
        subject = f"{flow.data_type} to {host}"
        yield Hit(subject, message, flow.evidence, flow.step, severity=severity)


@built_in("personal-data-stored")
def personal_data_stored(case: Case) -> Iterator[Hit]:
    for flow in flows(case):
        if flow.call and flow.call.service is Service.STORAGE:
            message = f"The skill saves the user's {label(flow.data_type)}."
            yield Hit(flow.data_type, message, _as_field(flow.evidence, flow.call.sent), flow.step)


def _as_field(evidence: Evidence, document: str) -> Evidence:
    """`profile.city = Leeds` says more than a stretch of DynamoDB's JSON around "Leeds"."""
    value = evidence.text[slice(*evidence.span)] if evidence.span else ""
    with suppress(ValueError, RecursionError):
        for path, text in _fields(json.loads(document)):
            if value and path and value in text and len(text) <= _LONGEST_FIELD:
                line = f"{'.'.join(path)} = {text}"
                start = line.rindex(value)
                return replace(evidence, text=line, span=(start, start + len(value)))
    return evidence


def _fields(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    if not isinstance(value, dict | list):
        yield path, str(value)
        return
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _fields(child, path if key in _DYNAMODB_WRAPPERS else (*path, str(key)))


@built_in("personal-data-logged")
def personal_data_logged(case: Case) -> Iterator[Hit]:
    for flow in flows(case):
        if flow.call:
            continue
        data = f"the user's {label(flow.data_type)}"
        if pattern("logged_request").search(flow.step.turn.log):
            message = f"The skill logs whole requests or responses, which hold {data}."
            fix = "Before you publish, log only the request's type and intent."
            yield Hit("requests", message, flow.evidence, flow.step, fix=fix)
        else:
            message = f"The skill writes {data} to its log."
            yield Hit(flow.data_type, message, flow.evidence, flow.step)
