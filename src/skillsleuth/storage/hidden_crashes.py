"""The crashes that dismissed and ignored findings have stood for, so that a new one is shown."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, select

from skillsleuth.model.finding import Crash, Verdict
from skillsleuth.model.recording import Recording
from skillsleuth.storage.documents import unpack
from skillsleuth.storage.queries import DISMISSED
from skillsleuth.storage.schema.results import audits, findings, recordings, verdicts


def hidden_crashes(
    connection: Connection, skills: Collection[str], ignored: Collection[str]
) -> dict[str, tuple[Crash, ...]]:
    """As digests, by fingerprint. Code moves, so each message has only its latest places."""
    key = findings.c.fingerprint
    query = (
        select(key, findings.c.position, verdicts.c.audit_id, verdicts.c.document)
        .join(verdicts, verdicts.c.audit_id == findings.c.audit_id)
        .join(audits, audits.c.id == findings.c.audit_id)
        .where(audits.c.skill_id.in_(skills), findings.c.rule == "skill-error")
        .where(key.in_(DISMISSED) | key.in_(ignored))
        .order_by(audits.c.id.desc())
    )
    hidden: dict[str, tuple[Crash, ...]] = {}
    for row in connection.execute(query).all():
        later = hidden.get(row.fingerprint, ())
        messages = {crash.message for crash in later}
        crashes = (crash.digested() for crash in _crashes(connection, row))
        earlier = (crash for crash in dict.fromkeys(crashes) if crash.message not in messages)
        hidden[row.fingerprint] = (*later, *earlier)
    return hidden


def _crashes(connection: Connection, row: Any) -> list[Crash]:
    finding = unpack(Verdict, row.document).all_findings[row.position]
    if finding.members or finding.step is None or not finding.evidence.location:
        return [crash for member in finding.members for crash in member.crashes]
    # An earlier release listed only one, but its recording has the intent's others.
    query = select(recordings.c.document).filter_by(audit_id=row.audit_id)
    steps = unpack(Recording, connection.execute(query).scalar_one()).steps
    turns = (step.turn for step in steps if step.turn.intent == steps[finding.step].turn.intent)
    faults = (fault for turn in turns for fault in turn.faults if fault.location)
    messages = {str(fault.location): fault.message for fault in faults}
    messages[str(finding.evidence.location)] = finding.evidence.text
    return [Crash(place, message) for place, message in messages.items()]
