"""What all tables share: the metadata, and column types that every database treats alike."""

import hashlib
import re
from datetime import UTC, datetime

from sqlalchemy import DateTime, Dialect, MetaData, Text, TypeDecorator

MAX_KEY = 2**31 - 1  # PostgreSQL refuses to compare a key with more
# Even at four bytes a character, two labels fit in one entry of a PostgreSQL index.
MAX_LABEL = 250
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


class Moment(TypeDecorator[datetime]):
    """Kept as UTC without a zone, which every database can do."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Label(TypeDecorator[str]):
    """A stranger's text as a key. What no index could hold is cut, and told apart by a digest."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or (len(value) <= MAX_LABEL and not _UNSTORABLE.search(value)):
            return value
        digest = hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()[:16]
        return f"{storable(value[: MAX_LABEL - len(digest) - 1])}~{digest}"


metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)
