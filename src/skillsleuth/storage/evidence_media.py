"""The copies of clips and images that are a finding's evidence."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from skillsleuth.model.finding import Exhibit
from skillsleuth.storage.documents import pack, unpack
from skillsleuth.storage.schema.results import exhibits


def save_exhibits(connection: Connection, audit: int, copies: Iterable[Exhibit]) -> None:
    for position, copy in enumerate(copies):
        row = {"url": pack(copy.url), "media_type": copy.media_type, "content": copy.content}
        connection.execute(exhibits.insert(), {"audit_id": audit, "position": position, **row})


def read_exhibits(connection: Connection, audit: int) -> tuple[Exhibit, ...]:
    query = select(exhibits).where(exhibits.c.audit_id == audit).order_by(exhibits.c.position)
    rows = connection.execute(query)
    return tuple(Exhibit(unpack(str, row.url), row.media_type, row.content) for row in rows)
