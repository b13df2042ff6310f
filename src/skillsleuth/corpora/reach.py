"""The wordings that hint at whether a skill got past a blocked call."""

import re
import tomllib
from functools import cache
from pathlib import Path

_FILE = Path(__file__).parent / "data" / "reach" / "wording.toml"


@cache
def hint(name: str) -> re.Pattern[str]:
    """Any of the alternatives listed under that name."""
    return re.compile("|".join(tomllib.loads(_FILE.read_text(encoding="utf-8"))[name]))
