"""The reviews table. Stored verdicts stay as judged: reviews are laid over them when read."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from typing import get_args

from sqlalchemy import Connection, select
from sqlalchemy.exc import IntegrityError

from skillsleuth.model.errors import InputError
from skillsleuth.model.review import Review, ReviewState
from skillsleuth.storage.schema.base import storable
from skillsleuth.storage.schema.results import findings, reviews


def read_reviews(connection: Connection, fingerprints: Collection[str] | None) -> dict[str, Review]:
    query = select(reviews)
    if fingerprints is not None:
        query = query.where(reviews.c.fingerprint.in_(fingerprints))
    return {
        row.fingerprint: Review(row.state, row.note, row.reviewed_at)
        for row in connection.execute(query)
    }


def write_review(
    connection: Connection, fingerprint: str, state: ReviewState | None, note: str
) -> None:
    if state is None:
        connection.execute(reviews.delete().where(reviews.c.fingerprint == fingerprint))
        return
    if state not in get_args(ReviewState):
        raise InputError(f'a finding can be confirmed or dismissed, not "{state}"')
    known = select(findings.c.audit_id).where(findings.c.fingerprint == fingerprint).limit(1)
    if connection.scalar(known) is None:
        raise InputError(f"no stored finding has the fingerprint {fingerprint}")
    values = {"state": state, "note": storable(note.strip()), "reviewed_at": datetime.now(UTC)}
    with suppress(IntegrityError), connection.begin_nested():
        connection.execute(reviews.insert().values(fingerprint=fingerprint, **values))
        return
    connection.execute(reviews.update().where(reviews.c.fingerprint == fingerprint).values(values))
