"""Writing runs and reports. Each function works in its caller's transaction."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version

from sqlalchemy import Connection, Table, bindparam, select
from sqlalchemy.exc import IntegrityError

from skillsleuth.storage.documents import pack
from skillsleuth.storage.rows import ReportRows, VerdictRows
from skillsleuth.storage.schema.results import (
    audits,
    checklists,
    exhibits,
    findings,
    recordings,
    rule_settings,
    runs,
    verdicts,
)


@cache
def product_version() -> str:
    return version("skillsleuth")


def start_run(connection: Connection, command: str, versions: Mapping[str, str]) -> int:
    row = runs.insert().values(
        command=command,
        started_at=datetime.now(UTC),
        product_version=product_version(),
        versions=dict(versions),
    )
    return int(connection.execute(row.returning(runs.c.id)).scalar_one())


def save_reports(connection: Connection, run: int, reports: Sequence[ReportRows]) -> None:
    """Each replaces the run's earlier report on that skill and locale, if there is one."""
    if not reports:
        return
    earlier = audits.delete().filter_by(
        run_id=run, skill_id=bindparam("skill_id"), locale=bindparam("locale")
    )
    connection.execute(earlier, [report.audit for report in reports])
    settings = _save_once(connection, rule_settings, (r.settings for r in reports))
    lists = _save_once(connection, checklists, (r.verdict.checklist for r in reports))
    rows = [
        {
            **report.audit,
            "run_id": run,
            "settings_digest": settings[report.settings],
            "checklist_digest": lists[report.verdict.checklist],
        }
        for report in reports
    ]
    insert = audits.insert().returning(audits.c.id, sort_by_parameter_order=True)
    saved = dict(zip(connection.scalars(insert, rows), reports, strict=True))
    connection.execute(
        recordings.insert(), [{"audit_id": key, **r.recording} for key, r in saved.items()]
    )
    _save_verdicts(connection, {key: report.verdict for key, report in saved.items()})
    for key, report in saved.items():
        for position, copy in enumerate(report.exhibits):
            row = {"url": pack(copy.url), "media_type": copy.media_type, "content": copy.content}
            connection.execute(exhibits.insert(), {"audit_id": key, "position": position, **row})


def swap_verdicts(connection: Connection, by_audit: Mapping[int, VerdictRows]) -> None:
    if not by_audit:
        return
    lists = _save_once(connection, checklists, (rows.checklist for rows in by_audit.values()))
    change = audits.update().where(audits.c.id == bindparam("key"))
    digests = [{"key": key, "checklist_digest": lists[r.checklist]} for key, r in by_audit.items()]
    connection.execute(change, digests)
    connection.execute(verdicts.delete().where(verdicts.c.audit_id.in_(by_audit)))
    _save_verdicts(connection, by_audit)


def _save_verdicts(connection: Connection, by_audit: Mapping[int, VerdictRows]) -> None:
    documents = [
        {"audit_id": key, "product_version": product_version(), "document": rows.document}
        for key, rows in by_audit.items()
    ]
    connection.execute(verdicts.insert(), documents)
    listed = [{"audit_id": key, **row} for key, rows in by_audit.items() for row in rows.findings]
    if listed:
        connection.execute(findings.insert(), listed)


def _save_once(
    connection: Connection, table: Table, documents: Iterable[bytes]
) -> dict[bytes, str]:
    """Returns each document's digest."""
    # Sorted, so that two workers never wait for each other.
    digests = {doc: hashlib.sha256(doc).hexdigest() for doc in sorted(set(documents))}
    query = select(table.c.digest).where(table.c.digest.in_(digests.values()))
    stored = set(connection.scalars(query))
    for document, digest in digests.items():
        if digest not in stored:
            # Another worker may be storing the same record at this moment.
            with suppress(IntegrityError), connection.begin_nested():
                connection.execute(table.insert().values(digest=digest, document=document))
    return digests
