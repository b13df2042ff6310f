"""A report as rows. Each function works in its caller's transaction."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version

from sqlalchemy import ColumnElement, Connection, Table, and_, select
from sqlalchemy.exc import IntegrityError

from skillsleuth.model.filter import finding_words, skill_words
from skillsleuth.model.finding import SkillReport, Verdict
from skillsleuth.model.rules import RuleSettings
from skillsleuth.model.run import Checklist
from skillsleuth.model.skill import Skill
from skillsleuth.storage.documents import pack
from skillsleuth.storage.schema.results import audits, checklists, findings, rule_settings, verdicts


@cache
def product_version() -> str:
    return version("skillsleuth")


def is_audit(run: int, skill: Skill) -> ColumnElement[bool]:
    return and_(
        audits.c.run_id == run, audits.c.skill_id == skill.id, audits.c.locale == skill.locale
    )


def save_audit(
    connection: Connection, run: int, report: SkillReport, settings: RuleSettings
) -> int:
    """All but the recording. Returns the audit's key."""
    skill = report.recording.skill
    connection.execute(audits.delete().where(is_audit(run, skill)))
    row = {
        "run_id": run,
        "skill_id": skill.id,
        "locale": skill.locale,
        "name": skill.name,
        "platform": skill.platform.value,
        "category": skill.category,
        "developer": skill.developer,
        "status": report.recording.status.value,
        "seed": report.recording.method.seed,
        "words": skill_words(skill),
        "settings_digest": _save_once(connection, rule_settings, settings),
        "checklist_digest": _save_once(connection, checklists, Checklist.of(report.verdict)),
    }
    audit: int = connection.execute(audits.insert().returning(audits.c.id), row).scalar_one()
    _save_verdict(connection, audit, report.verdict)
    return audit


def replace_verdict(connection: Connection, run: int, skill: Skill, verdict: Verdict) -> None:
    checklist = _save_once(connection, checklists, Checklist.of(verdict))
    change = audits.update().where(is_audit(run, skill)).values(checklist_digest=checklist)
    audit = connection.execute(change.returning(audits.c.id)).scalar_one()
    connection.execute(verdicts.delete().where(verdicts.c.audit_id == audit))
    _save_verdict(connection, audit, verdict)


def _save_verdict(connection: Connection, audit: int, verdict: Verdict) -> None:
    row = {"audit_id": audit, "product_version": product_version(), "document": pack(verdict)}
    connection.execute(verdicts.insert(), row)
    every = [*verdict.findings, *(hidden.finding for hidden in verdict.suppressed)]
    rows = [
        {
            "audit_id": audit,
            "position": position,
            "rule": finding.rule,
            "severity": finding.severity.value,
            "fingerprint": finding.fingerprint,
            "suppressed": position >= len(verdict.findings),
            "depth": len(finding.reproduce),
            "words": finding_words(finding),
        }
        for position, finding in enumerate(every)
    ]
    if rows:
        connection.execute(findings.insert(), rows)


def _save_once(connection: Connection, table: Table, record: object) -> str:
    document = pack(record)
    digest = hashlib.sha256(document).hexdigest()
    if not connection.scalar(select(table.c.digest).where(table.c.digest == digest)):
        # Another worker may be storing the same record at this moment.
        with suppress(IntegrityError), connection.begin_nested():
            connection.execute(table.insert().values(digest=digest, document=document))
    return digest
