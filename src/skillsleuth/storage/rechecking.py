"""Replacing all of a run's verdicts, or none.

The new ones wait in a file without a name, which no kill can leave behind. The database is locked
only at the end, for the one transaction that stores them.
"""

import errno
import hashlib
import pickle
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import IO, Any, NamedTuple

from sqlalchemy import Connection, Row, Select, func, select

from skillsleuth.model.errors import InputError, SkillSleuthError
from skillsleuth.model.finding import Verdict, with_status
from skillsleuth.model.recording import Recording, Status
from skillsleuth.model.rules import RuleSettings
from skillsleuth.storage import saving
from skillsleuth.storage.database import Database
from skillsleuth.storage.rows import VerdictRows, verdict_rows
from skillsleuth.storage.schema.results import audits, recordings, rule_settings, runs, verdicts

_BATCH = 50
_UNTOUCHED = "the stored verdicts are as they were"


@dataclass(frozen=True, slots=True)
class VerdictChanges:
    """How many findings appeared, and how many went."""

    new: int
    gone: int


class _Staged(NamedTuple):
    """`seen` is a digest of what was stored when it was judged. No `rows` if that still holds."""

    seen: bytes
    rows: VerdictRows | None
    status: Status


def replace_verdicts(
    database: Database,
    run: int,
    keys: Sequence[int],
    judge: Callable[[Recording, RuleSettings], Verdict],
    versions: Callable[[], Mapping[str, str]],
) -> VerdictChanges:
    """`judge` gets each audit's recording and settings, and `versions` is asked after the last."""
    batches = [keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH)]
    with _staging_file() as staging:
        try:
            changes = _stage(database, batches, judge, staging)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(_UNTOUCHED) from None
        staging.seek(0)
        judged_with = versions()
        with database.transaction(write=True) as connection:
            # First, so that two rechecks of one run take turns on PostgreSQL too.
            query = select(runs.c.versions).where(runs.c.id == run).with_for_update(key_share=True)
            merged = {**connection.execute(query).scalar_one(), **judged_with}
            connection.execute(runs.update().where(runs.c.id == run).values(versions=merged))
            for _ in batches:
                if not _store(connection, pickle.load(staging)):
                    raise _overtaken(database)
    return changes


def verdict_digests(database: Database, run: int) -> dict[int, bytes]:
    """By audit. A reader holds no lock, so it compares these to tell that it was overtaken."""
    query = select(audits.c.id, verdicts.c.document).join(verdicts).where(audits.c.run_id == run)
    with database.transaction() as connection:
        rows = connection.execute(query.execution_options(yield_per=1000))
        return {row.id: hashlib.sha256(row.document).digest() for row in rows}


def _stage(
    database: Database,
    batches: Sequence[Sequence[int]],
    judge: Callable[[Recording, RuleSettings], Verdict],
    staging: IO[bytes],
) -> VerdictChanges:
    @lru_cache(maxsize=16)
    def settings(digest: str) -> RuleSettings:
        query = select(rule_settings.c.document).filter_by(digest=digest)
        return database.unpack(RuleSettings, database.value(query))

    new = gone = 0
    for batch in batches:
        more = recordings.c.document.label("recording"), audits.c.settings_digest
        found = {row.id: row for row in database.rows(_stored(batch).add_columns(*more))}
        if len(found) < len(batch):
            raise _overtaken(database)
        staged = {}
        for key in batch:
            row = found[key]
            recording = database.unpack(Recording, row.recording)
            verdict = judge(recording, settings(row.settings_digest))
            rows = verdict_rows(verdict)
            is_same = rows.document == row.verdict
            earlier = verdict if is_same else database.unpack(Verdict, row.verdict)
            is_current = is_same and row.product_version == saving.product_version()
            status = with_status(recording, verdict.failed).status
            staged[key] = _Staged(_digest(row), None if is_current else rows, status)
            before, after = _fingerprints(earlier), _fingerprints(verdict)
            new, gone = new + len(after - before), gone + len(before - after)
        pickle.dump(staged, staging)
    return VerdictChanges(new, gone)


def _store(connection: Connection, staged: Mapping[int, _Staged]) -> bool:
    """False if another command has replaced any of them since it was read."""
    now = {row.id: _digest(row) for row in connection.execute(_stored(list(staged)))}
    if now != {key: each.seen for key, each in staged.items()}:
        return False
    saving.swap_verdicts(connection, {key: rows for key, (_, rows, _) in staged.items() if rows})
    for status in Status:  # a rule may have failed, or been mended
        keys = [key for key, each in staged.items() if each.status is status]
        is_stale = audits.c.id.in_(keys) & (audits.c.status != status.value)
        connection.execute(audits.update().where(is_stale).values(status=status.value))
    return True


def _stored(keys: Sequence[int]) -> Select[Any]:
    size = func.length(recordings.c.document).label("size")
    return (
        select(audits.c.id, verdicts.c.document.label("verdict"), verdicts.c.product_version, size)
        .join(verdicts, verdicts.c.audit_id == audits.c.id)
        .join(recordings, recordings.c.audit_id == audits.c.id)
        .where(audits.c.id.in_(keys))
    )


def _digest(row: Row[Any]) -> bytes:
    """With the recording's size, since SQLite may give a new audit the key of one it replaces."""
    return hashlib.sha256(b"%d %b" % (row.size, row.verdict)).digest()


def _fingerprints(verdict: Verdict) -> set[str]:
    return {finding.fingerprint for finding in verdict.findings}


def _overtaken(database: Database) -> SkillSleuthError:
    return SkillSleuthError(
        f"{database.name}: another command changed this run while it was being judged, so no new "
        "verdict was stored. Run it again"
    )


@contextmanager
def _staging_file() -> Iterator[IO[bytes]]:
    try:
        with tempfile.TemporaryFile() as file:
            yield file
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError(
            f"the disk that holds {tempfile.gettempdir()} is full; {_UNTOUCHED}"
        ) from error
