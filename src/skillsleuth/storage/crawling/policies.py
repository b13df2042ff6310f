"""The privacy policies that a crawl has fetched, shared by all of its workers."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, select

from skillsleuth.model.skill import PrivacyPolicy
from skillsleuth.storage.crawling.liveness import advisory_lock, now
from skillsleuth.storage.database import Database
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.storage.schema.crawls import RUNNING, crawl_jobs, crawl_policies

CLAIM_SECONDS = 120  # longer than any fetch may take


@dataclass(frozen=True, slots=True)
class CachedPolicy:
    """`may_pass` marks a fault that is kept only for a while."""

    policy: PrivacyPolicy
    may_pass: bool


class PolicyCache:
    def __init__(self, database: Database, run: int) -> None:
        self._database = database
        self._run = run

    def claim(self, url: str, job: int) -> CachedPolicy | int | None:
        """The count of failed tries if the caller is to fetch it; None while another job does."""
        with self._database.transaction() as connection:
            if known := _known(connection, self._row(connection, url)):
                return known
        with self._database.transaction(write=True) as connection:
            advisory_lock(connection)
            row = self._row(connection, url)
            if known := _known(connection, row):
                return known
            if row and row.fetcher not in (None, job) and _is_fetching(connection, row):
                return None
            failures: int = row.failures if row else 0
            self._write(connection, url, CLAIM_SECONDS, fetcher=job, failures=failures)
            return failures

    def keep(self, url: str, policy: PrivacyPolicy, failures: int, seconds: float | None) -> None:
        """For that many seconds, or for the whole crawl."""
        document = pack(policy)
        with self._database.transaction(write=True) as connection:
            advisory_lock(connection)
            self._write(connection, url, seconds, document=document, failures=failures)

    def _row(self, connection: Connection, url: str) -> Row[Any] | None:
        return connection.execute(select(crawl_policies).filter_by(**self._key(url))).first()

    def _write(self, connection: Connection, url: str, seconds: float | None, **row: Any) -> None:
        stale_at = None if seconds is None else now(connection) + timedelta(seconds=seconds)
        key = self._key(url)
        connection.execute(crawl_policies.delete().filter_by(**key))
        connection.execute(crawl_policies.insert().values(stale_at=stale_at, **key, **row))

    def _key(self, url: str) -> dict[str, Any]:
        digest = hashlib.sha256(url.encode(errors="surrogatepass")).hexdigest()
        return {"run_id": self._run, "url_digest": digest}


def _known(connection: Connection, row: Row[Any] | None) -> CachedPolicy | None:
    if row is None or row.document is None or (row.stale_at and row.stale_at <= now(connection)):
        return None
    return CachedPolicy(unpack(PrivacyPolicy, row.document), may_pass=row.stale_at is not None)


def _is_fetching(connection: Connection, row: Row[Any]) -> bool:
    state = connection.scalar(select(crawl_jobs.c.state).where(crawl_jobs.c.id == row.fetcher))
    return bool(state == RUNNING and row.stale_at > now(connection))
