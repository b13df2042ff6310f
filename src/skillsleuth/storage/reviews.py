"""The reviews table. Stored verdicts stay as judged: reviews are laid over them when read.

A review that another has replaced stays in the table, for `undo`. Its key is the fingerprint, a
space and a number, which no finding has.
"""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any, get_args

from sqlalchemy import ColumnElement, Connection, Row, select

from skillsleuth.model.errors import InputError
from skillsleuth.model.review import Review, ReviewState, stamp
from skillsleuth.storage.database import Database
from skillsleuth.storage.schema.base import storable
from skillsleuth.storage.schema.results import findings, reviews

_key = reviews.c.fingerprint
_IS_REPLACED = _key.contains(" ")


class StaleReviewError(InputError):
    """The review has changed since the one who decides last saw it."""


def read_reviews(connection: Connection, fingerprints: Collection[str] | None) -> dict[str, Review]:
    query = select(reviews).where(~_IS_REPLACED if fingerprints is None else _key.in_(fingerprints))
    return {row.fingerprint: _review(row) for row in connection.execute(query)}


def write_review(
    connection: Connection, fingerprint: str, state: ReviewState | None, note: str
) -> None:
    """None forgets every review of the finding."""
    if state is None:
        connection.execute(reviews.delete().where((_key == fingerprint) | _replaced(fingerprint)))
        return
    if state not in get_args(ReviewState):
        raise InputError(f'a finding can be confirmed or dismissed, not "{state}"')
    if _current(connection, fingerprint):
        place = len(_earlier_keys(connection, fingerprint))
        _rename(connection, fingerprint, f"{fingerprint} {place:09}")
    values = {"state": state, "note": _tidied(note), "reviewed_at": datetime.now(UTC)}
    connection.execute(reviews.insert().values(fingerprint=fingerprint, **values))


def decide(
    database: Database, fingerprint: str, state: ReviewState, note: str, seen: str | None
) -> None:
    """`seen` is the stamp of the review that this one is meant to replace; None for any."""
    with database.transaction(write=True) as connection:
        current = _current(connection, fingerprint)
        if not current or (current.state, current.note) != (state, _tidied(note)):
            _check(current, seen)
            write_review(connection, fingerprint, state, note)


def undo(database: Database, fingerprint: str, seen: str | None) -> None:
    """Go back to the review before this one, or to none."""
    with database.transaction(write=True) as connection:
        _check(_current(connection, fingerprint), seen)
        connection.execute(reviews.delete().where(_key == fingerprint))
        if earlier := _earlier_keys(connection, fingerprint):
            _rename(connection, max(earlier), fingerprint)


def earlier_reviews(database: Database, fingerprints: Collection[str]) -> dict[str, Review]:
    """What `undo` would bring back."""
    rows = database.rows(select(reviews).where(_IS_REPLACED).order_by(_key))
    latest = {row.fingerprint.rpartition(" ")[0]: row for row in rows}
    return {key: _review(latest[key]) for key in fingerprints if key in latest}


def _current(connection: Connection, fingerprint: str) -> Review | None:
    """Locks the finding, so that its reviewers take turns on PostgreSQL too."""
    known = select(findings.c.audit_id).filter_by(fingerprint=fingerprint)
    if connection.scalar(known.order_by(findings.c.audit_id).limit(1).with_for_update()) is None:
        raise InputError(f"no stored finding has the fingerprint {fingerprint}")
    return read_reviews(connection, [fingerprint]).get(fingerprint)


def _check(current: Review | None, seen: str | None) -> None:
    if seen is not None and seen != stamp(current):
        raise StaleReviewError("this finding's review was changed in another window")


def _replaced(fingerprint: str) -> ColumnElement[bool]:
    return _key.startswith(f"{fingerprint} ", autoescape=True)


def _earlier_keys(connection: Connection, fingerprint: str) -> list[str]:
    return list(connection.scalars(select(_key).where(_replaced(fingerprint))))


def _rename(connection: Connection, old: str, new: str) -> None:
    connection.execute(reviews.update().filter_by(fingerprint=old).values(fingerprint=new))


def _review(row: Row[Any]) -> Review:
    return Review(row.state, row.note, row.reviewed_at)


def _tidied(note: str) -> str:
    return storable(note.strip())
