"""Fields that a stored record gained after its format was released."""

from dataclasses import field
from typing import TypeVar

Value = TypeVar("Value")

ADDED_LATER = "added_later"


def added_later(default: Value) -> Value:
    """It is stored only where it differs from `default`.

    So an old record is stored byte for byte as it was, and a crawl's digests of it still hold.
    """
    return field(default=default, metadata={ADDED_LATER: True})
