"""The one reader of packaged TOML. A file is named by its path in `DATA`, without the suffix."""

import re
import tomllib
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")


@cache
def table(file: str) -> dict[str, Any]:
    """The whole file. Every caller gets the same object, so copy what you mean to change."""
    return tomllib.loads((DATA / f"{file}.toml").read_text(encoding="utf-8"))


@cache
def words(file: str, *keys: str) -> frozenset[str]:
    """The entry under these nested keys: a list, or one string with spaces between the words."""
    listed = entry(file, *keys)
    return frozenset(listed.split() if isinstance(listed, str) else listed)


@cache
def pattern(file: str, *keys: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """The entry under these nested keys: a regular expression, or a list of alternatives."""
    listed = entry(file, *keys)
    return re.compile(listed if isinstance(listed, str) else "|".join(listed), flags)


def entry(file: str, *keys: str) -> Any:
    return reduce(getitem, keys, table(file))
