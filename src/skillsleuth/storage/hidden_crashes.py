"""The crashes that dismissed and ignored findings have stood for, so that a new one is shown."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, select

from skillsleuth.model.finding import Crash, Verdict
from skillsleuth.model.recording import Recording
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage.documents import unpack
from skillsleuth.storage.queries import DISMISSED
from skillsleuth.storage.schema.results import audits, findings, recordings, rule_settings, verdicts


def hidden_crashes(
    connection: Connection, skills: Collection[str], ignored: Collection[str]
) -> dict[str, tuple[Crash, ...]]:
    """As digests, by fingerprint. Code moves, so each message has only its latest places."""
    key = findings.c.fingerprint
    query = (
        select(findings, audits.c.run_id, audits.c.settings_digest)
        .join(audits, audits.c.id == findings.c.audit_id)
        .where(audits.c.skill_id.in_(skills), findings.c.rule == "skill-error")
        .where(key.in_(DISMISSED) | key.in_(ignored))
        .order_by(key, audits.c.id.desc())
    )
    hidden: dict[str, tuple[Crash, ...]] = {}
    for fingerprint, rows in groupby(connection.execute(query).all(), lambda row: row.fingerprint):
        latest: dict[Crash, None] = {}
        for crashes in _history(connection, rows):
            messages = {crash.message for crash in latest}
            latest |= dict.fromkeys(crash for crash in crashes if crash.message not in messages)
        hidden[fingerprint] = tuple(latest)
    return hidden


def _history(connection: Connection, rows: Iterable[Any]) -> Iterator[Iterable[Crash]]:
    """Each audit's, going back to a run whose settings hold those of all runs before it."""
    for _, of_run in groupby(rows, lambda row: row.run_id):
        for row in of_run:
            yield [crash.digested() for crash in _crashes(connection, row)]
        query = select(rule_settings.c.document).filter_by(digest=row.settings_digest)
        settings = unpack(RuleSettings, connection.execute(query).scalar_one())
        if row.fingerprint in settings.hidden:
            yield settings.hidden[row.fingerprint]
            return


def _crashes(connection: Connection, row: Any) -> list[Crash]:
    query = select(verdicts.c.document).filter_by(audit_id=row.audit_id)
    finding = unpack(Verdict, connection.execute(query).scalar_one()).all_findings[row.position]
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
